use nalgebra::Vector3;

use super::{Attribute, Bounds, Target};
use crate::error::{
    Error, Result, require_all_finite, require_at_most, require_length, require_of,
};

/// Vertices, and the triangles and lines that join them. A mesh with neither is a point cloud.
///
/// Construction checks that every index is in range, that every list has one item for each vertex,
/// and that all but the further [`Attribute`]s are finite.
///
/// ```
/// let corners = vec![[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 2.0, 0.0]];
/// let triangle = twizzle::Mesh::new(corners, vec![[0, 1, 2]])?.with_normals(vec![[0.0, 0.0, 1.0]; 3])?;
/// assert_eq!(triangle.area(), 2.0);
/// # Ok::<(), twizzle::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "worker", derive(serde::Serialize, serde::Deserialize))]
pub struct Mesh {
    // An absent attribute is an empty list.
    #[cfg_attr(feature = "worker", serde(with = "crate::worker::block"))]
    pub(crate) positions: Vec<[f32; 3]>,
    #[cfg_attr(feature = "worker", serde(with = "crate::worker::block"))]
    pub(crate) normals: Vec<[f32; 3]>,
    #[cfg_attr(feature = "worker", serde(with = "crate::worker::block"))]
    pub(crate) tangents: Vec<[f32; 4]>,
    #[cfg_attr(feature = "worker", serde(with = "crate::worker::block"))]
    pub(crate) uvs: Vec<[f32; 2]>,
    #[cfg_attr(feature = "worker", serde(with = "crate::worker::block"))]
    pub(crate) colors: Vec<[f32; 4]>,
    pub(crate) attributes: Vec<Attribute>,
    pub(crate) targets: Vec<Target>,
    #[cfg_attr(feature = "worker", serde(with = "crate::worker::block"))]
    pub(crate) file_indices: Vec<u32>,
    #[cfg_attr(feature = "worker", serde(with = "crate::worker::block"))]
    pub(crate) triangles: Vec<[u32; 3]>,
    pub(crate) lines: Vec<[u32; 2]>,
    /// Attributes that have one number for each triangle.
    pub(crate) face_attributes: Vec<Attribute>,
    /// Edges of the triangles that a viewer should outline.
    pub(crate) outline: Vec<[u32; 2]>,
}

impl Mesh {
    /// The most vertices, and the most triangles, in one mesh.
    pub const LIMIT: usize = 1_000_000_000;

    /// The face attribute that holds an OBJ's smoothing groups. Zero is flat.
    pub(crate) const SMOOTHING_GROUP: &str = "smoothing_group";

    /// A surface. Triangles wind counter-clockwise, seen from the front.
    pub fn new(positions: Vec<[f32; 3]>, triangles: Vec<[u32; 3]>) -> Result<Self> {
        require_at_most("vertices", Self::LIMIT, positions.len())?;
        require_at_most("triangles", Self::LIMIT, triangles.len())?;
        require_all_finite("position", &positions)?;
        require_indices(triangles.as_flattened(), positions.len())?;
        Ok(Self { positions, triangles, ..Self::default() })
    }

    /// A point cloud.
    pub fn cloud(positions: Vec<[f32; 3]>) -> Result<Self> {
        Self::new(positions, Vec::new())
    }

    /// Sets a normal for each vertex.
    pub fn with_normals(self, normals: Vec<[f32; 3]>) -> Result<Self> {
        Ok(Self { normals: self.checked("normals", "normal", normals)?, ..self })
    }

    /// Sets a tangent for each vertex: a direction, then 1 or -1 for the bitangent's side.
    pub fn with_tangents(self, tangents: Vec<[f32; 4]>) -> Result<Self> {
        Ok(Self { tangents: self.checked("tangents", "tangent", tangents)?, ..self })
    }

    /// Moves the vertices, and keeps everything else.
    pub fn with_positions(self, positions: Vec<[f32; 3]>) -> Result<Self> {
        Ok(Self { positions: self.checked("positions", "position", positions)?, ..self })
    }

    /// Sets line segments, each between two vertices.
    pub fn with_lines(self, lines: Vec<[u32; 2]>) -> Result<Self> {
        require_indices(lines.as_flattened(), self.positions.len())?;
        Ok(Self { lines, ..self })
    }

    /// Adds a morph target, in place of any with the same name.
    pub fn with_target(mut self, target: Target) -> Result<Self> {
        require_indices(&target.vertices, self.positions.len())?;
        match self.targets.iter_mut().find(|other| other.name == target.name) {
            Some(other) => *other = target,
            None => self.targets.push(target),
        }
        Ok(self)
    }

    /// Sets texture coordinates for each vertex, with (0, 0) at the picture's top left.
    pub fn with_uvs(self, uvs: Vec<[f32; 2]>) -> Result<Self> {
        Ok(Self { uvs: self.checked("UVs", "UV", uvs)?, ..self })
    }

    /// Sets a colour for each vertex: sRGB and alpha, from 0 to 1.
    pub fn with_colors(self, colors: Vec<[f32; 4]>) -> Result<Self> {
        Ok(Self { colors: self.checked("colours", "colour", colors)?, ..self })
    }

