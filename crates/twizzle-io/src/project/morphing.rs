//! From a project to a morph.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use twizzle::morph::{Choreography, Easing, Motion};
use twizzle::sample::Shape;
use twizzle::show::Show;

use super::shot::seconds;
use super::watcher::Watcher;
use super::{Project, Result};

/// How a [`Project`]'s shapes morph. What is `None` is left to [`Choreography`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Morphing {
    /// As a closed surface, or as points. Default: a surface if every input is a mesh, and nothing
    /// is set for points.
    pub surface: Option<bool>,
    /// A surface's cells along each shape's longest side.
    pub resolution: Option<usize>,
    /// How many points.
    pub points: Option<usize>,
    /// Pair the points at random.
    pub unmatched: bool,
    /// [`Motion::stagger`].
    pub stagger: Option<f32>,
    /// [`Motion::swirl`].
    pub swirl: Option<f32>,
    /// Draw the points as glowing particles.
    pub glow: bool,
    /// The seconds that each shape rests.
    pub hold: Option<f64>,
    /// Default: smooth.
    pub easing: Easing,
    /// Whether the last shape morphs back into the first. Default: yes.
    #[serde(rename = "loop")]
    pub looping: bool,
    /// Leave the shapes where their files put them.
    pub keep_place: bool,
}

impl Default for Morphing {
    fn default() -> Self {
        Self {
            surface: None,
            resolution: None,
            points: None,
            unmatched: false,
            stagger: None,
            swirl: None,
            glow: false,
            hold: None,
            easing: Easing::Smooth,
            looping: true,
            keep_place: false,
        }
    }
}

impl Morphing {
    /// Whether these shapes morph as a surface.
    pub fn is_surface(&self, shapes: &[Shape]) -> bool {
        let is_for_points = self.points.is_some()
            || self.unmatched
            || self.glow
            || self.stagger.or(self.swirl).is_some();
        self.surface.unwrap_or(
            self.resolution.is_some() || (!is_for_points && shapes.iter().all(Shape::is_mesh)),
        )
    }
}

impl Project {
    pub(super) fn plan(&self, usual_points: usize) -> Result<Choreography> {
        let morph = &self.morph;
        let shapes = self.inputs.len();
        if shapes < 2 {
            return Err("a morph needs two or more shapes".into());
        }
        let mut plan =
            Choreography::default().with_looping(morph.looping).with_fit(!morph.keep_place);
        plan.points = morph.points.unwrap_or(usual_points);
        plan.resolution = morph.resolution.unwrap_or(plan.resolution);
        plan.matching = plan.matching.filter(|_| !morph.unmatched);
        plan.turns = self.inputs.iter().map(|input| input.turn.map(f32::to_radians)).collect();
        plan.motion = Motion {
            easing: morph.easing,
            stagger: morph.stagger.unwrap_or(plan.motion.stagger),
            swirl: morph.swirl.unwrap_or(plan.motion.swirl),
        };
        let duration = seconds("the duration", self.shot.duration)?;
        let holds = shapes as f64;
        let travels = if plan.looping { holds } else { holds - 1.0 };
        let natural = plan.hold.as_secs_f64() * holds + plan.travel.as_secs_f64() * travels;
        let stretch = duration.map_or(1.0, |duration| duration.as_secs_f64() / natural);
        plan.hold = seconds("the hold", morph.hold)?.unwrap_or(plan.hold.mul_f64(stretch));
        if let Some(duration) = duration {
            let left = duration.as_secs_f64() - plan.hold.as_secs_f64() * holds;
            plan.travel = match Duration::try_from_secs_f64(left / travels) {
                Ok(travel) if !travel.is_zero() => travel,
                _ if duration.is_zero() => return Err("the duration must be above zero".into()),
                _ => return Err(format!("a duration of {duration:?} leaves no time to morph after {shapes} holds of {:?}", plan.hold).into()),
            };
        }
        Ok(plan)
    }

    /// The first shape may be a picture, as long as nothing is to be done to it.
    pub(super) fn deform_first(&self, shapes: &mut [Shape], watcher: &mut dyn Watcher) -> Result {
        if self.steps.is_empty() && self.weights.is_empty() && self.clip.is_none() {
            return Ok(());
        }
        self.deform(self.first_model(shapes)?, false, watcher)
    }

    pub(super) fn morph_show(
        &self,
        mut shapes: Vec<Shape>,
        plan: &Choreography,
        watcher: &mut dyn Watcher,
    ) -> Result<Show> {
        let is_surface = self.morph.is_surface(&shapes);
        if is_surface && self.morph.glow {
            return Err("only points glow, and this is a surface".into());
        }
        self.deform_first(&mut shapes, watcher)?;
        let show = Show::morphing(&shapes, plan, is_surface, &mut |share| {
            watcher.progress("matching", share)
        });
        let show = show.map_err(|error| match error {
            twizzle::Error::NotSolid { shape, found } => format!(
                "{} cannot be made solid: it is {found}. To morph as points, give {} in place of {}, and save no STL",
                self.inputs[shape].label(), watcher.setting("points"), watcher.setting("surface")
            )
            .into(),
            _ => super::Failure::from(error),
        })?;
        let turns = match &show {
            Show::Solid(sequence) => sequence.turns(),
            Show::Morph(sequence) => sequence.turns(),
            Show::Model(_) => &[],
        };
        if plan.turns.iter().all(Option::is_none) && turns.iter().any(|&turn| turn != 0.0) {
            let degrees =
                Vec::from_iter(turns.iter().map(|turn| format!("{:.0}", turn.to_degrees())));
            watcher.say(format!(
                "note: turned the shapes about their up axes to face the same way; {1} sets each one's degrees, here {0}",
                degrees.join(","),
                watcher.setting("turn"),
            ));
        }
        Ok(show)
    }
}
