//! Opening and saving for every command: notices are shown, and no input is overwritten.

use std::path::{Path, PathBuf};

use twizzle::Model;

use crate::Result;
use crate::terminal::{name, say};

#[derive(clap::Args)]
#[command(next_help_heading = "Files")]
pub struct Files {
    /// Let the output replace an input
    #[arg(long, global = true)]
    force: bool,
    /// Let models use textures and buffers in this folder, as well as in their own
    #[arg(long, global = true, value_name = "FOLDER")]
    assets: Option<PathBuf>,
    #[arg(skip)]
    inputs: Vec<PathBuf>,
}

impl Files {
    pub fn open(&mut self, path: &Path) -> Result<Model> {
        let opened = twizzle_io::open_with_assets(path, self.assets.as_deref())?;
        note(path, &opened.notices);
        self.inputs.extend(opened.files);
        Ok(opened.model)
    }

    /// Refuses a path that is one of the files read so far, under any name.
    pub fn check_output(&self, path: &Path) -> Result {
        if !self.force
            && path.is_file()
            && self.inputs.iter().any(|input| same_file::is_same_file(input, path).unwrap_or(false))
        {
            return Err(format!(
                "{}: this is an input; choose another name, or pass --force to replace it",
                name(path)
            )
            .into());
        }
        Ok(())
    }

    pub fn save(&self, model: &Model, path: &Path) -> Result {
        self.check_output(path)?;
        let saved = twizzle_io::save(model, path)?;
        note(path, &saved.notices);
        let files: Vec<String> = [path]
            .into_iter()
            .chain(saved.companions.iter().map(PathBuf::as_path))
            .map(name)
            .collect();
        say(format_args!("wrote {}", files.join(", ")));
        Ok(())
    }
}

fn note(path: &Path, notices: &[String]) {
    notices.iter().for_each(|notice| say(format_args!("note: {}: {notice}", name(path))));
}
