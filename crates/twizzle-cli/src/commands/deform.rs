use std::path::PathBuf;

use twizzle::Refiner;
use twizzle::deform::Step;
use twizzle_io::project::{Input, Project};

use crate::files::Files;
use crate::{Result, jobs, steps};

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
        let mut project = Project::new([Input::file(self.input)]);
        project.steps = self.steps;
        project.export.tolerance = self.tolerance;
        project.export.budget = Some(self.budget);
        project.export.keep_topology = self.keep_topology;
        jobs::save_model(project, &self.output, files)
    }
}
