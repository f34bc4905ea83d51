use std::borrow::Cow;
use std::hash::{DefaultHasher, Hasher};
use std::path::PathBuf;

use twizzle::deform::{Extent, Step};
use twizzle::refine::{Refiner, Report, crossings, folds};
use twizzle::{Deform as _, Deformer, Model};

use crate::files::Files;
use crate::terminal::{say, with_progress};
use crate::{Result, steps};

/// Twist, bend, wrap or shape a model, or lay it along a path
///
/// Triangles are subdivided where the deformation needs it, so a plain box twists smoothly and a
/// closed model stays closed. Ends that meet are welded, and a solid that runs into itself gets a warning.
#[derive(clap::Args)]
#[command(after_help = format!("{}

Examples:
  twizzle deform box.stl out.stl twist:360
  twizzle deform plate.stl ring.stl wrap:18,turns=1
  twizzle deform link.stl chain.stl path:1,radius=30,pitch=12,turns=3,fit=repeat
  twizzle deform vase.obj out.glb taper:-0.4 twist:120 bend:30,toward=x,range=50%..100%", steps::help()))]
pub struct Deform {
    /// The model to read
    input: PathBuf,
    /// The file to write; its extension picks the format
    output: PathBuf,
    /// What to do, such as twist:90
    #[arg(required = true, value_name = "STEP")]
    steps: Vec<Step>,
    /// The most that the result may be off the true shape [default: 1/2000 of the model's diagonal, and less where it is thin]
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
        let steps = files.with_curves(&self.steps)?;
        files.check_output(&self.output)?;
        if !format.holds_targets()
            && let Cow::Owned(posed) = model.in_default_pose()
        {
            say("note: deforming the pose that the morph targets' own weights give");
            model = posed;
        }
        let extent = if self.keep_topology { Extent::Vertices } else { Extent::Surface };
        let stack = steps::place(&steps, &model, extent)?;
        let unmoved = fingerprint(&model);
        let (folds, crossings) =
            if self.keep_topology || model.parts.iter().all(|part| part.mesh.is_cloud()) {
                let faults = (folds(&stack, &model)?, crossings(&stack, &model)?);
                stack.deform(&mut model).map(|()| faults)?
            } else {
                let before = model.triangle_count();
                let report = self.subdivide(&stack, &mut model)?;
                let crossings = report.crossings(&model)?;
                report.deform(&mut model)?;
                say(format_args!(
                    "{before} triangles became {}, within {:.2e} for a tolerance of {}{}",
                    model.triangle_count(),
                    report.error,
                    report.tolerance,
                    if report.has_welds() { ", and welded where it closes up" } else { "" }
                ));
                (report.folds, crossings)
            };
        for warning in twizzle::refine::warnings(&folds, &crossings, &model) {
            say(format_args!("warning: {warning}"));
        }
        if fingerprint(&model) == unmoved {
            say("warning: no vertex has moved; check the steps' amounts, ranges and regions");
        }
        files.save(&model, &self.output)
    }

    fn subdivide(&self, stack: &[Deformer], model: &mut Model) -> Result<Report> {
        let refiner = self
            .tolerance
            .map_or_else(|| Ok(Refiner::fit(model)), Refiner::new)?
            .with_budget(self.budget);
        let report = with_progress("refining", |progress| {
            refiner.subdivide_with_progress(stack, model, progress)
        });
        report.map_err(|error| match error {
            twizzle::Error::Limit { what: "added triangles", .. } => format!(
                "at a tolerance of {}, {error}; raise --tolerance or --budget",
                refiner.tolerance()
            )
            .into(),
            error => error.into(),
        })
    }
}

fn fingerprint(model: &Model) -> u64 {
    let mut hasher = DefaultHasher::new();
    for part in &model.parts {
        hasher.write(bytemuck::cast_slice(part.mesh.positions()));
    }
    hasher.finish()
}
