//! The cache's second tier against a real server: nginx on loopback, set up as the manual says.

use std::{
    fs,
    net::{SocketAddr, TcpListener},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    thread,
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};
use rewave_tools::find_program;

use crate::{build_rewave, llvm, project_root};

const TOKEN: &str = "t0ken-of-the-check";
const SECRET: &str = "s3cret-of-the-check";

/// One process, so that killing it leaves no worker behind.
const CONFIGURATION: &str = r#"
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
  access_log off;
  client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
  uwsgi_temp_path temp; scgi_temp_path temp;
  server {
    listen PLAIN;
    listen SECURE ssl;
    ssl_certificate certificate.pem;
    ssl_certificate_key key.pem;
    location /cache/ {
      root served;
      dav_methods PUT;
      create_full_put_path on;
      client_max_body_size 300m;
      if ($http_authorization != "Bearer TOKEN") { return 401; }
    }
  }
}"#;

struct Nginx {
    process: Child,
    plain: SocketAddr,
    secure: SocketAddr,
}

impl Nginx {
    fn start(folder: &Path) -> Result<Self> {
        let program = find_program("nginx").or_else(|| find_program("/usr/sbin/nginx"));
        let program = program.context("nginx is missing. On Debian: apt-get install nginx")?;
        make_certificate(folder)?;
        let free = [TcpListener::bind("127.0.0.1:0")?, TcpListener::bind("127.0.0.1:0")?];
        let plain = free[0].local_addr()?;
        let secure = free[1].local_addr()?;
        let configuration = CONFIGURATION
            .replace("PLAIN", &plain.to_string())
            .replace("SECURE", &secure.to_string())
            .replace("TOKEN", TOKEN);
        fs::write(folder.join("nginx.conf"), configuration)?;
        drop(free);

        let mut command = Command::new(program);
        command.arg("-p").arg(folder).args(["-c", "nginx.conf", "-e", "error.log"]);
        let mut nginx = Self { process: command.stdin(Stdio::null()).spawn()?, plain, secure };
        for _ in 0..500 {
            // It writes this once it has its ports.
            if folder.join("nginx.pid").exists() {
                return Ok(nginx);
            }
            if nginx.process.try_wait()?.is_some() {
                break;
            }
            thread::sleep(Duration::from_millis(20));
        }
        bail!("nginx did not start: {}", fs::read_to_string(folder.join("error.log"))?)
    }
}

impl Drop for Nginx {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

fn make_certificate(folder: &Path) -> Result<()> {
    let line = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=rewave \
        -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE \
        -keyout key.pem -out certificate.pem";
    let output = Command::new("openssl").args(line.split(' ')).current_dir(folder).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(())
}

/// Runs rewave as a new machine each time, with an empty folder for the first tier.
struct Machines {
    rewave: PathBuf,
    folder: PathBuf,
    url: String,
}

type Variables<'a> = &'a [(&'a str, &'a str)];

impl Machines {
    fn run(&self, line: &str, variables: Variables<'_>) -> Result<String> {
        let cache = tempfile::tempdir()?;
        let mut command = Command::new(&self.rewave);
        command.args(line.split(' ')).current_dir(&self.folder).env_clear();
        command.env("PATH", std::env::var_os("PATH").unwrap_or_default());
        command.env("REWAVE_CACHE_DIR", cache.path()).env("REWAVE_REMOTE_URL", &self.url);
        command.env("REWAVE_REMOTE_TOKEN", TOKEN).env("REWAVE_REMOTE_SECRET", SECRET);
        let output = command.envs(variables.iter().copied()).output()?;
        let text = String::from_utf8([output.stdout, output.stderr].concat())?;
        ensure!(output.status.success(), "`{line}` failed: {text}");
        ensure!(!text.contains(TOKEN) && !text.contains(SECRET), "`{line}` prints a credential");
        Ok(text)
    }

    /// The object must be that of a build with no cache.
    fn build(&self, what: &str, variables: Variables<'_>, runs_llc: bool) -> Result<()> {
        let timings = self.run("build scale.ll --engine llvm -o got.o --timings", variables)?;
        let has_run = timings.split_whitespace().any(|word| word == "llc");
        ensure!(has_run == runs_llc, "{what}: whether llc ran is {has_run}:\n{timings}");
        let read = |name| fs::read(self.folder.join(name));
        ensure!(read("got.o")? == read("expected.o")?, "{what}: the object differs");
        Ok(())
    }

    fn shows(&self, variables: Variables<'_>, state: &str) -> Result<()> {
        let shown = self.run("cache", variables)?;
        ensure!(shown.contains(state), "`rewave cache` does not say `{state}`: {shown}");
        Ok(())
    }
}

pub(super) fn check() -> Result<String> {
    llvm::require(&["openssl"])?;
    let rewave = build_rewave("checked")?;
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path();
    let mut nginx = Nginx::start(folder)?;
    let url = format!("http://{}/cache", nginx.plain);
    let machines = Machines { rewave, folder: folder.into(), url };
    fs::copy(project_root().join("test_data/cli/scale.ll"), folder.join("scale.ll"))?;
    machines.run("build scale.ll --engine llvm -o expected.o --no-cache", &[])?;

    let read_only = [("REWAVE_REMOTE_READ_ONLY", "1")];
    machines.build("a reader", &read_only, true)?;
    machines.run("build scale.ll -o native.o", &[])?;
    machines.run("build scale.ll -o uncached.o --engine llvm --no-cache", &[])?;
    ensure!(!folder.join("served").exists(), "what should stay local was uploaded");
    for layout in ["subdirs", "flat", "bazel"] {
        let variables = [("REWAVE_REMOTE_LAYOUT", layout)];
        machines.build(layout, &variables, true)?;
        machines.build(layout, &variables, false)?;
    }
    machines.build("a later reader", &read_only, false)?;
    machines.shows(&[], "works")?;
    machines.build("a proxy", &[("ALL_PROXY", &format!("http://{}", nginx.secure))], false)?;

    let wrong_token = [("REWAVE_REMOTE_TOKEN", &*format!("{TOKEN}!"))];
    machines.build("a wrong token", &wrong_token, true)?;
    machines.shows(&wrong_token, "status 401")?;

    let secure = ("REWAVE_REMOTE_URL", &*format!("https://{}/cache", nginx.secure));
    machines.build("TLS", &[secure, ("SSL_CERT_FILE", "certificate.pem")], false)?;
    machines.shows(&[secure], "no trusted certificate")?;

    for entry in fs::read_dir(folder.join("served/cache/ac"))? {
        let path = entry?.path();
        let mut bytes = fs::read(&path)?;
        let middle = bytes.len() / 2;
        bytes[middle] ^= 1;
        fs::write(path, bytes)?;
    }
    let bazel = [("REWAVE_REMOTE_LAYOUT", "bazel")];
    machines.build("damaged entries", &bazel, true)?;
    machines.build("mended entries", &bazel, false)?;

    nginx.process.kill()?;
    nginx.process.wait()?;
    machines.build("a stopped server", &[], true)?;
    machines.shows(&[], "cannot be reached")?;
    Ok("nginx serves three layouts, with a token and TLS; damage or absence changes no object"
        .into())
}
