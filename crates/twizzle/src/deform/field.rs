//! A stack that has met a model, as a deformation of all of space.

use std::fmt;

use nalgebra::Matrix3;

use super::{Deformer, jacobian};
use crate::Model;
use crate::model::{Part, Warp};
use crate::spatial::Tree;

/// Per-vertex weights say nothing of a joint or of a level of detail, so any point that is not one
/// of the model's vertices takes the weights of the nearest that is.
pub(crate) struct Field {
    steps: Vec<Deformer>,
    /// Finds the vertex whose weight a point takes. It is only built if a step has weights.
    vertices: Option<Tree>,
}

impl Field {
    /// The field of these steps, on a model that has not been deformed yet.
    pub fn new(steps: &[Deformer], model: &Model) -> Self {
        let has_weights = steps.iter().any(|step| step.weights.is_some());
        let vertices = has_weights.then(|| Tree::new(&Vec::from_iter(positions(&model.parts))));
        Self { steps: steps.to_vec(), vertices }
    }

    /// The steps, with weights for these other parts.
    pub fn steps_for(&self, parts: &[Part]) -> Vec<Deformer> {
        let Some(tree) = &self.vertices else { return self.steps.clone() };
        let nearest: Vec<_> = positions(parts).map(|point| tree.closest(point)).collect();
        let borrowed = |weights: &[f32]| {
            nearest.iter().map(|vertex| vertex.map_or(0.0, |vertex| weights[vertex])).collect()
        };
        self.steps.iter().map(|step| step.reweighted(borrowed)).collect()
    }
}

fn positions(parts: &[Part]) -> impl Iterator<Item = [f32; 3]> {
    parts.iter().flat_map(|part| &part.mesh.positions).copied()
}

impl Warp for Field {
    fn at(&self, point: [f32; 3]) -> ([f32; 3], Matrix3<f64>) {
        let vertex = self.vertices.as_ref().and_then(|tree| tree.closest(point));
        jacobian::at(&self.steps, point, vertex.unwrap_or(0))
    }
}

impl fmt::Debug for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.steps.fmt(f)
    }
}
