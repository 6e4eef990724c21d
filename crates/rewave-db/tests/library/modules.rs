//! The small modules in `test_data/modules`, each after a line `; == title`. Lines such as
//! `; gfx942 gfx950 has: a .. b` say what its assembly must have, in that order. `lacks:` says what
//! it must not, and `refuses:` what its error must have. `default` stands for no chosen target.

use rewave_db::{Emit, Host, Options};

use crate::FILE;

/// The assembly, or else the messages.
fn build(module: &str, target: &str) -> Result<String, String> {
    let mut options = Options::default();
    options.target = (target != "default").then(|| target.parse().unwrap());
    let mut host = Host::new(options);
    host.set_text(FILE, module.to_owned());
    let snapshot = host.snapshot(FILE);
    let built = snapshot.build(Emit::Assembly).map(|bytes| String::from_utf8(bytes).unwrap());
    built.map_err(|_| snapshot.diagnostics().unwrap().into_iter().map(|it| it.message).collect())
}

fn has_in_order(text: &str, parts: &str) -> bool {
    parts.split(" .. ").try_fold(text, |rest, part| Some(rest.split_once(part)?.1)).is_some()
}

fn check(fixture: &str) {
    let mut broken = Vec::new();
    for module in fixture.split("; == ").skip(1) {
        let (title, module) = module.split_once('\n').unwrap();
        let claims: Vec<_> = module.lines().map_while(|line| line.strip_prefix("; ")).collect();
        assert!(!claims.is_empty(), "{title}");
        for claim in claims {
            let (head, parts) = claim.split_once(": ").unwrap();
            let (targets, verb) = head.rsplit_once(' ').unwrap();
            for target in targets.split(' ') {
                let built = build(module, target);
                let holds = match (verb, &built) {
                    ("has", Ok(text)) | ("refuses", Err(text)) => has_in_order(text, parts),
                    ("lacks", Ok(text)) => !has_in_order(text, parts),
                    _ => false,
                };
                let (Ok(text) | Err(text)) = built;
                broken.extend(
                    (!holds).then(|| format!("{title}: {target} {verb}: {parts}\n{text:.900}")),
                );
            }
        }
    }
    assert!(broken.is_empty(), "{}", broken.join("\n\n"));
}

macro_rules! modules {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            check(include_str!(concat!("../../../../test_data/modules/", stringify!($name), ".ll")));
        }
    )*};
}

modules!(errata meaning memory producers);
