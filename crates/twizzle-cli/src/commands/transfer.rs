use std::path::PathBuf;

use twizzle::transfer::Options;

use crate::Result;
use crate::files::{Files, require_room_for_targets};
use crate::terminal::say;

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
        let from = files.open(&self.from)?;
        let is_same_file = self.from.canonicalize().ok() == self.onto.canonicalize().ok();
        if is_same_file && self.onto_part.is_empty() {
            return Err(
                "both models are one file; say which part is to follow with --onto-part".into()
            );
        }
        let mut onto = if is_same_file { from.clone() } else { files.open(&self.onto)? };
        files.check_output(&self.output)?;
        let mut options = Options::default();
        options.from_parts = self.from_part;
        options.onto_parts = self.onto_part;
        options.fit = self.fit;
        options.reach = self.reach;
        let transfer = twizzle::transfer::Transfer::bind(&from, &onto, &options).map_err(
            |error| match error {
                twizzle::Error::Apart { .. } if !self.fit => {
                    format!("{error}; --fit lays one on the other")
                }
                _ => error.to_string(),
            },
        )?;
        if self.fit {
            say(format_args!("fitted: the second model is {:.4} times as large", transfer.scale()));
        }
        let moving = transfer
            .apply_named(&Vec::from_iter(self.targets.iter().map(String::as_str)), &mut onto)?;
        say(format_args!("targets that move it: {moving}"));
        let [far, all] = transfer.far_vertices();
        if moving == 0 {
            say(format_args!(
                "warning: no target moves anything near it; see --fit and --from-part"
            ));
        } else if far > 0 {
            say(format_args!(
                "note: {far} of {all} vertices are far from the surface and stay still; see --reach and --fit"
            ));
        }
        files.save(&onto, &self.output)
    }
}
