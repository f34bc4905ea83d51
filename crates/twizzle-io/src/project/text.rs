//! A project as TOML, with its paths relative to its own file.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use twizzle::deform::{Step, Value};

use super::{Edit, Project};
use crate::error::{Cause, Result, at};
use crate::file::{Draft, extension, follow_links};

/// The largest project, in bytes: a path of 100,000 points, twice over.
const SIZE_LIMIT: usize = 16 << 20;

/// The format's version. Every earlier one must keep opening.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Version(i64);

impl Default for Version {
    fn default() -> Self {
        Self(1)
    }
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Steps as they are typed. A curve stays in its file.
pub(super) mod steps {
    use super::*;

    pub fn serialize<S: Serializer>(steps: &[Step], out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(steps.iter().map(Step::to_string))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Step>, D::Error> {
        Vec::deserialize(from)
    }
}

impl FromStr for Project {
    type Err = Cause;

    /// Its paths stay as they are written.
    fn from_str(text: &str) -> Result<Self, Cause> {
        let fault = |error: toml::de::Error| {
            let line = error
                .span()
                .and_then(|span| text.get(..span.start))
                .map(|before| before.matches('\n').count() + 1);
            let place = line.map_or(String::new(), |line| format!("line {line}: "));
            Cause::Project(format!("{place}{}", crate::printable(error.message().trim_end())))
        };
        let refuse = |why: String| Err(Cause::Project(why));
        if text.len() > SIZE_LIMIT {
            return refuse("this is past the limit of 16 MiB for a project".to_owned());
        }
        let Version(newest) = Version::default();
        match text
            .parse::<toml::Table>()
            .map_err(fault)?
            .get("version")
            .map(toml::Value::as_integer)
        {
            Some(Some(version)) if version > newest => refuse(format!(
                "this project is of version {version}, and this twizzle reads up to version {newest}; update twizzle"
            )),
            Some(Some(1..)) => toml::from_str(text).map_err(fault),
            _ => {
                refuse(format!("a project must start with its version, as in `version = {newest}`"))
            }
        }
    }
}

impl Project {
    /// What a project's file name ends in.
    pub const EXTENSION: &str = "twizzle";

    /// Whether a path has that extension.
    pub fn is_project(path: impl AsRef<Path>) -> bool {
        extension(path.as_ref()) == Self::EXTENSION
    }

    /// From a file's contents. Its paths stay as they are written.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Cause> {
        match encoding_rs::UTF_8.decode(bytes) {
            (text, _, false) => text.parse(),
            _ => Err(Cause::Project("this is not UTF-8 text".to_owned())),
        }
    }

    /// As TOML, with its paths as they are.
    pub fn to_text(&self) -> Result<String, Cause> {
        toml::to_string(self).map_err(|error| Cause::Project(error.to_string()))
    }

    /// Reads a project, and makes its paths work from here. This opens no input, and writes nothing.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        at(path, || {
            let mut project = Self::from_bytes(&crate::file::read(path)?)?;
            let folder = follow_links(path)?.parent().map(Path::to_owned).unwrap_or_default();
            project.map_paths(&|path| folder.join(path.to_string_lossy().replace('\\', "/")))?;
            Ok(project)
        })
    }

    /// Writes it, with its paths relative to the new file.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        at(path, || {
            if !Self::is_project(path) {
                return Err(Cause::Extension(format!(".{}", Self::EXTENSION)));
            }
            let real = |file: &Path| {
                let file = std::path::absolute(file).unwrap_or(file.to_owned());
                let folder = file.parent().and_then(|folder| folder.canonicalize().ok());
                folder
                    .zip(file.file_name())
                    .map_or(file.clone(), |(folder, name)| folder.join(name))
            };
            let own = real(&follow_links(path)?);
            let mut project = self.clone();
            project.map_paths(&|file| {
                let relative =
                    own.parent().and_then(|folder| pathdiff::diff_paths(real(file), folder));
                let relative = relative.unwrap_or_else(|| real(file));
                relative.to_str().map_or(relative.clone(), |text| {
                    text.replace(std::path::MAIN_SEPARATOR, "/").into()
                })
            })?;
            let mut draft = Draft::new(path)?;
            draft.write_all(project.to_text()?.as_bytes())?;
            Ok(draft.commit()?)
        })
    }

    /// Replaces the path of every file that it reads.
    pub fn map_paths(&mut self, map: &dyn Fn(&Path) -> PathBuf) -> Result<(), Cause> {
        let mut steps = Vec::from_iter(&mut self.steps);
        let mut files =
            Vec::from_iter(self.inputs.iter_mut().filter_map(|input| input.file.as_mut()));
        for edit in &mut self.edits {
            match edit {
                Edit::Add { file, .. } => files.push(file),
                Edit::Transfer { from, .. } => files.extend(from),
                Edit::Bake { steps: own, .. } => steps.extend(own),
                Edit::Mix { .. } | Edit::Split { .. } | Edit::Drop { .. } | Edit::Rename { .. } => {
                }
            }
        }
        for file in files {
            *file = map(file);
        }
        for step in steps {
            if let Some(Value::Name(file)) = step.get("file") {
                let file = map(file.as_ref()).to_string_lossy().into_owned();
                step.set("file", Some(Value::Name(file)))?;
            }
        }
        Ok(())
    }
}
