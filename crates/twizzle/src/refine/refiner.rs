use super::probe::{Prober, Verdict};
use super::surface::Surface;
use crate::error::{Result, require_all_finite, require_at_most, require_of, require_positive};
use crate::parallel::for_pieces;
use crate::{Bounds, Deform, Deformer, Model};

/// Faces whose probes are deformed in one go.
const BATCH: usize = 128;

/// Far more than halving an edge down to a float's last digit takes.
const ROUNDS: usize = 200;

/// A fitted tolerance is the model's diagonal over this: 0.1 mm on a 200 mm print, and half a
/// pixel on a screen that it fills.
const TOLERANCES_PER_DIAGONAL: f32 = 2000.0;

/// The most and the fewest extra probes across a model. Soft falloffs ask for the most.
const PROBES_PER_DIAGONAL: [f32; 2] = [1000.0, 50.0];

/// The least tolerance, as a share of the largest coordinate. It is some 16 steps of an `f32`.
const FINEST_SHARE: f32 = 2e-6;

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
    /// Nobody asked for a fitted tolerance, so it gives way where floats cannot hold it.
    is_fitted: bool,
    budget: usize,
}

/// What refining reached.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The farthest that any triangle was found to be from where the deformation takes it, with
    /// a margin. It is within the tolerance unless a formula jumps.
    pub error: f32,
    /// The tolerance that was worked to. A [fitted](Refiner::fit) one grows if the model does.
    pub tolerance: f32,
    /// The [`folds`](super::folds()) of the refined model, before it was deformed.
    pub folds: Vec<[f32; 3]>,
    /// The stack, with any per-vertex weights carried to the new vertices.
    pub stack: Vec<Deformer>,
}

impl Refiner {
    /// The most triangles that refining adds, unless [`with_budget`](Self::with_budget) says otherwise.
    pub const BUDGET: usize = 10_000_000;

    /// Splits until every triangle, probed at 19 or more points, is within `tolerance` of where it belongs.
    pub fn new(tolerance: f32) -> Result<Self> {
        require_positive("the tolerance", &[tolerance])?;
        Ok(Self { tolerance, is_fitted: false, budget: Self::BUDGET })
    }

    /// A tolerance that neither a printer nor a screen can show: about 1/2000 of the model's diagonal.
    pub fn fit(model: &Model) -> Self {
        let bounds = model.bounds();
        let diagonal = bounds.map_or(0.0, |bounds| 2.0 * bounds.radius());
        Self {
            tolerance: diagonal / TOLERANCES_PER_DIAGONAL,
            is_fitted: true,
            budget: Self::BUDGET,
        }
        .fitted_to(bounds)
    }

    /// With a round tolerance that floats within these bounds can hold.
    fn fitted_to(self, bounds: Option<Bounds>) -> Self {
        let wanted = self.tolerance.max(4.0 * finest(bounds)).clamp(f32::MIN_POSITIVE, 1e38);
        Self { tolerance: format!("{wanted:.1e}").parse().unwrap_or(wanted), ..self }
    }

