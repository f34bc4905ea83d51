//! Opening and saving for every command: notices are shown, and no input is overwritten.

use std::path::{Path, PathBuf};

use twizzle::formats::Format;
use twizzle::sample::Shape;
use twizzle::{Model, Up};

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
    /// Which axis is up in the inputs [default: z for STL and point lists other than NeHe's, otherwise y]
    #[arg(long, global = true, ignore_case = true, value_name = "AXIS")]
    input_up: Option<UpAxis>,
    #[arg(skip)]
    inputs: Vec<PathBuf>,
    /// The person has said which way is up in the output.
    #[arg(skip)]
    pub is_up_chosen: bool,
}

impl Files {
    pub fn open(&mut self, path: &Path) -> Result<Model> {
        let opened = twizzle_io::open_with_assets(path, self.assets.as_deref())?;
        note(path, &opened.notices);
        self.inputs.extend(opened.files);
        let mut model = opened.model;
        model.up = self.input_up.map_or(model.up, Up::from);
        Ok(model)
    }

    /// A model or a picture.
    pub fn open_shape(&mut self, path: &Path) -> Result<Shape> {
        if !twizzle_io::is_picture(path) {
            return Ok(self.open(path)?.into());
        }
        self.inputs.push(path.to_owned());
        Ok(twizzle_io::open_image(path)?.into())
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
        let expected = match (model.up, twizzle_io::format_of(path)?) {
            (Up::Y, Format::Stl) => Some(("Y", "slicers expect Z", "z")),
            (Up::Z, Format::Gltf | Format::Glb) => Some(("Z", "glTF viewers expect Y", "y")),
            _ => None,
        };
        if let Some((up, expected, axis)) = expected.filter(|_| !self.is_up_chosen) {
            say(format_args!(
                "note: the input is taken as {up}-up, and {expected}; if it lies on its side, use `twizzle convert --up {axis}`"
            ));
        }
        Ok(())
    }
}

fn note(path: &Path, notices: &[String]) {
    notices.iter().for_each(|notice| say(format_args!("note: {}: {notice}", name(path))));
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum UpAxis {
    Y,
    Z,
}

impl From<UpAxis> for Up {
    fn from(axis: UpAxis) -> Self {
        match axis {
            UpAxis::Y => Self::Y,
            UpAxis::Z => Self::Z,
        }
    }
}
