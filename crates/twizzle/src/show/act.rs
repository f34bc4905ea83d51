use std::f32::consts::FRAC_PI_2;
use std::f64::consts::TAU;
use std::ops::ControlFlow;
use std::time::Duration;

use super::draft::{Draft, drafts};
use super::staging::Staging;
use crate::blend::{Blend, Clip, Weights};
use crate::error::{Error, Result};
use crate::refine::{Refiner, Report};
use crate::{Deformer, Model};

/// A clip's ends that differ by less than this in every weight count as the same.
const SAME_WEIGHT: f32 = 0.02;

/// A model whose deformers swell and fade, whose waves travel, and whose clip plays.
#[derive(Clone, Debug)]
pub struct Act {
    model: Model,
    stack: Vec<Deformer>,
    blend: Blend,
    drafts: Vec<Draft>,
    is_coarse: bool,
    copies: usize,
    report: Option<Report>,
    pub(super) staging: Staging,
    /// The morph weights that no clip drives.
    pub weights: Weights,
    /// Which of the blend's clips plays.
    pub clip: Option<usize>,
}

/// An [`Act`] at one moment. Keep it from frame to frame, and filling it allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct Pose {
    /// The morph weights.
    pub weights: Weights,
    /// The deformers that follow them.
    pub stack: Vec<Deformer>,
    /// The weights at the clip's start and end.
    ends: [Weights; 2],
}

/// The blend is made again on arrival, and the report stays behind.
#[cfg(feature = "worker")]
impl serde::Serialize for Act {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        (&self.model, &self.stack, &self.drafts, self.is_coarse, self.copies, self.staging)
            .serialize(out)
    }
}

#[cfg(feature = "worker")]
impl<'de> serde::Deserialize<'de> for Act {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let (model, stack, drafts, is_coarse, copies, staging) =
            serde::Deserialize::deserialize(from)?;
        let blend = Blend::new(&model);
        let weights = blend.weights();
        Ok(Self {
            model,
            stack,
            blend,
            drafts,
            is_coarse,
            copies,
            report: None,
            staging,
            weights,
            clip: None,
        })
    }
}

impl Act {
    /// Gives the model normals if it has none, also a cloud, and refines it for the stack.
    pub fn new(model: Model, stack: Vec<Deformer>) -> Result<Self> {
        Self::with_staging(model, stack, Staging::default())
    }

    /// Like [`new`](Self::new), to your own taste.
    pub fn with_staging(model: Model, stack: Vec<Deformer>, staging: Staging) -> Result<Self> {
        Self::with_progress(model, stack, staging, &mut |_| ControlFlow::Continue(()))
    }

    /// Likewise, and calls `progress` as [`Refiner::subdivide_with_progress`] does.
    pub fn with_progress(
        mut model: Model,
        mut stack: Vec<Deformer>,
        staging: Staging,
        progress: &mut dyn FnMut(f32) -> ControlFlow<()>,
    ) -> Result<Self> {
        // Weights are for the vertices as they are, and shading a surface renumbers them.
        staging.shade_if(&mut model, stack.iter().all(|step| step.weights().is_none()));
        let copies = stack.iter().map(Deformer::copies).product();
        if let Some(repeated) = crate::deform::repeated(&stack, &model)? {
            (stack, model) = repeated;
        }
        let mut is_coarse = false;
        let mut last_report = None;
        // A wave's crests need their triangles wherever they travel to.
        let travels = stack.iter().any(|step| step.parameter("phase").is_some());
        let passes = if travels { 2 } else { stack.len().min(1) };
        for quarter in (0..passes).rev() {
            let mut posed = stack.clone();
            posed.iter_mut().try_for_each(|step| travel(step, FRAC_PI_2 * quarter as f32))?;
            let (report, is_fine) = subdivide(&posed, &mut model, staging.budget, &mut |share| {
                progress(((passes - 1 - quarter) as f32 + share) / passes as f32)
            })?;
            is_coarse |= !is_fine;
            for (step, refined) in stack.iter_mut().zip(report.iter().flat_map(|r| &r.stack)) {
                *step = step.reweighted(|_| refined.weights().map_or(Vec::new(), |w| w.to_vec()));
            }
            last_report = report;
        }
        let blend = Blend::new(&model);
        Ok(Self {
            drafts: drafts(&model, &stack)?,
            model,
            stack,
            weights: blend.weights(),
            blend,
            is_coarse,
            copies,
            report: last_report,
            staging,
            clip: None,
        })
    }

