use std::path::PathBuf;

use twizzle::matching::Quality;
use twizzle_io::project::{Input, Project};

use crate::files::Files;
use crate::{Result, jobs};

/// Reorder B's points so that each pairs with A's point of the same number, as near as can be
///
/// The points themselves do not change, and their colours and normals go with them. Both need the
/// same number, which `twizzle sample` gives.
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  twizzle sample cow.obj a.ply --fit
  twizzle sample logo.png b.ply --fit
  twizzle match a.ply b.ply b-matched.ply")]
pub struct Match {
    /// The points to pair with
    a: PathBuf,
    /// The points to reorder
    b: PathBuf,
    /// The file to write; its extension picks the format
    output: PathBuf,
    /// How hard to look for a short pairing
    #[arg(long, default_value = "balanced")]
    quality: Effort,
    /// Picks another of the many pairings that are about as short
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Effort {
    Fast,
    Balanced,
    Best,
}

impl Match {
    pub fn run(self, files: &mut Files) -> Result {
        let mut project = Project::new([self.a, self.b].map(Input::file));
        project.export.seed = self.seed;
        project.export.matching = Some(match self.quality {
            Effort::Fast => Quality::Fast,
            Effort::Balanced => Quality::Balanced,
            Effort::Best => Quality::Best,
        });
        jobs::save_model(project, &self.output, files)
    }
}
