//! The options for a morph, which `morph` and `render` share.

use std::path::Path;
use std::time::Duration;

use twizzle::morph::{Choreography, Easing, Motion};
use twizzle::sample::Shape;
use twizzle::show::Show;

use crate::Result;
use crate::files::UpAxis;
use crate::terminal::{name, say, with_progress};
use crate::values::{finite, seconds};

#[derive(clap::Args)]
#[command(next_help_heading = "Morphs")]
pub struct MorphOptions {
    /// Morph as a closed surface [default: if every input is a mesh]
    #[arg(long, conflicts_with_all = ["points", "stagger", "swirl", "unmatched"])]
    pub surface: bool,
    /// A surface's detail: cells along each shape's longest side, from 16 to 512 [default: 160]
    #[arg(long, value_name = "CELLS", conflicts_with_all = ["points", "stagger", "swirl", "unmatched"])]
    pub resolution: Option<usize>,
    /// Morph as a cloud of this many points
    #[arg(long, value_name = "N")]
    points: Option<usize>,
    /// Pair the points at random, to see what matching does
    #[arg(long)]
    unmatched: bool,
    /// The share of the time between the first point's start and the last one's, up to 0.95 [default: 0.3]
    #[arg(long, value_name = "SHARE")]
    stagger: Option<f32>,
    /// How far eddies carry points off their way, as a share of the radius [default: 0.08]
    #[arg(long, value_name = "SHARE")]
    swirl: Option<f32>,
    /// How long each shape rests [default: half as long as a morph takes]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    hold: Option<Duration>,
    /// How each morph speeds up and slows down. Only points overshoot: a surface stops at its goal
    #[arg(long, default_value = "smooth")]
    easing: Curve,
    /// Degrees to turn each input about its up axis, as in 0,90 or auto,auto,180 [default: auto]
    #[arg(long, value_name = "DEGREES,...", value_delimiter = ',', allow_hyphen_values = true, value_parser = turn)]
    turn: Vec<Turn>,
    /// Each input's up axis, as in y,z
    #[arg(long, value_name = "AXIS,...", value_delimiter = ',', ignore_case = true)]
    ups: Vec<UpAxis>,
    /// Leave the shapes where their files put them, and do not bring them to one size and place
    #[arg(long)]
    keep_place: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Curve {
    Linear,
    In,
    Out,
    Smooth,
    Smoother,
    Overshoot,
}

/// In radians, or left to twizzle.
#[derive(Clone, Copy)]
struct Turn(Option<f32>);

fn turn(text: &str) -> Result<Turn> {
    Ok(Turn(if text == "auto" { None } else { Some(finite(text)?.to_radians()) }))
}

impl MorphOptions {
    /// Fills in a plan, so that the whole takes `duration`. The plan's points are the default ones.
    pub fn plan(
        &self,
        mut plan: Choreography,
        shapes: usize,
        duration: Option<Duration>,
    ) -> Result<Choreography> {
        plan.points = self.points.unwrap_or(plan.points);
        plan.resolution = self.resolution.unwrap_or(plan.resolution);
        plan.matching = plan.matching.filter(|_| !self.unmatched);
        plan.turns = self.turn.iter().map(|turn| turn.0).collect();
        plan.fit = !self.keep_place;
        plan.motion = Motion {
            easing: match self.easing {
                Curve::Linear => Easing::Linear,
                Curve::In => Easing::In,
                Curve::Out => Easing::Out,
                Curve::Smooth => Easing::Smooth,
                Curve::Smoother => Easing::Smoother,
                Curve::Overshoot => Easing::Overshoot,
            },
            stagger: self.stagger.unwrap_or(plan.motion.stagger),
            swirl: self.swirl.unwrap_or(plan.motion.swirl),
        };
        let holds = shapes as f64;
        let travels = if plan.looping { holds } else { holds - 1.0 };
        let natural = plan.hold.as_secs_f64() * holds + plan.travel.as_secs_f64() * travels;
        let stretch = duration.map_or(1.0, |duration| duration.as_secs_f64() / natural);
        plan.hold = self.hold.unwrap_or(plan.hold.mul_f64(stretch));
        if let Some(duration) = duration {
            let left = duration.as_secs_f64() - plan.hold.as_secs_f64() * holds;
            plan.travel = Duration::try_from_secs_f64(left / travels).ok().filter(|travel| !travel.is_zero()).ok_or_else(|| {
                if duration.is_zero() {
                    return "--duration must be above zero".to_owned();
                }
                format!("--duration {duration:?} leaves no time to morph after {shapes} holds of {:?}", plan.hold)
            })?;
        }
        Ok(plan)
    }

    /// Whether these shapes morph as a surface. `wants_points` is for options of the command's own.
    pub fn is_surface(&self, shapes: &[Shape], wants_points: bool) -> bool {
        let is_for_points =
            self.points.is_some() || self.unmatched || self.stagger.or(self.swirl).is_some();
        self.surface
            || self.resolution.is_some()
            || (!wants_points && !is_for_points && shapes.iter().all(Shape::is_mesh))
    }

    pub fn prepare(
        &self,
        mut shapes: Vec<Shape>,
        paths: &[&Path],
        plan: &Choreography,
        is_surface: bool,
    ) -> Result<Show> {
        for (option, count) in [("--ups", self.ups.len()), ("--turn", self.turn.len())] {
            if count != 0 && count != shapes.len() {
                return Err(format!(
                    "{option} needs a value for each of the {} inputs, and has {count}",
                    shapes.len()
                )
                .into());
            }
        }
        for (shape, &up) in shapes.iter_mut().zip(&self.ups) {
            if let Shape::Model(model) = shape {
                model.up = up.into();
            }
        }
        let show = with_progress("matching", |progress| {
            Show::morphing(&shapes, plan, is_surface, progress)
        });
        let show = show.map_err(|error| match error {
            twizzle::Error::NotSolid { shape, found } => format!(
                "{} cannot be made solid: it is {found}. To morph as points, give --points N in place of --surface, and save no STL",
                name(paths[shape])
            )
            .into(),
            _ => Box::<dyn std::error::Error + Send + Sync>::from(error),
        })?;
        let turns = match &show {
            Show::Solid(sequence) => sequence.turns(),
            Show::Morph(sequence) => sequence.turns(),
            Show::Model(_) => &[],
        };
        if self.turn.is_empty() && turns.iter().any(|&turn| turn != 0.0) {
            let degrees =
                Vec::from_iter(turns.iter().map(|turn| format!("{:.0}", turn.to_degrees())));
            say(format_args!(
                "note: turned the shapes to face the same way, as --turn {} does",
                degrees.join(",")
            ));
        }
        Ok(show)
    }
}
