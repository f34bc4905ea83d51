//! Measures how far triangles are from the true deformation, and says where to split them.

use nalgebra::Vector3;

use super::points::{Focus, Points};
use crate::deform::{Job, run};

/// Where each triangle is measured, as weights of its second and third corner.
/// The edges' midpoints come first. The others avoid
/// simple fractions, which a whole number of turns or waves would pass through unseen.
const PROBES: &[[f32; 2]] = &[
    [0.5, 0.0],
    [0.5, 0.5],
    [0.0, 0.5],
    [0.14, 0.0],
    [0.31, 0.0],
    [0.68, 0.0],
    [0.87, 0.0],
    [0.86, 0.14],
    [0.69, 0.31],
    [0.32, 0.68],
    [0.13, 0.87],
    [0.0, 0.86],
    [0.0, 0.69],
    [0.0, 0.32],
    [0.0, 0.13],
    [1.0 / 3.0, 1.0 / 3.0],
    [0.42, 0.16],
    [0.42, 0.42],
    [0.16, 0.42],
];

/// What to do with a triangle. Edge `i` runs from corner `i` to the next.
#[derive(Clone, Copy, Default)]
pub(super) struct Verdict {
    /// The most that any point of it may be off.
    pub error: f32,
    /// Where to split each edge, from 0 to 1, or 0 to leave it.
    pub splits: [f32; 3],
}

pub(super) struct Prober<'a> {
    pub points: &'a Points<'a>,
    pub tolerance: f32,
    /// Large triangles get further probes this far apart, so that no small feature hides in one.
    pub spacing: f32,
    /// Edges this short are lost in rounding.
    pub shortest: f32,
    /// Whether some step's range may not have been cut along yet.
    pub is_early: bool,
}

/// How much the turning across an edge counts beside the bending along it. Less gives slivers,
/// and more gives triangles that a surface curved in one direction does not need.
const TURNING: f32 = 0.25;

/// How much larger than at any probe the gap can be between probes: a little where it is smooth,
/// and more where the end of a range creases it.
const SMOOTH_MARGIN: f32 = 1.04;
const CREASED_MARGIN: f32 = 1.2;

/// A gap counts as quadratic if no probe's squared misfit is over this share of the squared gap.
const QUADRATIC_MISFIT: f32 = 0.1;

/// The fixed probes are enough for a triangle whose edges are up to this many spacings long.
const SPACINGS_WITHOUT_GRID: f32 = 5.0;

/// The least that a cut along a crease must take off an edge: at first as a share of that edge,
/// and in later rounds as a share of the triangle's longest.
const LEAST_EARLY_CUT: f32 = 0.01;
const LEAST_LATE_CUT: f32 = 0.2;

fn mix(corners: &[Vector3<f32>; 3], [u, v]: [f32; 2]) -> Vector3<f32> {
    corners[0] + (corners[1] - corners[0]) * u + (corners[2] - corners[0]) * v
}

