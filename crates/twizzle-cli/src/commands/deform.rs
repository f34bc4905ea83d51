use std::borrow::Cow;
use std::hash::{DefaultHasher, Hasher};
use std::path::PathBuf;

use twizzle::deform::{Extent, Step};
use twizzle::refine::{Refiner, folds};
use twizzle::{Bounds, Deform as _, Model};

use crate::files::Files;
use crate::terminal::say;
use crate::{Result, steps};

/// Twist, bend, taper, stretch, wave or warp a model
///
/// Triangles are subdivided where the deformation needs it, so a plain box twists smoothly and a
/// closed model stays closed.
#[derive(clap::Args)]
#[command(after_help = format!("{}

Examples:
  twizzle deform box.stl out.stl twist:360
  twizzle deform vase.obj out.glb taper:-0.4 twist:120 bend:30,toward=x,range=50%..100%", steps::help()))]
pub struct Deform {
    /// The model to read
    input: PathBuf,
    /// The file to write; its extension picks the format
    output: PathBuf,
    /// What to do, such as twist:90
    #[arg(required = true, value_name = "STEP")]
    steps: Vec<Step>,
    /// The most that the result may be off the true shape [default: 1/2000 of the model's diagonal]
    #[arg(long, value_name = "DISTANCE", allow_negative_numbers = true)]
    tolerance: Option<f32>,
    /// The most triangles to add
    #[arg(long, value_name = "N", default_value_t = Refiner::BUDGET)]
    budget: usize,
    /// Only move the vertices, and add none
    #[arg(long, conflicts_with_all = ["tolerance", "budget"])]
    keep_topology: bool,
}

impl Deform {
    pub fn run(self, files: &mut Files) -> Result {
        let format = twizzle_io::format_of(&self.output)?;
        let mut model = files.open(&self.input)?;
        files.check_output(&self.output)?;
        if !format.holds_targets()
            && let Cow::Owned(posed) = model.in_default_pose()
        {
            say("note: deforming the pose that the morph targets' own weights give");
            model = posed;
        }
        let extent = if self.keep_topology { Extent::Vertices } else { Extent::Surface };
        let stack = steps::place(&self.steps, &model, extent)?;
        let unmoved = fingerprint(&model);
        let folds = if self.keep_topology || model.parts.iter().all(|part| part.mesh.is_cloud()) {
            let folds = folds(&stack, &model)?;
            stack.deform(&mut model).map(|()| folds)?
        } else {
            let before = model.triangle_count();
            let refiner = self.tolerance.map_or(Ok(Refiner::fit(&model)), Refiner::new)?;
            let tolerance = refiner.tolerance();
            let report =
                refiner.with_budget(self.budget).deform(&stack, &mut model).map_err(|error| {
                    match error {
                        twizzle::Error::Limit { .. } => format!(
                            "at a tolerance of {tolerance}, {error}; raise --tolerance or --budget"
                        ),
                        error => error.to_string(),
                    }
                })?;
            say(format_args!(
                "{before} triangles became {}, within {:.2e} for a tolerance of {}",
                model.triangle_count(),
                report.error,
                report.tolerance
            ));
            report.folds
        };
        warn_of_folds(&folds, &model);
        if fingerprint(&model) == unmoved {
            say("warning: no vertex has moved; check the steps' amounts, ranges and regions");
        }
        files.save(&model, &self.output)
    }
}

fn fingerprint(model: &Model) -> u64 {
    let mut hasher = DefaultHasher::new();
    for part in &model.parts {
        hasher.write(bytemuck::cast_slice(part.mesh.positions()));
    }
    hasher.finish()
}

fn warn_of_folds(folds: &[[f32; 3]], model: &Model) {
    if let Some(Bounds { min, max }) = Bounds::of(folds) {
        let [min, max] = [min, max].map(|corner| model.file_coordinates(corner.into()));
        say(format_args!(
            "warning: {} vertices are turned inside out, between {min:?} and {max:?} in the input; try a gentler step",
            folds.len()
        ));
    }
}
