//! Source files through clang: in builds, under watch, and from Make and Ninja.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::PathBuf,
    process::{Child, Command, Stdio},
    sync::mpsc,
    time::{Duration, SystemTime},
};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::{build_rewave, llvm, project_root};

/// A folder with `gather.cl`, its header and its flags.
pub(super) struct Project {
    pub(super) rewave: PathBuf,
    folder: tempfile::TempDir,
}

impl Project {
    pub(super) fn new() -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("a project").tempdir()?;
        let project = Self { rewave: build_rewave("checked")?, folder };
        for name in ["gather.cl", "tile.h"] {
            fs::copy(project_root().join("test_data/editor").join(name), project.path(name))?;
        }
        fs::write(project.path("rewave.toml"), "[clang]\nflags = ['-DSCALE=1']\n")?;
        Ok(project)
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(super) fn within<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.current_dir(&self.folder).env("CLANG", "clang-22").env("REWAVE", &self.rewave);
        command.env("REWAVE_CACHE_DIR", self.path("cache")).stdin(Stdio::null())
    }

    /// Gives what a command line prints, if it ends with `status`.
    fn run(&self, line: &str, status: i32) -> Result<String> {
        let mut words = line.split(' ');
        let program =
            words.next().filter(|&it| it != "rewave").map_or(self.rewave.clone(), Into::into);
        let output = self.within(Command::new(program).args(words)).output()?;
        let text = String::from_utf8([output.stdout, output.stderr].concat())?;
        ensure!(output.status.code() == Some(status), "`{line}` gave {}: {text}", output.status);
        Ok(text)
    }

    fn expect(&self, line: &str, status: i32, part: &str) -> Result<()> {
        let text = self.run(line, status)?;
        ensure!(text.contains(part), "`{line}` does not say `{part}`: {text}");
        Ok(())
    }

    fn replace(&self, name: &str, old: &str, new: &str) -> Result<()> {
        Ok(fs::write(self.path(name), fs::read_to_string(self.path(name))?.replace(old, new))?)
    }
}

pub(super) fn check() -> Result<String> {
    llvm::require(&["make", "ninja"])?;
    commands(&Project::new()?)?;
    watching(&Project::new()?)?;
    build_tools(&Project::new()?)?;
    Ok("flags, places, headers under watch, a shared cache, Make and Ninja".into())
}

fn commands(project: &Project) -> Result<()> {
    project.expect("rewave why gather.cl gather", 0, "gather.cl:")?;
    project.expect("rewave report gather.cl --format json -- -USCALE -DSCALE=3", 0, "192")?;
    project.expect("rewave report gather.cl -- -USCALE", 1, "gather.cl:5:")?;
    let hip = "#define G __attribute__((global))\n__attribute__((device)) void far();\n\nG void k() { far(); }\n";
    fs::write(project.path("k.hip"), hip)?;
    project.expect("rewave report k.hip -- -nogpuinc", 0, "k.hip:4:1")?;

    fs::write(project.path("k.cl"), "kernel void k(global float *x) { *x = sin(*x); }\n")?;
    project.expect("rewave build k.cl -o - --emit spvasm", 0, " sin %")?;
    let sum = "kernel void k(global ulong *x, ulong n) { ulong s = 0; for (ulong i = 0; i < n; i++) s += i; *x = s; }\n";
    fs::write(project.path("k.cl"), sum)?;
    project.expect("rewave build k.cl -o - --emit spvasm", 0, "OpIAdd")?;
    fs::write(project.path("k.cl"), "\nkernel void k() { __builtin_trap(); }\n")?;
    project.expect("rewave build k.cl -o k.spv", 1, "k.cl:2:")?;

    // Another checkout finds this one's results, with either engine.
    let other = Project::new()?;
    std::os::unix::fs::symlink(project.path("cache"), other.path("cache"))?;
    for engine in ["native", "llvm"] {
        let build =
            format!("rewave build gather.cl -o out.hsaco --engine {engine} -- -USCALE -DSCALE=5");
        let before = project.run("rewave cache", 0)?;
        project.run(&build, 0)?;
        let after = project.run("rewave cache", 0)?;
        other.run(&build, 0)?;
        ensure!(
            before != after && after == project.run("rewave cache", 0)?,
            "{engine} misses the cache"
        );
        ensure!(fs::read(project.path("out.hsaco"))? == fs::read(other.path("out.hsaco"))?);
    }
    Ok(())
}

struct Watcher(Child);

impl Drop for Watcher {
    fn drop(&mut self) {
        _ = (self.0.kill(), self.0.wait());
    }
}

fn watching(project: &Project) -> Result<()> {
    let mut command = Command::new(&project.rewave);
    command.args("watch gather.cl -o out.hsaco --format json --no-cache".split(' '));
    command.env("TMPDIR", project.path(".")).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut watcher = Watcher(project.within(&mut command).spawn()?);
    let (sender, events) = mpsc::channel();
    let mut lines = BufReader::new(watcher.0.stdout.take().expect("it is piped")).lines();
    std::thread::spawn(move || lines.try_for_each(|line| sender.send(line).ok()));
    let expect = |ok: bool, compiles: bool| -> Result<()> {
        let event: Value = serde_json::from_str(&events.recv_timeout(Duration::from_secs(120))??)?;
        let has_compiled = event["compiled"] != json!([]);
        ensure!(event["ok"] == ok && has_compiled == compiles, "{event}");
        if ok {
            project.run("rewave build gather.cl -o fresh.hsaco --no-cache", 0)?;
            let [watched, fresh] =
                ["out.hsaco", "fresh.hsaco"].map(|it| fs::read(project.path(it)));
            ensure!(watched? == fresh?, "the precompiled preamble changed the output");
        }
        Ok(())
    };
    expect(true, true)?;
    for (file, old, new, ok, compiles) in [
        ("gather.cl", "data[0]", "data[1]", true, true),
        ("gather.cl", "kernel void", "\nkernel void", true, false),
        ("tile.h", "16", "32", true, true),
        ("rewave.toml", "=1", "=2", true, true),
        ("gather.cl", "tile.h", "new.h", false, false),
    ] {
        project.replace(file, old, new)?;
        expect(ok, compiles)?;
    }
    fs::rename(project.path("tile.h"), project.path("new.h"))?;
    expect(true, false)
}

fn build_tools(project: &Project) -> Result<()> {
    let build = "\"$$REWAVE\" build gather.cl -o out.hsaco --depfile out.d";
    fs::write(project.path("Makefile"), format!("out.hsaco:\n\t{build}\n-include out.d\n"))?;
    let rule =
        format!("rule r\n command = {build}\n depfile = out.d\nbuild out.hsaco: r gather.cl\n");
    fs::write(project.path("build.ninja"), rule)?;
    let header = fs::File::open(project.path("tile.h"))?;
    for (tool, idle) in [("make", "up to date"), ("ninja", "no work to do")] {
        header.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(1))?;
        project.run(tool, 0)?;
        project.expect(tool, 0, idle)?;
        header.set_modified(SystemTime::now() + Duration::from_secs(60))?;
        project.expect(tool, 0, "--depfile")?;
    }
    Ok(())
}
