//! The distinct places of a model's vertices. Splitting works on these, so copies of a vertex at
//! seams, at creases and in other parts stay together.

use nalgebra::Vector3;

use crate::deform::{Job, run};
use crate::model::{gather, position_key, weld};
use crate::real::lerp;
use crate::{Deformer, Model};

pub(super) struct Points<'a> {
    pub steps: &'a [Deformer],
    pub rest: Vec<[f32; 3]>,
    pub moved: Vec<[f32; 3]>,
    /// For each step, each point's weight, or nothing.
    pub weights: Vec<Vec<f32>>,
    /// For each step, how far along its axis each point is when it gets there.
    pub along: Vec<Vec<f32>>,
    /// For each step with a [`Focus`], where each point is when it gets there.
    pub arriving: Vec<Vec<[f32; 3]>>,
}

/// A point or a line at which a step can have a feature smaller than any grid of probes.
pub(super) struct Focus {
    pub center: Vector3<f32>,
    /// The direction of the line that it is, or zero if it is a point.
    pub direction: Vector3<f32>,
}

impl Focus {
    /// A falloff's centre, and the axis of a ripple, whose rings come to a cone's tip there.
    pub fn of(step: &Deformer) -> impl Iterator<Item = Self> {
        let axis = step.axis();
        let is_ripple = step.parameter("phase").is_some() && axis.range()[0].is_infinite();
        let line =
            is_ripple.then(|| Self { center: axis.origin().coords, direction: axis.direction() });
        let point =
            step.falloff().map(|it| Self { center: it.center.into(), direction: Vector3::zeros() });
        point.into_iter().chain(line)
    }
}

impl<'a> Points<'a> {
    /// The points, and which of them each of the model's vertices is.
    pub fn new(steps: &'a [Deformer], model: &Model) -> (Self, Vec<u32>) {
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
        let weights = steps
            .iter()
            .map(|step| gather(step.weights().map_or(&[], |weights| weights), &firsts))
            .collect();
        let mut points = Self {
            steps,
            rest: gather(&positions, &firsts),
            moved: Vec::new(),
            weights,
            along: vec![Vec::new(); steps.len()],
            arriving: vec![Vec::new(); steps.len()],
        };
        points.deform_new();
        (points, point_of)
    }

    /// Adds the point at `t` from `a` to `b`.
    pub fn add(&mut self, [a, b]: [u32; 2], t: f32) -> u32 {
        self.rest.push(lerp(self.rest[a as usize], self.rest[b as usize], t));
        for weights in self.weights.iter_mut().filter(|weights| !weights.is_empty()) {
            weights.extend(lerp([weights[a as usize]], [weights[b as usize]], t));
        }
        self.rest.len() as u32 - 1
    }

    /// Finds where the points added since the last call go.
    pub fn deform_new(&mut self) {
        let first = self.moved.len();
        let mut points = self.rest[first..].to_vec();
        let mut next = points.clone();
        let mut start = 0;
        for group in self.steps.chunk_by(|_, next| next.is_beside_previous) {
            let mut stack = Vec::new();
            for (number, step) in (start..).zip(group) {
                if Focus::of(step).next().is_some() {
                    run(&stack, Job { positions: (&points, &mut next), ..Job::default() });
                    self.arriving[number].extend(&next);
                }
                let axis = step.axis();
                self.along[number].extend(points.iter().map(|&point| {
                    (nalgebra::Point3::from(point) - axis.origin()).dot(&axis.direction())
                }));
                stack.push(step.reweighted(|_| self.weights[number][first..].to_vec()));
            }
            run(&stack, Job { positions: (&points, &mut next), ..Job::default() });
            std::mem::swap(&mut points, &mut next);
            start += group.len();
        }
        self.moved.extend(points);
    }
}
