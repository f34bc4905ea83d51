//! The plainest morph, between vertices that the caller keeps.

use nalgebra::Vector3;

use super::kernel::blend_floats;
use crate::error::{Result, require, require_length};
use crate::interleaved::{Interleaved, InterleavedMut};
use crate::parallel::Split;

/// Vertices that are taken apart at once.
const TILE: usize = 128;

/// Writes the points a share `t` of the way from one list to another. It is the plainest
/// [`Morph`](super::Morph), on lists that you keep yourself. `t` is held between 0 and 1.
pub fn mix(from: &[[f32; 3]], to: &[[f32; 3]], t: f32, out: &mut [[f32; 3]]) -> Result<()> {
    let t = checked(t, [from.len(), to.len(), out.len()])?;
    blend_floats(from.as_flattened(), to.as_flattened(), t, out.as_flattened_mut());
    Ok(())
}

/// Like [`mix`], between interleaved buffers, for every attribute that the output's layout has.
/// Normals and tangents come out at length 1.
pub fn mix_interleaved(
    mut from: Interleaved<'_>,
    mut to: Interleaved<'_>,
    t: f32,
    mut out: InterleavedMut<'_>,
) -> Result<()> {
    let t = checked(t, [from.len(), to.len(), out.len()])?;
    let layouts = [from.layout, to.layout, out.layout];
    let [positions, normals, tangents, colors] = [
        layouts.map(|layout| Some(layout.position)),
        layouts.map(|layout| layout.normal),
        layouts.map(|layout| layout.tangent),
        layouts.map(|layout| layout.color),
    ];
    let has_sources = [normals, tangents, colors]
        .iter()
        .all(|[from, to, out]| out.is_none() || from.and(*to).is_some());
    require(has_sources, "both sources", "given every attribute that the output has")?;
    while out.len() > 0 {
        let mut tile;
        (tile, out) = out.split_at(TILE);
        for (offsets, is_direction) in [(positions, false), (normals, true)] {
            mix_tile::<3>([from, to], offsets, is_direction, t, &mut tile);
        }
        for (offsets, is_direction) in [(tangents, true), (colors, false)] {
            mix_tile::<4>([from, to], offsets, is_direction, t, &mut tile);
        }
        from = from.split_at(TILE).1;
        to = to.split_at(TILE).1;
    }
    Ok(())
}

fn checked(t: f32, [from, to, out]: [usize; 3]) -> Result<f32> {
    require(!t.is_nan(), "t", "a number")?;
    require_length("points to go to", from, to)?;
    require_length("output positions", from, out)?;
    Ok(t.clamp(0.0, 1.0))
}

fn mix_tile<const N: usize>(
    sources: [Interleaved<'_>; 2],
    offsets: [Option<usize>; 3],
    is_direction: bool,
    t: f32,
    out: &mut InterleavedMut<'_>,
) {
    if offsets[2].is_none() {
        return;
    }
    let [mut from, mut to, mut mixed] = [[[0.0; N]; TILE]; 3];
    sources[0].gather(offsets[0], &mut from);
    sources[1].gather(offsets[1], &mut to);
    blend_floats(from.as_flattened(), to.as_flattened(), t, mixed.as_flattened_mut());
    let nearer = if t < 0.5 { &from } else { &to };
    for (mixed, nearer) in mixed.iter_mut().zip(nearer).filter(|_| is_direction) {
        let unit = Vector3::from_column_slice(&mixed[..3]).try_normalize(0.0);
        // A tangent's side has no in-between, and nor have opposite directions.
        *mixed = *nearer;
        if let Some(unit) = unit {
            mixed[..3].copy_from_slice(unit.as_slice());
        }
    }
    out.scatter(offsets[2], &mixed);
}
