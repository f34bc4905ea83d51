use std::path::PathBuf;

use twizzle::sample::Sampler;

use crate::Result;
use crate::files::Files;
use crate::terminal::with_progress;

/// Turn a mesh, a cloud or a picture into exactly so many evenly spread points
///
/// The points get normals, and colours from textures, vertices or pixels. A picture gives what is
/// not transparent or, if it is opaque, what differs from its background.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  twizzle sample cow.obj cow.ply --points 50000
  twizzle sample logo.png logo.ply --fit")]
pub struct Sample {
    /// A model, or a PNG, JPEG or WebP
    input: PathBuf,
    /// The file to write; its extension picks the format
    output: PathBuf,
    /// How many points
    #[arg(short = 'n', long, value_name = "N", default_value_t = 100_000)]
    points: usize,
    /// Stand the result along Y, centred in the sphere of radius 1
    #[arg(long)]
    fit: bool,
    /// Picks other points
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

impl Sample {
    pub fn run(self, files: &mut Files) -> Result {
        twizzle_io::format_of(&self.output)?;
        let shape = files.open_shape(&self.input)?;
        files.check_output(&self.output)?;
        let sampler = Sampler::new(self.points).with_seed(self.seed).with_fit(self.fit);
        files.save(
            &with_progress("sampling", |progress| sampler.sample_with_progress(&shape, progress))?,
            &self.output,
        )
    }
}
