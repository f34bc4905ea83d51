//! Looping animations, framed so that nothing leaves the picture: what frontends play.

use std::f64::consts::TAU;
use std::time::Duration;

use nalgebra::Point3;

use crate::blend::{Blend, Weights};
use crate::error::Result;
use crate::morph::Sequence;
use crate::refine::Refiner;
use crate::view::Orbit;
use crate::{Bounds, Deform, Deformer, Model, Up};

/// Moments of a loop that framing looks at.
const MOMENTS: u32 = 24;

/// Something to watch. Its time is a phase that runs from 0 to 1 and then repeats.
#[derive(Clone, Debug)]
pub enum Show {
    /// One model, deforming or playing a weight clip.
    Model(Box<Act>),
    /// Shapes that morph into each other.
    Morph(Sequence),
}

/// A model whose deformers swell and fade, whose waves travel, and whose clip plays.
#[derive(Clone, Debug)]
pub struct Act {
    model: Model,
    stack: Vec<Deformer>,
    blend: Blend,
    /// The morph weights that no clip drives.
    pub weights: Weights,
    /// Which of the blend's clips plays.
    pub clip: Option<usize>,
}

impl Act {
    /// Gives the model normals if it has none, also a cloud, and refines it for the stack.
    pub fn new(mut model: Model, stack: Vec<Deformer>) -> Result<Self> {
        for part in model.parts.iter_mut().filter(|part| part.mesh.is_cloud()) {
            part.mesh = crate::sample::with_normals(std::mem::take(&mut part.mesh));
        }
        // Weights are for the vertices as they are, and smoothing adds some.
        if stack.iter().all(|step| step.weights().is_none()) {
            model.parts.iter_mut().for_each(|part| {
                part.mesh = std::mem::take(&mut part.mesh).with_smooth_normals(40_f32.to_radians())
            });
        }
        let (mut stack, fitted) = (stack, Refiner::fit(&model).tolerance());
        // A wave's crests need their triangles wherever they travel to.
        let quarters = if stack.iter().any(|step| step.parameter("phase").is_some()) {
            0..2
        } else {
            0..stack.len().min(1)
        };
        for quarter in quarters {
            let mut posed = stack.clone();
            posed.iter_mut().try_for_each(|step| {
                step.parameter("phase").map_or(Ok(()), |phase| {
                    step.set_parameter("phase", phase + 1.57 * quarter as f32)
                })
            })?;
            // A picture is better coarse than refused.
            let attempts = [1.0, 4.0, 16.0, 64.0].map(|coarser| {
                Refiner::new(fitted * coarser).map(|refiner| refiner.with_budget(400_000))
            });
            if let Some(report) = attempts
                .into_iter()
                .flatten()
                .find_map(|refiner| refiner.subdivide(&posed, &mut model).ok())
            {
                stack = stack
                    .iter()
                    .zip(report.stack)
                    .map(|(step, refined)| {
                        step.reweighted(|_| {
                            refined.weights().map_or(Vec::new(), |weights| weights.to_vec())
                        })
                    })
                    .collect();
            }
        }
        let blend = Blend::new(&model);
        Ok(Self { model, stack, weights: blend.weights(), blend, clip: None })
    }

    /// The model at rest, refined.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The stack at full strength, for the refined model.
    pub fn stack(&self) -> &[Deformer] {
        &self.stack
    }

    /// Changes the stack without refining again, to follow a slider at once.
    pub fn set_stack(&mut self, stack: Vec<Deformer>) {
        self.stack = stack;
    }

    /// Its morph targets and clips.
    pub fn blend(&self) -> &Blend {
        &self.blend
    }

    /// The stack at a phase. At one half it is exactly as it was given.
    pub fn stack_at(&self, phase: f64) -> Result<Vec<Deformer>> {
        let angle = TAU * (phase.rem_euclid(1.0) - 0.5);
        let posed = |mut step: Deformer| {
            match step.parameter("phase") {
                Some(start) => step.set_parameter("phase", start + angle as f32)?,
                None => step.set_amount(step.amount() * (0.5 + 0.5 * angle.cos()) as f32)?,
            }
            Ok(step)
        };
        self.stack.iter().cloned().map(posed).collect()
    }

