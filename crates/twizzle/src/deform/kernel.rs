//! Each formula, compiled for every backend behind one object-safe trait.

use fearless_simd::{Level, Simd, dispatch};

use super::frame::Order;
use super::step::{HEADER, Step};
use super::{Deformer, Formula};
use crate::real::{Expr, Lanes, Pair, Vec3, each};

/// An attribute's source and target. With an empty source the target is changed in place, and
/// with an empty target the attribute is absent.
pub(super) type Channel<'a> = (&'a [[f32; 3]], &'a mut [[f32; 3]]);

pub(super) trait Compiled: std::any::Any + Send + Sync {
    fn name(&self) -> &'static str;

    /// Deforms a whole number of SIMD blocks.
    fn run(&self, level: Level, deformer: &Deformer, positions: Channel<'_>, normals: Channel<'_>);

    /// Records one step. `block` gives the header's floats, then the parameters.
    fn record<'a>(
        &self,
        block: &dyn Fn(usize) -> Expr<'a>,
        vertex: [Vec3<Expr<'a>>; 2],
    ) -> [Vec3<Expr<'a>>; 2];
}

impl<F: Formula> Compiled for F {
    fn name(&self) -> &'static str {
        F::NAME
    }

    fn run(&self, level: Level, deformer: &Deformer, positions: Channel<'_>, normals: Channel<'_>) {
        if normals.1.is_empty() {
            dispatch!(level, simd => run::<_, false>(simd, self, deformer, positions, normals));
        } else {
            dispatch!(level, simd => run::<_, true>(simd, self, deformer, positions, normals));
        }
    }

    fn record<'a>(
        &self,
        block: &dyn Fn(usize) -> Expr<'a>,
        [position, normal]: [Vec3<Expr<'a>>; 2],
    ) -> [Vec3<Expr<'a>>; 2] {
        let moved =
            Step::new(Order::Tilted, block).moved(self, |index| block(HEADER + index), position);
        [moved.position, moved.normal(normal)]
    }
}

#[inline(always)]
fn run<S: Simd, const NORMALS: bool>(
    simd: S,
    formula: &impl Formula,
    deformer: &Deformer,
    positions: Channel<'_>,
    normals: Channel<'_>,
) {
    let header = deformer.header();
    let step = Step::new(
        Order::of(&deformer.axis),
        #[inline(always)]
        |index| splat(simd, header[index]),
    );
    let parameters = deformer.parameters.as_slice();
    let width = 2 * Lanes::<S>::COUNT;
    for block in 0..positions.1.len() / width {
        let start = block * width;
        let point = load(simd, &positions, start);
        if NORMALS {
            let moved = step.moved(
                formula,
                #[inline(always)]
                |index| splat(simd, parameters[index]),
                point,
            );
            store(simd, moved.position, positions.1, start);
            let normal = moved.normal(load(simd, &normals, start));
            store(simd, normal, normals.1, start);
        } else {
            let position = step.position(
                formula,
                #[inline(always)]
                |index| splat(simd, parameters[index]),
                point,
            );
            store(simd, position, positions.1, start);
        }
    }
}

type Wide<S> = Pair<Lanes<S>>;

#[inline(always)]
fn splat<S: Simd>(simd: S, value: f32) -> Wide<S> {
    Pair(Lanes::splat(simd, value), Lanes::splat(simd, value))
}

#[inline(always)]
fn load<S: Simd>(simd: S, (source, target): &Channel<'_>, start: usize) -> Vec3<Wide<S>> {
    let points =
        &if source.is_empty() { &**target } else { *source }[start..][..2 * Lanes::<S>::COUNT];
    Pair::zip(
        Lanes::load_points(simd, points, 0),
        Lanes::load_points(simd, points, Lanes::<S>::COUNT),
    )
}

#[inline(always)]
fn store<S: Simd>(simd: S, points: Vec3<Wide<S>>, target: &mut [[f32; 3]], start: usize) {
    let target = &mut target[start..][..2 * Lanes::<S>::COUNT];
    Lanes::store_points(simd, each!(points, |pair| pair.0), target, 0);
    Lanes::store_points(simd, each!(points, |pair| pair.1), target, Lanes::<S>::COUNT);
}
