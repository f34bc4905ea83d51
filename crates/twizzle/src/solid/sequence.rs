use std::ops::{ControlFlow, RangeInclusive};
use std::sync::Arc;
use std::time::Duration;

use super::SolidMorph;
use super::body::{Body, surface_bounds};
use super::slab::slab;
use crate::error::{Error, Result, carry_on, require_of};
use crate::matching::Matcher;
use crate::morph::Choreography;
use crate::morph::stage::Stage;
use crate::sample::Shape;
use crate::{Bounds, Mesh, Model, Part, Up};

/// The sharpest edge that a model without normals is shaded smoothly across at rest, in radians.
const CREASE: f32 = 40_f32.to_radians();

/// Solids that rest and morph in turn, as a pure function of time. It is the counterpart of the
/// point morph's [`Sequence`](crate::Sequence); the [module's overview](super) has an example.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "worker", derive(serde::Serialize, serde::Deserialize))]
pub struct SolidSequence {
    /// The morph from each shape to the next.
    morphs: Vec<SolidMorph>,
    pub(super) plan: Choreography,
    stage: Stage,
}

impl SolidSequence {
    /// What a [`Choreography::resolution`] can be.
    pub const RESOLUTIONS: RangeInclusive<usize> = 16..=512;

    /// Makes two or more shapes solid, and matches each with the next.
    pub fn new(shapes: &[Shape], plan: &Choreography) -> Result<Self> {
        Self::with_progress(shapes, plan, |_| ControlFlow::Continue(()))
    }

    /// Like [`new`](Self::new), and calls `progress` on this thread with the share done, from 0
    /// to 1. If that returns `Break`, the result is [`Error::Cancelled`].
    pub fn with_progress(
        shapes: &[Shape],
        plan: &Choreography,
        mut progress: impl FnMut(f32) -> ControlFlow<()>,
    ) -> Result<Self> {
        Self::prepare(shapes, plan, &mut progress)
    }

    fn prepare(
        shapes: &[Shape],
        plan: &Choreography,
        progress: &mut dyn FnMut(f32) -> ControlFlow<()>,
    ) -> Result<Self> {
        let count = shapes.len();
        let resolution = plan.resolution;
        require_of(
            &resolution,
            Self::RESOLUTIONS.contains(&resolution),
            "the resolution",
            "from 16 to 512",
        )?;
        let mut stage = Stage::new(shapes, plan)?;
        // Between two shapes, the way back is the way there.
        let pairs = if plan.looping && count > 2 { count } else { count - 1 };
        let jobs = (count + pairs) as f32;
        carry_on(progress(0.0))?;
        let mut bodies = Vec::new();
        for (number, shape) in shapes.iter().enumerate() {
            let mut model = match shape {
                Shape::Model(model) => still_copy(model),
                Shape::Image(image) => slab(image, resolution)?,
            };
            let bounds = surface_bounds(&model);
            stage.place(&mut model, bounds, number, plan)?;
            for part in &mut model.parts {
                part.mesh = std::mem::take(&mut part.mesh).with_smooth_normals(CREASE);
            }
            let mut report = |share: f32| carry_on(progress((number as f32 + share) / jobs));
            let body =
                Body::new(model, resolution, plan.seed.wrapping_add(number as u64), &mut report);
            bodies.push(Arc::new(body.map_err(|error| numbered(error, number))?));
        }
        let matcher =
            Matcher::new().with_quality(plan.matching.unwrap_or_default()).with_seed(plan.seed);
        let mut morphs = Vec::new();
        for pair in 0..pairs {
            let ends = [bodies[pair].clone(), bodies[(pair + 1) % count].clone()];
            let mut progress = |share: f32| progress(((count + pair) as f32 + share) / jobs);
            morphs.push(SolidMorph::new(ends, matcher, resolution, &mut progress)?);
        }
        if plan.looping && count == 2 {
            morphs.push(morphs[0].reversed());
        }
        Ok(Self { morphs, plan: plan.clone(), stage })
    }

    /// The morph from each shape to the next, and in a loop from the last to the first.
    pub fn morphs(&self) -> &[SolidMorph] {
        &self.morphs
    }

    /// The box round all the shapes.
    pub fn bounds(&self) -> Option<Bounds> {
        self.morphs.iter().filter_map(SolidMorph::bounds).reduce(Bounds::union)
    }

    /// Which way is up: +Y if the shapes were fitted, and otherwise the first one's.
    pub fn up(&self) -> Up {
        self.stage.up
    }

    /// Where the meshes' zero lies in the first shape's file, if the shapes were not fitted.
    pub fn origin(&self) -> [f64; 3] {
        self.stage.origin
    }

    /// How far each shape was turned about its up axis, in radians.
    pub fn turns(&self) -> &[f32] {
        &self.stage.turns
    }

    /// How long one pass through all the shapes takes.
    pub fn duration(&self) -> Duration {
        self.plan.duration(self.morphs.len())
    }

    /// The morph that is playing at `time`, and its `t`, which is eased. Each shape rests, then leaves.
    pub fn at(&self, time: Duration) -> (&SolidMorph, f32) {
        let (morph, t) = self.plan.moment(time, self.morphs.len());
        (&self.morphs[morph], self.plan.motion.easing.apply(t).clamp(0.0, 1.0))
    }

    /// Like [`at`](Self::at), at a share of the [`duration`](Self::duration). Only its fraction counts.
    pub fn at_phase(&self, phase: f64) -> (&SolidMorph, f32) {
        self.at(self.plan.time_of(phase, self.morphs.len()))
    }
}

/// Says which shape could not be made solid.
fn numbered(error: Error, number: usize) -> Error {
    match error {
        Error::NotSolid { found, .. } => Error::NotSolid { shape: number, found },
        other => other,
    }
}

/// What a model shows in its default pose, without its rig, targets or other data.
fn still_copy(model: &Model) -> Model {
    let has_triangles = model.triangle_count() > 0;
    let mut copy = model.with_only(Mesh::default());
    copy.parts.clear();
    for Part { name, mesh, material, .. } in &model.in_default_pose().parts {
        if has_triangles && mesh.triangles.is_empty() {
            continue;
        }
        let mesh = Mesh {
            positions: mesh.positions.clone(),
            normals: mesh.normals.clone(),
            uvs: mesh.uvs.clone(),
            colors: mesh.colors.clone(),
            triangles: mesh.triangles.clone(),
            ..Mesh::default()
        };
        copy.parts.push(Part {
            name: name.clone(),
            mesh,
            material: material.clone(),
            ..Part::default()
        });
    }
    copy
}
