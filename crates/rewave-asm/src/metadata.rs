//! `.amdgpu_metadata`: YAML to the MessagePack that the runtime reads.

use rewave_object::read::Metadata;
use rmpv::Value;
use yaml_rust2::{Event, Yaml, parser::Parser, scanner::TScalarStyle};

use crate::Result;

const MOST_DEPTH: usize = 32;
/// The keys whose values are text even if they look like something else.
const NAMES: [&str; 3] = [".name", ".symbol", ".type_name"];

pub(crate) fn pack(yaml: &str) -> Result<Vec<u8>> {
    let document = read(yaml).map_err(|problem| format!("the metadata is not valid: {problem}"))?;
    let mut bytes = Vec::new();
    rmpv::encode::write_value(&mut bytes, &document).expect("memory takes any value");
    Metadata::parse(&bytes).map_err(|error| error.to_string())?;
    Ok(bytes)
}

fn read(yaml: &str) -> Result<Value> {
    let mut parser = Parser::new_from_str(yaml);
    // The items of each open list, or the keys and values of each open map.
    let mut open: Vec<Vec<Value>> = Vec::new();
    loop {
        let value = match parser.next_token().map_err(|error| error.to_string())?.0 {
            Event::SequenceStart(..) | Event::MappingStart(..) if open.len() == MOST_DEPTH => {
                return Err(format!("it nests more than {MOST_DEPTH} deep"));
            }
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                open.push(Vec::new());
                continue;
            }
            Event::SequenceEnd => Value::Array(open.pop().unwrap_or_default()),
            Event::MappingEnd => {
                let mut items = open.pop().unwrap_or_default().into_iter();
                let mut entries: Vec<_> =
                    std::iter::from_fn(|| items.next().zip(items.next())).collect();
                entries.sort_by(|a, b| a.0.as_str().cmp(&b.0.as_str()));
                Value::Map(entries)
            }
            Event::Scalar(text, style, _, tag) => {
                let key = open.last().and_then(|items| items.last()?.as_str());
                let is_text = style != TScalarStyle::Plain
                    || tag.is_some_and(|tag| tag.suffix == "str")
                    || key.is_some_and(|key| NAMES.contains(&key));
                match Yaml::from_str(&text) {
                    Yaml::Integer(number) if !is_text => number.into(),
                    Yaml::Boolean(truth) if !is_text => truth.into(),
                    _ => text.into(),
                }
            }
            Event::Alias(_) => return Err("aliases are not supported".into()),
            Event::StreamEnd => return Err("it is empty".into()),
            _ => continue,
        };
        match open.last_mut() {
            Some(items) => items.push(value),
            None => return Ok(value),
        }
    }
}
