//! Runs `test_data/simulator/sanitizer/*.ll`. Each kernel gets two buffers of 1,024 zeroes, and the
//! comment above it says what must happen:
//!
//! | Line | Meaning |
//! |---|---|
//! | `run: 2 x 64` | The workgroups, and the work-items of each |
//! | `except: TARGET` | It is not run there |
//! | `out: 1 2` | The first buffer's first elements |
//! | `race: TEXT`, or another kind | A finding has this text. There is none of a kind that is not named |
//! | `fault: TEXT` | The fault has this text |

use std::num::NonZero;

use rewave_sim::{
    Argument, Device, ElementType, Extent, Launch, Options, Outcome, RunError, Simulator,
};

use crate::{TARGETS, load};

const KINDS: [&str; 4] = ["race", "wait", "barrier", "uninitialised"];

struct Case<'a> {
    kernel: &'a str,
    comment: &'a str,
}

impl<'a> Case<'a> {
    fn parse(paragraph: &'a str) -> Option<Case<'a>> {
        let (comment, rest) = paragraph.split_once("define amdgpu_kernel void @")?;
        Some(Case { kernel: rest.split_once('(')?.0, comment })
    }

    fn lines(&self, keyword: &str) -> Vec<&'a str> {
        let lines =
            self.comment.lines().filter_map(|line| line.strip_prefix("; ")?.split_once(": "));
        lines.filter(|(found, _)| *found == keyword).map(|(_, text)| text).collect()
    }

    fn run(&self, simulator: &Simulator, threads: usize) -> Result<Outcome, RunError> {
        let (workgroups, items) = self.lines("run")[0].split_once(" x ").unwrap();
        let [workgroups, items] = [workgroups, items].map(|count| count.parse::<u32>().unwrap());
        let extent = |size| Extent::try_from(vec![size]).unwrap();
        let mut launch = Launch::new(self.kernel, extent(workgroups * items), extent(items));
        launch.args = vec![Argument::Zeroes(ElementType::I32, 1024); 2];
        launch.max_instructions = 50_000;
        let options = Options { threads: NonZero::new(threads), ..Options::default() };
        Device::default().launch(simulator, &launch, &options)
    }

    fn check(&self, simulator: &Simulator) -> Result<(), String> {
        let result = self.run(simulator, 1);
        if format!("{result:?}") != format!("{:?}", self.run(simulator, 5)) {
            return Err("the outcome depends on the threads".to_owned());
        }
        let faults = self.lines("fault");
        match result.map_err(|error| error.to_string()) {
            Ok(outcome) if faults.is_empty() => self.check_outcome(&outcome),
            Ok(_) => Err("it does not fault".to_owned()),
            Err(error) if !faults.is_empty() && faults.iter().all(|it| error.contains(it)) => {
                Ok(())
            }
            Err(error) => Err(error),
        }
    }

    fn check_outcome(&self, outcome: &Outcome) -> Result<(), String> {
        let found: Vec<_> = (outcome.findings.iter())
            .map(|finding| (format!("{:?}", finding.kind).to_lowercase(), finding.to_string()))
            .collect();
        if let Some((_, finding)) = found.iter().find(|(kind, _)| self.lines(kind).is_empty()) {
            return Err(format!("it has {finding}"));
        }
        for kind in KINDS {
            for text in self.lines(kind) {
                if !found.iter().any(|(its, finding)| its == kind && finding.contains(text)) {
                    return Err(format!("it lacks `{kind}: {text}` among {found:#?}"));
                }
            }
        }
        let wanted: Vec<_> = self.lines("out").iter().flat_map(|line| line.split(' ')).collect();
        let values: Vec<_> = outcome.buffers[&0].spelled().take(wanted.len()).collect();
        if values == wanted { Ok(()) } else { Err(format!("it gives {values:?}")) }
    }
}

fn check(name: &str) {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../test_data/simulator/sanitizer");
    let module = std::fs::read_to_string(format!("{folder}/{name}.ll")).unwrap().replace('\r', "");
    let cases: Vec<_> = module.split("\n\n").filter_map(Case::parse).collect();
    assert!(!cases.is_empty());
    let mut problems = Vec::new();
    for target in TARGETS {
        let simulator = load(&module, target);
        for case in cases.iter().filter(|case| !case.lines("except").contains(&target)) {
            let problem = case.check(&simulator).err();
            problems.extend(problem.map(|it| format!("{} on {target}: {it}", case.kernel)));
        }
    }
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

#[test]
fn races_on_lds() {
    check("lds");
}

#[test]
fn races_on_global_memory() {
    check("global");
}

#[test]
fn uninitialised_storage() {
    check("uninitialised");
}
