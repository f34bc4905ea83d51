use std::path::PathBuf;

use crate::files::Files;
use crate::{Result, jobs};

/// Run a project that the studio saved, or that you wrote
///
/// The output's name picks the result: a model, a picture, an animation or numbered frames.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  twizzle run vase.twizzle vase.stl
  twizzle run vase.twizzle vase.gif")]
pub struct Run {
    /// The .twizzle file
    project: PathBuf,
    /// The file to write
    output: PathBuf,
    /// Save the whole animation, though the project names one moment [default: for .gif, .apng and ###]
    #[arg(long)]
    animate: bool,
}

impl Run {
    pub fn run(self, files: &mut Files) -> Result {
        let mut project = files.inputs.open_project(&self.project)?;
        files.is_project = true;
        let is_numbered = twizzle_io::frame_path(&self.output, 0).is_some();
        let is_drawn = twizzle_io::AnimationFormat::of(&self.output).is_ok();
        if self.animate || is_numbered || (is_drawn && !twizzle_io::is_picture(&self.output)) {
            project.shot.time = None;
            project.shot.still = false;
            project.export.between = None;
            project.export.matching = None;
        }
        if is_drawn || self.output.as_os_str() == "-" {
            return jobs::draw(project, &self.output, None, files, |_| ());
        }
        twizzle_io::format_of(&self.output)
            .map_err(|error| format!("{error}, .png, .apng, .gif"))?;
        jobs::save_model(project, &self.output, files)
    }
}
