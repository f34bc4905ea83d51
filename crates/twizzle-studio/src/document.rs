//! What the person has set up: everything that the picture and the saved files depend on.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

use twizzle::deform::{Extent, Step};
use twizzle::morph::Choreography;
use twizzle::sample::Shape;
use twizzle::show::{Act, Show};
use twizzle::{Deformer, Model};
use twizzle_examples::Result;
use twizzle_io::Inputs;

pub type Progress<'a> = &'a mut dyn FnMut(f32) -> ControlFlow<()>;

pub struct Input {
    pub name: String,
    pub shape: Shape,
    /// The file and its companions. A built-in shape has none.
    pub files: Inputs,
    /// What the sliders are scaled by.
    pub longest_side: f64,
}

impl Input {
    pub fn new(name: impl Into<String>, shape: Shape, files: Inputs) -> Self {
        let bounds = if let Shape::Model(model) = &shape { model.bounds() } else { None };
        let longest_side = bounds.map_or(1.0, |bounds| bounds.size().max().into());
        Self { name: name.into(), shape, files, longest_side }
    }

    /// The input, and any notices.
    pub fn open(path: PathBuf) -> Result<(Self, Vec<String>)> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut files = Inputs::default();
        let (shape, notices) = files.open_shape(&path)?;
        if matches!(&shape, Shape::Model(model) if model.vertex_count() == 0) {
            return Err(format!("{name}: the model is empty").into());
        }
        Ok((Self::new(name, shape, files), notices))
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
    Morph { inputs: Vec<Arc<Input>>, detail: Detail },
}

/// How finely a morph is made, and of what.
#[derive(Clone, Copy, PartialEq)]
pub struct Detail {
    /// Whether the person chose a surface or points.
    pub surface: Option<bool>,
    pub resolution: usize,
    pub points: usize,
}

impl Detail {
    /// Unless the person says otherwise, meshes morph as a surface.
    pub fn is_surface(&self, inputs: &[Arc<Input>]) -> bool {
        self.surface.unwrap_or_else(|| inputs.iter().all(|input| input.shape.is_mesh()))
    }
}

impl Subject {
    pub fn morph(inputs: Vec<Arc<Input>>) -> Self {
        let resolution = Choreography::default().resolution;
        Self::Morph { inputs, detail: Detail { surface: None, resolution, points: Show::POINTS } }
    }
    pub fn inputs(&self) -> &[Arc<Input>] {
        match self {
            Self::Deform { input, .. } => std::slice::from_ref(input),
            Self::Morph { inputs, .. } => inputs,
        }
    }

    /// The model that is being deformed.
    pub fn model(&self) -> Option<&Model> {
        let Self::Deform { input, .. } = self else { return None };
        if let Shape::Model(model) = &input.shape { Some(model) } else { None }
    }

    /// The steps as they lie on a model.
    pub fn stack_on(&self, model: &Model) -> Result<Vec<Deformer>> {
        let Self::Deform { steps, .. } = self else { return Ok(Vec::new()) };
        Ok(Step::place_all(steps, model, Extent::Surface)?.0)
    }

    pub fn prepare(&self, progress: Progress<'_>) -> Result<Show> {
        if let Some(model) = self.model() {
            return Ok(Act::with_progress(
                model.clone(),
                self.stack_on(model)?,
                Default::default(),
                progress,
            )?
            .into());
        }
        let (Self::Morph { detail, .. }, [_, _, ..]) = (self, self.inputs()) else {
            return Err("Add another shape to morph into.".into());
        };
        let shapes: Vec<Shape> = self.inputs().iter().map(|input| input.shape.clone()).collect();
        let plan =
            Choreography::default().with_points(detail.points).with_resolution(detail.resolution);
        Ok(Show::morphing(&shapes, &plan, detail.is_surface(self.inputs()), progress)?)
    }
}

/// What is wrong with a deformed model, as far as its picture tells.
pub fn warnings(show: &Show) -> Result<Vec<String>> {
    let Show::Model(act) = show else { return Ok(Vec::new()) };
    let mut warnings = Vec::new();
    if act.is_coarse() {
        warnings.push(
            "these steps need more triangles than the picture gets, so it is rough".to_owned(),
        );
    } else if let Some(report) = act.report() {
        warnings =
            twizzle::refine::warnings(&report.folds, &report.crossings(act.model())?, act.model());
    }
    Ok(warnings)
}
