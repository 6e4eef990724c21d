//! The operations in `test_data/operands`, whose `README.md` has the format. The host has no
//! model of them, so their mixes of operands are compared with each other.

use fastrand::Rng;
use rewave_isa::Target;

use crate::{
    floats,
    operation::{self, MEMORY_BYTES, Operand, Operation, Type, bits, mask},
};

const ROWS: usize = 64;
/// Where the domain `offset` points: at an inline distance, and beyond an instruction's field.
const OFFSETS: [u128; 3] = [0, 16, 4112];
/// Of the operations of one paragraph, `cargo test` takes this many.
const SAMPLED_OPERATIONS: usize = 3;

/// Each way to fill in a paragraph's variables.
fn expand(paragraph: &str) -> Vec<String> {
    let Some((line, rest)) = paragraph.strip_prefix("with ").and_then(|it| it.split_once('\n'))
    else {
        return vec![paragraph.to_owned()];
    };
    let (names, rows) = line.split_once(" = ").unwrap();
    let fill = |row: &str| {
        let values = names.split(", ").zip(row.split(", "));
        expand(
            &values.fold(rest.to_owned(), |text, (name, value)| text.replace(name, value.trim())),
        )
    };
    rows.split('|').flat_map(fill).collect()
}

fn element(ty: &Type, domain: Option<&str>, is_inline: bool, random: &mut Rng) -> u128 {
    let width = bits(&ty.element);
    let float = |number| floats::nearest(&ty.element, number);
    match domain {
        None if is_inline && ty.is_float() => {
            float(random.choice([0.0, 0.5, -0.5, 1.0, -1.0, 2.0, -2.0, 4.0, -4.0]).unwrap())
        }
        None if is_inline => random.choice([0, 1, -1, 2, 8, 16, 31, 64, -16]).unwrap() as u128,
        None if ty.is_float() => floats::any(&ty.element, random),
        None => crate::integers::any(width, random),
        Some("divisor") => match element(ty, None, is_inline, random) & mask(width) {
            zero_or_minus_one if [0, mask(width)].contains(&zero_or_minus_one) => 3,
            other => other,
        },
        Some("shift") => random.u32(..width).into(),
        Some("index") => random.u128(..2),
        Some("lane") => random.u128(..32),
        Some("small") if ty.is_float() => {
            float(if is_inline { 2.0 } else { f64::from(random.u8(1..120)) / 8.0 })
        }
        Some("offset") => random.choice(OFFSETS).unwrap(),
        Some("size") => random.choice([48, MEMORY_BYTES as u128]).unwrap(),
        Some("length") => random.choice([0, 3, 12, 21, 80]).unwrap(),
        Some(other) => panic!("`{other}` is no domain of {ty}"),
    }
}

/// From `TYPE %name DOMAIN same`, of which the last two are optional.
fn operand(text: &str, random: &mut Rng) -> Operand {
    let (ty, words) = text.split_once(" %").unwrap();
    let ty = Type::parse(ty);
    let is_wave_wide = words.ends_with(" same");
    let (name, domain) = match words.trim_end_matches(" same").split_once(' ') {
        Some((name, domain)) => (name, Some(domain)),
        None => (words.trim_end_matches(" same"), None),
    };
    let mut value = |row: usize| {
        let mut value = vec![0; ty.slot_bytes()];
        random.fill(&mut value);
        // Some vectors repeat one element, which instructions can hold in other ways.
        let (is_inline, is_splat) = (row % 4 == 3, row % 8 >= 6);
        let first = element(&ty, domain, is_inline, random);
        for index in 0..ty.len() {
            let element = if is_splat { first } else { element(&ty, domain, is_inline, random) };
            ty.set_element(&mut value, index, element);
        }
        value
    };
    let values = (0..ROWS).map(&mut value).collect();
    let restriction = &words[name.len()..];
    let domain = (!restriction.is_empty()).then(|| restriction.to_owned());
    Operand { name: name.into(), ty, values, domain, is_wave_wide }
}

