//! SIMD loops of their own, for the few hottest built-in formulas in their plainest use.
//!
//! They give the same bits as the interpreter, in well under its time. But each costs about a
//! quarter of a second to build, so most formulas have none.

use fearless_simd::{Level, Simd};

use super::formula::Formula;
use super::stage::{Header, Place, Stage};
use super::tile::{Tile, load};
use crate::real::{Lanes, Shuffle, Vec3};

/// Deforms a tile that has no weights or tangents, under a step that has no falloff. Returns false
/// if it has no loop for the job.
pub(super) type Kernel = fn(Level, &Header, &mut Tile<'_>) -> bool;

/// A [`Kernel`] for a formula with no parameters. It carries normals only with `NORMALS`.
pub(super) fn kernel<F: Formula + Default, const NORMALS: bool>(
    level: Level,
    header: &Header,
    tile: &mut Tile<'_>,
) -> bool {
    #[cfg(target_arch = "x86_64")]
    match (level.as_avx512(), level.as_avx2()) {
        (Some(simd), _) => choose::<_, F, NORMALS>(simd, header, tile),
        (_, Some(simd)) => choose::<_, F, NORMALS>(simd, header, tile),
        _ => false,
    }
    #[cfg(not(target_arch = "x86_64"))]
    fearless_simd::dispatch!(level, simd => choose::<_, F, NORMALS>(simd, header, tile))
}

fn choose<S: Simd, F: Formula + Default, const NORMALS: bool>(
    simd: S,
    header: &Header,
    tile: &mut Tile<'_>,
) -> bool {
    if tile.normals.1.is_empty() {
        simd.vectorize(
            #[inline(always)]
            || run::<S, F, false>(simd, header, tile),
        );
    } else if const { NORMALS } {
        simd.vectorize(
            #[inline(always)]
            || run::<S, F, true>(simd, header, tile),
        );
    }
    NORMALS || tile.normals.1.is_empty()
}

/// A formula is one long chain of dependent operations, which would leave the processor waiting.
/// So each turn loads the next register of vertices, computes this one and stores the last.
/// Loading early also lets the final register overlap its neighbour, even in place.
#[inline(always)]
fn run<S: Simd, F: Formula + Default, const NORMALS: bool>(
    simd: S,
    header: &Header,
    tile: &mut Tile<'_>,
) {
    let mut tile = Tile {
        positions: (tile.positions.0, &mut *tile.positions.1),
        normals: (tile.normals.0, &mut *tile.normals.1),
        tangents: Default::default(),
        ..*tile
    };
    let stage = Stage::new(
        header.order,
        #[inline(always)]
        |index| Lanes::splat(simd, header.floats[index]),
    );
    let Some(last) = tile.positions.1.len().checked_sub(Lanes::<S>::COUNT) else { return };
    let shuffle = Shuffle::new(simd);
    let mut next = read::<S, NORMALS>(shuffle, &stage, &tile, 0);
    let mut start = 0;
    let mut finished = None;
    loop {
        let next_start = last.min(start + Lanes::<S>::COUNT);
        let (place, normal) = next;
        next = read::<S, NORMALS>(shuffle, &stage, &tile, next_start);
        let vertex = if const { NORMALS } {
            let moved = stage.moved(
                place,
                #[inline(always)]
                |site| F::default().offset(site, |_| site.amount),
            );
            [moved.position, moved.normal(normal)]
        } else {
            [stage.position(
                place,
                #[inline(always)]
                |site| F::default().offset(site, |_| site.amount),
            ); 2]
        };
        if let Some((start, vertex)) = finished {
            write::<S, NORMALS>(shuffle, vertex, &mut tile, start);
        }
        if start == last {
            return write::<S, NORMALS>(shuffle, vertex, &mut tile, start);
        }
        finished = Some((start, vertex));
        start = next_start;
    }
}

/// One register of places and their normals. Without `NORMALS` the points stand in for those.
#[inline(always)]
fn read<S: Simd, const NORMALS: bool>(
    shuffle: Shuffle<S>,
    stage: &Stage<Lanes<S>>,
    tile: &Tile<'_>,
    start: usize,
) -> (Place<Lanes<S>>, Vec3<Lanes<S>>) {
    let point = load(shuffle, &tile.positions, start);
    (
        stage.locate_as(point, point),
        if const { NORMALS } { load(shuffle, &tile.normals, start) } else { point },
    )
}

#[inline(always)]
fn write<S: Simd, const NORMALS: bool>(
    shuffle: Shuffle<S>,
    [position, normal]: [Vec3<Lanes<S>>; 2],
    tile: &mut Tile<'_>,
    start: usize,
) {
    shuffle.store(position, tile.positions.1, start);
    if const { NORMALS } {
        shuffle.store(normal.normalized(), tile.normals.1, start);
    }
}
