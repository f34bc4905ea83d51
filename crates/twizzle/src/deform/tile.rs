//! The vertices that a step works on in one go.

use fearless_simd::Simd;

use crate::real::{Lanes, Shuffle, Vec3};

/// An attribute's source and target. With an empty source the target is changed in place, and
/// with an empty target the attribute is absent.
pub(super) type Channel<'a> = (&'a [[f32; 3]], &'a mut [[f32; 3]]);

/// At least one SIMD block of vertices. `weights` is empty unless the step has them.
pub(super) struct Tile<'a> {
    pub positions: Channel<'a>,
    pub normals: Channel<'a>,
    pub tangents: Channel<'a>,
    pub weights: &'a [f32],
    /// The points that the range is measured on, unless they are the positions.
    pub measured: &'a [[f32; 3]],
}

/// Where a channel is read from.
#[inline(always)]
pub(super) fn source<'a, T>((source, target): &'a (&[T], &mut [T])) -> &'a [T] {
    if source.is_empty() { target } else { source }
}

/// One register of a channel's vectors, from `start` on.
#[inline(always)]
pub(super) fn load<S: Simd>(
    shuffle: Shuffle<S>,
    channel: &Channel<'_>,
    start: usize,
) -> Vec3<Lanes<S>> {
    shuffle.load(source(channel), start)
}
