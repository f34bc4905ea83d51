//! Between a primitive's own space and the world, through its node or its skin.

use nalgebra::{Matrix3, Matrix4, Point3, Vector3};

use super::accessor::Decoder;
use super::json::Item;
use super::scene::{Placement, Scene, linear_part};
use crate::Mesh;
use crate::formats::error::Result;
use crate::model::Attribute;

type Matrix = Matrix4<f64>;

pub(super) struct Pose {
    node: Matrix,
    /// Each joint's world matrix times its inverse bind matrix. A skin overrides the node.
    joints: Vec<Matrix>,
}

impl Pose {
    pub fn new(
        decoder: &Decoder<'_>,
        scene: &Scene<'_>,
        placement: Placement,
        mesh: &Mesh,
    ) -> Result<Self> {
        let mut pose = Self { node: scene.worlds[placement.node], joints: Vec::new() };
        let Some(skin) =
            scene.node(placement).optional("skin").filter(|_| !influences(mesh).is_empty())
        else {
            return Ok(pose);
        };
        let skin = skin.follow("skins")?;
        pose.joints = joints(decoder, &skin)?
            .iter()
            .map(|(joint, bind)| scene.worlds[*joint] * bind)
            .collect();
        for (joints, weights) in influences(mesh) {
            let mut pairs = joints.values.iter().zip(&weights.values);
            if let Some((joint, _)) = pairs.find(|(joint, weight)| {
                **weight != 0.0 && !(0.0..pose.joints.len() as f64).contains(joint)
            }) {
                return Err(skin.error(format!(
                    "a vertex uses joint {joint}, but there are only {}",
                    pose.joints.len()
                )));
            }
        }
        Ok(pose)
    }

    pub fn is_skinned(&self) -> bool {
        !self.joints.is_empty()
    }

    /// The pose once its node and perhaps its joints have moved, under a new root.
    pub fn moved(mut self, node: Matrix, joints: Option<&Vec<Matrix>>, root: &Matrix) -> Self {
        self.node = node;
        if let Some(joints) = joints.filter(|_| self.is_skinned()) {
            self.joints.clone_from(joints);
        }
        self.joints.iter_mut().chain([&mut self.node]).for_each(|matrix| *matrix = root * *matrix);
        self
    }

    /// Where a vertex of the mesh, in its own space, is in the world.
    pub fn world_position(&self, mesh: &Mesh, vertex: usize) -> [f64; 3] {
        Map::new(&self.matrix(&influences(mesh), vertex), [0.0; 3], [0.0; 3])
            .point(mesh.positions[vertex])
            .into()
    }

    /// Takes a mesh from its own space to the world, measured from `origin`.
    pub fn place(&self, mesh: &mut Mesh, origin: [f64; 3]) {
        self.carry(mesh, &|matrix| Some(Map::new(&matrix, [0.0; 3], origin)));
    }

    /// Undoes [`place`](Self::place), unless the pose flattens the mesh.
    pub fn unplace(&self, mesh: &mut Mesh, origin: [f64; 3]) -> Option<()> {
        self.carry(mesh, &|matrix| {
            let linear = linear_part(&matrix).try_inverse()?;
            let inverse = linear.to_homogeneous().prepend_translation(&-matrix.column(3).xyz());
            Some(Map::new(&inverse, origin, [0.0; 3]))
        })
    }

    fn matrix(&self, influences: &[(&Attribute, &Attribute)], vertex: usize) -> Matrix {
        let mut sum = Matrix::zeros();
        let mut total = 0.0;
        for (joints, weights) in influences {
            for slot in vertex * joints.width..(vertex + 1) * joints.width {
                if let Some(joint) = self.joints.get(joints.values[slot] as usize) {
                    sum += joint * weights.values[slot];
                    total += weights.values[slot];
                }
            }
        }
        if total > 0.0 { sum / total } else { self.node }
    }

