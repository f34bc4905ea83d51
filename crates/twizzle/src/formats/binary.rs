//! Numbers to and from the bytes of a binary format.

use crate::model::NumberType;

/// Calls a macro with the Rust type that a [`NumberType`] stands for.
macro_rules! for_type {
    ($kind:expr, $call:ident) => {
        match $kind {
            NumberType::I8 => $call!(i8),
            NumberType::U8 => $call!(u8),
            NumberType::I16 => $call!(i16),
            NumberType::U16 => $call!(u16),
            NumberType::I32 => $call!(i32),
            NumberType::U32 => $call!(u32),
            NumberType::I64 => $call!(i64),
            NumberType::U64 => $call!(u64),
            NumberType::F32 => $call!(f32),
            NumberType::F64 => $call!(f64),
        }
    };
}

impl NumberType {
    pub(super) fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }

    /// Writes the numbers in little-endian order, `stride` bytes apart.
    pub(super) fn write_strided(self, values: &[f64], out: &mut [u8], stride: usize) {
        macro_rules! each {
            ($type:ty) => {
                for (record, &value) in out.chunks_mut(stride).zip(values) {
                    record[..size_of::<$type>()].copy_from_slice(&(value as $type).to_le_bytes());
                }
            };
        }
        for_type!(self, each)
    }

    /// Whether every value can be stored. Floats may round, and whole numbers may not.
    pub(super) fn holds(self, values: &[f64]) -> bool {
        let count = (8.0 * self.size() as f64).exp2();
        let range = match self {
            Self::I8 | Self::I16 | Self::I32 | Self::I64 => -count / 2.0..count / 2.0,
            Self::U8 | Self::U16 | Self::U32 | Self::U64 => 0.0..count,
            Self::F32 | Self::F64 => return true,
        };
        values.iter().all(|value| value.fract() == 0.0 && range.contains(value))
    }

    /// Fills `out` with numbers that are `stride` bytes apart. The caller has checked their range.
    pub(super) fn read_strided(
        self,
        bytes: &[u8],
        stride: usize,
        big_endian: bool,
        out: &mut [f64],
    ) {
        macro_rules! each {
            ($type:ty) => {
                for (number, value) in out.iter_mut().enumerate() {
                    let mut raw = [0; size_of::<$type>()];
                    raw.copy_from_slice(&bytes[number * stride..][..size_of::<$type>()]);
                    *value = if big_endian {
                        <$type>::from_be_bytes(raw)
                    } else {
                        <$type>::from_le_bytes(raw)
                    } as f64;
                }
            };
        }
        for_type!(self, each)
    }
}
