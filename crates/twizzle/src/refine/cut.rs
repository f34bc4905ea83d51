//! Where to cut a face that is too far off.

use nalgebra::Vector3;

use super::metric::Metric;
use super::points::{Points, end_bit};
use super::probe::{Gaps, Prober, weight_at};
use super::regions::Region;
use super::surface::{HalfEdge, Surface};

/// An edge's pieces are this much of the tolerance off, which leaves room for the triangles on them.
const PIECE_SHARE: f32 = 0.86;

/// The area of an equilateral triangle with sides of 1.
const UNIT_TRIANGLE: f32 = 0.433;

#[derive(Clone, Copy, Default)]
pub(super) struct Cut {
    pub half: HalfEdge,
    pub t: f32,
    pub reason: Reason,
    /// The fewest triangles that the face is thought to need.
    pub triangles: f32,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Reason {
    /// The face is near enough, or too small to cut.
    #[default]
    None,
    /// A range ends there, with this bit. One cut along a crease removes what any number beside it would not.
    Crease(u32),
    /// An edge that cannot flip is too far off.
    Border,
    /// This waits until the region's border is done, as flips may then leave nothing to do.
    Inside,
}

/// A face to cut.
pub(super) struct Failure<'a> {
    pub face: u32,
    pub gaps: Gaps,
    pub region: &'a Region,
    pub metric: Metric,
}

/// A side that the end of a range passes through, where it does, and that end's bit.
#[inline]
pub(super) fn crease(points: &Points, triangle: [u32; 3]) -> Option<(usize, f32, u32)> {
    for (number, (step, along)) in points.steps.iter().zip(&points.along).enumerate() {
        let stations = triangle.map(|point| along[point as usize]);
        for (end, station) in step.axis().range().into_iter().enumerate() {
            let past = stations.map(|own| own - station);
            for [from, to] in [[0, 1], [1, 2], [2, 0]] {
                let bit = end_bit(number, end);
                if (past[from] < 0.0) != (past[to] < 0.0)
                    && (points.on_ends[triangle[from] as usize]
                        | points.on_ends[triangle[to] as usize])
                        & bit
                        == 0
                {
                    return Some((from, past[from] / (past[from] - past[to]), bit));
                }
            }
        }
    }
    None
}

/// Sets each face's metric, by differences round its middle over the distance that its pieces will have.
pub(super) fn measure_curvature(
    surface: &Surface,
    prober: &mut Prober<'_>,
    failures: &mut [Failure<'_>],
) {
    const SAMPLES: usize = 7;
    let points = &surface.points;
    let triangle_of = |failure: &Failure<'_>| surface.faces[failure.face as usize].points;
    prober.places.clear();
    for failure in &mut *failures {
        let Failure { gaps, region, .. } = *failure;
        let [a, b, c] = points.at_rest(triangle_of(failure));
        let squares = [b - a, c - b, a - c].map(|edge| Metric::EUCLIDEAN.square(region.flat(edge)));
        let mut square = squares[0].max(squares[1]).max(squares[2]) * region.tolerance / gaps.most;
        for (own, gap) in squares.into_iter().zip(gaps.edges) {
            if gap > 0.5 * gaps.most {
                square = square.min(own * region.tolerance / gap);
            }
        }
        // It is kept here until the sags are known.
        failure.metric = Metric::EUCLIDEAN.scaled(square);
        let [along, across] =
            region.axes.map(|axis| axis * points.size * (square.sqrt() * points.size));
        let middle = (a + b + c) / 3.0;
        prober.places.push(middle.into());
        for step in [along, across, along + across] {
            prober.places.extend([<[f32; 3]>::from(middle + step), (middle - step).into()]);
        }
    }
    let weights_of = |weights: &[f32]| {
        let mut all = Vec::new();
        for failure in &*failures {
            all.extend([weight_at(weights, triangle_of(failure), [1.0 / 3.0; 2]); SAMPLES]);
        }
        all
    };
    points.deform(&prober.places, &weights_of, &mut prober.truths);
    for (failure, truths) in failures.iter_mut().zip(prober.truths.as_chunks::<SAMPLES>().0) {
        let [middle, samples @ ..] = truths.map(Vector3::from);
        // An edge's sag is an eighth of the second difference over its length.
        let scale = 0.125 / failure.region.tolerance;
        let sags = [0, 2, 4]
            .map(|first| (samples[first] - middle + (samples[first + 1] - middle)) * scale);
        failure.metric =
            Metric::from_sags(sags).scaled(failure.metric.square([1.0, 0.0]).max(1e-14).recip());
    }
}

/// Also widens the metric by whatever of the gap it does not explain.
pub(super) fn choose(surface: &Surface, failure: &mut Failure<'_>) -> Cut {
    let Failure { face, gaps, region, .. } = *failure;
    let points = &surface.points;
    let triangle = surface.faces[face as usize].points;
    let sides = if surface.faces[face as usize].is_segment() { 1 } else { 3 };
    let [a, b, c] = points.at_rest(triangle);
    let edges = [b - a, c - b, a - c].map(|edge| region.flat(edge));
    let longest = |metric: Metric| {
        metric.square(edges[0]).max(metric.square(edges[1])).max(metric.square(edges[2]))
    };
    let excess = gaps.most / region.tolerance;
    let triangles = (failure.metric.area(edges[0], edges[1]) / UNIT_TRIANGLE).min(excess);
    let unexplained = (0.6 * excess - longest(failure.metric)).max(0.0);
    failure.metric = failure.metric.widened(unexplained / longest(Metric::EUCLIDEAN).max(1e-14));

    let cut = |side: usize, t: f32, reason: Reason| Cut {
        half: HalfEdge::new(face, side),
        t,
        reason,
        triangles,
    };
    if let Some((side, t, bit)) = crease(points, triangle).filter(|crease| crease.0 < sides) {
        return cut(side, t, Reason::Crease(bit));
    }
    let mut best = (false, 0.0, Cut::default());
    for (side, &edge) in edges.iter().enumerate().take(sides) {
        if Metric::EUCLIDEAN.square(edge).sqrt() * points.size <= 4.0 * points.shortest {
            continue;
        }
        let own = gaps.edges[side] / region.tolerance;
        let is_border = own > 1.0 && surface.free_twin(HalfEdge::new(face, side)).is_none();
        let need = if is_border { own } else { failure.metric.square(edge) };
        if (is_border, need) > (best.0, best.1) {
            // An edge that needs five pieces is cut after two. Halving would give it eight.
            let pieces = (need.min(excess.max(own)) / PIECE_SHARE).sqrt().ceil().clamp(2.0, 1e6);
            let reason = if is_border { Reason::Border } else { Reason::Inside };
            best = (is_border, need, cut(side, (pieces / 2.0).floor() / pieces, reason));
            best.2.triangles = triangles.max(if is_border { pieces - 1.0 } else { 0.0 });
        }
    }
    best.2
}
