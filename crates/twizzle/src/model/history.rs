//! What has been done to a whole model since it was read. Saving replays it on what the parts do
//! not hold: a glTF's joints, pivots, cameras and keys.

use std::fmt::Debug;
use std::sync::Arc;

use nalgebra::Matrix3;

use super::Up;

/// A turn from one up axis to another, and a change of unit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Conversion {
    pub from: Up,
    pub to: Up,
    pub scale: f64,
}

impl Conversion {
    pub fn matrix(&self) -> Matrix3<f64> {
        self.from.rotation_to(self.to).into_inner().cast() * self.scale
    }
}

#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "gltf"), expect(dead_code, reason = "only glTF replays edits"))]
pub(crate) enum Edit {
    Convert(Conversion),
    Deform(Arc<dyn Warp>),
}

/// A deformation of all of space.
pub(crate) trait Warp: Debug + Send + Sync {
    /// Where a point goes, and the Jacobian there.
    #[cfg_attr(not(feature = "gltf"), expect(dead_code, reason = "only glTF replays edits"))]
    fn at(&self, point: [f32; 3]) -> ([f32; 3], Matrix3<f64>);
}
