/// An instruction's mnemonic, on any target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u16)]
#[allow(non_camel_case_types)]
pub enum Opcode {
    s_endpgm,
    s_nop,
}
