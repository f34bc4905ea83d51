//! Every generated surface is one or more grids of quads.

use crate::Mesh;
use crate::error::{Result, require_at_most, require_of};

/// The most triangles in a generated shape.
const TRIANGLE_LIMIT: usize = 200_000_000;

pub(super) struct Vertex {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    pub uv: [f32; 2],
}

#[derive(Default)]
pub(super) struct Grids(Mesh);

impl Grids {
    /// Adds quads whose columns run rightwards and rows downwards, seen from the front.
    pub fn add(
        &mut self,
        columns: u32,
        rows: u32,
        vertex: impl Fn(u32, u32) -> Vertex,
    ) -> Result<()> {
        let mesh = &mut self.0;
        require_of(&[columns, rows], columns > 0 && rows > 0, "the segment count", "at least 1")?;
        let added = (columns as usize).saturating_mul(rows as usize).saturating_mul(2);
        require_at_most("triangles", TRIANGLE_LIMIT, added.saturating_add(mesh.triangles.len()))?;

        let first = mesh.positions.len() as u32;
        let cells = |columns, rows| {
            (0..rows).flat_map(move |row| (0..columns).map(move |column| (column, row)))
        };
        for (column, row) in cells(columns + 1, rows + 1) {
            let Vertex { position, normal, uv } = vertex(column, row);
            mesh.positions.push(position);
            mesh.normals.push(normal);
            mesh.uvs.push(uv);
        }
        for (column, row) in cells(columns, rows) {
            let top = first + row * (columns + 1) + column;
            let bottom = top + columns + 1;
            for triangle in [[top, bottom, bottom + 1], [top, bottom + 1, top + 1]] {
                // Half of each quad at a pole has no area.
                let [a, b, c] = triangle.map(|i| mesh.positions[i as usize]);
                if a != b && b != c && c != a {
                    mesh.triangles.push(triangle);
                }
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Mesh> {
        let Mesh { positions, normals, uvs, triangles, .. } = self.0;
        Mesh::new(positions, triangles)?.with_normals(normals)?.with_uvs(uvs)
    }
}