impl Prober<'_> {
    pub fn judge(
        &self,
        triangles: impl Iterator<Item = [u32; 3]> + Clone,
        verdicts: &mut [Verdict],
    ) {
        let Points { steps, rest, moved, weights, .. } = self.points;
        let corners = |list: &[[f32; 3]], triangle: [u32; 3]| {
            triangle.map(|point| Vector3::from(list[point as usize]))
        };
        let mut places = Vec::new();
        let mut ends = Vec::new();
        let mut probes = Vec::<[f32; 3]>::new();
        for triangle in triangles.clone() {
            let corners = corners(rest, triangle);
            let start = places.len();
            places.extend(PROBES);
            self.add_grid(&corners, &mut places);
            self.add_foci(triangle, &mut places);
            probes.extend(
                places[start..].iter().map(|&place| <[f32; 3]>::from(mix(&corners, place))),
            );
            ends.push(start..places.len());
        }
        let at_probes = |weights: &[f32]| {
            let each = triangles.clone().zip(&ends).flat_map(|(triangle, range)| {
                let [a, b, c] = triangle.map(|point| weights[point as usize]);
                places[range.clone()].iter().map(move |[u, v]| a + (b - a) * u + (c - a) * v)
            });
            each.collect()
        };
        let steps: Vec<_> = steps
            .iter()
            .zip(weights)
            .map(|(step, weights)| step.reweighted(|_| at_probes(weights)))
            .collect();
        let mut truths = vec![[0.0; 3]; probes.len()];
        run(&steps, Job { positions: (&probes, &mut truths), ..Job::default() });

        for ((triangle, range), verdict) in triangles.zip(ends).zip(verdicts) {
            let flat = corners(moved, triangle);
            // In tolerances, so that squares neither overflow nor vanish.
            let gap = |probe: usize| {
                (Vector3::from(truths[probe]) - mix(&flat, places[probe])) * self.tolerance.recip()
            };
            let worst = range
                .clone()
                .map(|probe| gap(probe).norm_squared())
                .fold(0.0, |most, square| if square > most { square } else { most })
                .sqrt();
            let creased = self.crossings(triangle).next().is_some();
            let error = worst * if creased { CREASED_MARGIN } else { SMOOTH_MARGIN };
            *verdict = Verdict { error: error * self.tolerance, splits: [0.0; 3] };
            if error > 1.0 {
                let sags = [0, 1, 2].map(|edge| gap(range.start + edge));
                let misfit = |probe: usize| {
                    let [u, v] = places[probe];
                    (gap(probe)
                        - (sags[0] * (u * (1.0 - u - v))
                            + sags[1] * (u * v)
                            + sags[2] * (v * (1.0 - u - v)))
                            * 4.0)
                        .norm_squared()
                };
                let is_quadratic =
                    range.clone().all(|probe| misfit(probe) < QUADRATIC_MISFIT * worst * worst);
                verdict.splits =
                    self.splits(triangle, &corners(rest, triangle), is_quadratic.then_some(sags));
            }
        }
    }

    fn add_grid(&self, corners: &[Vector3<f32>; 3], places: &mut Vec<[f32; 2]>) {
        let [along, across, third] = [(1, 0), (2, 0), (2, 1)]
            .map(|(a, b)| ((corners[a] - corners[b]) / self.spacing).norm_squared());
        if along.max(across).max(third) <= SPACINGS_WITHOUT_GRID * SPACINGS_WITHOUT_GRID {
            return;
        }
        // Rows fan out from the corner that faces the shortest edge, so a sliver costs one row.
        let (apex, short, long) = [
            (0, third, along.max(across)),
            (1, across, along.max(third)),
            (2, along, across.max(third)),
        ]
        .into_iter()
        .fold((0, f32::MAX, 0.0), |least, other| if other.1 < least.1 { other } else { least });
        let steps = long.sqrt().ceil();
        for depth in (0..steps as usize).map(|step| (step as f32 + 0.6) / steps) {
            let count = (short.sqrt() * depth).ceil().max(1.0);
            places.extend((0..count as usize).map(|step| {
                let mut weights = [0.0; 3];
                let side = (step as f32 + 0.5) / count;
                (weights[apex], weights[(apex + 1) % 3], weights[(apex + 2) % 3]) =
                    (1.0 - depth, depth * side, depth * (1.0 - side));
                [weights[1], weights[2]]
            }));
        }
    }

    /// Adds the points of the triangle that are nearest to each step's [`Focus`].
    fn add_foci(&self, triangle: [u32; 3], places: &mut Vec<[f32; 2]>) {
        let steps = self.points.steps.iter().zip(&self.points.arriving);
        for (focus, arriving) in
            steps.flat_map(|(step, arriving)| Focus::of(step).map(move |focus| (focus, arriving)))
        {
            let [a, b, c] = triangle.map(|point| {
                let offset = Vector3::from(arriving[point as usize]) - focus.center;
                (offset - focus.direction * offset.dot(&focus.direction)).cast::<f64>()
            });
            let on_edge = |from: Vector3<f64>, to: Vector3<f64>| {
                (from.dot(&(from - to)) / (from - to).norm_squared()).clamp(0.0, 1.0)
            };
            let normal = (b - a).cross(&(c - a));
            let inside =
                [c.cross(&a), a.cross(&b)].map(|area| area.dot(&normal) / normal.norm_squared());
            let far = on_edge(b, c);
            let nearest = [inside, [on_edge(a, b), 0.0], [0.0, on_edge(a, c)], [1.0 - far, far]];
            let within = |&[u, v]: &[f64; 2]| u >= 0.0 && v >= 0.0 && u + v <= 1.0;
            places.extend(nearest.into_iter().filter(within).map(|place| place.map(|x| x as f32)));
        }
    }

    /// For each end of a step's range that passes through the triangle, where it crosses each edge.
    fn crossings(&self, triangle: [u32; 3]) -> impl Iterator<Item = [f32; 3]> {
        let ends = self
            .points
            .steps
            .iter()
            .zip(&self.points.along)
            .flat_map(|(step, along)| step.axis().range().map(|end| (end, along)));
        ends.filter_map(move |(end, along)| {
            let past = triangle.map(|point| along[point as usize] - end);
            let crosses = |edge: usize| {
                past[edge].min(past[(edge + 1) % 3]) < -self.shortest
                    && past[edge].max(past[(edge + 1) % 3]) > self.shortest
            };
            (0..3).any(crosses).then(|| {
                [0, 1, 2].map(|edge| {
                    if crosses(edge) {
                        past[edge] / (past[edge] - past[(edge + 1) % 3])
                    } else {
                        0.0
                    }
                })
            })
        })
    }

    /// `sags` are the gaps at the edges' midpoints, which give the surface's second derivatives.
    /// Until the triangle is small enough for those to describe it, its longest edge is split.
    fn splits(
        &self,
        triangle: [u32; 3],
        corners: &[Vector3<f32>; 3],
        sags: Option<[Vector3<f32>; 3]>,
    ) -> [f32; 3] {
        // The end of a range is a crease, which one cut along it removes and any number beside it would not.
        let edges = [0, 1, 2].map(|edge| (corners[(edge + 1) % 3] - corners[edge]) / self.spacing);
        let longest = edges.iter().map(|edge| edge.norm()).fold(0.0, f32::max);
        // A flat crease is gone after the first rounds. One that earlier steps have curved is never
        // quite hit, so later cuts must also make the triangle smaller.
        let pays = |edge: usize, t: f32| {
            let share = t.min(1.0 - t);
            if self.is_early {
                share > LEAST_EARLY_CUT
            } else {
                share * (edges[edge].norm() / longest) > LEAST_LATE_CUT
            }
        };
        let worthwhile = |cuts: [f32; 3]| {
            [0, 1, 2].map(|edge| if pays(edge, cuts[edge]) { cuts[edge] } else { 0.0 })
        };
        if let Some(cuts) = self.crossings(triangle).map(worthwhile).find(|cuts| *cuts != [0.0; 3])
        {
            return cuts;
        }
        let twice_area = edges[0].cross(&edges[1]).norm();
        let need = |edge: usize| {
            let square = edges[edge].norm_squared();
            let Some([own, next, last]) =
                sags.map(|sags| [0, 1, 2].map(|step| sags[(edge + step) % 3]))
            else {
                return square;
            };
            // A sliver has no width to measure turning over, only rounding errors.
            if twice_area <= 1e-3 * longest * longest {
                return own.norm_squared();
            }
            // A straight edge can still lie along a twist. Leaving it long would make slivers whose
            // faces point every which way, so the turning across it counts too.
            let across = ((last - own - next) * 0.5 * square
                - own * edges[edge].dot(&edges[(edge + 1) % 3]))
                / twice_area;
            own.norm_squared() + TURNING * across.norm_squared()
        };
        let long_enough =
            (0..3).filter(|&edge| edges[edge].norm() * self.spacing > 2.0 * self.shortest);
        let mut splits = [0.0; 3];
        if let Some(edge) = long_enough.max_by(|&a, &b| need(a).total_cmp(&need(b))) {
            splits[edge] = 0.5;
        }
        splits
    }
}
