use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use crate::Result;
use crate::morphing::MorphOptions;
use crate::values::{finite, seconds};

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
    pub(super) inputs: Vec<PathBuf>,
    /// Where to draw
    #[arg(short, long, value_name = "FILE")]
    pub(super) output: PathBuf,
    /// The picture's size
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = usual_size(), value_parser = size)]
    pub(super) size: [u32; 2],
    /// The length of one loop [default: a clip's own, or 3 for the steps or for each shape]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub(super) duration: Option<Duration>,
    /// Frames a second
    #[arg(long, default_value_t = twizzle_io::Timing::RATE, value_parser = clap::value_parser!(u16).range(1..=1000))]
    pub(super) fps: u16,
    /// Draw only these frames, counted from 0 and without the last: 0..25, then 25..
    #[arg(long, value_name = "FROM..TO", value_parser = frames)]
    pub(super) frames: Option<Range<u32>>,
    /// Draw one picture, with the steps at full strength
    #[arg(long, conflicts_with_all = ["frames", "time"])]
    pub(super) still: bool,
    /// Draw one picture, of this moment
    #[arg(long, value_name = "SECONDS", conflicts_with = "frames", value_parser = seconds)]
    pub(super) time: Option<Duration>,
    /// The weight clip to play, by name or number [default: the first, unless steps or weights are given]
    #[arg(long)]
    pub(super) clip: Option<String>,
    /// How far the camera walks round to its right, from the front
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true, value_parser = finite)]
    pub(super) yaw: Option<f32>,
    /// How far the camera looks down
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true, value_parser = finite)]
    pub(super) pitch: Option<f32>,
    /// Above 1 the camera is closer than shows everything
    #[arg(long, default_value_t = 1.0, value_parser = zoom)]
    pub(super) zoom: f32,
    /// Circle the subject once in each loop
    #[arg(long)]
    pub(super) turntable: bool,
    /// How a morph's points look. A glow makes it a point morph
    #[arg(long, default_value = "solid")]
    pub(super) look: Look,
    /// transparent, white, black or a colour such as #336699 [default: a dark pool of light]
    #[arg(long, value_name = "COLOR", value_parser = color)]
    pub(super) background: Option<[f32; 4]>,
    #[command(flatten)]
    pub(super) morph: MorphOptions,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(super) enum Look {
    /// Lit discs
    Solid,
    /// Glowing particles with trails
    Glow,
}

fn usual_size() -> &'static str {
    let [width, height] = twizzle_gl::Shot::SIZE;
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

fn color(text: &str) -> Result<[f32; 4]> {
    let digits = match text.to_lowercase().as_str() {
        "transparent" | "none" => return Ok([0.0; 4]),
        "white" => "ffffff".to_owned(),
        "black" => "000000".to_owned(),
        other => other.trim_start_matches('#').to_owned(),
    };
    let rgb = u32::from_str_radix(&digits, 16)
        .ok()
        .filter(|_| digits.len() == 6)
        .ok_or("expected transparent, white, black or six hexadecimal digits")?;
    Ok((rgb << 8 | 0xFF).to_be_bytes().map(|channel| f32::from(channel) / 255.0))
}
