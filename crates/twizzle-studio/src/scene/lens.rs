//! Between the scene's space and the screen's.

use eframe::egui::{Pos2, Rect, Vec2};
use twizzle::nalgebra::{Isometry3, Point3, Vector3};
use twizzle::view::Orbit;

pub type Point = Point3<f32>;
pub type Vector = Vector3<f32>;

pub struct Lens {
    view: Isometry3<f32>,
    near: f32,
    /// Points on the screen for one unit, at a depth of one.
    scale: f32,
    pub area: Rect,
}

impl Lens {
    pub fn new(orbit: Orbit, area: Rect) -> Self {
        let camera = orbit.camera();
        let scale = 0.5 * area.size().min_elem() / (Orbit::FIELD_OF_VIEW / 2.0).tan();
        Self { view: camera.view, near: camera.near, scale, area }
    }

    pub fn depth(&self, point: Point) -> f32 {
        -(self.view * point).z
    }

    /// `None` behind the camera.
    pub fn project(&self, point: Point) -> Option<Pos2> {
        let seen = self.view * point;
        (-seen.z > self.near)
            .then(|| self.area.center() + Vec2::new(seen.x, -seen.y) * (self.scale / -seen.z))
    }

    /// Whether a point is well within the picture.
    pub fn shows(&self, point: Point) -> bool {
        self.project(point).is_some_and(|at| self.area.shrink(12.0).contains(at))
    }

    /// The move across the view that shifts a point this far on the screen.
    pub fn unproject(&self, point: Point, shift: Vec2) -> Vector {
        self.view.inverse_transform_vector(&Vector::new(shift.x, -shift.y, 0.0))
            * (self.depth(point) / self.scale)
    }

    /// How far along a direction a point must go to follow a shift on the screen.
    pub fn slide(&self, point: Point, direction: Vector, shift: Vec2) -> f32 {
        let seen = self.view * direction;
        let across = self.view * self.unproject(point, shift);
        // A rail that points at the camera would send the point far off.
        seen.xy().dot(&across.xy()) / seen.xy().norm_squared().max(0.05)
    }

    /// The direction square to an axis that points most to the screen's right, or else up it.
    pub fn beside(&self, axis: Vector) -> Vector {
        let [right, up] =
            [Vector::x(), Vector::y()].map(|side| self.view.inverse_transform_vector(&side));
        let side = if axis.dot(&right).abs() < 0.8 { right } else { up };
        (side - axis * axis.dot(&side)).normalize()
    }
}
