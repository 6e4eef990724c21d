//! Source files through clang: in builds, under watch, and from Make and Ninja.

mod parts;
mod watching;

use std::{
    fs,
    path::PathBuf,
    process::{Command, Stdio},
    time::{Duration, SystemTime},
};

use anyhow::{Context, Result, ensure};
use serde_json::json;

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
        command.env_remove("REWAVE_REMOTE_URL");
        command.env("REWAVE_CACHE_DIR", self.path("cache")).stdin(Stdio::null())
    }

    /// Gives what a command line prints, if it ends with `status`.
    pub(super) fn run(&self, line: &str, status: i32) -> Result<String> {
        let mut words = line.split(' ');
        let program =
            words.next().filter(|&it| it != "rewave").map_or(self.rewave.clone(), Into::into);
        let output = self.within(Command::new(program).args(words)).output()?;
        let text = String::from_utf8([output.stdout, output.stderr].concat())?;
        ensure!(output.status.code() == Some(status), "`{line}` gave {}: {text}", output.status);
        Ok(text)
    }

    pub(super) fn expect(&self, line: &str, status: i32, part: &str) -> Result<()> {
        let text = self.run(line, status)?;
        ensure!(text.contains(part), "`{line}` does not say `{part}`: {text}");
        Ok(())
    }

    pub(super) fn cache_entries(&self) -> Result<u32> {
        let shown = self.run("rewave cache", 0)?;
        let count = shown.lines().find_map(|line| line.strip_prefix("entries"));
        Ok(count.context("there is no count of entries")?.trim().parse()?)
    }

    /// Makes its folder too.
    pub(super) fn write(&self, name: &str, text: &str) -> Result<()> {
        let path = self.path(name);
        path.parent().map(fs::create_dir_all).transpose()?;
        Ok(fs::write(path, text)?)
    }

    pub(super) fn replace(&self, name: &str, old: &str, new: &str) -> Result<()> {
        Ok(fs::write(self.path(name), fs::read_to_string(self.path(name))?.replace(old, new))?)
    }
}

pub(super) fn check() -> Result<String> {
    llvm::require(&["make", "ninja"])?;
    commands(&Project::new()?)?;
    flags(&Project::new()?)?;
    headers(&Project::new()?)?;
    watching::check()?;
    parts::check()?;
    build_tools(&Project::new()?)?;
    Ok("flags, places, headers under watch, parts, a shared cache, Make and Ninja".into())
}

