use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use twizzle::Up;
use twizzle::deform::Step;
use twizzle::sample::Shape;
use twizzle::show::Show;

use super::watcher::{Watcher, carry_on, name, note, open_curves};
use super::{Edit, Export, Morphing, Result, Shot, text};
use crate::{Inputs, gallery};

/// All that a result depends on. It names no file to write.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Project {
    version: text::Version,
    /// Default: a morph if there are several inputs.
    pub mode: Option<Mode>,
    /// They deform the first input, also before a morph.
    #[serde(with = "text::steps", skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Step>,
    /// The first input's weight clip to play, by name or number.
    pub clip: Option<String>,
    /// The shapes.
    #[serde(rename = "input")]
    pub inputs: Vec<Input>,
    /// Changes to the first input's morph targets, in order. They come before all else.
    #[serde(rename = "edit", skip_serializing_if = "Vec::is_empty")]
    pub edits: Vec<Edit>,
    /// The first input's pose, by the names of targets and expressions.
    #[serde(skip_serializing_if = "text::is_default")]
    pub weights: BTreeMap<String, f32>,
    /// How the shapes morph.
    #[serde(skip_serializing_if = "text::is_default")]
    pub morph: Morphing,
    /// The camera, the picture and the timing.
    pub shot: Shot,
    /// How a model is saved.
    #[serde(skip_serializing_if = "text::is_default")]
    pub export: Export,
}

/// What a [`Project`] makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// The first input alone, posed and deformed.
    Deform,
    /// A morph through all the inputs.
    Morph,
}

/// A file or a built-in shape.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Input {
    /// A model or a picture.
    pub file: Option<PathBuf>,
    /// One of the [`gallery::NAMES`].
    pub shape: Option<String>,
    /// Its up axis. Default: its format's.
    pub up: Option<Up>,
    /// Degrees to turn it about that, in a morph. Default: to face as the others do.
    pub turn: Option<f32>,
}

impl Input {
    /// A model or a picture.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self { file: Some(path.into()), ..Self::default() }
    }

    /// A built-in shape.
    pub fn shape(name: &str) -> Self {
        Self { shape: Some(name.to_owned()), ..Self::default() }
    }

    /// Its path or its name, fit to print.
    pub fn label(&self) -> String {
        self.file
            .as_deref()
            .map_or_else(|| crate::printable(self.shape.as_deref().unwrap_or_default()), name)
    }

    /// Reads or makes it.
    pub fn open(&self, inputs: &mut Inputs, watcher: &mut dyn Watcher) -> Result<Shape> {
        let mut shape = match (&self.file, &self.shape) {
            (Some(path), None) => {
                let (shape, notices) = inputs.open_shape(path)?;
                note(watcher, path, notices);
                shape
            }
            (None, Some(name)) => gallery::shape(name)?,
            _ => return Err("an input needs either a file or a shape".into()),
        };
        if let (Shape::Model(model), Some(up)) = (&mut shape, self.up) {
            model.up = up;
        }
        Ok(shape)
    }
}

impl Project {
    /// A project of these inputs, with everything else at its default.
    pub fn new(inputs: impl IntoIterator<Item = Input>) -> Self {
        Self { inputs: inputs.into_iter().collect(), ..Self::default() }
    }

    /// Whether it makes a morph.
    pub fn is_morph(&self) -> bool {
        self.mode.map_or(self.inputs.len() > 1, |mode| mode == Mode::Morph)
    }

    /// The inputs that its mode uses.
    pub fn used_inputs(&self) -> &[Input] {
        &self.inputs[..self.inputs.len().min(if self.is_morph() { usize::MAX } else { 1 })]
    }

    /// Opens those, reads the steps' curves into them, and makes the edits.
    pub fn open_inputs(
        &mut self,
        inputs: &mut Inputs,
        watcher: &mut dyn Watcher,
    ) -> Result<Vec<Shape>> {
        let mut shapes = Vec::new();
        for (input, number) in self.used_inputs().iter().zip(0_u16..) {
            carry_on(watcher, "opening", f32::from(number) / self.used_inputs().len() as f32)?;
            shapes.push(input.open(inputs, watcher)?);
        }
        open_curves(&mut self.steps, inputs, watcher)?;
        if !self.edits.is_empty() {
            self.apply_edits(self.first_model(&mut shapes)?, inputs, watcher)?;
        }
        Ok(shapes)
    }

    /// What there is to watch, from the shapes that [`open_inputs`](Self::open_inputs) gave.
    pub fn show(&self, mut shapes: Vec<Shape>, watcher: &mut dyn Watcher) -> Result<Show> {
        if self.is_morph() {
            let plan = self.plan(Show::POINTS)?;
            return self.morph_show(shapes, &plan, watcher);
        }
        let model = std::mem::take(self.first_model(&mut shapes)?);
        self.act(model, watcher).map(Show::from)
    }

    pub(super) fn first_model<'a>(
        &self,
        shapes: &'a mut [Shape],
    ) -> Result<&'a mut twizzle::Model> {
        match (shapes.first_mut(), self.inputs.first()) {
            (Some(Shape::Model(model)), _) => Ok(model),
            (_, Some(input)) => Err(format!(
                "{}: a picture can only be morphed; expected a model, or two or more shapes",
                input.label()
            )
            .into()),
            _ => Err("expected a model, or two or more shapes to morph between".into()),
        }
    }
}
