use std::path::PathBuf;

use twizzle::Up;

use crate::Result;
use crate::files::{Files, UpAxis};

/// Save a model in another format
///
/// Coordinates stay as they are unless --up or --scale is given. Whatever the output's format
/// cannot hold is listed.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  twizzle convert scan.ply scan.glb
  twizzle convert figure.glb print.stl --up z --scale 1000    metres to millimetres
  twizzle convert print.stl figure.glb --up y --scale 0.001   and back")]
pub struct Convert {
    /// The model to read
    input: PathBuf,
    /// The file to write; its extension picks the format
    output: PathBuf,
    /// Turn the model so that this axis is up
    #[arg(long, ignore_case = true)]
    up: Option<UpAxis>,
    /// Multiply all coordinates by this
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, allow_negative_numbers = true)]
    scale: f64,
}

impl Convert {
    pub fn run(self, files: &mut Files) -> Result {
        twizzle_io::format_of(&self.output)?;
        let mut model = files.open(&self.input)?;
        model.convert(self.up.map_or(model.up, Up::from), self.scale)?;
        files.is_up_chosen = self.up.is_some();
        files.save(&model, &self.output)
    }
}
