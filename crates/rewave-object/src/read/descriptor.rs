//! The 64-byte kernel descriptor, from which the hardware sets a wave up.

/// A kernel descriptor's fields. Register counts stay in granules, whose size is the target's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KernelDescriptor {
    pub lds_bytes: u32,
    pub scratch_bytes: u32,
    pub kernarg_bytes: u32,
    /// From the descriptor to the first instruction.
    pub entry_offset: i64,
    pub rsrc1: u32,
    pub rsrc2: u32,
    pub rsrc3: u32,
    pub properties: u16,
    pub preload: u16,
}

/// An input that the command processor can put in user SGPRs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UserSgpr {
    PrivateSegmentBuffer,
    DispatchPtr,
    QueuePtr,
    KernargPtr,
    DispatchId,
    FlatScratchInit,
    PrivateSegmentSize,
}

fn bits(word: impl Into<u32>, low: u32, width: u32) -> u32 {
    word.into() >> low & ((1 << width) - 1)
}

impl KernelDescriptor {
    pub const SIZE: usize = 64;

    pub fn parse(bytes: &[u8; Self::SIZE]) -> Self {
        let word = |offset: usize| u32::from_le_bytes(bytes.as_chunks().0[offset / 4]);
        KernelDescriptor {
            lds_bytes: word(0),
            scratch_bytes: word(4),
            kernarg_bytes: word(8),
            entry_offset: i64::from_le_bytes(bytes.as_chunks().0[2]),
            rsrc3: word(44),
            rsrc1: word(48),
            rsrc2: word(52),
            properties: word(56) as u16,
            preload: (word(56) >> 16) as u16,
        }
    }

    pub fn vgpr_granules(&self) -> u32 {
        bits(self.rsrc1, 0, 6) + 1
    }

    pub fn sgpr_granules(&self) -> u32 {
        bits(self.rsrc1, 6, 4) + 1
    }

    /// Where the AGPRs start in a unified register file.
    pub fn accum_offset(&self) -> u32 {
        (bits(self.rsrc3, 0, 6) + 1) * 4
    }

    /// The rounding and denormal fields, laid out as in the low byte of the MODE register.
    pub fn float_mode(&self) -> u32 {
        bits(self.rsrc1, 12, 8)
    }

    pub fn dx10_clamp(&self) -> bool {
        bits(self.rsrc1, 21, 1) != 0
    }

    pub fn ieee_mode(&self) -> bool {
        bits(self.rsrc1, 23, 1) != 0
    }

    pub fn fp16_overflow(&self) -> bool {
        bits(self.rsrc1, 26, 1) != 0
    }

    /// It means nothing on a target without workgroup processors.
    pub fn cu_mode(&self) -> bool {
        bits(self.rsrc1, 29, 1) == 0
    }

    pub fn scratch_enabled(&self) -> bool {
        bits(self.rsrc2, 0, 1) != 0
    }

    /// The number of the first system SGPR.
    pub fn user_sgpr_count(&self) -> u32 {
        bits(self.rsrc2, 1, 5)
    }

    /// Whether the workgroup's id in x, y and z each get a system SGPR.
    pub fn workgroup_ids(&self) -> [bool; 3] {
        [7, 8, 9].map(|bit| bits(self.rsrc2, bit, 1) != 0)
    }

    pub fn workgroup_info(&self) -> bool {
        bits(self.rsrc2, 10, 1) != 0
    }

    /// How many dimensions of the work-item id are filled in.
    pub fn workitem_ids(&self) -> u32 {
        bits(self.rsrc2, 11, 2) + 1
    }

    /// The enabled inputs, in the order in which they are packed from s0.
    pub fn user_sgprs(&self) -> impl Iterator<Item = UserSgpr> {
        use UserSgpr::*;
        let order = [
            PrivateSegmentBuffer,
            DispatchPtr,
            QueuePtr,
            KernargPtr,
            DispatchId,
            FlatScratchInit,
            PrivateSegmentSize,
        ];
        order.into_iter().filter(|&input| bits(self.properties, input as u32, 1) != 0)
    }

    pub fn wave32(&self) -> bool {
        bits(self.properties, 10, 1) != 0
    }

    pub fn uses_dynamic_stack(&self) -> bool {
        bits(self.properties, 11, 1) != 0
    }

    /// The dwords of the arguments that are preloaded into the last user SGPRs.
    pub fn preloaded_dwords(&self) -> std::ops::Range<u32> {
        let start = bits(self.preload, 7, 9);
        start..start + bits(self.preload, 0, 7)
    }
}
