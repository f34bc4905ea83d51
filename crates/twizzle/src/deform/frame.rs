//! Between the model's coordinates and an axis's own.

use super::Axis;
use crate::real::{Real, Sparse, Vec3, each};

/// Which of the model's axes a frame's x, y and z are. Most deformers lie along one, and then
/// changing frames only renames coordinates.
#[derive(Clone, Copy)]
pub(super) enum Order {
    Xyz,
    Yzx,
    Zxy,
    // In these the frame's y is reversed, which keeps it right-handed.
    Xzy,
    Yxz,
    Zyx,
    Tilted,
}

impl Order {
    pub fn of(axis: &Axis) -> Self {
        let x_and_z: [[f32; 3]; 2] = [axis.toward().into(), axis.direction().into()];
        match x_and_z {
            [[1., 0., 0.], [0., 0., 1.]] => Self::Xyz,
            [[0., 1., 0.], [1., 0., 0.]] => Self::Yzx,
            [[0., 0., 1.], [0., 1., 0.]] => Self::Zxy,
            [[1., 0., 0.], [0., 1., 0.]] => Self::Xzy,
            [[0., 1., 0.], [0., 0., 1.]] => Self::Yxz,
            [[0., 0., 1.], [1., 0., 0.]] => Self::Zyx,
            _ => Self::Tilted,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Frame<T> {
    /// The frame's x, y and z directions.
    pub directions: Vec3<Vec3<T>>,
    pub order: Order,
}

impl<T: Real> Frame<T> {
    #[inline(always)]
    pub fn enter(&self, vector: Vec3<T>) -> Vec3<Sparse<T>> {
        let Vec3 { x, y, z } = vector;
        let local = match self.order {
            Order::Xyz => Vec3::new(x, y, z),
            Order::Yzx => Vec3::new(y, z, x),
            Order::Zxy => Vec3::new(z, x, y),
            Order::Xzy => Vec3::new(x, -z, y),
            Order::Yxz => Vec3::new(y, -x, z),
            Order::Zyx => Vec3::new(z, -y, x),
            Order::Tilted => each!(self.directions, |direction| direction.dot(vector)),
        };
        each!(local, |value| Sparse::new(value))
    }

    /// Adds a vector given in this frame to one in the model's coordinates. Adding an offset to
    /// the untouched input keeps a point that doesn't move exactly as it was.
    #[inline(always)]
    pub fn leave(&self, local: Vec3<Sparse<T>>, base: Vec3<Sparse<T>>) -> Vec3<T> {
        let Vec3 { x, y, z } = local;
        macro_rules! values {
            ($sum:expr) => {
                each!($sum, |component| component.value)
            };
        }
        match self.order {
            Order::Xyz => values!(base + Vec3::new(x, y, z)),
            Order::Yzx => values!(base + Vec3::new(z, x, y)),
            Order::Zxy => values!(base + Vec3::new(y, z, x)),
            Order::Xzy => values!(base + Vec3::new(x, z, -y)),
            Order::Yxz => values!(base + Vec3::new(-y, x, z)),
            Order::Zyx => values!(base + Vec3::new(z, -y, x)),
            Order::Tilted => {
                let to = each!(self.directions, |direction| each!(direction, |value| Sparse::new(
                    value
                )));
                values!(to.x.mul_add(x, to.y.mul_add(y, to.z.mul_add(z, base))))
            }
        }
    }
}