/// Gives the body `%memory`. It is set before each mix, and is among the results after it.
/// Those accesses are volatile, so that the body's own are not answered from registers. The lanes
/// race to store, and all must see the winner.
fn add_memory(operation: &mut Operation, space: &str) {
    let pointer = format!("ptr addrspace({space})");
    operation.prelude += &match space {
        "3" => "%memory = getelementptr i8, ptr addrspace(3) @lds, i32 0".to_owned(),
        "5" => format!("%memory = alloca [{MEMORY_BYTES} x i8], align 16, addrspace(5)"),
        "1" => "%memory = getelementptr i8, ptr addrspace(1) %global, i32 0".to_owned(),
        _ => format!("%memory = addrspacecast ptr addrspace(1) %global to {pointer}"),
    };
    operation.library +=
        &format!("@lds = addrspace(3) global [{MEMORY_BYTES} x i8] poison, align 16\n");
    for offset in OFFSETS {
        let at = format!("{pointer} %memory{offset}");
        operation.prelude +=
            &format!("\n%memory{offset} = getelementptr i8, {pointer} %memory, i32 {offset}");
        let start = format!("<i64 u0x40490fdb3c00{offset:04x}, i64 u0x3ff0000000000005>");
        operation.body = format!(
            "store volatile <2 x i64> {start}, {at}, align 16
             {}
             %left{offset} = load volatile <2 x i64>, {at}, align 16",
            operation.body
        );
        operation.results.push((format!("left{offset}"), Type::parse("<2 x i64>")));
    }
}

/// One operation of a table.
struct Entry {
    operation: Operation,
    targets: Vec<Target>,
    /// The most that run it.
    lanes: usize,
}

impl Entry {
    fn parse(text: &str) -> Entry {
        let mut random = operation::seeded_by(text);
        let targets = crate::TARGETS.map(|name| name.parse().unwrap()).into();
        let mut entry = Entry { operation: Operation::default(), targets, lanes: ROWS };
        let (operation, mut space) = (&mut entry.operation, None);
        for line in text.lines() {
            match line.split_once(' ').unwrap_or((line, "")) {
                ("", instruction) => operation.body += &format!("{instruction}\n"),
                ("on", names) => {
                    entry.targets.retain(|&it| names.split(' ').any(|name| is_named(it, name)))
                }
                ("takes", list) => {
                    operation.operands =
                        list.split(", ").map(|it| operand(it, &mut random)).collect()
                }
                ("gives", list) => {
                    let results = list.split(", ").map(|it| it.split_once(" %").unwrap());
                    operation.results =
                        results.map(|(ty, name)| (name.into(), Type::parse(ty))).collect();
                }
                ("memory", number) => space = Some(number),
                ("define", _) => operation.library += &format!("{line}\n"),
                ("compiles", "") => entry.lanes = 0,
                ("lanes", count) => entry.lanes = count.parse().unwrap(),
                _ => panic!("`{line}` means nothing"),
            }
        }
        if let Some(space) = space {
            add_memory(operation, space);
        }
        entry
    }
}

fn is_named(target: Target, name: &str) -> bool {
    target.name().starts_with(name) || name == format!("wave{}", target.wave_size())
}

fn check(file: &str) {
    let path = format!("{}/../../test_data/operands/{file}.txt", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(path).unwrap();
    let lines: Vec<_> = text.lines().filter(|line| !line.starts_with(';')).collect();
    let text = lines.join("\n").replace("\n  |", " |");
    let mut failures = Vec::new();
    for paragraph in text.split("\n\n").map(str::trim).filter(|it| !it.is_empty()) {
        let mut random = operation::seeded_by(paragraph);
        let mut instances = expand(paragraph);
        if !operation::is_exhaustive() {
            instances = random.choose_multiple(instances, SAMPLED_OPERATIONS);
        }
        for instance in instances {
            let Entry { operation, mut targets, lanes } = Entry::parse(&instance);
            assert!(!targets.is_empty(), "no target has\n{instance}");
            if !operation::is_exhaustive() {
                targets = random.choose_multiple(targets, 1);
            }
            let failure = |&target: &Target| {
                let lanes = lanes.min(target.wave_size() as usize);
                let problem = operation.check_mixes_agree(target, lanes).err()?;
                Some(format!("{instance}\non {target}: {problem}\n"))
            };
            failures.extend(targets.iter().find_map(failure));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

macro_rules! tables {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            check(stringify!($name));
        }
    )*};
}

tables!(amdgcn atomics buffers fused lanes matrix memory narrow_floats vectors);
