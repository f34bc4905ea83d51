//! Meshes from and to an engine's own lists.

use super::{Mesh, Model};
use crate::error::{Result, require_length};

/// A mesh's lists, given back by [`Mesh::into_buffers`]. An attribute that it lacked is empty.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is what the mesh's method of that name gives")]
pub struct Buffers {
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    pub tangents: Vec<[f32; 4]>,
    pub uvs: Vec<[f32; 2]>,
    pub colors: Vec<[f32; 4]>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
}

impl Mesh {
    /// A surface from a flat list of 16- or 32-bit indices, three for each triangle.
    ///
    /// ```
    /// let corners = vec![[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 2.0, 0.0]];
    /// let triangle = twizzle::Mesh::from_indices(corners, &[0_u16, 1, 2])?;
    /// assert_eq!(triangle.into_buffers().indices, [0, 1, 2]);
    /// # Ok::<(), twizzle::Error>(())
    /// ```
    pub fn from_indices<I: Copy + Into<u32>>(
        positions: Vec<[f32; 3]>,
        indices: &[I],
    ) -> Result<Self> {
        require_length(
            "indices, for whole triangles",
            indices.len().next_multiple_of(3),
            indices.len(),
        )?;
        Self::new(
            positions,
            indices.as_chunks::<3>().0.iter().map(|triangle| triangle.map(Into::into)).collect(),
        )
    }

    /// Gives up its lists, with no copy.
    pub fn into_buffers(self) -> Buffers {
        let Self { positions, normals, tangents, uvs, colors, triangles, .. } = self;
        Buffers { positions, normals, tangents, uvs, colors, indices: triangles.into_flattened() }
    }
}

impl Model {
    /// Its parts' vertices end to end, as one mesh. A model of one part gives that up whole, with
    /// no copy. Of several, the materials' colours go to the vertices, and morph targets are left out.
    pub fn into_mesh(mut self) -> Mesh {
        match &mut self.parts[..] {
            [part] => std::mem::take(&mut part.mesh),
            _ => self.joined().into_owned(),
        }
    }
}
