//! Modifiers as numbers, so that tables can place them.

use super::bits::Bits;
use crate::constant::sign_extend;
use crate::{Extra, Modifiers, Omod, SdwaSelect, SdwaUnused};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Modifier {
    Offset,
    SignedOffset,
    Offset1,
    Neg,
    NegHi,
    Abs,
    OpSel,
    OpSelHi,
    Clamp,
    OutputMod,
    Sc0,
    Sc1,
    Nt,
    Scope,
    Offen,
    Idxen,
    Lds,
    Gds,
    BufferFormat,
    Cbsz,
    Abid,
    Blgp,
    DstSel,
    DstUnused,
    Src0Sel,
    Src1Sel,
    Sext,
    DppCtrl,
    RowMask,
    BankMask,
    BoundCtrl,
    FetchInactive,
    Bitop3,
    Other(Extra),
}

/// A modifier, the lowest of its bits that are meant, and where those stand.
pub(super) type Piece = (Modifier, u8, Bits);

/// Those of the format, and either those of its DPP dword or its extras.
pub(super) type Pieces = [&'static [Piece]; 2];

/// Drops whatever has no place; unpacking the result again shows whether anything was lost.
pub(super) fn pack(m: &Modifiers, pieces: Pieces) -> u128 {
    let value = |modifier| match modifier {
        Modifier::Offset | Modifier::SignedOffset => m.offset as u32,
        Modifier::Offset1 => m.offset1.into(),
        Modifier::Neg => m.neg.into(),
        Modifier::NegHi => m.neg_hi.into(),
        Modifier::Abs => m.abs.into(),
        Modifier::OpSel => m.op_sel.into(),
        Modifier::OpSelHi => m.op_sel_hi.into(),
        Modifier::Clamp => m.clamp.into(),
        Modifier::OutputMod => m.omod as u32,
        Modifier::Sc0 => m.sc0.into(),
        Modifier::Sc1 => m.sc1.into(),
        Modifier::Nt => m.nt.into(),
        Modifier::Scope => m.scope.into(),
        Modifier::Offen => m.offen.into(),
        Modifier::Idxen => m.idxen.into(),
        Modifier::Lds => m.lds.into(),
        Modifier::Gds => m.gds.into(),
        Modifier::BufferFormat => m.format.into(),
        Modifier::Cbsz => m.cbsz.into(),
        Modifier::Abid => m.abid.into(),
        Modifier::Blgp => m.blgp.into(),
        Modifier::DstSel => m.sdwa.dst_sel as u32,
        Modifier::DstUnused => m.sdwa.dst_unused as u32,
        Modifier::Src0Sel => m.sdwa.src_sel[0] as u32,
        Modifier::Src1Sel => m.sdwa.src_sel[1] as u32,
        Modifier::Sext => m.sdwa.sext.into(),
        Modifier::DppCtrl => m.dpp.ctrl.into(),
        Modifier::RowMask => m.dpp.row_mask.into(),
        Modifier::BankMask => m.dpp.bank_mask.into(),
        Modifier::BoundCtrl => m.dpp.bound_ctrl.into(),
        Modifier::FetchInactive => m.dpp.fetch_inactive.into(),
        Modifier::Bitop3 => m.bitop3.into(),
        Modifier::Other(extra) => m.extras.get(extra).into(),
    };
    pieces
        .into_iter()
        .flatten()
        .fold(0, |word, &(modifier, from, bits)| word | bits.put(value(modifier) >> from))
}

/// `None` if a field holds a reserved value.
pub(super) fn unpack(word: u128, pieces: Pieces) -> Option<Modifiers> {
    let mut m = Modifiers::default();
    for &(modifier, from, bits) in pieces.into_iter().flatten() {
        let value = bits.get(word) << from;
        let byte = value as u8;
        let flag = value != 0;
        let index = value as usize;
        match modifier {
            Modifier::Offset => m.offset = value as i32,
            Modifier::SignedOffset => m.offset = sign_extend(value.into(), bits.1.into()) as i32,
            Modifier::Offset1 => m.offset1 = byte,
            Modifier::Neg => m.neg |= byte,
            Modifier::NegHi => m.neg_hi = byte,
            Modifier::Abs => m.abs |= byte,
            Modifier::OpSel => m.op_sel = byte,
            Modifier::OpSelHi => m.op_sel_hi |= byte,
            Modifier::Clamp => m.clamp = flag,
            Modifier::OutputMod => m.omod = Omod::ALL[index],
            Modifier::Sc0 => m.sc0 = flag,
            Modifier::Sc1 => m.sc1 = flag,
            Modifier::Nt => m.nt = flag,
            Modifier::Scope => m.scope = byte,
            Modifier::Offen => m.offen = flag,
            Modifier::Idxen => m.idxen = flag,
            Modifier::Lds => m.lds = flag,
            Modifier::Gds => m.gds = flag,
            Modifier::BufferFormat => m.format = byte,
            Modifier::Cbsz => m.cbsz = byte,
            Modifier::Abid => m.abid = byte,
            Modifier::Blgp => m.blgp |= byte,
            Modifier::DstSel => m.sdwa.dst_sel = *SdwaSelect::ALL.get(index)?,
            Modifier::DstUnused => m.sdwa.dst_unused = *SdwaUnused::ALL.get(index)?,
            Modifier::Src0Sel => m.sdwa.src_sel[0] = *SdwaSelect::ALL.get(index)?,
            Modifier::Src1Sel => m.sdwa.src_sel[1] = *SdwaSelect::ALL.get(index)?,
            Modifier::Sext => m.sdwa.sext |= byte,
            Modifier::DppCtrl => m.dpp.ctrl = value as u16,
            Modifier::RowMask => m.dpp.row_mask = byte,
            Modifier::BankMask => m.dpp.bank_mask = byte,
            Modifier::BoundCtrl => m.dpp.bound_ctrl = flag,
            Modifier::FetchInactive => m.dpp.fetch_inactive = flag,
            Modifier::Bitop3 => m.bitop3 |= byte,
            Modifier::Other(extra) => m.extras.set(extra, byte),
        }
    }
    Some(m)
}
