//! Functions that are large in one way, on a test thread's small stack.

use std::fmt::Write;

fn check(body: &str, wanted: impl Fn(i32) -> i32) {
    let module = format!(
        "define amdgpu_kernel void @large(ptr addrspace(1) %out) {{
         entry:
           %lane = call i32 @llvm.amdgcn.workitem.id.x()
           {body}
           %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
           store i32 %result, ptr addrspace(1) %at
           ret void
         }}"
    );
    for target in ["gfx942", "gfx1100", "gfx1201"] {
        let results = crate::run_lanes(&crate::load(&module, target), "large", 4);
        assert_eq!(results, (0..4).map(&wanted).collect::<Vec<_>>(), "{target}");
    }
}

const STEPS: i32 = 9000;

/// The even lanes branch over more code than the field of a branch reaches.
fn far_branch() -> String {
    let mut body = "%odd = trunc i32 %lane to i1  br i1 %odd, label %long, label %join  long: %v0 = add i32 %lane, 0".to_owned();
    for step in 0..STEPS {
        write!(
            body,
            "\n%m{step} = mul i32 %v{step}, %lane  %v{} = xor i32 %m{step}, {}",
            step + 1,
            step + 100
        )
        .unwrap();
    }
    body + &format!(
        "\nbr label %join  join: %result = phi i32 [ %v{STEPS}, %long ], [ -1, %entry ]"
    )
}

fn after_far_branch(lane: i32) -> i32 {
    if lane % 2 == 1 {
        (0..STEPS).fold(lane, |v, step| v.wrapping_mul(lane) ^ (step + 100))
    } else {
        -1
    }
}

#[test]
fn a_branch_too_far_for_its_field() {
    check(&far_branch(), after_far_branch);
}

/// The last pair of this budget holds the stack pointer.
#[test]
fn a_far_branch_leaves_the_stack_pointer_alone() {
    let module = format!(
        r#"define amdgpu_kernel void @k(ptr addrspace(1) %out) "amdgpu-num-sgpr"="40" {{
         entry:
           %lane = call i32 @llvm.amdgcn.workitem.id.x()
           {}
           %count = add i32 %lane, 1
           %slot = alloca i32, i32 %count, addrspace(5)
           store volatile i32 %result, ptr addrspace(5) %slot
           %kept = load volatile i32, ptr addrspace(5) %slot
           %at = getelementptr i32, ptr addrspace(1) %out, i32 %lane
           store i32 %kept, ptr addrspace(1) %at
           ret void
         }}"#,
        far_branch()
    );
    let assembly = crate::assembly(&module, "gfx942", Default::default());
    let far_jump = assembly.lines().find(|line| line.contains("s_setpc_b64")).unwrap();
    assert!(!far_jump.contains("s[32:33]"), "{far_jump}");
    let results = crate::run_lanes(&crate::load(&module, "gfx942"), "k", 1);
    assert_eq!(results, [after_far_branch(0)]);
}

#[test]
fn thousands_of_early_exits() {
    const EXITS: i32 = 2000;
    let (mut body, mut incoming) =
        ("%key = mul i32 %lane, 700  br label %b0".to_owned(), String::new());
    for exit in 0..EXITS {
        write!(body, "\nb{exit}: %is{exit} = icmp eq i32 %key, {exit}  br i1 %is{exit}, label %done, label %b{}", exit + 1).unwrap();
        write!(incoming, "[ {}, %b{exit} ], ", 2 * exit).unwrap();
    }
    body += &format!(
        "\nb{EXITS}: br label %done  done: %result = phi i32 {incoming} [ -1, %b{EXITS} ]"
    );
    check(&body, |lane| if 700 * lane < EXITS { 1400 * lane } else { -1 });
}

#[test]
fn hundreds_of_values_rotate_through_a_loop() {
    const VALUES: i32 = 300;
    for start in ["%lane", "0"] {
        let mut body: String =
            (0..VALUES).map(|n| format!("%first{n} = add i32 {start}, {n}\n")).collect();
        body += "br label %loop  loop: %turn = phi i32 [ 0, %entry ], [ %next, %loop ]\n";
        body.extend((0..VALUES).map(|n| {
            format!("%v{n} = phi i32 [ %first{n}, %entry ], [ %v{}, %loop ]\n", (n + 7) % VALUES)
        }));
        body += "%next = add i32 %turn, 1  %again = icmp ule i32 %next, %lane  br i1 %again, label %loop, label %done  done:\n";
        body += "%result = sub i32 %v299, %turn";
        check(&body, |lane| (299 + 7 * lane) % VALUES - if start == "0" { lane } else { 0 });
    }
}

/// In waves of 32, the VGPRs that survive a call in the smallest budget have 256 lanes.
#[test]
fn more_spilled_sgprs_than_the_budget_has_lanes() {
    let mut text = String::from(
        r#"define void @nothing() { ret void }
        define amdgpu_kernel void @k(ptr addrspace(1) %out) "amdgpu-num-vgpr"="48" "amdgpu-num-sgpr"="48" {
          %v0 = call i32 @llvm.amdgcn.workgroup.id.x()
          %sum0 = add i32 0, 0
        "#,
    );
    for n in 1..=300 {
        text += &format!("%v{n} = add i32 %v0, {n}\n");
    }
    text += "call void @nothing()\n";
    for n in 1..=300 {
        text += &format!("%sum{n} = add i32 %sum{}, %v{n}\n", n - 1);
    }
    text += "store i32 %sum300, ptr addrspace(1) %out\nret void\n}";
    assert_eq!(crate::run_lanes(&crate::load(&text, "gfx1100"), "k", 1), [45150]);
}
