//! The distinct places of a model's vertices. Splitting works on these, so copies of a vertex at
//! seams, at creases and in other parts stay together.

use nalgebra::Vector3;

use crate::deform::{Job, run};
use crate::model::{gather, position_key, weld};
use crate::real::lerp;
use crate::{Bounds, Deformer, Model};

/// The least tolerance, as a share of the largest coordinate. It is some 16 steps of an `f32`.
const FINEST_SHARE: f32 = 2e-6;

/// A point is on the end of a range if it is within this share of the tolerance, and this of the
/// range's length. Cutting that near would only leave slivers.
const ON_END: [f32; 2] = [1.0 / 16.0, 1e-3];

pub(super) struct Points {
    /// Everything here is measured from this, so that a model far from zero keeps its digits.
    pub center: Vector3<f32>,
    pub steps: Vec<Deformer>,
    /// The model's diagonal.
    pub size: f32,
    /// Edges this short are lost in rounding.
    pub shortest: f32,
    tolerance: f32,
    pub rest: Vec<[f32; 3]>,
    pub moved: Vec<[f32; 3]>,
    /// For each step, each point's weight, or nothing.
    pub weights: Vec<Vec<f32>>,
    /// For each step, how far along its axis each point is when it gets there.
    pub along: Vec<Vec<f32>>,
    /// For each step that has foci, where each point is when it gets there.
    pub arriving: Vec<Vec<[f32; 3]>>,
    /// For each point, the [`end_bit`] of each range's end that it lies on.
    pub on_ends: Vec<u32>,
}

/// With over 16 steps, some share a bit. That only costs triangles.
pub(super) fn end_bit(step: usize, end: usize) -> u32 {
    1 << ((2 * step + end) % 32)
}

pub(super) fn largest_coordinate(bounds: Option<Bounds>) -> f32 {
    bounds.map_or(0.0, |bounds| bounds.min.coords.amax().max(bounds.max.coords.amax()))
}

impl Points {
    /// The points, and which of them each of the model's vertices is.
    pub fn new(steps: &[Deformer], model: &Model, tolerance: f32) -> (Self, Vec<u32>) {
        let positions: Vec<[f32; 3]> =
            model.meshes().flat_map(|mesh| &mesh.positions).copied().collect();
        let (mut point_of, mut count) =
            weld(positions.len(), |vertex| position_key(&positions[vertex]));
        // Vertices in one place that have different weights move apart, so they stay separate.
        for weights in steps.iter().filter_map(Deformer::weights) {
            (point_of, count) =
                weld(positions.len(), |vertex| (point_of[vertex], weights[vertex].to_bits()));
        }
        let mut firsts = vec![0; count];
        for (vertex, &point) in (0..).zip(&point_of) {
            firsts[point as usize] = vertex;
        }
        let mut rest = gather(&positions, &firsts);
        let bounds = Bounds::of(&rest);
        let size = bounds.map_or(0.0, |bounds| 2.0 * bounds.radius()).max(f32::MIN_POSITIVE * 1e4);
        let farthest = largest_coordinate(bounds);
        let center = bounds
            .filter(|_| farthest > 2.0 * size)
            .map_or(Vector3::zeros(), |bounds| bounds.center().coords);
        for point in &mut rest {
            *point = (Vector3::from(*point) - center).into();
        }
        let mut points = Self {
            center,
            steps: steps.iter().map(|step| step.seen_from(center)).collect(),
            size,
            tolerance,
            shortest: (FINEST_SHARE / 4.0 * largest_coordinate(Bounds::of(&rest)))
                .max(f32::EPSILON * farthest),
            on_ends: vec![0; rest.len()],
            rest,
            moved: Vec::new(),
            weights: steps
                .iter()
                .map(|step| gather(step.weights().map_or(&[], |weights| weights), &firsts))
                .collect(),
            along: vec![Vec::new(); steps.len()],
            arriving: vec![Vec::new(); steps.len()],
        };
        points.deform_new();
        (points, point_of)
    }

