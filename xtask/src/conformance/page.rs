//! The HTML report, in a real browser. A script that is added to the page uses it as a reader would.

use std::{fs, path::Path};

use anyhow::{Context, Result, ensure};

use crate::llvm::run;

const READER: &str = r##"<script>
const all = (selector) => [...document.querySelectorAll(selector)];
const names = () => all("#functions tbody td:first-child").map((cell) => cell.textContent);
const click = (selector, text) => all(selector).find((it) => it.textContent === text).dispatchEvent(new MouseEvent("click", { bubbles: true }));
const seen = [names().length, all("#occupancy circle").length];
click("#functions th button", "VGPR");
seen.push(names()[0]);
click("#functions th button", "VGPR");
seen.push(names()[0]);
click("#functions td", "fixed_stack");
seen.push(all("#graph .node").length, all("#graph .node.cycle").length, all("#graph path.cycle").length);
click("#functions td", "sound");
click("#graph text", "wide");
seen.push(all("#selected")[0].textContent, all("#pressure path.vector").length, all("#lines .peak td")[2].textContent);
all("#filter")[0].value = "STACK";
all("#filter")[0].dispatchEvent(new Event("input"));
document.title = "seen: " + [...seen, names().length].join(" ");
</script>"##;
const EXPECTED: &str = "8 5 too_wide fixed_stack 2 1 1 wide 1 unsafe.hip:4 2";

pub(super) fn check() -> Result<String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let (manifest, input) = (root.join("Cargo.toml"), root.join("test_data/assembly/unsafe.s"));
    let page = run(
        env!("CARGO"),
        &[
            &"run",
            &"--manifest-path",
            &manifest,
            &"-p",
            &"rewave",
            &"--",
            &"report",
            &input,
            &"--format=html",
        ],
    )?;
    let scratch = tempfile::tempdir()?;
    let path = scratch.path().join("report.html");
    fs::write(&path, page.replace("</body>", READER))?;
    let profile = format!("--user-data-dir={}", scratch.path().join("profile").display());
    // Containers run as root, where the sandbox does not start.
    let flags = ["--headless", "--no-sandbox", "--disable-background-networking", "--dump-dom"];
    let drawn = run("chromium", &[&flags[0], &flags[1], &flags[2], &flags[3], &profile, &path])?;
    let title = drawn.split_once("<title>seen: ").and_then(|(_, rest)| rest.split_once('<'));
    let (seen, _) = title.context("a script of the page failed")?;
    ensure!(seen == EXPECTED, "the reader saw `{seen}`, not `{EXPECTED}`");
    Ok("sorting, filtering, the chart, the call graph and the pressure plot work in Chromium"
        .into())
}
