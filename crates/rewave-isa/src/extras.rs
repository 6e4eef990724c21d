//! The modifiers of images, graphics and gfx1250, which share one number so that they cost other
//! instructions little.

macro_rules! extras {
    ($($(#[$doc:meta])* $name:ident $width:literal,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Extra { $($(#[$doc])* $name,)+ }

        const WIDTHS: &[u8] = &[$($width),+];
    };
}

// Each with its width in bits.
extras! {
    /// Which of an image's four channels are meant.
    Dmask 4,
    /// The kind of image, which decides how many coordinates there are.
    Dim 3,
    /// Coordinates count texels, and not fractions of the image.
    Unorm 1,
    /// In GFX9, the image is an array.
    Da 1,
    /// The image's resource has 128 bits.
    R128 1,
    /// Coordinates have 16 bits.
    A16 1,
    /// Data has 16 bits.
    D16 1,
    /// A status follows the data, and tells of a fault.
    Tfe 1,
    /// The status tells of a clamped level of detail.
    Lwe 1,
    /// The memory is not volatile.
    Nv 1,
    /// The offset in a register counts elements, and not bytes.
    ScaleOffset 1,
    /// The last export of its kind.
    Done 1,
    /// An export of 16-bit pairs.
    Compr 1,
    /// An export whose `exec` says which pixels are valid.
    Vm 1,
    /// An export to the row in `m0`.
    RowEn 1,
    /// An interpolation of the high halves of an attribute.
    High 1,
    /// How many exports and parameter loads may be pending.
    WaitExp 3,
    /// How many results of vector arithmetic may be pending.
    WaitVdst 4,
    /// How many memory instructions may have yet to read their sources.
    WaitVsrc 1,
    /// The next product has the same first factor.
    ReuseA 1,
    ReuseB 1,
    /// The scales of the first factor are in the second row of lanes.
    ScaleRowA 1,
    ScaleRowB 1,
    ScaleFormatA 2,
    ScaleFormatB 2,
    /// A dual instruction in its 96-bit encoding.
    LongDual 1,
}

impl Extra {
    pub const fn max(self) -> u8 {
        (1 << WIDTHS[self as usize]) - 1
    }

    const fn shift(self) -> u8 {
        let mut shift = 0;
        let mut index = 0;
        while index < self as usize {
            shift += WIDTHS[index];
            index += 1;
        }
        shift
    }
}

/// A value for every [`Extra`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Extras(u64);

impl Extras {
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub const fn get(self, extra: Extra) -> u8 {
        (self.0 >> extra.shift()) as u8 & extra.max()
    }

    #[inline]
    pub const fn has(self, extra: Extra) -> bool {
        self.get(extra) != 0
    }

    /// Drops the bits of the value that do not fit.
    pub const fn set(&mut self, extra: Extra, value: u8) {
        self.0 &= !((extra.max() as u64) << extra.shift());
        self.0 |= ((value & extra.max()) as u64) << extra.shift();
    }
}
