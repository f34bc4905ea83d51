//! Runs a stack over interleaved vertices, a few at a time.

use super::run::{Job, run_on_this_thread, worth_threads};
use super::{Deformer, check_weights};
use crate::error::{Result, require, require_length};
use crate::interleaved::{Interleaved, InterleavedMut, Layout, room};
use crate::parallel::{Split, for_pieces};
use crate::real::simd_level;

/// Vertices that are taken apart at once. With so few, memory is read ahead while they are deformed.
const TILE: usize = 256;

/// Taking a vertex apart and putting it together costs about this many twists.
const COPYING: usize = 6;

/// With no source, it works in place.
pub(super) fn run(
    steps: &[Deformer],
    source: Option<Interleaved<'_>>,
    out: InterleavedMut<'_>,
) -> Result<()> {
    let from = source.map_or(out.layout, |source| source.layout);
    let to = out.layout;
    require_length("output vertices", source.map_or(out.len(), |source| source.len()), out.len())?;
    let has_sources = (to.normal.is_none() || from.normal.is_some())
        && (to.tangent.is_none() || from.tangent.is_some());
    require(has_sources, "the source", "given any normals and tangents that the output has")?;
    check_weights(steps, out.len())?;
    let worth_threads = worth_threads(steps, to.normal.is_some(), COPYING);
    for_pieces(out, worth_threads, |first, out| {
        run_piece(steps, source.map(|source| source.split_at(first).1), out, first)
    });
    Ok(())
}

fn run_piece(
    steps: &[Deformer],
    mut source: Option<Interleaved<'_>>,
    mut rest: InterleavedMut<'_>,
    mut first: usize,
) {
    #[repr(align(64))]
    struct Lists([[[f32; 3]; TILE]; 2], [[f32; 4]; TILE]);
    let Lists([positions, normals], tangents) = &mut Lists([[[0.0; 3]; TILE]; 2], [[0.0; 4]; TILE]);
    let Layout { normal, tangent, .. } = rest.layout;
    let mut left = rest.len();
    while left > 0 {
        let count = left.min(TILE);
        let mut out;
        (out, rest) = rest.split_at(count);
        let positions = &mut positions[..count];
        let normals = room(normals, normal, count);
        let tangents = room(tangents, tangent, count);
        let from = source.unwrap_or(out.as_read());
        from.gather_surface(positions, normals);
        from.gather(from.layout.tangent, tangents);
        let job = Job {
            positions: (&[], positions),
            normals: (&[], normals),
            tangents: (&[], tangents),
            first,
        };
        run_on_this_thread(simd_level(), steps, job);
        out.scatter_surface(positions, normals);
        out.scatter(tangent, tangents);
        source = source.map(|source| source.split_at(count).1);
        first += count;
        left -= count;
    }
}
