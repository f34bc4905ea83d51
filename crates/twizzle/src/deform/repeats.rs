//! Copies of a model, for a path that repeats it.
//!
//! The copies all lie where the model does, so that earlier steps treat them alike. A step is
//! added that slides each along the axis, by a weight that says which copy it is.

use super::Deformer;
use crate::error::{Result, require_at_most};
use crate::model::gather_attributes;
use crate::real::Vec3;
use crate::{Mesh, Model};

/// The most vertices, and the most triangles, that all the copies may have.
const LIMIT: usize = 30_000_000;

#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Repeats {
    /// At least two.
    pub count: usize,
    /// From one copy to the next, along the axis.
    pub period: f32,
}

crate::formula! {
    pub(super) struct Slide(site) {
        let zero = site.amount.constant(0.0);
        Vec3::new(zero, zero, site.amount)
    }
}

impl Deformer {
    /// How many times a whole model is repeated: once, but for a path that [repeats](super::Fit::Repeat).
    pub fn copies(&self) -> usize {
        self.repeats.map_or(1, |repeats| repeats.count)
    }
}

/// The model with the copies that a stack asks for, and the stack for that. `None` if it asks for none.
pub(crate) fn repeated(
    steps: &[Deformer],
    model: &Model,
) -> Result<Option<(Vec<Deformer>, Model)>> {
    let copies = steps.iter().map(Deformer::copies).fold(1, usize::saturating_mul);
    if copies == 1 {
        return Ok(None);
    }
    super::check_weights(steps, model.vertex_count())?;
    let size = model.vertex_count().max(model.triangle_count());
    require_at_most("repeated vertices or triangles", LIMIT, size.saturating_mul(copies))?;
    let mut stack = Vec::new();
    // With several such steps, each is one digit of a copy's number.
    let mut digit = 1;
    for step in steps {
        if let Some(Repeats { count, period }) = step.repeats {
            let mut shares = Vec::new();
            for mesh in model.meshes() {
                for copy in 0..copies {
                    let share = (copy / digit % count) as f32 / (count - 1) as f32;
                    shares.resize(shares.len() + mesh.positions.len(), share);
                }
            }
            let slide =
                Deformer::new(Slide, period * (count - 1) as f32, step.axis.with_range(..)?, &[])?;
            stack.push(slide.with_weights(shares)?);
            digit *= count;
        }
        let mut step = step.reweighted(|mut weights| {
            let mut all = Vec::new();
            for mesh in model.meshes() {
                all.extend(
                    weights.split_off(..mesh.positions.len()).unwrap_or_default().repeat(copies),
                );
            }
            all
        });
        step.repeats = None;
        stack.push(step);
    }
    let in_file = model.file_order().map(|order| order.firsts.len() as u32);
    let mut model = model.clone();
    for part in &mut model.parts {
        part.mesh = tiled(&part.mesh, copies, in_file);
    }
    Ok(Some((stack, model)))
}

/// `in_file` is how many vertices the model's file has, if its order is known.
fn tiled(mesh: &Mesh, copies: usize, in_file: Option<u32>) -> Mesh {
    let again = |count: usize| Vec::from_iter(0..count as u32).repeat(copies);
    let shifted = |indices: &[u32], stride: u32| {
        let mut all = Vec::new();
        for copy in 0..copies as u32 {
            all.extend(indices.iter().map(|index| index + copy * stride));
        }
        all
    };
    let vertices = mesh.positions.len() as u32;
    Mesh {
        triangles: shifted(mesh.triangles.as_flattened(), vertices).as_chunks().0.to_vec(),
        lines: shifted(mesh.lines.as_flattened(), vertices).as_chunks().0.to_vec(),
        outline: shifted(mesh.outline.as_flattened(), vertices).as_chunks().0.to_vec(),
        file_indices: in_file.map_or(Vec::new(), |count| shifted(&mesh.file_indices, count)),
        face_attributes: gather_attributes(&mesh.face_attributes, &again(mesh.triangles.len())),
        ..mesh.gather(&again(mesh.positions.len()))
    }
}
