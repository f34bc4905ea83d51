//! Cameras, and framing a model.

use nalgebra::{Isometry3, Matrix4, Translation3, UnitQuaternion, Vector3};

use crate::{Bounds, Up};

/// How a camera flattens space. Sizes apply to the picture's shorter side, so that neither a
/// wide nor a tall window crops or stretches the subject.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    /// Far things look smaller.
    Perspective {
        /// The angle seen, in radians.
        field_of_view: f32,
    },
    /// Distance changes nothing.
    Orthographic {
        /// The distance seen from the middle to the edge.
        half_extent: f32,
    },
}

/// A point of view. In its own space it looks along -Z with +Y up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Takes the model's space to the camera's.
    pub view: Isometry3<f32>,
    /// How space is flattened.
    pub projection: Projection,
    /// The nearest distance seen.
    pub near: f32,
    /// The farthest distance seen.
    pub far: f32,
}

impl Camera {
    /// The matrix from the camera's space to OpenGL's clip space, for a picture of this size.
    pub fn projection_matrix(&self, [width, height]: [u32; 2]) -> Matrix4<f32> {
        let width = width.max(1) as f32;
        let height = height.max(1) as f32;
        let near = self.near;
        let far = self.far;
        let depth = far - near;
        let (reach, z, w) = match self.projection {
            Projection::Perspective { field_of_view } => (
                (field_of_view / 2.0).tan(),
                [-(far + near) / depth, -2.0 * near * (far / depth)],
                [-1.0, 0.0],
            ),
            Projection::Orthographic { half_extent } => {
                (half_extent, [-2.0 / depth, -(far + near) / depth], [0.0, 1.0])
            }
        };
        let zoom = width.min(height) / reach;
        Matrix4::from([
            [zoom / width, 0.0, 0.0, 0.0],
            [0.0, zoom / height, 0.0, 0.0],
            [0.0, 0.0, z[0], w[0]],
            [0.0, 0.0, z[1], w[1]],
        ])
    }
}

/// A camera that circles a subject and keeps it upright.
///
/// ```
/// use twizzle::{Bounds, Up, view::Orbit};
///
/// let bounds = Bounds { min: [-1.0; 3].into(), max: [1.0; 3].into() };
/// let from_above = Orbit { pitch: 1.2, ..Orbit::framing(bounds, Up::Y) };
/// let projection = from_above.camera().projection_matrix([800, 600]);
/// # assert_eq!(projection[(3, 2)], -1.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "worker", derive(serde::Serialize, serde::Deserialize))]
pub struct Orbit {
    /// The middle of the subject.
    pub center: [f32; 3],
    /// The radius of the sphere round the subject.
    pub radius: f32,
    /// The subject's up axis.
    pub up: Up,
    /// How far the camera has walked to its right round the subject, in radians. At zero it
    /// faces the front: +Z of a Y-up model, -Y of a Z-up one.
    pub yaw: f32,
    /// How far it looks down on the subject, in radians.
    pub pitch: f32,
    /// At 1 the sphere just fits the picture, and at 2 the camera is twice as close.
    pub zoom: f32,
}

impl Orbit {
    /// The angle that its camera sees, in radians.
    pub const FIELD_OF_VIEW: f32 = 30.0_f32.to_radians();

    /// The [`yaw`](Self::yaw) and [`pitch`](Self::pitch) that [`framing`](Self::framing) starts with.
    pub const THREE_QUARTER_VIEW: [f32; 2] = [0.55, 0.3];

    /// A three-quarter view from which all of `bounds` shows, however the camera then circles.
    pub fn framing(bounds: Bounds, up: Up) -> Self {
        // A single point has no size to go by.
        let radius = if bounds.radius() > 0.0 { bounds.radius() } else { 1.0 };
        let [yaw, pitch] = Self::THREE_QUARTER_VIEW;
        Self { center: bounds.center().into(), radius, up, yaw, pitch, zoom: 1.0 }
    }

    /// How far the camera is from the middle.
    pub fn distance(&self) -> f32 {
        self.radius / (Self::FIELD_OF_VIEW / 2.0).sin() / self.zoom
    }

    /// With the zoom that gives this [`distance`](Self::distance).
    #[must_use]
    pub fn at_distance(self, distance: f32) -> Self {
        Self { zoom: Self { zoom: 1.0, ..self }.distance() / distance, ..self }
    }

    /// The camera at this place in the orbit.
    pub fn camera(&self) -> Camera {
        let distance = self.distance();
        let turn = UnitQuaternion::from_axis_angle(&Vector3::x_axis(), self.pitch)
            * UnitQuaternion::from_axis_angle(&Vector3::y_axis(), -self.yaw)
            * UnitQuaternion::from(self.up.rotation_to(Up::Y));
        Camera {
            view: Translation3::new(0.0, 0.0, -distance)
                * turn
                * Translation3::from(-Vector3::from(self.center)),
            projection: Projection::Perspective { field_of_view: Self::FIELD_OF_VIEW },
            near: (distance - 4.0 * self.radius).max(distance / 50.0),
            far: distance + 4.0 * self.radius,
        }
    }
}
