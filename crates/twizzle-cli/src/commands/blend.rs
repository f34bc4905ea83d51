use std::path::PathBuf;

use crate::Result;
use crate::files::Files;

/// Save one pose of a model that has morph targets
///
/// Targets that are not named keep the file's own weights. The result has no targets, unless
/// it is a VRM: its expressions need them, and they then start from the new pose.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  twizzle blend face.glb smiling.obj smile=1 blink=0.3
  twizzle blend face.glb frame.ply --clip Talk --time 1.5
`twizzle info` lists a model's targets, expressions and clips.")]
pub struct Blend {
    /// The model to read
    input: PathBuf,
    /// The file to write; its extension picks the format
    output: PathBuf,
    /// A target's name or number, or a VRM's expression, and its weight, which may be below 0 or above 1
    #[arg(value_name = "TARGET=WEIGHT", value_parser = weight)]
    weights: Vec<(String, f32)>,
    /// Start from this clip's weights: a name or a number [default with --time: the first]
    #[arg(long)]
    clip: Option<String>,
    /// The moment in the clip
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true)]
    time: Option<f32>,
}

pub fn weight(text: &str) -> Result<(String, f32), String> {
    let (name, weight) = text.rsplit_once('=').ok_or("expected TARGET=WEIGHT, as in smile=0.8")?;
    let weight = weight
        .trim()
        .parse()
        .ok()
        .filter(|weight: &f32| weight.is_finite())
        .ok_or(format!("{weight:?} is not a finite number"))?;
    Ok((name.to_owned(), weight))
}

impl Blend {
    pub fn run(self, files: &mut Files) -> Result {
        twizzle_io::format_of(&self.output)?;
        let mut model = files.open(&self.input)?;
        let blend = twizzle::blend::Blend::new(&model);
        let mut weights = blend.weights();
        if self.clip.is_some() || self.time.is_some() {
            blend
                .clip(self.clip.as_deref().unwrap_or("0"))?
                .sample(self.time.unwrap_or(0.0), &mut weights)?;
        }
        self.weights
            .iter()
            .try_for_each(|(name, weight)| weights.set(blend.target(name)?, *weight))?;
        blend.pose(&weights, &mut model)?;
        files.save(&model, &self.output)
    }
}
