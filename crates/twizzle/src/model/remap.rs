//! Picking and reordering a mesh's vertices, with everything that they carry.

use super::mesh::require_indices;
use super::{Mesh, Target, gather, gather_attributes};
use crate::error::Result;

impl Mesh {
    /// A cloud of these vertices, in this order, with all their attributes and morph targets.
    pub fn select(&self, vertices: &[u32]) -> Result<Self> {
        require_indices(vertices, self.positions.len())?;
        Ok(self.gather(vertices))
    }

    pub(crate) fn gather(&self, vertices: &[u32]) -> Self {
        let target = |target: &Target| {
            let attributes = gather_attributes(&target.attributes, vertices);
            let found = (0..).zip(vertices).filter_map(|(new, old)| {
                Some((new, target.vertices.binary_search(old).ok()? as u32))
            });
            let (vertices, entries): (Vec<u32>, Vec<u32>) = found.unzip();
            let lists = [&target.positions, &target.normals, &target.tangents];
            let lists = lists.map(|list| gather(list, &entries));
            Target { attributes, ..target.with_lists(vertices, lists) }
        };
        Self {
            positions: gather(&self.positions, vertices),
            normals: gather(&self.normals, vertices),
            tangents: gather(&self.tangents, vertices),
            uvs: gather(&self.uvs, vertices),
            colors: gather(&self.colors, vertices),
            attributes: gather_attributes(&self.attributes, vertices),
            targets: self.targets.iter().map(target).collect(),
            ..Self::default()
        }
    }

    /// Every vertex index of the triangles and lines.
    pub(crate) fn indices_mut(&mut self) -> impl Iterator<Item = &mut u32> {
        self.triangles.as_flattened_mut().iter_mut().chain(self.lines.as_flattened_mut())
    }

    /// Takes the triangles and lines away, as a mesh that has no vertices yet.
    pub(crate) fn take_elements(&mut self) -> Self {
        Self {
            triangles: std::mem::take(&mut self.triangles),
            lines: std::mem::take(&mut self.lines),
            face_attributes: std::mem::take(&mut self.face_attributes),
            outline: std::mem::take(&mut self.outline),
            ..Self::default()
        }
    }

    /// These vertices, with another mesh's triangles and lines.
    pub(crate) fn with_elements(self, elements: Self) -> Self {
        let Self { triangles, lines, face_attributes, outline, .. } = elements;
        Self { triangles, lines, face_attributes, outline, ..self }
    }

    /// The normals at length 1. A vertex that has none takes that of its faces.
    pub(crate) fn unit_normals(&self) -> Vec<[f32; 3]> {
        let unit =
            |normal: [f32; 3]| nalgebra::Vector3::from(normal).cast::<f64>().try_normalize(0.0);
        let mut of_faces = Vec::new();
        if self.normals.is_empty() || self.normals.contains(&[0.0; 3]) {
            of_faces.resize(self.positions.len(), nalgebra::Vector3::zeros());
            for &triangle in &self.triangles {
                let area = self.area_vector(triangle);
                for &vertex in triangle.iter() {
                    of_faces[vertex as usize] += area;
                }
            }
        }
        let normal = |vertex: usize| match self.normals.get(vertex).and_then(|&normal| unit(normal))
        {
            Some(normal) => normal,
            None => of_faces[vertex].try_normalize(0.0).unwrap_or(nalgebra::Vector3::y()),
        };
        Vec::from_fn(self.positions.len(), |vertex| normal(vertex).cast::<f32>().into())
    }
}
