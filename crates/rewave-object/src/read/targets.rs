//! Which targets a file holds, and its code objects for one of them.

use std::collections::BTreeSet;

use rewave_isa::{Target, target::Setting};

use super::{
    ReadError, image,
    search::{Found, Search},
    source::Source,
};
use crate::image::Image;

/// The code objects for one target: `wanted`, or else the only supported one that there is.
pub fn images(source: &dyn Source, wanted: Option<Target>) -> Result<Vec<Image>, ReadError> {
    let mut search = Search::new(source);
    let mut held = Held::default();
    let mut choice = SoleTarget::default();
    let mut images = Vec::new();
    while let Some(found) =
        search.next(|it| wanted.is_none_or(|wanted| agree(wanted, it)) && choice.admit(it))?
    {
        held.note(&found);
        if let Found::Wanted { bytes, .. } = found {
            images.push(image::parse(&bytes)?);
        }
    }
    if choice.is_ambiguous {
        return Err(ReadError::SeveralTargets(held.to_string()));
    }
    if images.is_empty() { Err(held.lacks(wanted)) } else { Ok(images) }
}

/// Whether code for one runs on the other, as far as their ids tell.
pub fn agree(a: Target, b: Target) -> bool {
    let setting = |a, b| a == b || a == Setting::Any || b == Setting::Any;
    a.processor == b.processor && setting(a.xnack, b.xnack) && setting(a.sramecc, b.sramecc)
}

/// Admits targets for as long as they all agree.
#[derive(Default)]
pub struct SoleTarget {
    admitted: Vec<Target>,
    pub is_ambiguous: bool,
}

impl SoleTarget {
    pub fn admit(&mut self, target: Target) -> bool {
        if !self.admitted.contains(&target) {
            self.is_ambiguous |= self.admitted.iter().any(|&other| !agree(other, target));
            self.admitted.push(target);
        }
        !self.is_ambiguous
    }
}

/// The ids of the targets that a search has met. Printed, it is a list of them all.
#[derive(Default)]
pub struct Held {
    pub known: BTreeSet<String>,
    pub unknown: BTreeSet<String>,
    /// Those with bitcode or SPIR-V. They are not printed.
    pub uncompiled: BTreeSet<String>,
}

impl Held {
    pub fn note(&mut self, found: &Found) {
        match found {
            Found::Wanted { target, .. } | Found::Unwanted(target) => {
                self.known.insert(target.id())
            }
            Found::Unknown(id) => self.unknown.insert(id.clone()),
            Found::Uncompiled(id) => self.uncompiled.insert(id.clone()),
        };
    }

    /// Why there is no code for a target, or with `None` for any.
    pub fn lacks(&self, wanted: Option<Target>) -> ReadError {
        let wanted = match (wanted, &Vec::from_iter(&self.unknown)[..]) {
            (_, []) if self.known.is_empty() => return ReadError::Empty,
            (Some(wanted), _) => wanted.to_string(),
            (None, [id]) if let Err(unknown) = id.parse::<Target>() => return unknown.into(),
            (None, _) => "a supported target".into(),
        };
        ReadError::NoSuchTarget { wanted, found: self.to_string() }
    }
}

impl std::fmt::Display for Held {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let ids: Vec<_> = self.known.union(&self.unknown).map(String::as_str).collect();
        f.write_str(&ids.join(", "))
    }
}
