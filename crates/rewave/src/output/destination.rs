//! What a path that is to be written stands for, once its links are followed.

use std::{
    fs,
    io::{self, Write},
    path::{self, Path, PathBuf},
};

use camino::Utf8Path;
use rewave_tools::cleanup::Temporary;

/// As many links as Linux follows in one path.
const MOST_LINKS: usize = 40;

#[derive(PartialEq)]
pub(crate) enum Destination {
    StandardOutput,
    StandardError,
    /// A device, a pipe, or a file that a process holds open. What is there already stays.
    Stream(PathBuf),
    /// Without links. It need not exist.
    File(PathBuf),
}

impl Destination {
    pub(crate) fn of(path: &Utf8Path) -> io::Result<Destination> {
        if path == "-" {
            return Ok(Destination::StandardOutput);
        }
        if path.as_str().ends_with(path::is_separator) {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        let mut path = path::absolute(path)?;
        for _ in 0..MOST_LINKS {
            let parts = path.parent().zip(path.file_name());
            let (folder, name) = parts.ok_or(io::ErrorKind::IsADirectory)?;
            let folder = folder.canonicalize()?;
            let real = folder.join(name);
            // Such a link leads to the file's name, and to replace that would cut its holder off.
            if folder == Path::new("/dev/fd")
                || folder.starts_with("/proc") && folder.ends_with("fd")
            {
                let is_own = fs::canonicalize("/dev/fd").is_ok_and(|own| own == folder);
                return Ok(match name.to_str() {
                    Some("1") if is_own => Destination::StandardOutput,
                    Some("2") if is_own => Destination::StandardError,
                    _ => Destination::Stream(real),
                });
            }
            match fs::read_link(&real) {
                Ok(target) => path = folder.join(target),
                Err(_) if real.exists() && !real.is_file() => return Ok(Destination::Stream(real)),
                Err(_) => return Ok(Destination::File(real)),
            }
        }
        Err(io::Error::other("its links go round in a circle"))
    }

    pub(crate) fn is_among(&self, files: &[PathBuf]) -> bool {
        let Destination::File(real) = self else { return false };
        let Ok(own) = real.metadata() else { return false };
        // There may be a thousand headers, and sizes are quicker to compare.
        let mut alike =
            files.iter().filter(|file| file.metadata().is_ok_and(|it| it.len() == own.len()));
        alike.any(|file| file.canonicalize().is_ok_and(|it| it == *real))
    }

    pub(crate) fn write(&self, bytes: &[u8]) -> io::Result<()> {
        match self {
            Destination::StandardOutput => {
                let mut out = io::stdout().lock();
                out.write_all(bytes).and_then(|()| out.flush())
            }
            Destination::StandardError => io::stderr().write_all(bytes),
            Destination::Stream(path) => {
                fs::File::options().append(true).open(path)?.write_all(bytes)
            }
            Destination::File(path) => replace(path, bytes),
        }
    }
}

/// Readers see the old file or the new one, never a part.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let permissions = fs::metadata(path).ok().map(|existing| existing.permissions());
    let mut options = fs::File::options();
    // The draft is at no time open to more users than the file that it replaces.
    #[cfg(unix)]
    if permissions.is_some() {
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    let (mut file, draft) = Temporary::file(path.parent().unwrap_or(path), options.write(true))?;
    file.write_all(bytes)?;
    if let Some(permissions) = permissions {
        file.set_permissions(permissions)?;
    }
    drop(file);
    fs::rename(draft.path(), path)
}
