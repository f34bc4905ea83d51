use std::path::{Path, PathBuf};

use twizzle::deform::Step;
use twizzle_io::project::{Edit, Input, Project};

use crate::files::{Files, require_room_for_targets};
use crate::target_edits::TargetEdits;
use crate::{Result, jobs};

/// Build a glTF with named morph targets, from files, deformer steps or other targets
///
/// A glTF input keeps all that it has, and gains the new targets. Blender imports them as shape keys.
#[derive(clap::Args)]
#[command(after_help = "\
A target is one of:
  FILE             a model with the same vertices, in the same order; it is named after the file
  NAME=FILE
  NAME=STEP        a step as `twizzle help deform` gives it; repeat a name to stack steps

Examples:
  twizzle bake neutral.obj face.glb smile.obj blink=eyes-shut.obj
  twizzle bake tree.glb windy.glb lean=bend:20 lean=twist:10 squat=stretch:-0.3
  twizzle bake face.glb more.glb --mix beam=smile,blink:0.4 --split blink --rename 0=frown")]
pub struct Bake {
    /// The base shape
    input: PathBuf,
    /// The .glb, .gltf or .vrm to write
    output: PathBuf,
    /// What to add
    #[arg(required_unless_present = "edits", value_name = "TARGET")]
    targets: Vec<String>,
    /// Add all the triangles that `deform` would [default: only if the model is far too coarse]
    #[arg(long)]
    refine: bool,
    /// Add no triangles, however coarse the model is
    #[arg(long, conflicts_with = "refine")]
    keep_topology: bool,
    #[command(flatten)]
    edits: TargetEdits,
}

enum Source {
    File(PathBuf),
    Steps(Vec<Step>),
}

impl Bake {
    pub fn run(self, files: &mut Files) -> Result {
        require_room_for_targets(&self.output)?;
        let refine = (self.refine || self.keep_topology).then_some(self.refine);
        let mut project = Project::new([Input::file(&self.input)]);
        for (name, source) in self.sources()? {
            project.edits.push(match source {
                Source::File(file) => Edit::Add { name, file },
                Source::Steps(steps) => Edit::Bake { name, steps, refine },
            });
        }
        project.edits.extend(self.edits.list());
        jobs::save_model(project, &self.output, files)
    }

    fn sources(&self) -> Result<Vec<(String, Source)>> {
        let mut sources: Vec<(String, Source)> = Vec::new();
        for text in &self.targets {
            let stem =
                || Path::new(text).file_stem().unwrap_or_default().to_string_lossy().into_owned();
            let (target, value) = match text.split_once('=').filter(|_| !Path::new(text).is_file())
            {
                Some((target, value)) if !target.is_empty() && !target.contains(':') => {
                    (target.to_owned(), value)
                }
                None if twizzle_io::format_of(text).is_ok() => (stem(), text.as_str()),
                _ => {
                    return Err(format!(
                        "{text:?} is not FILE, NAME=FILE or NAME=STEP, as in lean=bend:20"
                    )
                    .into());
                }
            };
            let source = if twizzle_io::format_of(value).is_ok() && value.parse::<Step>().is_err() {
                Source::File(value.into())
            } else {
                Source::Steps(vec![value.parse()?])
            };
            match (sources.iter_mut().find(|known| known.0 == target), source) {
                (None, source) => sources.push((target, source)),
                (Some((_, Source::Steps(steps))), Source::Steps(more)) => steps.extend(more),
                _ => return Err(format!("two targets are called {target:?}").into()),
            }
        }
        Ok(sources)
    }
}
