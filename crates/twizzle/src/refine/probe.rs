//! Measures how far faces are from the true deformation.

use nalgebra::Vector3;

use super::points::{Points, stations, vectors};
use crate::real::{simd_level, with_simd};

/// Where each edge is measured. Apart from its middle, these avoid simple fractions, which a whole
/// number of turns or waves would pass through unseen.
const ON_EDGE: [f32; 5] = [0.5, 0.138_197, 0.312_377, 0.682_689, 0.866_025];

/// Where each triangle is measured, as weights of its second and third corner: on each edge, and then inside.
const PROBES: [[f32; 2]; 19] = {
    let mut probes = [[1.0 / 3.0; 2]; 19];
    let mut index = 0;
    while index < ON_EDGE.len() {
        let t = ON_EDGE[index];
        probes[index] = [t, 0.0];
        probes[ON_EDGE.len() + index] = [1.0 - t, t];
        probes[2 * ON_EDGE.len() + index] = [0.0, 1.0 - t];
        index += 1;
    }
    probes[16] = [0.414_214, 0.161_803];
    probes[17] = [0.423_607, 0.418_879];
    probes[18] = [0.157_08, 0.427_051];
    probes
};

/// How much larger than at any probe the gap can be between probes: a little where it is a
/// parabola, and more where it is uneven or the end of a range creases it.
const SMOOTH_MARGIN: f32 = 1.04;
const UNEVEN_MARGIN: f32 = 1.2;

/// The gap is uneven if it is over this share of its largest at an edge's outer probes, where a parabola has 0.48.
const UNEVEN: f32 = 0.57;

/// The most and the fewest further probes across a model, and how many a wave needs.
const PROBES_PER_DIAGONAL: [f32; 2] = [1000.0, 30.0];
const PROBES_PER_WAVE: f32 = 12.0;

/// The fixed probes are enough for a triangle whose edges are up to this many spacings long.
const SPACINGS_WITHOUT_GRID: f32 = 5.0;

/// The most faces that are measured in one go.
pub(super) const BATCH: usize = 64;

/// The further probes that are deformed in one go.
const FURTHER_BATCH: usize = 8192;

/// How far a face is off, in the model's units.
#[derive(Clone, Copy, Default)]
pub(super) struct Gaps {
    /// The most that any point of it may be.
    pub most: f32,
    /// The same for each of its edges.
    pub edges: [f32; 3],
    /// See [`Fit::missed`](super::surface::Fit::missed).
    pub missed: f32,
}

pub(super) struct Prober<'a> {
    points: &'a Points,
    tolerance: f32,
    /// Large triangles get further probes this far apart, so that no small feature hides in one.
    spacing: f32,
    // Buffers.
    pub places: Vec<[f32; 3]>,
    pub truths: Vec<[f32; 3]>,
    spans: [Vec<[f32; 3]>; 3],
    further: Vec<(usize, [f32; 2])>,
}

impl<'a> Prober<'a> {
    pub fn new(points: &'a Points, tolerance: f32) -> Self {
        let mut spacing = f32::MAX;
        for step in &points.steps {
            let softness = step.falloff().map_or(f32::MAX, |falloff| falloff.softness);
            spacing = spacing.min(softness / 2.0).min(step.wavelength() / PROBES_PER_WAVE);
        }
        let [closest, farthest] = PROBES_PER_DIAGONAL.map(|count| points.size / count);
        let spacing = spacing.clamp(closest, farthest);
        Self {
            points,
            tolerance,
            spacing,
            places: Vec::new(),
            truths: Vec::new(),
            spans: Default::default(),
            further: Vec::new(),
        }
    }

    /// Measures triangles of points. One that is found to be over its limit is probed no further.
    pub fn measure(&mut self, triangles: &[[u32; 3]], limits: &[f32], gaps: &mut [Gaps]) {
        let mut is_uneven = self.measure_fixed(triangles, gaps);
        for (index, &triangle) in triangles.iter().enumerate() {
            // One that fails is cut in any case, so its margin does not matter.
            if gaps[index].most * SMOOTH_MARGIN <= limits[index] {
                is_uneven[index] |= super::cut::crease(self.points, triangle).is_some();
                self.add_grid(index, triangle);
                self.add_foci(index, triangle);
                self.add_ranges(index, triangle);
            }
            if self.further.len() > FURTHER_BATCH || index + 1 == triangles.len() {
                self.measure_further(triangles, gaps);
            }
        }
        for (gaps, is_uneven) in gaps.iter_mut().zip(is_uneven) {
            gaps.most *= if is_uneven { UNEVEN_MARGIN } else { SMOOTH_MARGIN };
        }
    }

