//! The options for a morph, which `morph` and `render` share.

use std::path::PathBuf;
use std::time::Duration;

use twizzle::morph::Easing;
use twizzle_io::project::{Input, Project};

use crate::Result;
use crate::files::UpAxis;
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

/// In degrees, or left to twizzle.
#[derive(Clone, Copy)]
struct Turn(Option<f32>);

fn turn(text: &str) -> Result<Turn> {
    Ok(Turn(if text == "auto" { None } else { Some(finite(text)?) }))
}

impl MorphOptions {
    /// A project of these files, with these options.
    pub fn project(&self, paths: Vec<PathBuf>) -> Result<Project> {
        for (option, count) in [("--ups", self.ups.len()), ("--turn", self.turn.len())] {
            if count != 0 && count != paths.len() {
                return Err(format!(
                    "{option} needs a value for each of the {} inputs, and has {count}",
                    paths.len()
                )
                .into());
            }
        }
        let mut project = Project::new(paths.into_iter().map(Input::file));
        for (number, input) in project.inputs.iter_mut().enumerate() {
            input.up = self.ups.get(number).map(|&up| up.into());
            input.turn = self.turn.get(number).and_then(|turn| turn.0);
        }
        let morph = &mut project.morph;
        morph.surface = self.surface.then_some(true);
        morph.resolution = self.resolution;
        morph.points = self.points;
        morph.unmatched = self.unmatched;
        morph.stagger = self.stagger;
        morph.swirl = self.swirl;
        morph.hold = self.hold.map(|hold| hold.as_secs_f64());
        morph.keep_place = self.keep_place;
        morph.easing = match self.easing {
            Curve::Linear => Easing::Linear,
            Curve::In => Easing::In,
            Curve::Out => Easing::Out,
            Curve::Smooth => Easing::Smooth,
            Curve::Smoother => Easing::Smoother,
            Curve::Overshoot => Easing::Overshoot,
        };
        Ok(project)
    }
}
