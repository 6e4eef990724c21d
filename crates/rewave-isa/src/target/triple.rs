//! LLVM's target triples, as `amdgcn-amd-amdhsa` or, since LLVM 23, `amdgpu9.42-amd-amdhsa`.

/// A triple for an AMD GPU under the HSA runtime.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Triple {
    /// The processor that the architecture names, such as `gfx942`. It need not be a known one.
    pub processor: Option<String>,
    /// How the names of its processors start, such as `gfx11`.
    pub family: Option<String>,
}

impl Triple {
    /// `None` for another architecture or runtime. Any part may be left out.
    pub fn parse(text: &str) -> Option<Triple> {
        let mut parts = text.split('-');
        let version = match parts.next()? {
            "amdgcn" | "" => "",
            architecture => architecture.strip_prefix("amdgpu")?,
        };
        let family = (!version.is_empty()).then(|| format!("gfx{}", version.replace('.', "")));
        let runtime = parts.nth(1);
        let is_hsa = matches!(runtime, None | Some("amdhsa" | "unknown" | ""));
        is_hsa.then_some(Triple { processor: processor(version), family })
    }

    /// Whether a processor is of the triple's family. LLVM counts gfx950 into that of gfx942.
    pub fn covers(&self, processor: &str) -> bool {
        let Some(family) = self.family.as_deref() else { return true };
        processor.starts_with(family) || (family, processor) == ("gfx94", "gfx950")
    }
}

/// `9.0a` is gfx90a. A shorter version, such as `9.4` or `11`, stands for a whole family.
fn processor(version: &str) -> Option<String> {
    let (major, rest) = version.split_once('.')?;
    (rest.len() >= 2).then(|| format!("gfx{major}{rest}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn families() {
        let triple = Triple::parse("amdgpu9.4-amd-amdhsa").unwrap();
        assert_eq!(["gfx90a", "gfx942", "gfx950"].map(|it| triple.covers(it)), [false, true, true]);
    }

    #[test]
    fn both_spellings() {
        let named = |text| Triple::parse(text).map(|it| it.processor.unwrap_or_default());
        for (text, processor) in [
            ("amdgcn-amd-amdhsa", Some("")),
            ("amdgpu-amd-amdhsa", Some("")),
            ("amdgpu9.4-amd-amdhsa", Some("")),
            ("amdgpu9.0a-amd-amdhsa", Some("gfx90a")),
            ("amdgpu12.01-amd-amdhsa-unknown", Some("gfx1201")),
            ("amdgpu11.00-amd-amdpal", None),
            ("nvptx64-nvidia-cuda", None),
        ] {
            assert_eq!(named(text).as_deref(), processor, "{text}");
        }
    }
}