    fn carry(&self, mesh: &mut Mesh, map: &dyn Fn(Matrix) -> Option<Map>) -> Option<()> {
        let skin = influences(mesh);
        let distinct = if self.joints.is_empty() { 1 } else { mesh.positions.len().max(1) };
        let skin =
            if self.joints.is_empty() || mesh.positions.is_empty() { Vec::new() } else { skin };
        let maps = (0..distinct)
            .map(|vertex| map(self.matrix(&skin, vertex)))
            .collect::<Option<Vec<Map>>>()?;
        if maps.iter().all(Map::is_identity) {
            return Some(());
        }
        let at = |vertex: usize| &maps[vertex.min(maps.len() - 1)];

        mesh.transform_splats(&|vertex| at(vertex).linear);
        // A delta is scaled as its base is when that goes back to length 1.
        for target in &mut mesh.targets {
            for (entry, vertex) in target.vertices.iter().map(|&vertex| vertex as usize).enumerate()
            {
                let map = at(vertex);
                target.positions[entry] = narrow(map.linear * wide(&target.positions[entry]));
                if let (Some(delta), Some(base)) =
                    (target.normals.get_mut(entry), mesh.normals.get(vertex))
                {
                    *delta = turned(&map.normal, base, delta);
                }
                if let (Some(delta), Some(base)) =
                    (target.tangents.get_mut(entry), mesh.tangents.get(vertex))
                {
                    *delta = turned(&map.linear, base, delta);
                }
            }
        }
        for (vertex, position) in mesh.positions.iter_mut().enumerate() {
            *position = narrow(at(vertex).point(*position).coords);
        }
        for (vertex, normal) in mesh.normals.iter_mut().enumerate() {
            *normal = turned(&at(vertex).normal, normal, normal);
        }
        for (vertex, [direction @ .., side]) in mesh.tangents.iter_mut().enumerate() {
            *direction = turned(&at(vertex).linear, direction, direction);
            *side *= if at(vertex).mirrors { -1.0 } else { 1.0 };
        }
        if 2 * maps.iter().filter(|map| map.mirrors).count() > maps.len() {
            for triangle in mesh.triangles.iter_mut() {
                triangle.swap(1, 2);
            }
        }
        Some(())
    }
}

/// Each of a skin's joints, as its node and its inverse bind matrix.
pub(super) fn joints(decoder: &Decoder<'_>, skin: &Item<'_>) -> Result<Vec<(usize, Matrix)>> {
    let binds = skin.optional("inverseBindMatrices");
    let binds =
        binds.map(|binds| decoder.booked_accessor(&binds)?.vectors::<16>(None)).transpose()?;
    let joints = skin.get("joints").items();
    decoder.spend(joints.len() as u64 * size_of::<Matrix>() as u64, skin)?;
    let joint = |(index, joint): (usize, Item<'_>)| {
        let bind = match binds.as_ref().map(|binds| binds.get(index)) {
            Some(Some(bind)) => Matrix4::from_column_slice(bind).cast(),
            Some(None) => return Err(joint.error("it has no inverse bind matrix")),
            None => Matrix::identity(),
        };
        Ok((joint.index_into("nodes")?, bind))
    };
    joints.enumerate().map(joint).collect()
}

/// Each set of joints with its weights.
fn influences(mesh: &Mesh) -> Vec<(&Attribute, &Attribute)> {
    mesh.skin_sets()
        .into_iter()
        .map(|[joints, weights]| (&mesh.attributes[joints], &mesh.attributes[weights]))
        .collect()
}

struct Map {
    linear: Matrix3<f64>,
    offset: Vector3<f64>,
    normal: Matrix3<f64>,
    mirrors: bool,
}

impl Map {
    /// For points that are measured from `from` before, and from `to` after.
    fn new(matrix: &Matrix, from: [f64; 3], to: [f64; 3]) -> Self {
        let linear = linear_part(matrix);
        let offset =
            linear * Vector3::from(from) + matrix.fixed_view::<3, 1>(0, 3) - Vector3::from(to);
        let [x, y, z] = [0, 1, 2].map(|column| linear.column(column));
        let cofactors = Matrix3::from_columns(&[y.cross(&z), z.cross(&x), x.cross(&y)]);
        let mirrors = linear.determinant() < 0.0;
        Self { linear, offset, normal: if mirrors { -cofactors } else { cofactors }, mirrors }
    }

    fn is_identity(&self) -> bool {
        self.linear == Matrix3::identity() && self.offset == Vector3::zeros()
    }

    fn point(&self, point: [f32; 3]) -> Point3<f64> {
        (self.linear * wide(&point) + self.offset).into()
    }
}

/// `matrix * vector`, at the scale that makes `matrix * base` as long as a unit vector.
fn turned(matrix: &Matrix3<f64>, base: &[f32], vector: &[f32]) -> [f32; 3] {
    let length = (matrix * wide(base)).norm();
    if length > 0.0 { narrow(matrix * wide(vector) / length) } else { [0.0; 3] }
}

fn wide(vector: &[f32]) -> Vector3<f64> {
    Vector3::new(vector[0], vector[1], vector[2]).cast()
}

fn narrow(vector: Vector3<f64>) -> [f32; 3] {
    vector.cast::<f32>().into()
}