    /// The morph weights at a phase.
    pub fn weights_at(&self, phase: f64) -> Result<Weights> {
        let mut weights = self.weights.clone();
        let Some(clip) = self.clip.and_then(|clip| self.blend.clips().get(clip)) else {
            return Ok(weights);
        };
        let (phase, mut first, mut last) =
            (phase.rem_euclid(1.0) as f32, weights.clone(), weights.clone());
        [(phase, &mut weights), (0.0, &mut first), (1.0, &mut last)]
            .into_iter()
            .try_for_each(|(phase, weights)| clip.sample(phase * clip.duration(), weights))?;
        // A clip that ends elsewhere than it starts is faded round.
        if first.slots().iter().zip(last.slots()).any(|(first, last)| (first - last).abs() > 0.02) {
            weights.fade_to(&first, ((phase - 0.85) / 0.15).clamp(0.0, 1.0))?;
        }
        Ok(weights)
    }
}

impl From<Act> for Show {
    fn from(act: Act) -> Self {
        Self::Model(Box::new(act))
    }
}

impl Show {
    /// How long one loop takes by nature, or `None` if nothing moves.
    pub fn duration(&self) -> Option<Duration> {
        match self {
            Self::Morph(sequence) => Some(sequence.duration()),
            Self::Model(act) => {
                let clip = act.clip.and_then(|clip| {
                    Duration::try_from_secs_f32(act.blend.clips().get(clip)?.duration()).ok()
                });
                clip.filter(|clip| !clip.is_zero())
                    .or((!act.stack.is_empty()).then_some(Duration::from_secs(3)))
            }
        }
    }

    /// A camera from which the whole loop stays in the picture, however it circles.
    pub fn framing(&self) -> Result<Orbit> {
        let moments = match self {
            Self::Morph(sequence) => MOMENTS / 3 * sequence.shapes().count() as u32,
            Self::Model(_) => self.duration().map_or(1, |_| MOMENTS),
        };
        let (mut points, mut spare) = (Vec::new(), Vec::new());
        let mut each_moment = |visit: &mut dyn FnMut(&[[f32; 3]])| {
            (0..moments).try_for_each(|moment| {
                self.positions_at(f64::from(moment) / f64::from(moments), &mut points, &mut spare)
                    .map(|()| visit(&points))
            })
        };
        let mut bounds = None;
        each_moment(&mut |points| {
            bounds = bounds.into_iter().chain(Bounds::of(points)).reduce(Bounds::union)
        })?;
        let bounds = bounds.unwrap_or(Bounds { min: Point3::origin(), max: Point3::origin() });
        let up = match self {
            Self::Morph(sequence) => sequence.up(),
            Self::Model(act) => act.model.up,
        };
        let (mut orbit, mut reach) = (Orbit::framing(bounds, up), 0_f32);
        let scale = orbit.radius.recip();
        each_moment(&mut |points| {
            reach = points.iter().fold(reach, |most, &point| {
                ((Point3::from(point) - bounds.center()) * scale).norm_squared().max(most)
            })
        })?;
        // The margin covers what happens between those moments.
        orbit.radius *= if reach > 0.0 { 1.06 * reach.sqrt() } else { 1.0 };
        let (size, depth) = (bounds.size(), if up == Up::Y { 2 } else { 1 });
        if size[up.axis()] < 0.1 * size[0].min(size[depth]) {
            orbit.pitch = 0.75;
        } else if size[0] < 0.1 * size[depth].min(size[up.axis()]) {
            orbit.yaw = 1.1;
        }
        Ok(orbit)
    }

    fn positions_at(
        &self,
        phase: f64,
        out: &mut Vec<[f32; 3]>,
        spare: &mut Vec<[f32; 3]>,
    ) -> Result<()> {
        match self {
            Self::Morph(sequence) => {
                let (morph, t) = sequence.at(sequence.duration().mul_f64(phase));
                out.resize(morph.point_count(), [0.0; 3]);
                morph.positions_at(t, out)
            }
            Self::Model(act) => {
                [&mut *out, &mut *spare]
                    .into_iter()
                    .for_each(|list| list.resize(act.blend.vertex_count(), [0.0; 3]));
                act.blend.apply(&act.weights_at(phase)?, spare)?;
                act.stack_at(phase)?.apply(spare, out)
            }
        }
    }
}
