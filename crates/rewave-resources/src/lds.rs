//! A kernel's whole LDS: its own variables, then its callees', then what the launch adds.

use std::cmp::Reverse;

use smol_str::SmolStr;

#[derive(Clone, Copy, Debug)]
pub struct LdsVariable<'a> {
    pub name: &'a SmolStr,
    /// Zero if the launch decides it.
    pub size: u64,
    pub align: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KernelLds {
    /// Each static variable with its offset, sorted by name.
    pub variables: Box<[(SmolStr, u32)]>,
    /// The static size, padded so that launch-time LDS can start right there.
    pub bytes: u32,
    /// Whether the kernel reaches a variable that the launch sizes.
    pub is_dynamic: bool,
}

impl KernelLds {
    /// `own` are the variables that the kernel's code has placed already, in `own_bytes`.
    pub fn lay_out<'a>(
        own: &[(SmolStr, u32)],
        own_bytes: u32,
        own_dynamic_align: Option<u32>,
        reached: impl Iterator<Item = LdsVariable<'a>>,
    ) -> KernelLds {
        let mut variables = own.to_vec();
        variables.sort_unstable();
        let (dynamic, mut added): (Vec<_>, Vec<_>) = reached
            .filter(|each| variables.binary_search_by_key(&each.name, |(name, _)| name).is_err())
            .partition(|each| each.size == 0);
        added.sort_unstable_by_key(|each| (Reverse(each.align), Reverse(each.size), each.name));

        let round = |end: u32, align| end.checked_next_multiple_of(align).unwrap_or(u32::MAX);
        let mut end = own_bytes;
        for LdsVariable { name, size, align } in added {
            let offset = round(end, align);
            variables.push((name.clone(), offset));
            end = offset.saturating_add(size.try_into().unwrap_or(u32::MAX));
        }
        variables.sort_unstable();
        let dynamic_align = dynamic.iter().map(|each| each.align).chain(own_dynamic_align).max();
        KernelLds {
            variables: variables.into(),
            bytes: round(end, dynamic_align.unwrap_or(1)),
            is_dynamic: dynamic_align.is_some(),
        }
    }

    /// Where a variable that the kernel reaches lies. Those that the launch sizes share one place.
    pub fn offset(&self, variable: &str) -> u32 {
        let found = self.variables.binary_search_by_key(&variable, |(name, _)| name.as_str());
        found.map_or(self.bytes, |index| self.variables[index].1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn callees_variables_follow_the_kernels_own() {
        let names = ["own", "small", "wide", "launch"].map(SmolStr::new);
        let shapes = [(6, 2), (1, 1), (8, 8), (0, 16)];
        let reached =
            names.iter().zip(shapes).map(|(name, (size, align))| LdsVariable { name, size, align });
        let lds = KernelLds::lay_out(&[("own".into(), 0)], 6, Some(4), reached);
        assert_eq!(names.map(|name| lds.offset(&name)), [0, 16, 8, 32]);
        assert_eq!((lds.bytes, lds.is_dynamic), (32, true));
    }
}
