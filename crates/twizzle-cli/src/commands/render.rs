use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use twizzle::deform::Step;
use twizzle::show::Show;
use twizzle_io::project::{Aim, Color, Shot};

use crate::files::Files;
use crate::morphing::MorphOptions;
use crate::values::{finite, seconds};
use crate::{Result, jobs};

/// Draw a model or a morph to a picture or an animation. It needs no display
///
/// One model takes deformer steps, which swell and fade or, as waves, travel. Or it plays a weight
/// clip. Several models and pictures morph into each other: as a surface if all are meshes, and
/// otherwise as points. Every animation loops.
#[derive(clap::Args)]
#[command(after_help = "\
Outputs:
  out.gif, out.png   an animation; a PNG is a still if nothing moves, or with --still or --time
  frame-###.png      a numbered PNG for each frame
  -                  raw RGBA frames on standard output

Examples:
  twizzle render vase.stl twist:180 -o vase.gif
  twizzle render cow.obj scan.ply logo.png -o morph.png --look glow
  twizzle render face.glb smile=1 --still -o face.png --background transparent
  twizzle render a.obj b.obj -o - | ffmpeg -f rawvideo -pix_fmt rgba -s 640x480 -r 25 -i - out.mp4")]
pub struct Render {
    /// Models and pictures, then any steps (see `twizzle help deform`) and TARGET=WEIGHT pairs
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Where to draw
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The picture's size
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = usual_size(), value_parser = size)]
    size: [u32; 2],
    /// The length of one loop [default: a clip's own, or 3 for the steps or for each shape]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    duration: Option<Duration>,
    /// Frames a second
    #[arg(long, default_value_t = twizzle_io::Timing::RATE, value_parser = clap::value_parser!(u16).range(1..=1000))]
    fps: u16,
    /// Draw only these frames, counted from 0 and without the last: 0..25, then 25..
    #[arg(long, value_name = "FROM..TO", value_parser = frames)]
    frames: Option<Range<u32>>,
    /// Draw one picture, with the steps at full strength
    #[arg(long, conflicts_with_all = ["frames", "time"])]
    still: bool,
    /// Draw one picture, of this moment
    #[arg(long, value_name = "SECONDS", conflicts_with = "frames", value_parser = seconds)]
    time: Option<Duration>,
    /// The weight clip to play, by name or number [default: the first, unless steps or weights are given]
    #[arg(long)]
    clip: Option<String>,
    /// How far the camera walks round to its right, from the front
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true, value_parser = finite)]
    yaw: Option<f32>,
    /// How far the camera looks down
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true, value_parser = finite)]
    pitch: Option<f32>,
    /// Look at a point, or have one part fill the picture
    #[arg(long, value_name = "X/Y/Z|PART", allow_hyphen_values = true, value_parser = aim)]
    aim: Option<Aim>,
    /// Above 1 the camera is closer than shows everything
    #[arg(long, default_value_t = 1.0, value_parser = zoom)]
    zoom: f32,
    /// Circle the subject once in each loop
    #[arg(long)]
    turntable: bool,
    /// How a morph's points look. A glow makes it a point morph
    #[arg(long, default_value = "solid")]
    look: Look,
    /// transparent, white, black or a colour such as #336699 [default: a dark pool of light]
    #[arg(long, value_name = "COLOR")]
    background: Option<Color>,
    /// Draw a soft shadow on the ground [default: unless the background is transparent]
    #[arg(long)]
    shadow: bool,
    /// Draw none
    #[arg(long, conflicts_with = "shadow")]
    no_shadow: bool,
    #[command(flatten)]
    morph: MorphOptions,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Look {
    /// Lit discs
    Solid,
    /// Glowing particles with trails
    Glow,
}

impl Render {
    pub fn run(self, files: &mut Files) -> Result {
        let mut paths = Vec::new();
        let mut steps = Vec::<Step>::new();
        let mut weights = Vec::new();
        for input in self.inputs {
            let text = input.to_string_lossy();
            // A step may end in the name of its curve's file.
            let is_step = !input.exists() && text.parse::<Step>().is_ok();
            let is_file = input.exists()
                || twizzle_io::is_picture(&input)
                || twizzle_io::format_of(&input).is_ok();
            match text
                .find([':', '='])
                .map(|mark| &text[mark..=mark])
                .filter(|_| is_step || !is_file)
            {
                Some(":") => steps.push(text.parse()?),
                Some(_) => weights.push(super::blend::weight(&text)?),
                None => paths.push(input),
            }
        }
        let is_directed = !steps.is_empty() || !weights.is_empty() || self.clip.is_some();
        if paths.len() > 1 && is_directed {
            return Err(
                "steps, weights and clips are for one model, and several inputs make a morph"
                    .into(),
            );
        }
        let mut project = self.morph.project(paths)?;
        project.steps = steps;
        project.weights = weights.into_iter().collect();
        project.clip = self.clip;
        project.morph.glow = self.look == Look::Glow;
        let shot = &mut project.shot;
        shot.size = self.size;
        shot.yaw = self.yaw;
        shot.pitch = self.pitch;
        shot.aim = self.aim;
        shot.zoom = self.zoom;
        shot.turntable = self.turntable;
        shot.background = self.background;
        shot.shadow = (self.shadow || self.no_shadow).then_some(self.shadow);
        shot.duration = self.duration.map(|duration| duration.as_secs_f64());
        shot.fps = self.fps;
        shot.time = self.time.map(|time| time.as_secs_f64());
        shot.still = self.still;
        jobs::draw(project, &self.output, self.frames, files, |show| match show {
            Show::Model(act) if !is_directed && !act.blend().clips().is_empty() => {
                act.clip = Some(0)
            }
            Show::Model(_) | Show::Morph(_) | Show::Solid(_) => {}
        })
    }
}

fn aim(text: &str) -> Result<Aim> {
    let numbers: Option<Vec<f64>> =
        text.split('/').map(|number| number.trim().parse().ok()).collect();
    Ok(numbers
        .and_then(|numbers| numbers.try_into().ok())
        .map_or_else(|| Aim::Part(text.to_owned()), Aim::Point))
}

fn usual_size() -> &'static str {
    let [width, height] = Shot::default().size;
    format!("{width}x{height}").leak()
}

fn size(text: &str) -> Result<[u32; 2]> {
    let (width, height) =
        text.split_once(['x', 'X', '×']).ok_or("expected WIDTHxHEIGHT, as in 640x480")?;
    Ok([width.trim().parse()?, height.trim().parse()?])
}

fn frames(text: &str) -> Result<Range<u32>> {
    let (from, to) = text.split_once("..").ok_or("expected FROM..TO, as in 0..25")?;
    let end = |text: &str, open| if text.is_empty() { Ok(open) } else { text.parse() };
    Ok(end(from, 0)?..end(to, u32::MAX)?)
}

fn zoom(text: &str) -> Result<f32> {
    Ok(Some(finite(text)?)
        .filter(|zoom| (0.01..=100.0).contains(zoom))
        .ok_or("expected a number from 0.01 to 100")?)
}
