pub(crate) mod opcode;