    pub(crate) fn coarser(self, factor: f32) -> Self {
        Self { tolerance: (self.tolerance * factor).min(f32::MAX), ..self }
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

    /// Subdivides the model and deforms it.
    pub fn deform(&self, stack: &(impl Deform + ?Sized), model: &mut Model) -> Result<Report> {
        let report = self.subdivide(stack, model)?;
        report.stack.deform(model).map(|()| report)
    }

    /// Subdivides the model and leaves its shape as it is, ready for the stack in a shader. Its
    /// own vertices keep their numbers. On an error it is unchanged.
    pub fn subdivide(&self, stack: &(impl Deform + ?Sized), model: &mut Model) -> Result<Report> {
        if model.hidden_parts.is_empty() {
            return self.subdivide_shown(stack.steps(), model);
        }
        crate::deform::check_weights(stack.steps(), model.vertex_count())?;
        let mut hidden = Model::new(model.hidden_parts.clone());
        let steps = crate::deform::Field::new(stack.steps(), model).steps_for(&hidden.parts);
        // Another scene may be far larger than the one that the tolerance was fitted to.
        let own = if self.is_fitted { Self::fit(&hidden).tolerance } else { 0.0 };
        Self { tolerance: self.tolerance.max(own), ..*self }
            .subdivide_shown(&steps, &mut hidden)?;
        let report = self.subdivide_shown(stack.steps(), model)?;
        model.hidden_parts = hidden.parts;
        Ok(report)
    }

    /// Like [`subdivide`](Self::subdivide), and leaves a glTF's hidden parts alone.
    pub(crate) fn subdivide_shown(&self, steps: &[Deformer], model: &mut Model) -> Result<Report> {
        crate::deform::check_weights(steps, model.vertex_count())?;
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
        };
        if model.meshes().any(|mesh| !mesh.is_cloud()) {
            let surface = Surface::new(steps, model);
            require_all_finite("deformed position", &surface.points.moved)?;
            let moved = Bounds::of(&surface.points.moved);
            let refiner = if self.is_fitted { self.fitted_to(moved) } else { *self };
            let surface = refiner.split_until_near(surface, moved)?;
            report.tolerance = refiner.tolerance;
            report.error = surface.faces.iter().fold(0.0, |most, face| face.error.max(most));
            let meshes;
            (meshes, report.stack) = super::carry::meshes(&surface, model);
            for (part, mesh) in model.parts.iter_mut().zip(meshes) {
                part.mesh = mesh.unwrap_or_else(|| std::mem::take(&mut part.mesh))
            }
        }
        report.folds = super::folds(&report.stack, model)?;
        Ok(report)
    }

    fn split_until_near<'a>(
        &self,
        mut surface: Surface<'a>,
        moved: Option<Bounds>,
    ) -> Result<Surface<'a>> {
        let rest = Bounds::of(&surface.points.rest);
        require_of(
            &self.tolerance,
            self.tolerance >= finest(rest).max(finest(moved)),
            "the tolerance",
            "at least two millionths of the largest coordinate, for 32-bit floats",
        )?;
        let size = rest.map_or(0.0, |bounds| 2.0 * bounds.radius()).max(f32::MIN_POSITIVE * 1e4);
        let softest = surface
            .points
            .steps
            .iter()
            .filter_map(Deformer::falloff)
            .map(|falloff| falloff.softness / 2.0)
            .fold(f32::MAX, f32::min);
        let [closest, farthest] = PROBES_PER_DIAGONAL.map(|count| size / count);
        let spacing = softest.clamp(closest, farthest);
        let shortest = finest(rest) / 4.0;
        let original = surface.faces.len();
        for round in 1.. {
            if surface.fresh.is_empty() {
                break;
            }
            let is_early = round <= 2 * surface.points.steps.len();
            let prober = Prober {
                points: &surface.points,
                tolerance: self.tolerance,
                spacing,
                shortest,
                is_early,
            };
            let mut verdicts = vec![Verdict::default(); surface.fresh.len()];
            for_pieces((&surface.fresh[..], &mut verdicts[..]), 1024, |_, (faces, verdicts)| {
                for (faces, verdicts) in faces.chunks(BATCH).zip(verdicts.chunks_mut(BATCH)) {
                    prober.judge(faces.iter().map(|&face| surface.points_of(face)), verdicts);
                }
            });
            if round >= ROUNDS {
                for verdict in verdicts.iter_mut() {
                    verdict.splits = [0.0; 3];
                }
            }
            // A face needs at least the root of its excess in pieces, so a hopeless job shows early.
            let failing = verdicts.iter().filter(|verdict| verdict.splits != [0.0; 3]);
            let to_come: f64 = failing
                .map(|verdict| (f64::from(verdict.error / self.tolerance).sqrt() - 1.0).max(1.0))
                .sum();
            require_at_most(
                "added triangles",
                self.budget,
                (surface.faces.len() - original).saturating_add(to_come as usize),
            )?;
            surface.split(&verdicts);
        }
        require_at_most("added triangles", self.budget, surface.faces.len() - original)?;
        require_all_finite("deformed position", &surface.points.moved).map(|()| surface)
    }
}

/// The smallest tolerance that rounding leaves any room in.
fn finest(bounds: Option<Bounds>) -> f32 {
    bounds
        .map_or(0.0, |bounds| FINEST_SHARE * bounds.min.coords.amax().max(bounds.max.coords.amax()))
}
