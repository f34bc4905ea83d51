use std::ops::ControlFlow;

use nalgebra::Vector3;

use super::job::Job;
use super::{cloud, picture, surface};
use crate::error::{Result, require_all_finite, require_at_most};
use crate::{Image, Model, Part, Up};

/// Anything that can become points.
#[derive(Clone, Debug)]
pub enum Shape {
    /// Its triangles if it has any, or else its lines, or else its points, under its default morph
    /// weights. What a material's alpha cuts away gets no points.
    Model(Model),
    /// What is not transparent or, in an opaque picture, what differs from its border's colour.
    Image(Image),
}

impl Shape {
    /// Whether it has triangles. Frontends morph such shapes as solids, and others as points.
    pub fn is_mesh(&self) -> bool {
        matches!(self, Self::Model(model) if model.triangle_count() > 0)
    }
}

impl From<Model> for Shape {
    fn from(model: Model) -> Self {
        Self::Model(model)
    }
}

impl From<crate::Mesh> for Shape {
    fn from(mesh: crate::Mesh) -> Self {
        Self::Model(mesh.into())
    }
}

impl From<Image> for Shape {
    fn from(image: Image) -> Self {
        Self::Image(image)
    }
}

/// Turns shapes into clouds. The same shape and settings give the same cloud, at any thread count.
///
/// ```
/// let ball = twizzle::shapes::sphere(1.0, 16, 8)?.into();
/// assert_eq!(twizzle::sample::Sampler::new(500).sample(&ball)?.vertex_count(), 500);
/// # Ok::<(), twizzle::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sampler {
    count: usize,
    seed: u64,
    fit: bool,
}

impl Sampler {
    /// The most points in a sample.
    pub const LIMIT: usize = 100_000_000;

    /// Exactly `count` points, with seed 0, in the shape's own coordinates.
    pub fn new(count: usize) -> Self {
        Self { count, seed: 0, fit: false }
    }

    /// Picks other points.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Brings every shape to one frame: +Y up, facing +Z, centred on zero, and just inside the sphere of radius 1.
    #[must_use]
    pub fn with_fit(self, fit: bool) -> Self {
        Self { fit, ..self }
    }

    /// A model of one cloud, with normals, and with colours unless the shape is plain white.
    pub fn sample(&self, shape: &Shape) -> Result<Model> {
        self.sample_with_progress(shape, |_| ControlFlow::Continue(()))
    }

    /// Like [`sample`](Self::sample), and calls `progress` on this thread with the share done,
    /// from 0 to 1. If that returns `Break`, the result is [`Error::Cancelled`](crate::Error::Cancelled).
    pub fn sample_with_progress(
        &self,
        shape: &Shape,
        mut progress: impl FnMut(f32) -> ControlFlow<()>,
    ) -> Result<Model> {
        let Self { count, seed, fit } = *self;
        require_at_most("points", Self::LIMIT, count)?;
        let job = &mut Job { count, seed, progress: &mut progress };
        job.report(0.0)?;
        let mut model = match shape {
            Shape::Model(model) => {
                let model = model.in_default_pose();
                let on_surface = surface::sample(&model, job)?;
                model.with_only(on_surface.map_or_else(|| cloud::sample(&model.cloud(), job), Ok)?)
            }
            Shape::Image(image) => picture::sample(image, job)?.into(),
        };
        job.report(1.0)?;
        require_all_finite("sampled point", &model.parts[0].mesh.positions)?;
        if fit {
            let center = model.bounds().map_or(Vector3::zeros(), |bounds| bounds.center().coords);
            fit_to_sphere(&mut model, center, Some(1.0))?;
        }
        Ok(model)
    }
}

/// Stands a model that has no targets along +Y, facing +Z, in a sphere round zero: of the
/// `wanted` radius, or else of its own. Returns that radius.
pub(crate) fn fit_to_sphere(
    model: &mut Model,
    center: Vector3<f32>,
    wanted: Option<f64>,
) -> Result<f64> {
    let mut radius = 0_f64;
    for position in model.parts.iter_mut().flat_map(|part| &mut part.mesh.positions) {
        let offset = Vector3::from(*position) - center;
        radius = radius.max(offset.cast::<f64>().norm());
        *position = offset.into();
    }
    model.origin = [0.0; 3];
    let wanted = wanted.unwrap_or(if radius > 0.0 { radius } else { 1.0 });
    model.convert(Up::Y, if radius > 0.0 { wanted / radius } else { 1.0 })?;
    if std::mem::take(&mut model.faces_backward) {
        for Part { mesh, .. } in &mut model.parts {
            for [x, _, z] in mesh.positions.iter_mut().chain(&mut mesh.normals) {
                [*x, *z] = [-*x, -*z];
            }
        }
    }
    Ok(wanted)
}
