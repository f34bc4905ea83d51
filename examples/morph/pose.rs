//! The lesson's keys for spinning and moving the shape.

use std::collections::HashSet;
use std::time::Duration;

use twizzle::nalgebra::{Isometry3, UnitQuaternion, Vector3};
use twizzle::view::{Camera, Projection};
use twizzle_examples::KeyCode::{self, *};

/// The lesson counts in frames of this many a second.
const FRAME_RATE: f64 = 60.0;

/// What a held key adds in a frame: degrees a frame to a spin, or units to a position.
const NUDGE: f64 = 0.01;

const SPIN_KEYS: [[KeyCode; 2]; 3] =
    [[ArrowDown, ArrowUp], [ArrowRight, ArrowLeft], [PageUp, PageDown]];
const MOVE_KEYS: [[KeyCode; 2]; 3] = [[KeyD, KeyA], [KeyW, KeyS], [KeyZ, KeyQ]];

pub struct Pose {
    pub position: Vector3<f64>,
    /// About X, Y and Z, in degrees.
    pub angles: Vector3<f64>,
    /// In degrees a frame.
    pub spin: Vector3<f64>,
    held: HashSet<KeyCode>,
}

impl Pose {
    pub fn new(distance: f64) -> Self {
        Self {
            position: Vector3::z() * -distance,
            angles: Vector3::zeros(),
            spin: Vector3::zeros(),
            held: HashSet::new(),
        }
    }

    pub fn key(&mut self, key: KeyCode, pressed: bool) {
        if pressed {
            self.held.insert(key);
        } else {
            self.held.remove(&key);
        }
    }

    /// Integrates exactly, so the frame rate makes no difference.
    pub fn advance(&mut self, elapsed: Duration) {
        let frames = elapsed.as_secs_f64() * FRAME_RATE;
        let nudge = |keys: [[KeyCode; 2]; 3]| {
            let held = |key| f64::from(self.held.contains(&key));
            Vector3::from(keys.map(|[more, less]| (held(more) - held(less)) * NUDGE * frames))
        };
        let faster = nudge(SPIN_KEYS);
        let further = nudge(MOVE_KEYS);
        self.angles =
            (self.angles + (self.spin + faster / 2.0) * frames).map(|angle| angle % 360.0);
        self.spin += faster;
        self.position += further;
    }

    /// For a subject that is `scale` times as large as the lesson's.
    pub fn camera(&self, scale: f64) -> Camera {
        let about =
            |axis: usize| UnitQuaternion::new(Vector3::ith(axis, self.angles[axis].to_radians()));
        let view =
            Isometry3::from_parts((self.position * scale).into(), about(0) * about(1) * about(2))
                .cast();
        Camera {
            view,
            projection: Projection::Perspective { field_of_view: 45_f32.to_radians() },
            near: 0.1 * scale as f32,
            far: 100.0 * scale as f32,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_of_held_keys_does_the_same_at_any_frame_rate() {
        for frames in [1, 25, 250] {
            let mut pose = Pose::new(15.0);
            for key in [ArrowDown, ArrowLeft, PageUp, KeyA, KeyW, KeyQ] {
                pose.key(key, true);
            }
            for _ in 0..frames {
                pose.advance(Duration::from_secs(1) / frames);
            }
            assert!((pose.spin - Vector3::new(0.6, -0.6, 0.6)).norm() < 1e-9);
            assert!((pose.angles - Vector3::new(18.0, -18.0, 18.0)).norm() < 1e-9);
            assert!((pose.position - Vector3::new(-0.6, 0.6, -15.6)).norm() < 1e-9);
        }
    }
}
