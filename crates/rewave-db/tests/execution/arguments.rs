//! Kernel arguments that are passed by value.

use rewave_sim::{Argument, ElementType, Elements};

#[test]
fn a_boolean_and_a_number_in_eight_bytes() {
    let module = "
        define amdgpu_kernel void @k(ptr addrspace(1) %out, {i1, i32} %pair) {
          %flag = extractvalue {i1, i32} %pair, 0
          %number = extractvalue {i1, i32} %pair, 1
          %lane = call i32 @llvm.amdgcn.workitem.id.x()
          %result = select i1 %flag, i32 %number, i32 %lane
          store i32 %result, ptr addrspace(1) %out
          ret void
        }";
    for target in crate::TARGETS {
        let simulator = crate::load(module, target);
        for (flag, wanted) in [(0, 0), (1, 77)] {
            let bytes = vec![flag, 0xff, 0xff, 0xff, 77, 0, 0, 0];
            let pair = Argument::Value(Elements { ty: ElementType::U8, bytes });
            let arguments = vec![crate::buffer(vec![9; 4]), pair];
            let result = crate::launch(&simulator, "k", [1, 1], arguments);
            assert_eq!(result, Ok(vec![wanted, 0, 0, 0]), "{target}");
        }
    }
}

/// Some targets give a kernel each id in a register of its own, and a callee all three in one.
#[test]
fn a_kernel_and_its_callee_see_the_same_three_workitem_ids() {
    const IDS: &str = "%x = call i32 @llvm.amdgcn.workitem.id.x()
        %y = call i32 @llvm.amdgcn.workitem.id.y()
        %z = call i32 @llvm.amdgcn.workitem.id.z()
        %row = mul i32 %y, 5
        %plane = mul i32 %z, 15
        %start = add i32 %row, %plane
        %item = add i32 %start, %x";
    let module = format!(
        "define internal i32 @item() {{ {IDS} ret i32 %item }}
         define amdgpu_kernel void @k(ptr addrspace(1) %out) {{ {IDS}
           %seen = call i32 @item()
           %byte = trunc i32 %seen to i8
           %at = getelementptr i8, ptr addrspace(1) %out, i32 %item
           store i8 %byte, ptr addrspace(1) %at
           ret void
         }}"
    );
    let file = rewave_sim::LaunchFile::parse(
        r#"{"kernel": "k", "grid": [5, 3, 7], "workgroup": [5, 3, 7],
            "args": [{"type": "u8", "buffer": 105}]}"#,
    );
    let (launch, _) = file.unwrap().launches()[0].load("".as_ref()).unwrap();
    for target in crate::TARGETS {
        let outcome = crate::load(&module, target).run(&launch).unwrap();
        assert_eq!(outcome.buffers[&0].bytes, (0..105).collect::<Vec<u8>>(), "{target}");
    }
}
