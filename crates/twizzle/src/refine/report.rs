use super::welds::Welds;
use crate::error::Result;
use crate::{Bounds, Deform, Deformer, Model};

/// What refining reached.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The farthest that any triangle was found to be from where the deformation takes it, with
    /// a margin. It is within the tolerance unless a formula jumps.
    pub error: f32,
    /// The tolerance that was worked to. A [fitted](super::Refiner::fit) one grows if the model
    /// does, and thin parts get a finer one.
    pub tolerance: f32,
    /// The [`folds`](super::folds()) of the refined model, before it was deformed.
    pub folds: Vec<[f32; 3]>,
    /// The stack, with any per-vertex weights carried to the new vertices. A path that repeats
    /// the model has gained a step before it, which slides each copy to its place.
    pub stack: Vec<Deformer>,
    pub(super) welds: Welds,
}

impl Report {
    /// Deforms the model that was subdivided, and keeps it a solid: ends that meet lose their caps
    /// and are welded, and an end that comes to a point gets one tip.
    pub fn deform(&self, model: &mut Model) -> Result<()> {
        self.welds.check(model)?;
        self.stack.deform(model)?;
        self.welds.apply(model);
        Ok(())
    }

    /// Whether [`deform`](Self::deform) welds anything.
    pub fn has_welds(&self) -> bool {
        !self.welds.is_empty()
    }

    /// The [`crossings`](super::crossings()) that [`deform`](Self::deform) would leave in the model that was subdivided.
    #[cfg(feature = "solid")]
    pub fn crossings(&self, model: &Model) -> Result<Vec<[f32; 3]>> {
        self.welds.check(model)?;
        // Refined triangles only cross where the true surface does.
        if self.stack.iter().all(Deformer::is_one_to_one) {
            return Ok(Vec::new());
        }
        super::crossings::find(&self.stack, model, self.tolerance, &self.welds)
    }
}

/// What to tell a person of a model's [`folds`](super::folds()) and crossings: a sentence for each, if there are any.
pub fn warnings(folds: &[[f32; 3]], crossings: &[[f32; 3]], model: &Model) -> Vec<String> {
    let place = |points: &[[f32; 3]]| {
        let Bounds { min, max } = Bounds::of(points)?;
        // Three digits of the model's size are enough to find the place.
        let decimals = (3.0 - model.bounds()?.radius().log10()).clamp(0.0, 12.0) as usize;
        let [min, max] = [min, max].map(|corner| model.file_coordinates(corner.into()));
        Some(format!("between {min:.decimals$?} and {max:.decimals$?}"))
    };
    let mut warnings = Vec::new();
    if let Some(place) = place(folds) {
        warnings.push(format!(
            "{} vertices are turned inside out, {place} in the input; try a gentler step",
            folds.len()
        ));
    }
    if let Some(place) = place(crossings) {
        warnings.push(format!(
            "the result runs into itself: at least {} faces cross, {place}",
            crossings.len()
        ));
    }
    warnings
}
