//! Opening and saving for every command: notices are shown, and no input is overwritten.

use std::path::{Path, PathBuf};

use twizzle::deform::Step;
use twizzle::formats::Format;
use twizzle::model::Flipbook;
use twizzle::sample::Shape;
use twizzle::{Model, Up};
use twizzle_io::{Inputs, Saved};

use crate::Result;
use crate::terminal::{name, say};

#[derive(clap::Args)]
#[command(next_help_heading = "Files")]
pub struct FileOptions {
    /// Let the output replace an input or, for `morph`, any file
    #[arg(long, global = true)]
    force: bool,
    /// Let models use textures and buffers in this folder, as well as in their own
    #[arg(long, global = true, value_name = "FOLDER")]
    assets: Option<PathBuf>,
    /// Which axis is up in the inputs [default: z for STL and point lists other than NeHe's, otherwise y]
    #[arg(long, global = true, ignore_case = true, value_name = "AXIS")]
    input_up: Option<UpAxis>,
}

pub struct Files {
    pub inputs: Inputs,
    force: bool,
    /// The person has said which way is up in the output.
    pub is_up_chosen: bool,
    pub is_project: bool,
}

impl From<FileOptions> for Files {
    fn from(FileOptions { force, assets, input_up }: FileOptions) -> Self {
        let mut inputs = Inputs::default();
        inputs.assets = assets;
        inputs.skips_maps = true;
        inputs.up = input_up.map(Up::from);
        Self { inputs, force, is_up_chosen: false, is_project: false }
    }
}

impl Files {
    pub fn open(&mut self, path: &Path) -> Result<Model> {
        let (model, notices) = self.inputs.open_model(path)?;
        note(path, &notices);
        Ok(model)
    }

    /// A model or a picture.
    pub fn open_shape(&mut self, path: &Path) -> Result<Shape> {
        let (shape, notices) = self.inputs.open_shape(path)?;
        note(path, &notices);
        Ok(shape)
    }

    /// The steps, with the points of any curves' files.
    pub fn with_curves(&mut self, steps: &[Step]) -> Result<Vec<Step>> {
        let mut steps = steps.to_vec();
        for notice in self.inputs.open_curves(&mut steps)? {
            say(format_args!("note: {notice}"));
        }
        Ok(steps)
    }

    /// Refuses a path that is one of the files read so far.
    pub fn check_output(&self, path: &Path) -> Result {
        if !self.force && self.inputs.contains(path) {
            return Err(format!(
                "{}: this is an input; choose another name, or pass --force to replace it",
                name(path)
            )
            .into());
        }
        Ok(())
    }

    /// Refuses to put a morph in place of anything but an earlier animation. A list of inputs whose
    /// output was forgotten would otherwise lose its last model.
    pub fn check_morph_output(&self, path: &Path) -> Result {
        let is_morph = |opened: twizzle_io::Opened| {
            twizzle::Blend::new(&opened.model).clip(Flipbook::NAME).is_ok()
        };
        if !self.force && path.exists() && !twizzle_io::open(path).is_ok_and(is_morph) {
            return Err(format!(
                "{}: the last name is the output, and this file exists; add a name to write, or pass --force to replace it",
                name(path)
            ).into());
        }
        Ok(())
    }

    pub fn save(&self, model: &Model, path: &Path) -> Result {
        self.check_output(path)?;
        report(path, &twizzle_io::save(model, path)?);
        self.note_up(model.up, path)
    }

    pub fn save_flipbook(&self, book: &Flipbook, path: &Path) -> Result {
        self.check_output(path)?;
        report(path, &twizzle_io::save_flipbook(book, path)?);
        book.models().next().map_or(Ok(()), |model| self.note_up(model.up, path))
    }

    fn note_up(&self, up: Up, path: &Path) -> Result {
        let expected = match (up, twizzle_io::format_of(path)?) {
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

pub fn require_room_for_targets(output: &Path) -> Result {
    if twizzle_io::format_of(output)?.holds_targets() {
        return Ok(());
    }
    Err(format!("{}: only .glb, .gltf and .vrm hold morph targets", name(output)).into())
}

fn report(path: &Path, saved: &Saved) {
    note(path, &saved.notices);
    let files: Vec<String> =
        [path].into_iter().chain(saved.companions.iter().map(PathBuf::as_path)).map(name).collect();
    say(format_args!("wrote {}", files.join(", ")));
}

pub fn note(path: &Path, notices: &[String]) {
    for notice in notices.iter() {
        say(format_args!("note: {}: {notice}", name(path)));
    }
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
