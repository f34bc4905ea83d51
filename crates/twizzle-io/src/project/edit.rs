//! Changes to a model's morph targets.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use twizzle::blend::Split;
use twizzle::deform::{Extent, Step};
use twizzle::transfer::{Options, Transfer};
use twizzle::{Deformer, Model, Refiner};

use super::deforming::place;
use super::watcher::{Watcher, carry_on, name, note};
use super::{Project, Result, text};
use crate::Inputs;

/// A mean gap, as a share of the size, that two heads laid on each other stay well under.
const POOR_FIT: f64 = 0.02;

/// One change to a model's morph targets. A target is given by its name or its number.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase", deny_unknown_fields)]
#[expect(missing_docs, reason = "each variant's text names its fields")]
pub enum Edit {
    /// Adds the target `name`, which goes to the same vertices in `file`.
    Add { name: String, file: PathBuf },
    /// Adds one that does what `steps` do. Unless `refine` says, only a far too coarse model is refined.
    Bake {
        name: String,
        #[serde(with = "text::steps")]
        steps: Vec<Step>,
        refine: Option<bool>,
    },
    /// Adds one that does what these `weights` of targets and expressions do.
    Mix { name: String, weights: BTreeMap<String, f32> },
    /// Adds the halves of `target`, as [`Split`] does.
    Split { target: String, left: Option<String>, right: Option<String>, softness: Option<f32> },
    /// Removes `target`. If an earlier edit split it, its clips and expressions pass to the halves.
    Drop { target: String },
    /// Gives `target` another `name`.
    Rename { target: String, name: String },
    /// Copies `targets`, or all, `from` a file or else from the model's other parts, with [`Options`].
    Transfer {
        from: Option<PathBuf>,
        #[serde(default)]
        targets: Vec<String>,
        #[serde(default)]
        from_parts: Vec<String>,
        #[serde(default)]
        onto_parts: Vec<String>,
        #[serde(default)]
        fit: bool,
        reach: Option<f32>,
    },
}

impl Project {
    /// Makes the edits on a model.
    pub fn apply_edits(
        &self,
        model: &mut Model,
        inputs: &mut Inputs,
        watcher: &mut dyn Watcher,
    ) -> Result {
        let mut edits = self.edits.clone();
        let mut refines = false;
        for edit in &mut edits {
            if let Edit::Bake { steps, refine, .. } = edit {
                super::watcher::open_curves(steps, inputs, watcher)?;
                let is_needed = refine.is_none()
                    && !refines
                    && is_too_coarse(model, &Step::place_all(steps, model, Extent::Surface)?.0);
                refines |= is_needed || *refine == Some(true);
            }
        }
        // A file must have the vertices as they were, so files come before any refinement.
        edits.sort_by_key(|edit| refines && !matches!(edit, Edit::Add { .. }));
        let triangles = model.triangle_count();
        let mut splits: Vec<(String, Split)> = Vec::new();
        // Numbers mean the targets as they were before any went.
        let mut numbered: Option<Vec<String>> = None;
        for (edit, done) in edits.iter().zip(0_u16..) {
            carry_on(watcher, "editing targets", f32::from(done) / edits.len() as f32)?;
            if let Edit::Add { name, .. } | Edit::Bake { name, .. } | Edit::Mix { name, .. } = edit
            {
                note_clashes(name, model, watcher);
            }
            let mut called = |model: &Model, target: &str| {
                let names = numbered.get_or_insert_with(|| {
                    model.target_names().into_iter().map(str::to_owned).collect()
                });
                let by_number = target.parse().ok().and_then(|number: usize| names.get(number));
                model.target_called(
                    by_number
                        .filter(|_| !model.target_names().contains(&target))
                        .map_or(target, |it| it),
                )
            };
            match edit {
                Edit::Add { name: target, file } => {
                    let shape = open(file, inputs, watcher)?;
                    model
                        .add_target(target, &shape)
                        .map_err(|error| format!("{}: {error}", name(file)))?;
                }
                Edit::Bake { name, steps, refine } => bake(
                    model,
                    name,
                    steps,
                    refine.unwrap_or(refines),
                    *refine == Some(false),
                    watcher,
                )?,
                Edit::Mix { name, weights } => {
                    let expressions = model.expression_names();
                    if weights.keys().filter(|term| expressions.contains(&term.as_str())).count()
                        > 1
                    {
                        watcher.say("note: the file's rules apply between expressions, so one may stop or weaken another".to_owned());
                    }
                    model.mix_target(
                        name,
                        &Vec::from_iter(
                            weights.iter().map(|(term, &weight)| (term.as_str(), weight)),
                        ),
                    )?;
                }
                Edit::Split { target, left, right, softness } => {
                    let target = model.target_called(target)?;
                    let mut split = Split::of(&target);
                    split.left = left.clone().unwrap_or(split.left);
                    split.right = right.clone().unwrap_or(split.right);
                    split.softness = softness.unwrap_or(split.softness);
                    model.split_target(&target, &split)?;
                    splits.push((target, split));
                }
                Edit::Drop { target } => {
                    let target = called(model, target)?;
                    let halves = splits.iter().find(|(whole, _)| *whole == target);
                    let heirs = halves
                        .map_or(Vec::new(), |(_, split)| vec![split.left.as_str(), &split.right]);
                    let users = model.remove_target(&target, &heirs)?;
                    if heirs.is_empty() && !users.is_empty() {
                        watcher.say(format!(
                            "note: these no longer move {target:?}: {}",
                            users.join(", ")
                        ));
                    }
                }
                Edit::Rename { target, name } => {
                    model.rename_target(&called(model, target)?, name)?
                }
                Edit::Transfer { from, targets, from_parts, onto_parts, fit, reach } => {
                    let mut options = Options::default();
                    options.from_parts = from_parts.clone();
                    options.onto_parts = onto_parts.clone();
                    options.fit = *fit;
                    options.reach = *reach;
                    let source = match from {
                        Some(path) => open(path, inputs, watcher)?,
                        None if onto_parts.is_empty() => {
                            return Err(format!(
                                "both models are one file; say which part is to follow with {}",
                                watcher.setting("onto_parts")
                            )
                            .into());
                        }
                        None => model.clone(),
                    };
                    if let (Some(path), []) = (from, &source.target_names()[..]) {
                        return Err(
                            format!("{}: it has no morph targets to give", name(path)).into()
                        );
                    }
                    transfer(&source, model, targets, &options, watcher)?;
                }
            }
        }
        if model.triangle_count() != triangles {
            watcher.say(format!(
                "{triangles} triangles became {}, to follow the steps",
                model.triangle_count()
            ));
        }
        Ok(())
    }
}

