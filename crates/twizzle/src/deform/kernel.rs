//! Each formula, compiled for every backend behind one object-safe trait.

use fearless_simd::{Level, Simd};

use super::frame::Order;
use super::stage::{HEADER, Stage};
use super::{Deformer, Formula};
use crate::real::{Expr, Interval, Lanes, Pair, Real, Vec3, each};

/// An attribute's source and target. With an empty source the target is changed in place, and
/// with an empty target the attribute is absent.
pub(super) type Channel<'a> = (&'a [[f32; 3]], &'a mut [[f32; 3]]);

/// A whole number of SIMD blocks. `weights` is empty unless the step has them.
pub(super) struct Tile<'a> {
    pub positions: Channel<'a>,
    pub normals: Channel<'a>,
    pub tangents: Channel<'a>,
    pub weights: &'a [f32],
}

/// A position, a normal and a tangent.
pub(super) type Vertex<'a> = [Vec3<Expr<'a>>; 3];

pub(super) trait Compiled: std::any::Any + Send + Sync {
    fn name(&self) -> &'static str;

    fn parameter_names(&self) -> &'static [&'static str];

    fn run(&self, level: Level, deformer: &Deformer, tile: Tile<'_>);

    /// Records one step. `block` gives the header's floats, then the parameters.
    fn record<'a>(
        &self,
        stage: Stage<Expr<'a>>,
        block: &dyn Fn(usize) -> Expr<'a>,
        vertex: Vertex<'a>,
    ) -> Vertex<'a>;

    /// Where a box goes.
    fn bound(
        &self,
        stage: &Stage<Interval>,
        parameters: &[f32],
        cell: Vec3<Interval>,
    ) -> Vec3<Interval>;
}

impl<F: Formula> Compiled for F {
    fn name(&self) -> &'static str {
        F::NAME
    }

    fn parameter_names(&self) -> &'static [&'static str] {
        F::PARAMETERS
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
    ) -> Vertex<'a> {
        let moved = stage.moved(self, |index| block(HEADER + index), position);
        [moved.position, moved.normal(normal), moved.tangent(tangent)]
    }

    fn bound(
        &self,
        stage: &Stage<Interval>,
        parameters: &[f32],
        cell: Vec3<Interval>,
    ) -> Vec3<Interval> {
        stage.position(self, |index| Interval::exactly(parameters[index]), cell)
    }
}

fn choose<S: Simd, F: Formula, const SPECIALISE: bool>(
    simd: S,
    formula: &F,
    deformer: &Deformer,
    tile: Tile<'_>,
) {
    macro_rules! run {
        ($batch:ty, $normals:literal, $extras:literal) => {
            simd.vectorize(
                #[inline(always)]
                || run::<S, $batch, $normals, $extras>(simd, formula, deformer, tile),
            )
        };
    }
    let (normals, plain) = (
        !tile.normals.1.is_empty(),
        deformer.falloff.is_none() && tile.weights.is_empty() && tile.tangents.1.is_empty(),
    );
    // A constant condition keeps the loops that it rules out from being compiled at all.
    if const { SPECIALISE && !F::IS_LONG } {
        if plain && normals {
            return run!(Lanes<S>, true, false);
        } else if plain {
            return run!(Pair<Lanes<S>>, false, false);
        }
    }
    if normals { run!(Lanes<S>, true, true) } else { run!(Lanes<S>, false, true) }
}

/// `EXTRAS` adds the falloff, weights and tangents.
#[inline(always)]
fn run<S: Simd, T: Batch<S>, const NORMALS: bool, const EXTRAS: bool>(
    simd: S,
    formula: &impl Formula,
    deformer: &Deformer,
    tile: Tile<'_>,
) {
    let Tile { mut positions, mut normals, mut tangents, weights } = tile;
    let (header, parameters) = (deformer.header(), deformer.parameters.as_slice());
    let stage = Stage::new(
        Order::of(&deformer.axis),
        EXTRAS,
        #[inline(always)]
        |index| T::splat(simd, header[index]),
    );
    for block in 0..positions.1.len() / T::WIDTH {
        let start = block * T::WIDTH;
        let point = load(simd, &positions, start);
        let stage = if EXTRAS && !weights.is_empty() {
            stage.weighted(T::load_weights(simd, &weights[start..]))
        } else {
            stage
        };
        if !NORMALS {
            let position = stage.position(
                formula,
                #[inline(always)]
                |index| T::splat(simd, parameters[index]),
                point,
            );
            store(position, &mut positions, start);
            continue;
        }
        let moved = stage.moved(
            formula,
            #[inline(always)]
            |index| T::splat(simd, parameters[index]),
            point,
        );
        store(moved.position, &mut positions, start);
        store(moved.normal(load(simd, &normals, start)), &mut normals, start);
        if EXTRAS && !tangents.1.is_empty() {
            store(moved.tangent(load(simd, &tangents, start)), &mut tangents, start);
        }
    }
}

#[inline(always)]
fn load<S: Simd, T: Batch<S>>(simd: S, (source, target): &Channel<'_>, start: usize) -> Vec3<T> {
    T::load(simd, &if source.is_empty() { &**target } else { *source }[start..][..T::WIDTH])
}

#[inline(always)]
fn store<S: Simd, T: Batch<S>>(points: Vec3<T>, (_, target): &mut Channel<'_>, start: usize) {
    T::store(points, &mut target[start..][..T::WIDTH]);
}

/// The vertices that one turn of the loop takes.
trait Batch<S: Simd>: Real {
    const WIDTH: usize;
    fn splat(simd: S, value: f32) -> Self;
    fn load(simd: S, points: &[[f32; 3]]) -> Vec3<Self>;
    fn load_weights(simd: S, weights: &[f32]) -> Self;
    fn store(points: Vec3<Self>, target: &mut [[f32; 3]]);
}

impl<S: Simd> Batch<S> for Lanes<S> {
    const WIDTH: usize = Self::COUNT;

    #[inline(always)]
    fn splat(simd: S, value: f32) -> Self {
        Self::splat(simd, value)
    }

    #[inline(always)]
    fn load(simd: S, points: &[[f32; 3]]) -> Vec3<Self> {
        Self::load_points(simd, points, 0)
    }

    #[inline(always)]
    fn load_weights(simd: S, weights: &[f32]) -> Self {
        Self::load_beside_points(simd, weights, 0)
    }

    #[inline(always)]
    fn store(points: Vec3<Self>, target: &mut [[f32; 3]]) {
        Self::store_points(points.x.simd(), points, target, 0);
    }
}

impl<S: Simd, T: Batch<S>> Batch<S> for Pair<T> {
    const WIDTH: usize = 2 * T::WIDTH;

    #[inline(always)]
    fn splat(simd: S, value: f32) -> Self {
        Self(T::splat(simd, value), T::splat(simd, value))
    }

    #[inline(always)]
    fn load(simd: S, points: &[[f32; 3]]) -> Vec3<Self> {
        Self::zip(T::load(simd, points), T::load(simd, &points[T::WIDTH..]))
    }

    #[inline(always)]
    fn load_weights(simd: S, weights: &[f32]) -> Self {
        Self(T::load_weights(simd, weights), T::load_weights(simd, &weights[T::WIDTH..]))
    }

    #[inline(always)]
    fn store(points: Vec3<Self>, target: &mut [[f32; 3]]) {
        T::store(each!(points, |pair| pair.0), target);
        T::store(each!(points, |pair| pair.1), &mut target[T::WIDTH..]);
    }
}
