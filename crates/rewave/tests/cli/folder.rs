//! A place to run the command in.

use std::{fs, path::PathBuf, process::Command};

use rewave_fixtures::Fixture;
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

    pub(crate) fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self::new();
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    /// Copies a file of `test_data/`, without its folders.
    pub(crate) fn copy(&self, name: &str) {
        self.write(name.rsplit('/').next().unwrap(), Fixture::read(name).text);
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rewave"));
        command.args(arguments.split(' ')).current_dir(&self.0).env("NO_COLOR", "1");
        command
            .env("ROCM_PATH", self.path("absent"))
            .env_remove("HIP_PATH")
            .env_remove("HIP_DEVICE_LIB_PATH")
            .env("LLVM_DIS", self.path("absent"))
            .env("CLANG", self.path("absent"))
            .env("REWAVE_CACHE_DIR", self.path(".cache"))
            .env_remove("REWAVE_REMOTE_URL")
            .stdin(fs::File::open(self.path("in.ll")).unwrap());
        command
    }

    /// With none of LLVM's tools to be found.
    pub(crate) fn run(&self, arguments: &str) -> Finished {
        let output = self.command(arguments).env("PATH", "").output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        Finished { status: output.status.code().unwrap(), stdout: output.stdout, stderr }
    }

    pub(crate) fn succeed(&self, arguments: &str) -> Vec<u8> {
        let finished = self.run(arguments);
        assert_eq!((finished.status, finished.stderr.as_str()), (0, ""));
        finished.stdout
    }

    /// Gives standard output. Each phrase must be there or on standard error.
    #[track_caller]
    pub(crate) fn expect(&self, arguments: &str, status: i32, phrases: &[&str]) -> String {
        let finished = self.run(arguments);
        let stdout = String::from_utf8(finished.stdout).unwrap();
        let said = format!("{stdout}{}", finished.stderr);
        assert_eq!(finished.status, status, "{arguments}:\n{said}");
        for phrase in phrases {
            assert!(said.contains(phrase), "{arguments} lacks `{phrase}`:\n{said}");
        }
        stdout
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