    /// Adds further numbers for each vertex, in place of any with the same name.
    pub fn with_attribute(mut self, attribute: Attribute) -> Result<Self> {
        require_of(&attribute.width, attribute.width > 0, "an attribute's width", "at least 1")?;
        let expected = self.positions.len().saturating_mul(attribute.width);
        require_length("attribute values", expected, attribute.values.len())?;
        self.attributes.retain(|other| other.name != attribute.name);
        self.attributes.push(attribute);
        Ok(self)
    }

    fn checked<const N: usize>(
        &self,
        plural: &'static str,
        singular: &'static str,
        items: Vec<[f32; N]>,
    ) -> Result<Vec<[f32; N]>> {
        require_length(plural, self.positions.len(), items.len())?;
        require_all_finite(singular, &items)?;
        Ok(items)
    }

    /// Where each vertex is.
    pub fn positions(&self) -> &[[f32; 3]] {
        &self.positions
    }

    /// Each vertex's normal, if there are any.
    pub fn normals(&self) -> Option<&[[f32; 3]]> {
        present(&self.normals)
    }

    /// Each vertex's tangent, if there are any.
    pub fn tangents(&self) -> Option<&[[f32; 4]]> {
        present(&self.tangents)
    }

    /// Each vertex's texture coordinates, if there are any.
    pub fn uvs(&self) -> Option<&[[f32; 2]]> {
        present(&self.uvs)
    }

    /// Each vertex's colour, if there are any.
    pub fn colors(&self) -> Option<&[[f32; 4]]> {
        present(&self.colors)
    }

    /// Further numbers for each vertex.
    pub fn attributes(&self) -> &[Attribute] {
        &self.attributes
    }

    /// Further numbers for each triangle: a PLY's face properties, or an OBJ's `smoothing_group`.
    pub fn face_attributes(&self) -> &[Attribute] {
        &self.face_attributes
    }

    pub(crate) fn smoothing_groups(&self) -> Option<&[f64]> {
        let mut attributes = self.face_attributes.iter();
        attributes.find(|it| it.name == Self::SMOOTHING_GROUP).map(|groups| &groups.values[..])
    }

    /// The places among the attributes of each set of skin joints and of its weights.
    pub(crate) fn skin_sets(&self) -> Vec<[usize; 2]> {
        let find =
            |name: String| self.attributes.iter().position(|it| it.name == name && it.width == 4);
        let set = |set| Some([find(format!("JOINTS_{set}"))?, find(format!("WEIGHTS_{set}"))?]);
        (0..).map_while(set).collect()
    }

    /// The three vertices of each triangle.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// The two vertices of each line segment.
    pub fn lines(&self) -> &[[u32; 2]] {
        &self.lines
    }

    /// The morph targets.
    pub fn targets(&self) -> &[Target] {
        &self.targets
    }

    /// Each vertex's place in its file's own list, where seams or parts made the two differ.
    /// [`Model::to_cloud`](super::Model::to_cloud) puts that list together again.
    pub fn file_indices(&self) -> Option<&[u32]> {
        present(&self.file_indices)
    }

    /// Whether there are no triangles and no lines.
    pub fn is_cloud(&self) -> bool {
        self.triangles.is_empty() && self.lines.is_empty()
    }

    /// The box round the vertices, or `None` if there are none.
    pub fn bounds(&self) -> Option<Bounds> {
        Bounds::of(&self.positions)
    }

    /// The summed area of the triangles.
    pub fn area(&self) -> f64 {
        self.triangles.iter().fold(0.0, |sum, &triangle| sum + self.area_vector(triangle).norm())
    }

    #[inline]
    pub(crate) fn area_vector(&self, [a, b, c]: [u32; 3]) -> Vector3<f64> {
        area_vector([
            self.positions[a as usize],
            self.positions[b as usize],
            self.positions[c as usize],
        ])
    }
}

/// Points out of a triangle's front, and is as long as its area.
#[inline]
pub(super) fn area_vector([a, b, c]: [[f32; 3]; 3]) -> Vector3<f64> {
    let wide = |[x, y, z]: [f32; 3]| Vector3::new(f64::from(x), f64::from(y), f64::from(z));
    (wide(b) - wide(a)).cross(&(wide(c) - wide(a))) * 0.5
}

fn present<T>(items: &[T]) -> Option<&[T]> {
    (!items.is_empty()).then_some(items)
}

pub(super) fn require_indices(indices: &[u32], vertices: usize) -> Result<()> {
    match indices.iter().copied().max() {
        Some(index) if index as usize >= vertices => Err(Error::Index { index, vertices }),
        _ => Ok(()),
    }
}

impl Mesh {
    /// The volume inside a closed mesh. It is negative if the mesh is inside out.
    pub fn volume(&self) -> f64 {
        self.volume_from(self.positions.first().copied().unwrap_or_default())
    }

    /// The summed volume of the cones from a point to each triangle.
    pub(super) fn volume_from(&self, apex: [f32; 3]) -> f64 {
        let apex = Vector3::from(apex).cast();
        let cone = |corners: [[f32; 3]; 3]| {
            (Vector3::from(corners[0]).cast() - apex).dot(&area_vector(corners))
        };
        self.triangle_corners().map(cone).sum::<f64>() / 3.0
    }

    pub(crate) fn triangle_corners(&self) -> impl Iterator<Item = [[f32; 3]; 3]> {
        self.triangles.iter().map(|triangle| triangle.map(|vertex| self.positions[vertex as usize]))
    }
}
