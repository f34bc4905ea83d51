use std::ops::ControlFlow;

use super::points::largest_coordinate;
use super::rounds::Job;
use super::surface::Surface;
use super::{Report, carry, ends};
use crate::deform::{Field, check_weights, repeated};
use crate::error::{Result, require_all_finite, require_at_most, require_of, require_positive};
use crate::{Deform, Deformer, Model};

/// A fitted tolerance is the model's diagonal over this: 0.1 mm on a 200 mm print, and half a
/// pixel on a screen that it fills.
const TOLERANCES_PER_DIAGONAL: f32 = 2000.0;

/// For a slender model it is its girth over this instead, but no more than `SLENDEREST` times finer.
const TOLERANCES_PER_GIRTH: f32 = 100.0;
const SLENDEREST: f32 = 50.0;

/// Adds triangles to a model where a stack needs them, until its deformed surface is within a
/// tolerance of the true one.
///
/// ```
/// use twizzle::{Axis, Deformer, Model, Refiner, shapes::Bar};
///
/// let mut model = Model::from(Bar::new([20.0, 60.0, 20.0]).mesh()?);
/// let twist = Deformer::twist(3.0, Axis::fit(&model)?)?;
/// let report = Refiner::new(0.1)?.deform(&twist, &mut model)?;
/// assert!(report.error <= 0.1 && model.triangle_count() > 12);
/// # Ok::<(), twizzle::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Refiner {
    tolerance: f32,
    /// Nobody asked for a fitted tolerance, so it gives way to floats and to thin parts.
    is_fitted: bool,
    budget: usize,
}

pub(super) type Progress<'a> = &'a mut dyn FnMut(f32) -> ControlFlow<()>;

impl Refiner {
    /// The most triangles that refining adds, unless [`with_budget`](Self::with_budget) says otherwise.
    pub const BUDGET: usize = 10_000_000;

    /// Splits until every triangle, probed at 19 or more points, is within `tolerance` of where it belongs.
    pub fn new(tolerance: f32) -> Result<Self> {
        require_positive("the tolerance", &[tolerance])?;
        Ok(Self { tolerance, is_fitted: false, budget: Self::BUDGET })
    }

    /// A tolerance that neither a printer nor a screen can show: about 1/2000 of the model's
    /// diagonal. It is finer where the model is thin, and wherever else it takes to keep a solid's volume.
    pub fn fit(model: &Model) -> Self {
        let bounds = model.bounds();
        let diagonal = bounds.map_or(0.0, |bounds| 2.0 * bounds.radius());
        let usual = diagonal / TOLERANCES_PER_DIAGONAL;
        let girth = (model.area() / f64::from(diagonal)) as f32;
        let slender = (girth / TOLERANCES_PER_GIRTH).max(usual / SLENDEREST);
        let tolerance = if girth > 0.0 { usual.min(slender) } else { usual };
        Self { tolerance, is_fitted: true, budget: Self::BUDGET }
            .at_least(4.0 * f32::EPSILON * largest_coordinate(bounds))
    }

    /// With a round tolerance.
    fn at_least(self, least: f32) -> Self {
        let wanted = self.tolerance.max(least).clamp(f32::MIN_POSITIVE, 1e38);
        Self { tolerance: format!("{wanted:.1e}").parse().unwrap_or(wanted), ..self }
    }

    /// It no longer minds thin parts.
    pub(crate) fn coarser(self, factor: f32) -> Self {
        let tolerance = (self.tolerance * factor).min(f32::MAX);
        Self { tolerance, is_fitted: self.is_fitted && factor <= 1.0, ..self }
    }

    /// Sets the most triangles to add. A job that needs more fails with [`Error::Limit`](crate::Error::Limit).
    #[must_use]
    pub fn with_budget(self, budget: usize) -> Self {
        Self { budget: budget.min(crate::Mesh::LIMIT), ..self }
    }

    /// The tolerance.
    pub fn tolerance(&self) -> f32 {
        self.tolerance
    }

