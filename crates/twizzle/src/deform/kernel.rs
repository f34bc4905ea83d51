//! Each formula, compiled for every backend behind one object-safe trait.

use std::any::{Any, TypeId};
use std::hash::{DefaultHasher, Hash};

use fearless_simd::{Level, Simd};

use super::stage::{HEADER, Place, Stage};
use super::{Deformer, Formula};
use crate::real::{Expr, Interval, Lanes, Shuffle, Vec3};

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

/// A position, a normal and a tangent.
pub(super) type Vertex<'a> = [Vec3<Expr<'a>>; 3];

pub(super) trait Compiled: Any + Send + Sync {
    fn name(&self) -> &'static str;

    fn parameter_names(&self) -> &'static [&'static str];

    /// Hashes whatever shapes the formula's shader.
    fn identify(&self, hasher: &mut DefaultHasher);

    fn run(&self, level: Level, deformer: &Deformer, tile: Tile<'_>);

    /// Records one step. `block` gives the header's floats, then the parameters.
    fn record<'a>(
        &self,
        stage: Stage<Expr<'a>>,
        block: &dyn Fn(usize) -> Expr<'a>,
        vertex: Vertex<'a>,
        measured: Vec3<Expr<'a>>,
    ) -> Vertex<'a>;

    /// Where one point goes, and the Jacobian's columns there.
    fn differentiate(
        &self,
        stage: &Stage<f32>,
        parameters: &[f32],
        place: Place<f32>,
    ) -> [Vec3<f32>; 4];

    /// Where a box goes.
    fn bound(
        &self,
        stage: &Stage<Interval>,
        parameters: &[f32],
        cell: Place<Interval>,
    ) -> Vec3<Interval>;
}

impl<F: Formula> Compiled for F {
    fn name(&self) -> &'static str {
        F::NAME
    }

    fn parameter_names(&self) -> &'static [&'static str] {
        F::PARAMETERS
    }

    fn identify(&self, hasher: &mut DefaultHasher) {
        (TypeId::of::<F>(), self.structure()).hash(hasher);
    }

    fn run(&self, level: Level, deformer: &Deformer, tile: Tile<'_>) {
        // Each loop costs build time, so only processors that are worth it get special ones.
        #[cfg(target_arch = "x86_64")]
        match (level.as_avx512(), level.as_avx2(), level.as_sse2()) {
            (Some(simd), ..) => choose::<_, _, true>(simd, self, deformer, tile),
            (_, Some(simd), _) => choose::<_, _, true>(simd, self, deformer, tile),
            (.., Some(simd)) => choose::<_, _, false>(simd, self, deformer, tile),
            _ => unreachable!("every x86-64 processor has SSE2"),
        }
        #[cfg(not(target_arch = "x86_64"))]
        fearless_simd::dispatch!(level, simd => choose::<_, _, true>(simd, self, deformer, tile));
    }

    fn record<'a>(
        &self,
        stage: Stage<Expr<'a>>,
        block: &dyn Fn(usize) -> Expr<'a>,
        [position, normal, tangent]: Vertex<'a>,
        measured: Vec3<Expr<'a>>,
    ) -> Vertex<'a> {
        let moved =
            stage.moved(self, |index| block(HEADER + index), stage.locate_as(position, measured));
        [moved.position, moved.normal(normal).normalized(), moved.tangent(tangent).normalized()]
    }

    fn bound(
        &self,
        stage: &Stage<Interval>,
        parameters: &[f32],
        cell: Place<Interval>,
    ) -> Vec3<Interval> {
        stage.position(self, |index| Interval::exactly(parameters[index]), cell)
    }

    fn differentiate(
        &self,
        stage: &Stage<f32>,
        parameters: &[f32],
        place: Place<f32>,
    ) -> [Vec3<f32>; 4] {
        let moved = stage.moved(self, |index| parameters[index], place);
        let [x, y, z] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]
            .map(|[x, y, z]| moved.tangent(Vec3::new(x, y, z)));
        [moved.position, x, y, z]
    }
}

fn choose<S: Simd, F: Formula, const SPECIALISE: bool>(
    simd: S,
    formula: &F,
    deformer: &Deformer,
    tile: Tile<'_>,
) {
    macro_rules! run {
        ($normals:literal, $extras:literal) => {
            simd.vectorize(
                #[inline(always)]
                || run::<S, $normals, $extras>(simd, formula, deformer, tile),
            )
        };
    }
    let (normals, plain) = (
        !tile.normals.1.is_empty(),
        deformer.falloff.is_none()
            && tile.weights.is_empty()
            && tile.tangents.1.is_empty()
            && tile.measured.is_empty(),
    );
    // A constant condition keeps the loops that it rules out from being compiled at all.
    if const { SPECIALISE && !F::IS_LONG } && plain {
        return if normals { run!(true, false) } else { run!(false, false) };
    }
    if normals { run!(true, true) } else { run!(false, true) }
}

