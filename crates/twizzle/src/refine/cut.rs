//! Where to cut a face that is too far off.

use nalgebra::Vector3;

use super::metric::Metric;
use super::points::{Points, end_bit, stations};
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
    /// Its sides in the region's plane. [`measure_curvature`] sets these and the metric.
    pub edges: [[f32; 2]; 3],
    pub metric: Metric,
}

/// A side that the end of a range passes through, where it does, and that end's bit.
#[inline]
pub(super) fn crease(points: &Points, triangle: [u32; 3]) -> Option<(usize, f32, u32)> {
    for (number, (step, along)) in points.steps.iter().zip(&points.along).enumerate() {
        let [a, b, c] = stations(along, triangle);
        let [low, high] = step.axis().range();
        if a.min(b).min(c) >= low && a.max(b).max(c) <= high {
            continue;
        }
        for (end, station) in [(0, low), (1, high)] {
            let past = [a - station, b - station, c - station];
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
        failure.edges = [region.flat(b - a), region.flat(c - b), region.flat(a - c)];
        let squares = Metric::EUCLIDEAN.squares(failure.edges);
        let mut square = squares[0].max(squares[1]).max(squares[2]) * region.tolerance / gaps.most;
        for (&own, &gap) in squares.iter().zip(&gaps.edges) {
            square = square.min(if gap > 0.5 * gaps.most {
                own * region.tolerance / gap
            } else {
                square
            });
        }
        // It is kept here until the sags are known.
        failure.metric = Metric::EUCLIDEAN.scaled(square);
        let length = square.sqrt() * points.size;
        let along = region.axes[0] * points.size * length;
        let across = region.axes[1] * points.size * length;
        let middle = (a + b + c) * (1.0 / 3.0);
        let [x, y, z] = [along, across, along + across];
        let samples =
            [middle, middle + x, middle - x, middle + y, middle - y, middle + z, middle - z];
        prober.places.extend(samples.iter().map(|&sample| <[f32; 3]>::from(sample)));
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
        let from_middle = |sample: usize| Vector3::from(truths[sample]) - Vector3::from(truths[0]);
        // An edge's sag is an eighth of the second difference over its length.
        let scale = 0.125 / failure.region.tolerance;
        let sag = |first: usize| (from_middle(first) + from_middle(first + 1)) * scale;
        let sags = [sag(1), sag(3), sag(5)];
        failure.metric =
            Metric::from_sags(sags).scaled(failure.metric.square([1.0, 0.0]).max(1e-14).recip());
    }
}

/// Also widens the metric by whatever of the gap it does not explain.
pub(super) fn choose(surface: &Surface, failure: &mut Failure<'_>) -> Cut {
    let Failure { face, gaps, region, edges, .. } = *failure;
    let points = &surface.points;
    let triangle = surface.faces[face as usize].points;
    let sides = if surface.faces[face as usize].is_segment() { 1 } else { 3 };
    let longest = |[a, b, c]: [f32; 3]| a.max(b).max(c);
    let squares = Metric::EUCLIDEAN.squares(edges);
    let excess = gaps.most / region.tolerance;
    let triangles = (failure.metric.area(edges[0], edges[1]) / UNIT_TRIANGLE).min(excess);
    let unexplained = (0.6 * excess - longest(failure.metric.squares(edges))).max(0.0);
    failure.metric = failure.metric.widened(unexplained / longest(squares).max(1e-14));

    let cut = |side: usize, t: f32, reason: Reason| Cut {
        half: HalfEdge::new(face, side),
        t,
        reason,
        triangles,
    };
    if let Some((side, t, bit)) = crease(points, triangle).filter(|crease| crease.0 < sides) {
        return cut(side, t, Reason::Crease(bit));
    }
    let shortest = (4.0 * points.shortest / points.size).powi(2);
    let mut needs = failure.metric.squares(edges);
    let mut border_needs = [0.0; 3];
    for side in 0..3 {
        if side >= sides || squares[side] <= shortest {
            needs[side] = 0.0;
        } else if gaps.edges[side] > region.tolerance
            && surface.free_twin(HalfEdge::new(face, side)).is_none()
        {
            border_needs[side] = gaps.edges[side] / region.tolerance;
        }
    }
    let is_border = longest(border_needs) > 0.0;
    let needs = if is_border { border_needs } else { needs };
    let need = longest(needs);
    let side = usize::from(needs[0] < need) * (1 + usize::from(needs[1] < need));
    // An edge that needs five pieces is cut after two. Halving would give it eight.
    let pieces = ((need.min(excess) / PIECE_SHARE).sqrt() as u32).clamp(1, 1 << 20) + 1;
    let t = (pieces / 2) as f32 / pieces as f32;
    match is_border {
        true => {
            Cut { triangles: triangles.max((pieces - 1) as f32), ..cut(side, t, Reason::Border) }
        }
        false if need > 0.0 => cut(side, t, Reason::Inside),
        false => Cut::default(),
    }
}