fn commands(project: &Project) -> Result<()> {
    project.expect("rewave why gather.cl gather", 0, "gather.cl:")?;
    project.expect("rewave report gather.cl --format json -- -USCALE -DSCALE=3", 0, "192")?;
    project.expect("rewave report gather.cl -- -USCALE", 1, "gather.cl:5:")?;
    let hip = "#define G __attribute__((global))\n__attribute__((device)) void far();\n\nG void k() { far(); }\n";
    fs::write(project.path("k.hip"), hip)?;
    project.expect("rewave report k.hip -- -nogpuinc", 0, "k.hip:4:1")?;
    project.write("secret.h", "MARKER")?;
    project.write("k.hip", &hip.replace("\n\n", "\n#line 1 \"secret.h\"\n"))?;
    let said = project.run("rewave report k.hip -- -nogpuinc", 0)?;
    ensure!(said.contains("secret.h") && !said.contains("MARKER"), "{said}");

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

/// What a project's files say of a build, and what they may not say.
fn flags(project: &Project) -> Result<()> {
    let hip = "#ifndef __OPTIMIZE__\n#warning unoptimised\n#endif\n\
        __attribute__((global)) void fill(int *out) { *out = VALUE; }\n";
    for name in ["a.cu", "b.cpp", "c.hip"] {
        project.write(name, hip)?;
    }
    project.write("rewave.toml", "[clang]\nflags = ['-nogpuinc', '-DVALUE=1', '-Werror']\n")?;
    project.write("build/flags.rsp", "--offload-arch=gfx90a\r\n-Wno-error=#warnings\r\n")?;
    let entries = json!([
        {"directory": ".", "file": "../b.cpp", "command": "/no/such/hipcc -c ../b.cpp -o b.o"},
        {"directory": ".", "file": "../c.hip", "command": "clang++ @flags.rsp -c ../c.hip"},
    ]);
    project.write("build/compile_commands.json", &entries.to_string())?;
    project.expect("rewave report a.cu", 0, "fill(int*)")?;
    project.expect("rewave report b.cpp", 0, "fill(int*)")?;
    project.expect("rewave report c.hip", 0, "gfx90a")?;
    project.expect("rewave report c.hip", 0, "unoptimised")?;
    for file in ["a.cu", "gather.cl"] {
        for target in ["gfx1100:wavefrontsize64+ --", "gfx1100 -- -mwavefrontsize64"] {
            let line = format!("rewave build {file} -o - --emit asm --mcpu {target} -DSCALE=1");
            project.expect(&line, 0, ".wavefront_size: 64")?;
        }
    }

    // clang fails on each of these if it tries to load the plug-in, which does not exist.
    project.write("load.rsp", "A -load absent.so")?;
    project.write("load.cfg", "-fplugin=absent.so")?;
    for flags in [
        "-fplugin=absent.so",
        "-fpass-plugin=absent.so",
        "-Xclang -load -Xclang absent.so",
        "-Xclang=-load -Xclang=absent.so",
        "-Xarch_device -fplugin=absent.so",
        "-Wp,-load,absent.so",
        "--config=./load.cfg",
        "-D@load.rsp",
    ] {
        let list: Vec<_> = flags.split(' ').collect();
        project.write("rewave.toml", &format!("[clang]\nflags = {list:?}\n"))?;
        let line = "rewave report a.cu -- -nogpuinc -DVALUE=1";
        project.expect(line, 1, "If you trust these")?;
        project.expect(&format!("{line} {flags}"), 1, "absent.so")?;
    }
    Ok(())
}

/// The headers of the ROCm that is found come after the user's, and before the system's.
fn headers(project: &Project) -> Result<()> {
    let version = ["MAJOR", "MINOR", "PATCH"].map(|it| format!("#define HIP_VERSION_{it} 7\n"));
    project.write("rocm/include/hip/hip_version.h", &version.concat())?;
    project.write("rocm/include/hip/hip_runtime.h", "")?;
    // Every system has a header of this name.
    project.write("rocm/include/elf.h", "#warning from ROCm\n")?;
    project.write("own/elf.h", "#warning from the user\n")?;
    project.write("k.hip", "#include <elf.h>\n__attribute__((global)) void k() {}\n")?;
    for (flags, expected) in [(&[][..], "from ROCm"), (&["-isystem", "own"], "from the user")] {
        let mut command = Command::new(&project.rewave);
        command.args(["report", "k.hip", "--", "-nohipwrapperinc"]).args(flags);
        let output = project.within(&mut command).env("HIP_PATH", "rocm").output()?;
        let said = String::from_utf8(output.stderr)?;
        ensure!(said.contains(expected), "the header is not the one {expected}: {said}");
    }
    Ok(())
}

fn build_tools(project: &Project) -> Result<()> {
    let build = "\"$$REWAVE\" build k.hip -o out.hsaco --depfile out.d";
    project.write("Makefile", &format!("out.hsaco:\n\t{build}\n-include out.d\n"))?;
    let rule = format!("rule r\n command = {build}\n depfile = out.d\nbuild out.hsaco: r k.hip\n");
    project.write("build.ninja", &rule)?;
    project.write("k.hip", "#include <n.h>\n__attribute__((global)) void k() {}\n")?;
    // Ninja has no spelling for the last ones, and so always builds.
    for (folder, ninja_rests) in [
        ("a b#c$d:é", true),
        ("a=b%c[d](e)", true),
        ("a;b|c*d?[e]", false),
        ("a\\b\tc\nd\"'", false),
    ] {
        let name = format!("{folder}/n.h");
        project.write(&name, "")?;
        let flags = json!(["-nogpuinc", "-isystem", folder]);
        project.write("rewave.toml", &format!("[clang]\nflags = {flags}\n"))?;
        let header = fs::File::open(project.path(&name))?;
        for (tool, idle) in [("make", "up to date"), ("ninja", "no work to do")] {
            header.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(1))?;
            _ = fs::remove_file(project.path("out.hsaco"));
            project.run(tool, 0)?;
            if tool == "make" || ninja_rests {
                project.expect(tool, 0, idle)?;
            }
            header.set_modified(SystemTime::now() + Duration::from_secs(60))?;
            project.expect(tool, 0, "--depfile")?;
        }
    }
    Ok(())
}
