use std::path::PathBuf;

use twizzle_io::project::{Edit, Input, Project};

use crate::files::{Files, require_room_for_targets};
use crate::{Result, jobs};

/// Copy morph targets onto another mesh that lies on or near theirs
///
/// The mesh may have any topology, and keeps its skin and materials. The targets' clips and
/// expressions go with them.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  twizzle transfer face.glb beard.obj beard.glb
  twizzle transfer old.vrm new.vrm both.vrm happy blink --fit
  twizzle transfer avatar.vrm avatar.vrm bearded.vrm --onto-part Beard
`twizzle info` lists a model's parts, targets and expressions.")]
pub struct Transfer {
    /// The model that has the targets
    from: PathBuf,
    /// The model that gets them; it may be the same file
    onto: PathBuf,
    /// The .glb, .gltf or .vrm to write
    output: PathBuf,
    /// Only these targets or expressions, by name or number [default: all]
    #[arg(value_name = "TARGET")]
    targets: Vec<String>,
    /// Follow only this part: its name, its material's or its number; repeat for more
    #[arg(long, value_name = "PART")]
    from_part: Vec<String>,
    /// Give the targets only to this part; repeat for more
    #[arg(long, value_name = "PART")]
    onto_part: Vec<String>,
    /// Match the models by position and scale first; the output stays where it was
    #[arg(long)]
    fit: bool,
    /// Leave vertices still that are this far from the surface [default: a quarter of the moving parts' diagonal]
    #[arg(long, value_name = "DISTANCE")]
    reach: Option<f32>,
}

impl Transfer {
    pub fn run(self, files: &mut Files) -> Result {
        require_room_for_targets(&self.output)?;
        let is_same_file = self
            .from
            .canonicalize()
            .is_ok_and(|from| self.onto.canonicalize().is_ok_and(|onto| onto == from));
        let mut project = Project::new([Input::file(self.onto)]);
        project.edits.push(Edit::Transfer {
            from: (!is_same_file).then_some(self.from),
            targets: self.targets,
            from_parts: self.from_part,
            onto_parts: self.onto_part,
            fit: self.fit,
            reach: self.reach,
        });
        jobs::save_model(project, &self.output, files)
    }
}