    /// Sets each triangle's first corner, and the ways from that to the other two.
    fn span(&mut self, list: &[[f32; 3]], triangles: &[[u32; 3]]) {
        let [origins, seconds, thirds] = &mut self.spans;
        for span in [&mut *origins, seconds, thirds] {
            span.resize(triangles.len(), [0.0; 3]);
        }
        for (index, &triangle) in triangles.iter().enumerate() {
            let [a, b, c] = vectors(list, triangle);
            [origins[index], seconds[index], thirds[index]] =
                [a.into(), (b - a).into(), (c - a).into()];
        }
    }

    /// Returns whose gaps are uneven.
    fn measure_fixed(&mut self, triangles: &[[u32; 3]], gaps: &mut [Gaps]) -> [bool; BATCH] {
        let points = self.points;
        let count = triangles.len();
        self.span(&points.rest, triangles);
        self.places.resize(PROBES.len() * count, [0.0; 3]);
        with_simd!(simd_level(), _simd => spread(&self.spans, &mut self.places, |_, place| place));
        let weights_of = |weights: &[f32]| {
            let mut all = Vec::new();
            for place in PROBES {
                all.extend(triangles.iter().map(|&triangle| weight_at(weights, triangle, place)));
            }
            all
        };
        points.deform(&self.places, &weights_of, &mut self.truths);
        self.span(&points.moved, triangles);
        // In tolerances, so that squares neither overflow nor vanish.
        let scale = self.tolerance.recip();
        // The largest squared gaps: for each edge's inner probes, for the inside, and for each edge's outer ones.
        let mut squares = [[0.0; BATCH]; 7];
        with_simd!(simd_level(), _simd => {
            spread(&self.spans, &mut self.truths, |truth, flat| (truth - flat) * scale);
            for (probe, offsets) in self.truths.chunks_exact(count).enumerate() {
                let is_outer = probe < 3 * ON_EDGE.len() && (ON_EDGE[probe % ON_EDGE.len()] - 0.5).abs() > 0.25;
                let group = probe / ON_EDGE.len() + 4 * usize::from(is_outer);
                for (most, [x, y, z]) in squares[group].iter_mut().zip(offsets) {
                    let square = x * x + y * y + z * z;
                    *most = if square > *most { square } else { *most };
                }
            }
        });
        let mut is_uneven = [false; BATCH];
        for (index, gaps) in gaps.iter_mut().enumerate() {
            let square = |group: usize| squares[group][index];
            let most = |inner: usize, outer: usize| {
                square(inner).max(square(outer)).sqrt() * self.tolerance
            };
            let [a, b, c, inside] = [most(0, 4), most(1, 5), most(2, 6), most(3, 3)];
            let inner = square(0).max(square(1)).max(square(2)).max(square(3));
            is_uneven[index] = square(4).max(square(5)).max(square(6)) > UNEVEN * UNEVEN * inner;
            let middle =
                |edge: usize| Vector3::from(self.truths[edge * ON_EDGE.len() * count + index]);
            let span =
                |corner: usize| Vector3::from(self.spans[corner][index]) * points.size.recip();
            // The mean of a quadratic over a triangle is its mean at the edges' middles.
            let missed = span(1).cross(&span(2)).dot(&(middle(0) + middle(1) + middle(2))) / 6.0;
            *gaps = Gaps { most: a.max(b).max(c).max(inside), edges: [a, b, c], missed };
        }
        is_uneven
    }

    fn measure_further(&mut self, triangles: &[[u32; 3]], gaps: &mut [Gaps]) {
        let Self { points, further, places, truths, .. } = self;
        let mix = |list: &[[f32; 3]], index: usize, [u, v]: [f32; 2]| {
            let [a, b, c] = vectors(list, triangles[index]);
            a + ((b - a) * u + (c - a) * v)
        };
        places.clear();
        for &(index, place) in &*further {
            places.push(mix(&points.rest, index, place).into());
        }
        let weights_of = |weights: &[f32]| {
            further
                .iter()
                .map(|&(index, place)| weight_at(weights, triangles[index], place))
                .collect()
        };
        points.deform(places, &weights_of, truths);
        for (&(index, place), &truth) in further.iter().zip(&*truths) {
            let gap = (Vector3::from(truth) - mix(&points.moved, index, place)) / self.tolerance;
            gaps[index].most = gaps[index].most.max(gap.norm() * self.tolerance);
        }
        further.clear();
    }

