//! The number types of binary formats.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

impl Scalar {
    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }

    /// Calls `take` with the number at each offset, which the caller has checked. The choice of
    /// type is made outside the loop.
    #[inline]
    pub fn read(
        self,
        bytes: &[u8],
        offsets: impl Iterator<Item = usize>,
        big_endian: bool,
        mut take: impl FnMut(f64),
    ) {
        macro_rules! each {
            ($type:ty) => {
                offsets.for_each(|offset| {
                    let mut raw = [0; size_of::<$type>()];
                    raw.copy_from_slice(&bytes[offset..offset + size_of::<$type>()]);
                    take(if big_endian {
                        <$type>::from_be_bytes(raw)
                    } else {
                        <$type>::from_le_bytes(raw)
                    } as f64);
                })
            };
        }
        match self {
            Self::I8 => each!(i8),
            Self::U8 => each!(u8),
            Self::I16 => each!(i16),
            Self::U16 => each!(u16),
            Self::I32 => each!(i32),
            Self::U32 => each!(u32),
            Self::I64 => each!(i64),
            Self::U64 => each!(u64),
            Self::F32 => each!(f32),
            Self::F64 => each!(f64),
        }
    }
}