    /// [Subdivides](Self::subdivide) the model and [deforms](Report::deform) it.
    pub fn deform(&self, stack: &(impl Deform + ?Sized), model: &mut Model) -> Result<Report> {
        let report = self.subdivide(stack, model)?;
        report.deform(model).map(|()| report)
    }

    /// Subdivides the model and leaves its shape as it is, ready for the stack in a shader. Its
    /// own vertices keep their numbers. On an error it is unchanged.
    pub fn subdivide(&self, stack: &(impl Deform + ?Sized), model: &mut Model) -> Result<Report> {
        self.subdivide_all(stack.steps(), model, &mut |_| ControlFlow::Continue(()))
    }

    /// Like [`subdivide`](Self::subdivide), and calls `progress` on this thread with the share
    /// done, from 0 to 1. If that returns `Break`, the result is [`Error::Cancelled`](crate::Error::Cancelled).
    pub fn subdivide_with_progress(
        &self,
        stack: &(impl Deform + ?Sized),
        model: &mut Model,
        mut progress: impl FnMut(f32) -> ControlFlow<()>,
    ) -> Result<Report> {
        self.subdivide_all(stack.steps(), model, &mut progress)
    }

    fn subdivide_all(
        &self,
        steps: &[Deformer],
        model: &mut Model,
        progress: Progress<'_>,
    ) -> Result<Report> {
        if let Some((steps, mut copies)) = repeated(steps, model)? {
            let added = copies.triangle_count() - model.triangle_count();
            require_at_most("added triangles", self.budget, added)?;
            let report = self.subdivide_all(&steps, &mut copies, progress)?;
            *model = copies;
            return Ok(report);
        } else if model.hidden_parts.is_empty() {
            return self.subdivide_shown(steps, model, progress);
        }
        check_weights(steps, model.vertex_count())?;
        let mut hidden = Model::new(model.hidden_parts.clone());
        let hidden_steps = Field::new(steps, model).steps_for(&hidden.parts);
        // Another scene may be far larger than the one that the tolerance was fitted to.
        let own = if self.is_fitted { Self::fit(&hidden).tolerance } else { 0.0 };
        Self { tolerance: self.tolerance.max(own), ..*self }.subdivide_shown(
            &hidden_steps,
            &mut hidden,
            &mut |_| progress(0.0),
        )?;
        let report = self.subdivide_shown(steps, model, progress)?;
        model.hidden_parts = hidden.parts;
        Ok(report)
    }

    /// Like [`subdivide`](Self::subdivide), and leaves a glTF's hidden parts alone.
    pub(crate) fn subdivide_shown(
        &self,
        steps: &[Deformer],
        model: &mut Model,
        progress: Progress<'_>,
    ) -> Result<Report> {
        check_weights(steps, model.vertex_count())?;
        require_at_most(
            "vertices",
            crate::Mesh::LIMIT,
            model.vertex_count().max(model.triangle_count()),
        )?;
        let mut report = Report {
            error: 0.0,
            tolerance: self.tolerance,
            folds: Vec::new(),
            stack: steps.to_vec(),
            welds: Default::default(),
        };
        if model.meshes().any(|mesh| !mesh.is_cloud()) {
            let mut surface = Surface::new(steps, model, self.tolerance);
            require_all_finite("deformed position", &surface.points.moved)?;
            let finest = surface.points.finest_tolerance();
            let tolerance =
                if self.is_fitted { self.at_least(2.0 * finest).tolerance } else { self.tolerance };
            require_of(
                &tolerance,
                tolerance >= finest,
                "the tolerance",
                "at least two millionths of the model's size, and two steps of its 32-bit floats",
            )?;
            let job = Job { model, tolerance, is_fitted: self.is_fitted, budget: self.budget };
            job.run(&mut surface, progress)?;
            require_all_finite("deformed position", &surface.points.moved)?;
            report.tolerance = tolerance;
            report.error = surface.fits.iter().fold(0.0, |most, fit| fit.error.max(most));
            let joints = ends::join(&mut surface, tolerance);
            carry::write(&surface, &joints, model, &mut report);
        }
        report.folds = super::folds(&report.stack, model)?;
        Ok(report)
    }
}
