use std::path::{Path, PathBuf};

use twizzle::deform::Step;
use twizzle::formats::Format;
use twizzle::{Deformer, Model, Refiner};

use crate::files::Files;
use crate::terminal::{name, say};
use crate::{Result, steps};

/// Build a glTF with named morph targets, from files or from deformer steps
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
  twizzle bake tree.glb windy.glb lean=bend:20 lean=twist:10 squat=stretch:-0.3")]
pub struct Bake {
    /// The base shape
    input: PathBuf,
    /// The .glb, .gltf or .vrm to write
    output: PathBuf,
    /// What to add
    #[arg(required = true, value_name = "TARGET")]
    targets: Vec<String>,
    /// Add the triangles that the steps need. Targets from files then come first
    #[arg(long)]
    refine: bool,
}

enum Source {
    File(PathBuf),
    Steps(Vec<Step>),
}

impl Bake {
    pub fn run(self, files: &mut Files) -> Result {
        if !matches!(twizzle_io::format_of(&self.output)?, Format::Glb | Format::Gltf | Format::Vrm)
        {
            return Err(format!(
                "{}: only .glb, .gltf and .vrm hold morph targets",
                name(&self.output)
            )
            .into());
        }
        let (mut targets, mut model) = (self.sources()?, files.open(&self.input)?);
        // A file must have the vertices as they were.
        targets.sort_by_key(|(_, source)| self.refine && matches!(source, Source::Steps(_)));
        for (target, source) in targets {
            if model.target_names().contains(&target.as_str()) {
                say(format_args!("note: replacing the target {target:?}"));
            }
            match source {
                Source::File(path) => model
                    .add_target(&target, &files.open(&path)?)
                    .map_err(|error| format!("{}: {error}", name(&path)))?,
                Source::Steps(steps) => {
                    let mut stack = steps::place(&steps, &model)?;
                    if self.refine {
                        stack = Refiner::fit(&model).subdivide(&stack, &mut model)?.stack;
                    } else if is_too_coarse(&model, &stack) {
                        say(format_args!(
                            "warning: the model has too few triangles for {target:?}; --refine adds more"
                        ));
                    }
                    model.bake_target(&target, &stack)?
                }
            }
        }
        files.save(&model, &self.output)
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
            let source = if twizzle_io::format_of(value).is_ok() {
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

/// Whether a surface would be off by a hundredth of the model's size. Dense models are not probed.
fn is_too_coarse(model: &Model, stack: &[Deformer]) -> bool {
    let refiner = Refiner::new(20.0 * Refiner::fit(model).tolerance());
    model.triangle_count() < 100_000
        && refiner.is_ok_and(|it| it.with_budget(0).subdivide(stack, &mut model.clone()).is_err())
}
