//! Brings a sequence's shapes into one space, one after another.

use nalgebra::{Rotation3, Vector3};

use super::{Choreography, facing, gradient};
use crate::error::Result;
use crate::sample::{Shape, fit_to_sphere};
use crate::{Bounds, Model, Up};

/// Where the shapes of a sequence stand.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "worker", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Stage {
    pub up: Up,
    pub origin: [f64; 3],
    /// Each shape's turn about its up axis, in radians.
    pub turns: Vec<f32>,
    /// The radius that fitted shapes get, or `None` until the first one has given it.
    radius: Option<f64>,
}

impl Stage {
    /// Checks the plan, and decides the turns.
    pub fn new(shapes: &[Shape], plan: &Choreography) -> Result<Self> {
        plan.check(shapes.len())?;
        let first = if let Shape::Model(model) = &shapes[0] { Some(model) } else { None };
        let (origin, up) =
            first.filter(|_| !plan.fit).map_or(([0.0; 3], Up::Y), |model| (model.origin, model.up));
        let radius = if plan.keep_size && first.is_some() { None } else { Some(1.0) };
        Ok(Self { up, origin, turns: facing::turns(shapes, plan)?, radius })
    }

    /// Fits, turns and paints the shape with this number, as a model without targets within these bounds.
    pub fn place(
        &mut self,
        model: &mut Model,
        bounds: Option<Bounds>,
        number: usize,
        plan: &Choreography,
    ) -> Result<()> {
        let mut center = bounds.map_or(Vector3::zeros(), |bounds| bounds.center().coords);
        if plan.fit {
            self.radius = Some(fit_to_sphere(model, std::mem::take(&mut center), self.radius)?);
        }
        let rotation = Rotation3::new(Vector3::ith(model.up.axis(), self.turns[number]));
        let shift = (Vector3::from(model.origin) - Vector3::from(self.origin)).cast();
        let offset = shift + (center - rotation * center);
        for part in &mut model.parts {
            for position in &mut part.mesh.positions {
                *position = (rotation * Vector3::from(*position) + offset).into();
            }
            for normal in &mut part.mesh.normals {
                *normal = (rotation * Vector3::from(*normal)).into();
            }
        }
        if plan.paint && !model.has_colors() {
            gradient::paint(model, number);
        }
        model.origin = self.origin;
        model.up = self.up;
        Ok(())
    }
}
