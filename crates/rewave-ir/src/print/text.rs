//! Lists and strings.

use std::fmt::{Display, from_fn};

pub(super) fn commas(items: impl IntoIterator<Item: Display> + Clone) -> impl Display {
    from_fn(move |f| {
        let mut items = items.clone().into_iter().enumerate();
        items
            .try_for_each(|(index, item)| write!(f, "{}{item}", if index == 0 { "" } else { ", " }))
    })
}

pub(super) fn quoted(bytes: &[u8]) -> impl Display {
    from_fn(move |f| {
        f.write_str("\"")?;
        bytes.iter().try_for_each(|&byte| match byte {
            b' '..=b'~' if !matches!(byte, b'"' | b'\\') => write!(f, "{}", char::from(byte)),
            _ => write!(f, "\\{byte:02X}"),
        })?;
        f.write_str("\"")
    })
}
