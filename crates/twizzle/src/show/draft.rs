//! A rough stand-in for a dense model, by vertex clustering (Rossignac and Borrel 1993).

use crate::error::Result;
use crate::model::weld;
use crate::{Bounds, Deform, Deformer, Mesh, Model};

/// A model with no more triangles and loose points than this is quick enough as it is.
const DENSE: usize = 150_000;

/// Cells along each side of the box round the model at rest.
const CELLS_AT_REST: u8 = 64;

/// Those round the deformed model. They split the clusters that a stack draws out, as a coil does.
const CELLS_DEFORMED: u8 = 24;

/// A part of a dense model, roughly. It is made of the part's own vertices, so weights and morph
/// targets still apply.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "worker", derive(serde::Serialize, serde::Deserialize))]
pub struct Draft {
    /// One vertex of each cluster.
    #[cfg_attr(feature = "worker", serde(with = "crate::worker::block"))]
    pub vertices: Vec<u32>,
    /// The triangles between those.
    #[cfg_attr(feature = "worker", serde(with = "crate::worker::block"))]
    pub triangles: Vec<[u32; 3]>,
}

/// One for each part, or none if the model is not dense.
pub(super) fn drafts(model: &Model, stack: &[Deformer]) -> Result<Vec<Draft>> {
    let size = |mesh: &Mesh| match mesh.is_cloud() {
        true => mesh.positions().len(),
        false => mesh.triangles().len(),
    };
    if model.meshes().map(size).sum::<usize>() <= DENSE {
        return Ok(Vec::new());
    }
    let rest = Vec::from_iter(model.meshes().map(Mesh::positions)).concat();
    let mut moved = rest.clone();
    stack.apply(&rest, &mut moved)?;
    let grids = [Grid::round(&rest, CELLS_AT_REST), Grid::round(&moved, CELLS_DEFORMED)];
    let cell_pair = |(&rest, &moved)| [grids[0].cell(rest), grids[1].cell(moved)];
    let cells = Vec::from_iter(rest.iter().zip(&moved).map(cell_pair));
    let mut first = 0;
    let draft = |mesh: &Mesh| {
        let own = &cells[first..][..mesh.positions().len()];
        first += own.len();
        Draft::of(mesh, &weld(own.len(), |vertex| own[vertex]).0)
    };
    Ok(model.meshes().map(draft).collect())
}

impl Draft {
    /// Clusters are numbered in order of first use.
    fn of(mesh: &Mesh, clusters: &[u32]) -> Self {
        let mut vertices = Vec::new();
        for (&cluster, vertex) in clusters.iter().zip(0..) {
            if cluster as usize == vertices.len() {
                vertices.push(vertex);
            }
        }
        let triangles = mesh
            .triangles()
            .iter()
            .map(|corners| corners.map(|vertex| clusters[vertex as usize]))
            .filter(|&[a, b, c]| a != b && b != c && c != a)
            .map(|corners| corners.map(|cluster| vertices[cluster as usize]))
            .collect();
        Self { vertices, triangles }
    }
}

/// Its cells have the box's proportions, so that a thin model does not collapse.
struct Grid {
    corner: [f32; 3],
    scale: [f32; 3],
}

impl Grid {
    fn round(points: &[[f32; 3]], cells: u8) -> Self {
        let Some(bounds) = Bounds::of(points) else {
            return Self { corner: [0.0; 3], scale: [0.0; 3] };
        };
        let scale = bounds.size().map(|side| f32::from(cells - 1) / side);
        Self { corner: bounds.min.into(), scale: scale.into() }
    }

    fn cell(&self, point: [f32; 3]) -> u32 {
        // A flat side gives no number, and that casts to 0.
        let index =
            |axis: usize| ((point[axis] - self.corner[axis]) * self.scale[axis] + 0.5) as u8;
        u32::from_le_bytes([index(0), index(1), index(2), 0])
    }
}
