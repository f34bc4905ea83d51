use std::sync::Arc;

use super::kernel::blend_floats;
use crate::Mesh;
use crate::error::{Error, Result, require, require_length};

/// Point `i` of one shape travelling to point `i` of another as `t` goes from 0 to 1.
///
/// Cloning one is cheap: the shapes are shared.
#[derive(Clone, Debug)]
pub struct Morph {
    from: Arc<Mesh>,
    to: Arc<Mesh>,
}

impl Morph {
    /// Pairs two shapes' points in the order that they have. They need the same number.
    pub fn new(from: impl Into<Arc<Mesh>>, to: impl Into<Arc<Mesh>>) -> Result<Self> {
        let (from, to): (Arc<Mesh>, Arc<Mesh>) = (from.into(), to.into());
        match (from.positions.len(), to.positions.len()) {
            (from, to) if from != to => Err(Error::UnequalCounts { from, to }),
            _ => Ok(Self { from, to }),
        }
    }

    /// The shape at `t = 0`.
    pub fn start(&self) -> &Arc<Mesh> {
        &self.from
    }

    /// The shape at `t = 1`.
    pub fn end(&self) -> &Arc<Mesh> {
        &self.to
    }

    /// The number of points.
    pub fn point_count(&self) -> usize {
        self.from.positions.len()
    }

    /// Writes every point's position at `t` into `out`. At or below 0 that is exactly the first
    /// shape, and at or above 1 exactly the second.
    pub fn positions_at(&self, t: f32, out: &mut [[f32; 3]]) -> Result<()> {
        require(!t.is_nan(), "t", "a number")?;
        require_length("output positions", self.point_count(), out.len())?;
        let (from, to) = (self.from.positions.as_flattened(), self.to.positions.as_flattened());
        blend_floats(from, to, t.clamp(0.0, 1.0), out.as_flattened_mut());
        Ok(())
    }

    /// The points at `t`, as a new cloud.
    pub fn cloud_at(&self, t: f32) -> Result<Mesh> {
        let mut positions = vec![[0.0; 3]; self.point_count()];
        self.positions_at(t, &mut positions)?;
        Mesh::cloud(positions)
    }
}
