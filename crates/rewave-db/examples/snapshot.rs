//! Pins a kernel's resources with a snapshot test, as a project would for its own kernels. A change
//! that moves a figure then fails the test, and `cargo insta review` shows how.
//!
//! `cargo test --package rewave-db --example snapshot`

use std::error::Error;

use rewave_db::{FileId, Host, Options, Report};

const FILE: FileId = FileId(0);

/// A project would have `include_str!("reverse.ll")`.
const MODULE: &str = r#"
@tile = addrspace(3) global [4096 x float] poison

define amdgpu_kernel void @reverse(ptr addrspace(1) %data) "amdgpu-flat-work-group-size"="256,256" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %element = getelementptr float, ptr addrspace(1) %data, i32 %id
  %value = load float, ptr addrspace(1) %element
  %slot = getelementptr float, ptr addrspace(3) @tile, i32 %id
  store float %value, ptr addrspace(3) %slot
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %mirror = sub i32 255, %id
  %other = getelementptr float, ptr addrspace(3) @tile, i32 %mirror
  %reversed = load float, ptr addrspace(3) %other
  store float %reversed, ptr addrspace(1) %element
  ret void
}
declare i32 @llvm.amdgcn.workitem.id.x()
declare void @llvm.amdgcn.s.barrier()
"#;

fn resources(target: &str) -> Result<Report, Box<dyn Error>> {
    let mut options = Options::default();
    options.target = Some(target.parse()?);
    let mut host = Host::new(options);
    host.set_text(FILE, MODULE.to_owned());
    Ok(host.snapshot(FILE).report()?)
}

fn main() -> Result<(), Box<dyn Error>> {
    print!("{}", resources("gfx942")?);
    Ok(())
}

#[test]
fn reverse_on_gfx942() {
    insta::assert_snapshot!(resources("gfx942").unwrap(), @"
    gfx942, native engine. Figures include callees; sizes are in bytes.

    VGPR  AGPR  SGPR  Stack    LDS  Spills V/S  Code  Waves  Limiter  Kernel
       3     0     4      0  16384         0/0    80      4      LDS  reverse
    ");
}
