use super::probe::{Prober, Verdict};
use super::surface::Surface;
use crate::error::{Result, require, require_all_finite, require_at_most, require_positive};
use crate::parallel::for_pieces;
use crate::{Bounds, Deform, Deformer, Model};

/// Faces whose probes are deformed in one go.
const BATCH: usize = 128;

/// Far more than halving an edge down to a float's last digit takes.
const ROUNDS: usize = 200;

/// Subdivides models to a tolerance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Refiner {
    tolerance: f32,
    budget: usize,
}

/// What refining reached.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The farthest that any point of a triangle is from where the deformation takes it. It is
    /// within the tolerance unless a formula jumps.
    pub error: f32,
    /// The [`folds`](super::folds()) of the refined model, before it was deformed.
    pub folds: Vec<[f32; 3]>,
    /// The stack, with any per-vertex weights carried to the new vertices.
    pub stack: Vec<Deformer>,
}

impl Refiner {
    /// The most triangles that refining adds, unless [`with_budget`](Self::with_budget) says otherwise.
    pub const BUDGET: usize = 10_000_000;

    /// No point of a triangle will be farther than `tolerance` from where it belongs.
    pub fn new(tolerance: f32) -> Result<Self> {
        require_positive("the tolerance", &[tolerance])?;
        Ok(Self { tolerance, budget: Self::BUDGET })
    }

    /// A tolerance that neither a printer nor a screen can show: about 1/2000 of the model's diagonal.
    pub fn fit(model: &Model) -> Self {
        let diagonal = model.bounds().map_or(0.0, |bounds| 2.0 * bounds.radius());
        let wanted = (diagonal / 2000.0)
            .max(4.0 * finest(model.bounds()))
            .clamp(f32::MIN_POSITIVE, f32::MAX);
        Self { tolerance: format!("{wanted:.1e}").parse().unwrap_or(wanted), budget: Self::BUDGET }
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
        self.subdivide_steps(stack.steps(), model)
    }

    fn subdivide_steps(&self, steps: &[Deformer], model: &mut Model) -> Result<Report> {
        crate::deform::check_weights(steps, model.vertex_count())?;
        require_at_most(
            "vertices",
            crate::Mesh::LIMIT,
            model.vertex_count().max(model.triangle_count()),
        )?;
        let mut report = Report { error: 0.0, folds: Vec::new(), stack: steps.to_vec() };
        if model.meshes().any(|mesh| !mesh.is_cloud()) {
            let surface = self.split_until_near(Surface::new(steps, model))?;
            report.error = surface.faces.iter().fold(0.0, |most, face| face.error.max(most));
            let meshes;
            (meshes, report.stack) = super::carry::meshes(&surface, model);
            model.parts.iter_mut().zip(meshes).for_each(|(part, mesh)| {
                part.mesh = mesh.unwrap_or_else(|| std::mem::take(&mut part.mesh))
            });
        }
        report.folds = super::folds(&report.stack, model)?;
        Ok(report)
    }

    fn split_until_near<'a>(&self, mut surface: Surface<'a>) -> Result<Surface<'a>> {
        require_all_finite("deformed position", &surface.points.moved)?;
        let (rest, moved) = (Bounds::of(&surface.points.rest), Bounds::of(&surface.points.moved));
        require(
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
        let (spacing, shortest) = (softest.clamp(size / 1000.0, size / 50.0), finest(rest) / 4.0);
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
                verdicts.iter_mut().for_each(|verdict| verdict.splits = [0.0; 3]);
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
    bounds.map_or(0.0, |bounds| 2e-6 * bounds.min.coords.amax().max(bounds.max.coords.amax()))
}
