//! Posing and deforming the first input, to watch or to save.

use std::borrow::Cow;
use std::hash::{DefaultHasher, Hasher};

use twizzle::blend::Weights;
use twizzle::deform::{Extent, Step};
use twizzle::refine::{Refiner, Report, crossings, folds};
use twizzle::show::Act;
use twizzle::{Blend, Deform, Deformer, Model};

use super::watcher::Watcher;
use super::{Project, Result};

/// Places each step on the model, and says what was chosen.
pub(super) fn place(
    steps: &[Step],
    model: &Model,
    extent: Extent,
    watcher: &mut dyn Watcher,
) -> Result<Vec<Deformer>> {
    let (stack, chosen) = Step::place_all(steps, model, extent)?;
    watcher.chose(&chosen);
    Ok(stack)
}

impl Project {
    pub(super) fn act(&self, model: Model, watcher: &mut dyn Watcher) -> Result<Act> {
        let stack = place(&self.steps, &model, Extent::Surface, watcher)?;
        let mut act = Act::with_progress(model, stack, Default::default(), &mut |share| {
            watcher.progress("refining", share)
        })?;
        if act.is_coarse() {
            watcher.say(
                "warning: the steps need more triangles than a picture gets, so it is rough"
                    .to_owned(),
            );
        }
        self.direct(&mut act)?;
        Ok(act)
    }

    /// Gives an act the project's weights and clip. That needs no preparing, so it suits every frame.
    pub fn direct(&self, act: &mut Act) -> Result {
        act.weights = self.weights_of(act.blend(), act.blend().weights())?;
        act.clip = self.clip.as_ref().map(|clip| act.blend().clip_index(clip)).transpose()?;
        Ok(())
    }

    fn weights_of(&self, blend: &Blend, mut weights: Weights) -> Result<Weights> {
        for (name, &weight) in &self.weights {
            weights.set(blend.target(name)?, weight)?;
        }
        Ok(weights)
    }

    /// Gives the model its pose, unless it is to keep its targets, and then the steps.
    pub(super) fn deform(
        &self,
        model: &mut Model,
        holds_targets: bool,
        watcher: &mut dyn Watcher,
    ) -> Result {
        let is_posed = self.clip.is_some() || !self.weights.is_empty();
        if is_posed && !(holds_targets && self.export.keep_targets) {
            let blend = Blend::new(model);
            let mut weights = self.weights_of(&blend, blend.weights())?;
            if let Some(clip) = &self.clip {
                blend.clip(clip)?.sample(self.shot.time.unwrap_or(0.0) as f32, &mut weights)?;
            }
            blend.pose(&weights, model)?;
        }
        if self.steps.is_empty() {
            return Ok(());
        }
        if !holds_targets && let Cow::Owned(posed) = model.in_default_pose() {
            watcher.say(
                "note: deforming the pose that the morph targets' own weights give".to_owned(),
            );
            *model = posed;
        }
        let keeps_topology = self.export.keep_topology;
        let stack = place(
            &self.steps,
            model,
            if keeps_topology { Extent::Vertices } else { Extent::Surface },
            watcher,
        )?;
        let unmoved = fingerprint(model);
        let (folds, crossings) = if keeps_topology
            || model.parts.iter().all(|part| part.mesh.is_cloud())
        {
            let faults = (folds(&stack, model)?, crossings(&stack, model)?);
            stack.deform(model).map(|()| faults)?
        } else {
            let before = model.triangle_count();
            let report = self.subdivide(&stack, model, watcher)?;
            let crossings = report.crossings(model)?;
            report.deform(model)?;
            let decimals = (2.0 - report.tolerance.log10().floor()).max(0.0) as usize;
            watcher.say(format!(
                    "{before} triangles became {}, at most {:.decimals$} off the true shape for a tolerance of {}{}",
                    model.triangle_count(),
                    report.error,
                    report.tolerance,
                    if report.has_welds() { ", and welded where it closes up" } else { "" }
                ));
            (report.folds, crossings)
        };
        for warning in twizzle::refine::warnings(&folds, &crossings, model) {
            watcher.say(format!("warning: {warning}"));
        }
        if fingerprint(model) == unmoved {
            watcher.say(
                "warning: no vertex has moved; check the steps' amounts, ranges and regions"
                    .to_owned(),
            );
        }
        Ok(())
    }

    fn subdivide(
        &self,
        stack: &[Deformer],
        model: &mut Model,
        watcher: &mut dyn Watcher,
    ) -> Result<Report> {
        let refiner =
            self.export.tolerance.map_or_else(|| Ok(Refiner::fit(model)), Refiner::new)?;
        let refiner = refiner.with_budget(self.export.budget.unwrap_or(Refiner::BUDGET));
        let report = refiner.subdivide_with_progress(stack, model, &mut |share| {
            watcher.progress("refining", share)
        });
        report.map_err(|error| match error {
            twizzle::Error::Limit { what: "added triangles", .. } => format!(
                "at a tolerance of {}, {error}; raise {} or {}",
                refiner.tolerance(),
                watcher.setting("tolerance"),
                watcher.setting("budget")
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
