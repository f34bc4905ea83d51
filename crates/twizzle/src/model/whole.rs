use nalgebra::{Matrix3, Rotation3};

use super::{Bounds, Material, Mesh};

/// Which way is up in a model's coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Up {
    /// +Y, as in glTF and most OBJ files.
    #[default]
    Y,
    /// +Z, as in prints and surveys.
    Z,
}

impl Up {
    /// The exact quarter turn about X, if any, that takes this up axis to `other`.
    pub fn rotation_to(self, other: Self) -> Rotation3<f32> {
        let z_to_y = Matrix3::new(1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, -1.0, 0.0);
        Rotation3::from_matrix_unchecked(match (self, other) {
            (Self::Z, Self::Y) => z_to_y,
            (Self::Y, Self::Z) => z_to_y.transpose(),
            _ => Matrix3::identity(),
        })
    }
}

/// One mesh of a model, with its name and look.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Part {
    /// Its name in the file, or empty.
    pub name: String,
    /// Its geometry, measured from the model's origin.
    pub mesh: Mesh,
    /// Its colour and texture.
    pub material: Material,
}

/// A list of parts that share one space.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// The parts, in the file's order.
    pub parts: Vec<Part>,
    /// Add this to a position to get the file's own coordinates. It is zero unless the data lies
    /// so far off that `f32` would lose its detail.
    pub origin: [f64; 3],
    /// Guides viewing and defaults. It never changes coordinates.
    pub up: Up,
}

impl Model {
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
        Self { parts: vec![mesh.into()], ..Self::default() }
    }
}
