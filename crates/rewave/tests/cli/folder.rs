//! A place to run the command in.

use std::{fs, path::PathBuf, process::Command};

use serde_json::Value;

use crate::MODULE;

/// A scratch folder that holds `in.ll`.
pub(crate) struct Folder(tempfile::TempDir);

pub(crate) struct Finished {
    pub(crate) status: i32,
    pub(crate) stdout: Vec<u8>,
    pub(crate) stderr: String,
}

impl Folder {
    pub(crate) fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("in.ll", MODULE);
        folder
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rewave"));
        command.args(arguments.split(' ')).current_dir(&self.0).env("NO_COLOR", "1");
        command
            .env("LLVM_DIS", self.path("absent"))
            .env("CLANG", self.path("absent"))
            .env("REWAVE_CACHE_DIR", self.path("cache"))
            .stdin(fs::File::open(self.path("in.ll")).unwrap());
        command
    }

    pub(crate) fn run(&self, arguments: &str) -> Finished {
        let output = self.command(arguments).output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        Finished { status: output.status.code().unwrap(), stdout: output.stdout, stderr }
    }

    pub(crate) fn succeed(&self, arguments: &str) -> Vec<u8> {
        let finished = self.run(arguments);
        assert_eq!((finished.status, finished.stderr.as_str()), (0, ""));
        finished.stdout
    }

    pub(crate) fn json(&self, arguments: &str) -> Value {
        serde_json::from_slice(&self.succeed(arguments)).unwrap()
    }

    pub(crate) fn make(&self, name: &str) {
        fs::create_dir_all(self.path(name)).unwrap();
    }

    pub(crate) fn rename(&self, from: &str, to: &str) {
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    #[cfg(unix)]
    pub(crate) fn link(&self, name: &str, target: &str) {
        std::os::unix::fs::symlink(target, self.path(name)).unwrap();
    }
}
