//! What the person has set up: everything that the picture and the saved files depend on.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

use twizzle::deform::Step;
use twizzle::morph::{Choreography, Sequence};
use twizzle::sample::Shape;
use twizzle::show::{Act, Show};
use twizzle::{Deformer, Model};
use twizzle_examples::Result;

pub type Progress<'a> = &'a mut dyn FnMut(f32) -> ControlFlow<()>;

pub struct Input {
    pub name: String,
    pub shape: Shape,
    /// The file and its companions. A built-in shape has none.
    pub files: Vec<PathBuf>,
}

impl Input {
    /// The input, and any notices.
    pub fn open(path: PathBuf) -> Result<(Self, Vec<String>)> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if twizzle_io::is_picture(&path) {
            return Ok((
                Self { name, shape: twizzle_io::open_image(&path)?.into(), files: vec![path] },
                Vec::new(),
            ));
        }
        let opened = twizzle_io::open(&path)?;
        if opened.model.vertex_count() == 0 {
            return Err(format!("{name}: the model is empty").into());
        }
        Ok((Self { name, shape: opened.model.into(), files: opened.files }, opened.notices))
    }
}

/// An input is itself and no other, however alike they are.
impl PartialEq for Input {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// The part of the setup that takes time to prepare.
#[derive(Clone, PartialEq)]
pub enum Subject {
    Deform { input: Arc<Input>, steps: Vec<Step> },
    Morph { inputs: Vec<Arc<Input>>, points: usize },
}

impl Subject {
    pub fn inputs(&self) -> &[Arc<Input>] {
        match self {
            Self::Deform { input, .. } => std::slice::from_ref(input),
            Self::Morph { inputs, .. } => inputs,
        }
    }

    /// The model, and the steps as they lie on it.
    pub fn placed(&self) -> Result<Option<(&Model, Vec<Deformer>)>> {
        let (Self::Deform { steps, .. }, Some(Shape::Model(model))) =
            (self, self.inputs().first().map(|input| &input.shape))
        else {
            return Ok(None);
        };
        let place = |step: &Step| {
            step.place(model)
                .map(|placed| placed.0)
                .map_err(|error| format!("{}: {error}", step.kind.name()))
        };
        Ok(Some((model, steps.iter().map(place).collect::<Result<_, _>>()?)))
    }

    pub fn prepare(&self, progress: Progress<'_>) -> Result<Show> {
        if let Some((model, stack)) = self.placed()? {
            return Ok(Act::new(model.clone(), stack)?.into());
        }
        let (Self::Morph { points, .. }, [_, _, ..]) = (self, self.inputs()) else {
            return Err("Add another shape to morph into.".into());
        };
        let shapes: Vec<Shape> = self.inputs().iter().map(|input| input.shape.clone()).collect();
        Ok(Show::Morph(Sequence::with_progress(
            &shapes,
            &Choreography::default().with_points(*points),
            progress,
        )?))
    }
}
