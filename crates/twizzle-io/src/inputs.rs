//! What every frontend does with the files that it is given.

use std::path::{Path, PathBuf};

use twizzle::deform::{Step, Value};
use twizzle::sample::Shape;
use twizzle::{Model, Up};

use crate::Memory;
use crate::error::{Result, at};
use crate::model::open_as;
use crate::picture::{is_picture, open_image, read_image};

/// Opens a job's files, and remembers them so that none is saved over.
///
/// ```no_run
/// let mut inputs = twizzle_io::Inputs::default();
/// let (model, _notices) = inputs.open_model("vase.obj")?;
/// if !inputs.contains("out.obj") {
///     twizzle_io::save(&model, "out.obj")?;
/// }
/// # Ok::<(), twizzle_io::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    /// A folder that models may take companions from, beside their own.
    pub assets: Option<PathBuf>,
    /// Which way is up in every model, in place of what its format suggests.
    pub up: Option<Up>,
    /// Leave the maps for metal, glow and normals undecoded, for a job that draws nothing.
    pub skips_maps: bool,
    /// Where to find the files, in place of the disk.
    pub memory: Option<Memory>,
    paths: Vec<PathBuf>,
}

impl Inputs {
    /// A model, and what was left out or had to be assumed.
    pub fn open_model(&mut self, path: impl AsRef<Path>) -> Result<(Model, Vec<String>)> {
        let (mut model, notices) = match &self.memory {
            Some(memory) => memory.open(path.as_ref())?,
            None => {
                let opened = open_as(path.as_ref(), self.assets.as_deref(), !self.skips_maps)?;
                self.paths.extend(opened.files);
                (opened.model, opened.notices)
            }
        };
        model.up = self.up.unwrap_or(model.up);
        Ok((model, notices))
    }

    /// Likewise, for a model or a picture.
    pub fn open_shape(&mut self, path: impl AsRef<Path>) -> Result<(Shape, Vec<String>)> {
        let path = path.as_ref();
        if !is_picture(path) {
            return self.open_model(path).map(|(model, notices)| (model.into(), notices));
        }
        if let Some(memory) = &self.memory {
            return at(path, || Ok((read_image(memory.get(path)?)?.into(), Vec::new())));
        }
        self.paths.push(path.to_owned());
        Ok((open_image(path)?.into(), Vec::new()))
    }

    /// Gives each step that names a curve's `file` the points in it. Returns the notices, each
    /// after its file's name.
    pub fn open_curves(&mut self, steps: &mut [Step]) -> Result<Vec<String>> {
        let mut all = Vec::new();
        for step in steps {
            if let Some(Value::Name(path)) = step.get("file").cloned() {
                let (curve, notices) = self.open_model(&path)?;
                at(path.as_ref(), || Ok(step.set_curve(&curve)?))?;
                all.extend(notices.iter().map(|it| format!("{}: {it}", crate::printable(&path))));
            }
        }
        Ok(all)
    }

    /// A project, with its paths made to work from here.
    pub fn open_project(&mut self, path: impl AsRef<Path>) -> Result<crate::project::Project> {
        self.paths.push(path.as_ref().to_owned());
        crate::project::Project::open(path)
    }

    /// Every file that has been read, each model before its companions.
    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    /// Whether a path is one of those files, under any name.
    pub fn contains(&self, path: impl AsRef<Path>) -> bool {
        let is_same = |input| same_file::is_same_file(input, &path).unwrap_or(false);
        path.as_ref().is_file() && self.paths.iter().any(is_same)
    }
}
