use std::path::{Path, PathBuf};

use twizzle::deform::{Extent, Step};
use twizzle::{Deformer, Model, Refiner};

use crate::files::{Files, require_room_for_targets};
use crate::target_edits::TargetEdits;
use crate::terminal::{name, say};
use crate::{Result, steps};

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
        let mut targets = self.sources(files)?;
        let mut model = files.open(&self.input)?;
        let extent = if self.keep_topology { Extent::Vertices } else { Extent::Surface };
        // A file must have the vertices as they were, so files come before any refinement.
        let mut refines = self.refine;
        for (_, source) in targets.iter().filter(|_| !self.keep_topology) {
            if let Source::Steps(steps) = source {
                refines =
                    refines || is_too_coarse(&model, &Step::place_all(steps, &model, extent)?.0);
            }
        }
        targets.sort_by_key(|(_, source)| refines && matches!(source, Source::Steps(_)));
        let triangles = model.triangle_count();
        for (target, source) in targets {
            if model.target_names().contains(&target.as_str()) {
                say(format_args!("note: replacing the target {target:?}"));
            }
            match source {
                Source::File(path) => model
                    .add_target(&target, &files.open(&path)?)
                    .map_err(|error| format!("{}: {error}", name(&path)))?,
                Source::Steps(steps) => {
                    let mut stack = steps::place(&steps, &model, extent)?;
                    if stack.iter().any(|step| step.copies() > 1) {
                        return Err(
                            "a morph target cannot repeat the model; use fit=stretch".into()
                        );
                    } else if refines {
                        stack = Refiner::fit(&model).subdivide(&stack, &mut model)?.stack;
                    }
                    model.bake_target(&target, &stack)?
                }
            }
        }
        if model.triangle_count() != triangles {
            let now = model.triangle_count();
            say(format_args!(
                "{triangles} triangles became {now}, to follow the steps; --keep-topology adds none"
            ));
        }
        self.edits.apply(&mut model)?;
        files.save(&model, &self.output)
    }

    fn sources(&self, files: &mut Files) -> Result<Vec<(String, Source)>> {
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
                Source::Steps(files.with_curves(&[value.parse()?])?)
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