    /// The smallest tolerance that rounding leaves any room in.
    pub fn finest_tolerance(&self) -> f32 {
        let largest = largest_coordinate(Bounds::of(&self.rest))
            .max(largest_coordinate(Bounds::of(&self.moved)));
        (FINEST_SHARE * largest).max(2.0 * f32::EPSILON * self.center.amax())
    }

    #[inline]
    pub fn at_rest(&self, points: [u32; 3]) -> [Vector3<f32>; 3] {
        vectors(&self.rest, points)
    }

    /// Adds the point at `t` from `a` to `b`.
    pub fn add(&mut self, [a, b]: [u32; 2], t: f32) -> u32 {
        let [a, b] = [a as usize, b as usize];
        self.rest.push(lerp(self.rest[a], self.rest[b], t));
        self.on_ends.push(self.on_ends[a] & self.on_ends[b]);
        for weights in self.weights.iter_mut().filter(|weights| !weights.is_empty()) {
            weights.extend(lerp([weights[a]], [weights[b]], t));
        }
        self.rest.len() as u32 - 1
    }

    /// Finds where the points added since the last call go.
    pub fn deform_new(&mut self) {
        let first = self.moved.len();
        let mut points = self.rest[first..].to_vec();
        let mut next = points.clone();
        let mut start = 0;
        self.on_ends[first..].fill(0);
        for group in self.steps.chunk_by(|_, next| next.is_beside_previous) {
            let mut stack = Vec::new();
            for (number, step) in (start..).zip(group) {
                if step.foci().iter().any(Option::is_some) {
                    run(&stack, Job { positions: (&points, &mut next), ..Job::default() });
                    self.arriving[number].extend(&next);
                }
                let axis = step.axis();
                let [low, high] = axis.range();
                let slack = (ON_END[0] * self.tolerance)
                    .min(ON_END[1] * (high - low))
                    .max(4.0 * self.shortest);
                for (&point, on_ends) in points.iter().zip(&mut self.on_ends[first..]) {
                    let along =
                        (nalgebra::Point3::from(point) - axis.origin()).dot(&axis.direction());
                    self.along[number].push(along);
                    *on_ends |= (end_bit(number, 0) * u32::from((along - low).abs() <= slack))
                        | (end_bit(number, 1) * u32::from((along - high).abs() <= slack));
                }
                stack.push(step.reweighted(|_| self.weights[number][first..].to_vec()));
            }
            run(&stack, Job { positions: (&points, &mut next), ..Job::default() });
            std::mem::swap(&mut points, &mut next);
            start += group.len();
        }
        self.moved.extend(points);
    }

    /// Where other places go. `weights_of` turns the points' weights for a step into theirs.
    pub fn deform(
        &self,
        places: &[[f32; 3]],
        weights_of: &dyn Fn(&[f32]) -> Vec<f32>,
        out: &mut Vec<[f32; 3]>,
    ) {
        let mut weighted = Vec::new();
        if self.weights.iter().any(|weights| !weights.is_empty()) {
            for (step, weights) in self.steps.iter().zip(&self.weights) {
                weighted.push(step.reweighted(|_| weights_of(weights)));
            }
        }
        out.resize(places.len(), [0.0; 3]);
        run(
            if weighted.is_empty() { &self.steps } else { &weighted },
            Job { positions: (places, out), ..Job::default() },
        );
    }
}

#[inline]
pub(super) fn vectors(list: &[[f32; 3]], [a, b, c]: [u32; 3]) -> [Vector3<f32>; 3] {
    [list[a as usize].into(), list[b as usize].into(), list[c as usize].into()]
}

#[inline]
pub(super) fn stations(along: &[f32], [a, b, c]: [u32; 3]) -> [f32; 3] {
    [along[a as usize], along[b as usize], along[c as usize]]
}