    fn add_grid(&mut self, index: usize, triangle: [u32; 3]) {
        let [a, b, c] = self.points.at_rest(triangle);
        // Each is the edge that faces a corner.
        let square = |edge: Vector3<f32>| (edge * self.spacing.recip()).norm_squared();
        let squares = Vector3::new(square(c - b), square(a - c), square(b - a));
        let longest = squares.x.max(squares.y).max(squares.z);
        if longest <= SPACINGS_WITHOUT_GRID * SPACINGS_WITHOUT_GRID {
            return;
        }
        // Rows fan out from the corner that faces the shortest edge, so a sliver costs one row.
        let apex = squares.imin();
        let rows = longest.sqrt().ceil();
        for row in 0..rows as usize {
            let depth = (row as f32 + 0.618) / rows;
            let count = (squares[apex].sqrt() * depth).ceil().max(1.0);
            for column in 0..count as usize {
                let side = (column as f32 + 0.5) / count;
                let weights = [1.0 - depth, depth * side, depth * (1.0 - side)];
                self.further.push((index, [weights[(4 - apex) % 3], weights[(5 - apex) % 3]]));
            }
        }
    }

    /// Adds the points of the triangle that are nearest to each step's foci.
    fn add_foci(&mut self, index: usize, triangle: [u32; 3]) {
        for (step, arriving) in self.points.steps.iter().zip(&self.points.arriving) {
            if arriving.is_empty() {
                continue;
            }
            for focus in step.foci().into_iter().flatten() {
                let corners = vectors(arriving, triangle).map(|corner| {
                    let offset = (corner - focus.center) / self.points.size;
                    (offset - focus.direction * offset.dot(&focus.direction)).into()
                });
                let [_, u, v] =
                    crate::spatial::triangle::Triangle::new(corners).closest_weights([0.0; 3]);
                self.further.push((index, [u, v]));
                for side in 0..3 {
                    let [from, to] = [corners[side], corners[(side + 1) % 3]].map(Vector3::from);
                    let t = from.dot(&(from - to)) / (from - to).norm_squared();
                    if t > 0.0 && t < 1.0 {
                        self.further.push((index, on_side(side, t)));
                    }
                }
            }
        }
    }

    /// Adds probes where only a short stretch of an edge is within a step's range.
    fn add_ranges(&mut self, index: usize, triangle: [u32; 3]) {
        for (step, along) in self.points.steps.iter().zip(&self.points.along) {
            let [low, high] = step.axis().range();
            let stations = stations(along, triangle);
            if stations.iter().all(|&station| low <= station && station <= high) {
                continue;
            }
            for side in 0..3 {
                let [from, to] = [stations[side], stations[(side + 1) % 3]];
                let [enter, leave] =
                    [low, high].map(|end| ((end - from) / (to - from)).clamp(0.0, 1.0));
                let share = leave - enter;
                if share.abs() > 0.0 && share.abs() < 0.9 {
                    for t in ON_EDGE.into_iter().chain([0.0, 1.0]) {
                        self.further.push((index, on_side(side, enter + share * t)));
                    }
                }
            }
        }
    }
}

/// Updates each coordinate of a list from that of a probe's place. The list has one probe on all
/// the triangles after another, which makes long runs that vectorise.
#[inline(always)]
fn spread(
    [origins, seconds, thirds]: &[Vec<[f32; 3]>; 3],
    list: &mut [[f32; 3]],
    update: impl Fn(f32, f32) -> f32,
) {
    for (run, &[u, v]) in list.chunks_exact_mut(origins.len()).zip(&PROBES) {
        let spans =
            origins.as_flattened().iter().zip(seconds.as_flattened()).zip(thirds.as_flattened());
        for (value, ((origin, second), third)) in run.as_flattened_mut().iter_mut().zip(spans) {
            *value = update(*value, origin + (second * u + third * v));
        }
    }
}

/// The weights of the second and third corner at `t` along a side.
pub(super) fn on_side(side: usize, t: f32) -> [f32; 2] {
    [[t, 0.0], [1.0 - t, t], [0.0, 1.0 - t]][side]
}

pub(super) fn weight_at(weights: &[f32], triangle: [u32; 3], [u, v]: [f32; 2]) -> f32 {
    let [a, b, c] = triangle.map(|point| weights[point as usize]);
    a + (b - a) * u + (c - a) * v
}