fn open(path: &Path, inputs: &mut Inputs, watcher: &mut dyn Watcher) -> Result<Model> {
    let (model, notices) = inputs.open_model(path)?;
    note(watcher, path, notices);
    Ok(model)
}

fn note_clashes(name: &str, model: &Model, watcher: &mut dyn Watcher) {
    if model.target_names().contains(&name) {
        watcher.say(format!("note: replacing the target {name:?}"));
    } else if model.expression_names().contains(&name) {
        watcher.say(format!(
            "note: an expression is called {name:?} too; twizzle now takes that name for the target"
        ));
    }
}

fn bake(
    model: &mut Model,
    name: &str,
    steps: &[Step],
    refines: bool,
    keeps_topology: bool,
    watcher: &mut dyn Watcher,
) -> Result {
    let mut stack = place(
        steps,
        model,
        if keeps_topology { Extent::Vertices } else { Extent::Surface },
        watcher,
    )?;
    if stack.iter().any(|step| step.copies() > 1) {
        return Err("a morph target cannot repeat the model; use fit=stretch".into());
    } else if refines {
        stack = Refiner::fit(model).subdivide(&stack, model)?.stack;
    }
    Ok(model.bake_target(name, &stack)?)
}

/// Whether a surface would be off by a hundredth of the model's size. Dense models are not probed.
fn is_too_coarse(model: &Model, stack: &[Deformer]) -> bool {
    let refiner = Refiner::new(20.0 * Refiner::fit(model).tolerance());
    model.triangle_count() < 100_000
        && refiner.is_ok_and(|it| it.with_budget(0).subdivide(stack, &mut model.clone()).is_err())
}

fn transfer(
    from: &Model,
    onto: &mut Model,
    targets: &[String],
    options: &Options,
    watcher: &mut dyn Watcher,
) -> Result {
    let transfer = Transfer::bind(from, onto, options).map_err(|error| match error {
        twizzle::Error::Apart { .. } if !options.fit => {
            format!("{error}; {} lays one on the other", watcher.setting("fit")).into()
        }
        _ => super::Failure::from(error),
    })?;
    if options.fit {
        watcher.say(format!(
            "fitted: the model that gets the targets is {:.4} times as large",
            transfer.scale()
        ));
        if transfer.gap() > POOR_FIT {
            watcher.say(format!(
                "warning: the fit is poor: the mean gap is {:.1}% of the size",
                100.0 * transfer.gap()
            ));
        }
    }
    let moving = transfer.apply_named(&Vec::from_iter(targets.iter().map(String::as_str)), onto)?;
    watcher.say(format!("targets that move it: {moving}"));
    let [fit, reach] = ["fit", "reach"].map(|key| watcher.setting(key));
    let [far, all] = transfer.far_vertices();
    if moving == 0 {
        watcher.say(format!("warning: no target moves anything near it; see {fit}"));
    } else if far > 0 {
        watcher.say(format!("note: {far} of {all} vertices are far from the surface and stay still; see {reach} and {fit}"));
    }
    Ok(())
}
