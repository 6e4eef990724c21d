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
        let mut simulator = crate::load(module, target);
        for (flag, wanted) in [(0, 0), (1, 77)] {
            let bytes = vec![flag, 0xff, 0xff, 0xff, 77, 0, 0, 0];
            let pair = Argument::Value(Elements { ty: ElementType::U8, bytes });
            let arguments = vec![crate::buffer(vec![9; 4]), pair];
            let result = crate::launch(&mut simulator, "k", [1, 1], arguments);
            assert_eq!(result, Ok(vec![wanted, 0, 0, 0]), "{target}");
        }
    }
}