    /// Whether the stack needs more triangles than a picture gets, so that it is drawn roughly.
    pub fn is_coarse(&self) -> bool {
        self.is_coarse
    }

    /// What refining reached, unless there were no steps or it was refused.
    pub fn report(&self) -> Option<&Report> {
        self.report.as_ref()
    }

    /// The model at rest, refined.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// A rough stand-in for each of its parts, for where speed matters more than detail. Only a
    /// dense model has any.
    pub fn drafts(&self) -> &[Draft] {
        &self.drafts
    }

    /// The stack at full strength, for the refined model.
    pub fn stack(&self) -> &[Deformer] {
        &self.stack
    }

    /// Changes the stack without refining again, to follow a slider at once. An act whose path
    /// repeats the model keeps its own, since the copies belong to that.
    pub fn set_stack(&mut self, stack: Vec<Deformer>) {
        if self.copies == 1 {
            self.stack = stack;
        }
    }

    /// Its morph targets and clips.
    pub fn blend(&self) -> &Blend {
        &self.blend
    }

    /// Fills `pose` for a phase. At one half the stack is exactly as it was given.
    pub fn pose_at(&self, phase: f64, pose: &mut Pose) -> Result<()> {
        let phase = phase.rem_euclid(1.0);
        let angle = TAU * (phase - 0.5);
        pose.stack.clone_from(&self.stack);
        for step in &mut pose.stack {
            if step.parameter("phase").is_none() {
                step.set_amount(step.amount() * (0.5 + 0.5 * angle.cos()) as f32)?;
            }
            travel(step, angle as f32)?;
        }

        pose.weights.clone_from(&self.weights);
        let Some(clip) = self.playing() else { return Ok(()) };
        clip.sample(phase as f32 * clip.duration(), &mut pose.weights)?;
        // A clip that ends elsewhere than it starts is faded round.
        let fade =
            1.0 - ((1.0 - phase as f32) / self.staging.clip_fade.max(f32::MIN_POSITIVE)).min(1.0);
        for (weights, time) in pose.ends.iter_mut().zip([0.0, clip.duration()]) {
            weights.clone_from(&self.weights);
            if fade > 0.0 {
                clip.sample(time, weights)?;
            }
        }
        let [first, last] = &pose.ends;
        if first
            .slots()
            .iter()
            .zip(last.slots())
            .any(|(first, last)| (first - last).abs() > SAME_WEIGHT)
        {
            pose.weights.fade_to(first, fade)?;
        }
        Ok(())
    }

    /// How long one loop takes by nature, or `None` if nothing moves.
    pub(super) fn duration(&self) -> Option<Duration> {
        let clip =
            self.playing().and_then(|clip| Duration::try_from_secs_f32(clip.duration()).ok());
        clip.filter(|clip| !clip.is_zero())
            .or((!self.stack.is_empty()).then_some(self.staging.period))
    }

    fn playing(&self) -> Option<&Clip> {
        self.blend.clips().get(self.clip?)
    }
}

/// Moves a wave on. Other steps have no phase.
fn travel(step: &mut Deformer, angle: f32) -> Result<()> {
    step.parameter("phase").map_or(Ok(()), |start| step.set_parameter("phase", start + angle))
}

/// A picture is better coarse than refused. Also says whether the finest tolerance was met.
fn subdivide(
    stack: &[Deformer],
    model: &mut Model,
    budget: usize,
    progress: &mut dyn FnMut(f32) -> ControlFlow<()>,
) -> Result<(Option<Report>, bool)> {
    let fitted = Refiner::fit(model).with_budget(budget);
    for coarser in [1.0, 4.0, 16.0, 64.0] {
        match fitted.coarser(coarser).subdivide_shown(stack, model, progress) {
            Err(Error::Limit { .. }) => {}
            result => return Ok((Some(result?), coarser == 1.0)),
        }
    }
    Ok((None, false))
}
