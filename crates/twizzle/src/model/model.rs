use std::any::Any;
use std::sync::Arc;

use nalgebra::Affine3;

use super::Up;
use super::{Bounds, Edit, Material, Mesh};

/// One mesh of a model, with its name and look.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "worker", derive(serde::Serialize, serde::Deserialize))]
pub struct Part {
    /// Its name in the file, or empty.
    pub name: String,
    /// Its geometry, measured from the model's origin.
    pub mesh: Mesh,
    /// Its colour and texture.
    pub material: Material,
    /// Where it came from.
    pub source: Source,
}

/// A part's place in its file's own structure, through which an edit is written back into a glTF.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "worker", derive(serde::Serialize, serde::Deserialize))]
pub struct Source {
    #[cfg_attr(feature = "worker", serde(skip))]
    pub(crate) transform: Affine3<f64>,
    pub(crate) link: Option<Link>,
    /// The OBJ object that the part is a named group of, or empty.
    pub(crate) object: String,
}

impl Source {
    /// What took the part from its own space to the file's. The mesh has it applied already.
    pub fn transform(&self) -> Affine3<f64> {
        self.transform
    }

    /// Parts of one node share their morph weights.
    pub(crate) fn node(&self) -> Option<usize> {
        self.link.map(|link| link.node)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "worker", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Link {
    /// Tells apart parts that were moved here from another model.
    pub document: u64,
    /// The part's place among those that the document gives.
    pub part: usize,
    pub node: usize,
}

/// What a file holds: a list of parts that share one space. It is what the whole-model calls, such
/// as [`Deform::deform`](crate::Deform::deform), work on.
///
/// ```
/// use twizzle::{Model, shapes::Bar};
///
/// let mut model = Model::from(Bar::new([1.0, 2.0, 1.0]).mesh()?);
/// model.parts[0].material.color = [1.0, 0.5, 0.0, 1.0];
/// assert_eq!(model.area(), 10.0);
/// # Ok::<(), twizzle::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "worker", derive(serde::Serialize, serde::Deserialize))]
pub struct Model {
    /// The parts, in the file's order.
    pub parts: Vec<Part>,
    /// Add this to a position to get the file's own coordinates. It is zero unless the data lies
    /// so far off that `f32` would lose its detail.
    pub origin: [f64; 3],
    /// Guides viewing and defaults. It never changes coordinates.
    pub up: Up,
    /// A PLY's comments, or those that open an OBJ, which may hold a licence or a coordinate system.
    pub comments: Vec<String>,
    /// What the file has but does not show: levels of detail, other scenes and hidden nodes. Edits
    /// apply to these too, but they are not measured or drawn.
    #[cfg_attr(feature = "worker", serde(skip))]
    pub(crate) hidden_parts: Vec<Part>,
    /// It is a VRM. Its expressions drive the morph targets, so a pose must not remove those.
    pub(crate) is_avatar: bool,
    pub(crate) expressions: Vec<super::Expression>,
    /// The subject has its back to the usual front, as a VRM 0.x does.
    pub(crate) faces_backward: bool,
    /// Some of the file's faces had more than three corners.
    pub(crate) had_polygons: bool,
    /// All that a format's reader kept for its writer.
    #[cfg_attr(feature = "worker", serde(skip))]
    pub(crate) document: Option<Arc<dyn Any + Send + Sync>>,
    /// Named animations of morph weights.
    pub(crate) animations: Vec<super::Animation>,
    /// What has been done to the whole since it was read.
    #[cfg_attr(feature = "worker", serde(skip))]
    pub(crate) history: Vec<Edit>,
}

impl Model {
    /// A Y-up model at zero.
    pub fn new(parts: Vec<Part>) -> Self {
        Self { parts, ..Self::default() }
    }

    /// The names of the morph targets, each once, in the order that the parts have them.
    pub fn target_names(&self) -> Vec<&str> {
        let mut seen = std::collections::HashSet::new();
        let names = self.meshes().flat_map(|mesh| &mesh.targets).map(|target| target.name.as_str());
        names.filter(|name| seen.insert(*name)).collect()
    }

    /// The names of a VRM's expressions that move any morph target. Presets have VRM 1.0's names.
    pub fn expression_names(&self) -> Vec<&str> {
        let moving = self.expressions.iter().filter(|expression| !expression.binds.is_empty());
        moving.map(|expression| expression.name.as_str()).collect()
    }

    /// The vertices of all parts, counted.
    pub fn vertex_count(&self) -> usize {
        self.meshes().map(|mesh| mesh.positions.len()).sum()
    }

    /// The triangles of all parts, counted.
    pub fn triangle_count(&self) -> usize {
        self.meshes().map(|mesh| mesh.triangles.len()).sum()
    }

    /// The summed area of all triangles.
    pub fn area(&self) -> f64 {
        self.meshes().fold(0.0, |sum, mesh| sum + mesh.area())
    }

    /// The box round all vertices, measured from [`origin`](Self::origin), or `None` if there are none.
    pub fn bounds(&self) -> Option<Bounds> {
        self.meshes().filter_map(Mesh::bounds).reduce(Bounds::union)
    }

    /// A position in the file's own coordinates, with no more decimals than it takes to tell it apart.
    pub fn file_coordinates(&self, position: [f32; 3]) -> [f64; 3] {
        [0, 1, 2].map(|axis| shortest_sum(self.origin[axis], position[axis]))
    }

    /// The [`Orbit::yaw`](crate::view::Orbit::yaw) from which its front is seen: half a turn for a
    /// VRM 0.x, and otherwise zero.
    pub fn front_yaw(&self) -> f32 {
        if self.faces_backward { std::f32::consts::PI } else { 0.0 }
    }

    /// A model of one other mesh, in the same coordinates and with the same comments.
    #[must_use]
    pub fn with_only(&self, mesh: Mesh) -> Self {
        Self {
            origin: self.origin,
            up: self.up,
            comments: self.comments.clone(),
            faces_backward: self.faces_backward,
            ..mesh.into()
        }
    }

    /// Whether any part is other than plain white.
    pub(crate) fn has_colors(&self) -> bool {
        self.parts.iter().any(|Part { mesh, material, .. }| {
            let is_textured = material.texture.is_some() && !mesh.uvs.is_empty();
            is_textured || material.color[..3] != [1.0; 3] || !mesh.colors.is_empty()
        })
    }

    /// The parts that are shown, and then the hidden ones.
    pub(crate) fn all_parts(&self) -> impl Iterator<Item = &Part> + Clone {
        self.parts.iter().chain(&self.hidden_parts)
    }

    pub(crate) fn all_parts_mut(&mut self) -> impl Iterator<Item = &mut Part> {
        self.parts.iter_mut().chain(&mut self.hidden_parts)
    }

    /// Each material once, and which of them each part has.
    pub(crate) fn distinct_materials(&self) -> (Vec<&Material>, Vec<usize>) {
        let mut distinct = Vec::new();
        let mut numbers = std::collections::HashMap::new();
        let of_part = self.parts.iter().map(|part| {
            *numbers.entry(part.material.identity()).or_insert_with(|| {
                distinct.push(&part.material);
                distinct.len() - 1
            })
        });
        let of_part = of_part.collect();
        (distinct, of_part)
    }

    pub(crate) fn meshes(&self) -> impl Iterator<Item = &Mesh> + Clone {
        self.parts.iter().map(|part| &part.mesh)
    }
}

impl From<Mesh> for Part {
    fn from(mesh: Mesh) -> Self {
        Self { mesh, ..Self::default() }
    }
}

impl From<Mesh> for Model {
    fn from(mesh: Mesh) -> Self {
        Self::new(vec![mesh.into()])
    }
}

/// `origin + offset` with no more decimals than it takes to get `offset` back, so that
/// `4320978.61` is written as it was read.
pub(crate) fn shortest_sum(origin: f64, offset: f32) -> f64 {
    let sum = origin + f64::from(offset);
    let scales = std::iter::successors(Some(1.0), |scale| Some(scale * 10.0)).take(22);
    scales
        .map(|scale| (sum * scale).round() / scale)
        .find(|rounded| (rounded - origin) as f32 == offset)
        .unwrap_or(sum)
}