/// `EXTRAS` adds the falloff, weights and tangents.
///
/// A formula is one long chain of dependent operations, which would leave the processor waiting.
/// So each turn loads the next register of vertices, computes this one and stores the last.
/// Loading early also lets the final register overlap its neighbour, even in place.
#[inline(always)]
fn run<S: Simd, const NORMALS: bool, const EXTRAS: bool>(
    simd: S,
    formula: &impl Formula,
    deformer: &Deformer,
    mut tile: Tile<'_>,
) {
    let (header, parameters) = (&deformer.header, deformer.parameters.as_slice());
    let stage = Stage::new(
        header.order,
        EXTRAS,
        #[inline(always)]
        |index| Lanes::splat(simd, header.floats[index]),
    );
    let Some(last) = tile.positions.1.len().checked_sub(Lanes::<S>::COUNT) else { return };
    let shuffle = Shuffle::new(simd);
    let mut next = load::<S, NORMALS, EXTRAS>(shuffle, &stage, &tile, 0);
    let (mut start, mut finished) = (0, None);
    loop {
        let next_start = last.min(start + Lanes::<S>::COUNT);
        let Loaded { place, weight, normal, tangent } = next;
        next = load::<S, NORMALS, EXTRAS>(shuffle, &stage, &tile, next_start);
        let stage = if EXTRAS { stage.weighted(weight) } else { stage };
        let vertex = if NORMALS {
            let moved = stage.moved(
                formula,
                #[inline(always)]
                |index| Lanes::splat(simd, parameters[index]),
                place,
            );
            let has_tangents = EXTRAS && !tile.tangents.1.is_empty();
            let tangent = if has_tangents { moved.tangent(tangent) } else { tangent };
            [moved.position, moved.normal(normal), tangent]
        } else {
            [stage.position(
                formula,
                #[inline(always)]
                |index| Lanes::splat(simd, parameters[index]),
                place,
            ); 3]
        };
        if let Some((start, vertex)) = finished {
            store::<S, NORMALS, EXTRAS>(shuffle, vertex, &mut tile, start);
        }
        if start == last {
            return store::<S, NORMALS, EXTRAS>(shuffle, vertex, &mut tile, start);
        }
        (finished, start) = (Some((start, vertex)), next_start);
    }
}

/// One register of vertices. What the tile lacks holds a stand-in.
#[derive(Clone, Copy)]
struct Loaded<T> {
    place: Place<T>,
    weight: T,
    normal: Vec3<T>,
    tangent: Vec3<T>,
}

#[inline(always)]
fn load<S: Simd, const NORMALS: bool, const EXTRAS: bool>(
    shuffle: Shuffle<S>,
    stage: &Stage<Lanes<S>>,
    tile: &Tile<'_>,
    start: usize,
) -> Loaded<Lanes<S>> {
    #[inline(always)]
    fn read<S: Simd>(
        shuffle: Shuffle<S>,
        (source, target): &Channel<'_>,
        start: usize,
    ) -> Vec3<Lanes<S>> {
        shuffle.load(if source.is_empty() { target } else { source }, start)
    }
    let one = Lanes::splat(shuffle.simd, 1.0);
    let point = read(shuffle, &tile.positions, start);
    let place = if EXTRAS && !tile.measured.is_empty() {
        stage.locate_as(point, shuffle.load(tile.measured, start))
    } else {
        stage.locate(point)
    };
    let absent = Vec3::new(one, one, one);
    let mut loaded = Loaded { place, weight: one, normal: absent, tangent: absent };
    if EXTRAS && !tile.weights.is_empty() {
        loaded.weight = Lanes::load_beside_points(shuffle.simd, tile.weights, start);
    }
    if NORMALS {
        loaded.normal = read(shuffle, &tile.normals, start);
    }
    if NORMALS && EXTRAS && !tile.tangents.1.is_empty() {
        loaded.tangent = read(shuffle, &tile.tangents, start);
    }
    loaded
}

#[inline(always)]
fn store<S: Simd, const NORMALS: bool, const EXTRAS: bool>(
    shuffle: Shuffle<S>,
    [position, normal, tangent]: [Vec3<Lanes<S>>; 3],
    tile: &mut Tile<'_>,
    start: usize,
) {
    shuffle.store(position, tile.positions.1, start);
    if NORMALS {
        shuffle.store(normal.normalized(), tile.normals.1, start);
    }
    if NORMALS && EXTRAS && !tile.tangents.1.is_empty() {
        shuffle.store(tangent.normalized(), tile.tangents.1, start);
    }
}
