//! Normals for targets that came without them.
//!
//! Changes of normal do not add up, since a normal is not linear in the positions. The surface's
//! two tangent vectors are. So a target stores how it changes those, and the blended normal is
//! their cross product. It then depends only on the blended shape, however many targets made it.

use nalgebra::{Quaternion, Rotation3, UnitQuaternion, Vector3};

use crate::Mesh;
use crate::model::{Reshading, Target};
use crate::parallel::map;

/// The work that pays for another thread, as vertices times targets.
const WORTH_A_THREAD: usize = 50_000;
/// The most runs that the targets are shared out in.
const MOST_RUNS: usize = 16;

/// Changes of a unit tangent that are this small are only rounding, and are not worth storing.
const NEGLIGIBLE: f64 = 1e-5;

/// How a target changes the two vectors of each vertex's [`tangent_plane`].
#[derive(Default)]
pub(super) struct Tilts {
    /// The vertices that tilt, in ascending order.
    pub vertices: Vec<u32>,
    pub changes: [Vec<[f32; 3]>; 2],
}

/// Two unit vectors whose cross product is a unit normal (Duff et al. 2017).
#[inline(always)]
pub(crate) fn tangent_plane(normal: Vector3<f32>) -> [Vector3<f32>; 2] {
    let [x, y, z]: [f32; 3] = normal.into();
    let sign = 1_f32.copysign(z);
    let a = -1.0 / (sign + z);
    let b = x * y * a;
    [
        Vector3::new(1.0 + sign * x * x * a, sign * b, -sign * x),
        Vector3::new(b, sign + y * y * a, -y),
    ]
}

/// The part of a normal's change that is linear in the changes of its tangent plane. The rest is
/// their cross product.
#[inline(always)]
pub(super) fn linear_change(normal: [f32; 3], [along_u, along_v]: [[f32; 3]; 2]) -> Vector3<f32> {
    let [u, v] = tangent_plane(normal.into());
    Vector3::from(along_u).cross(&v) + u.cross(&Vector3::from(along_v))
}

/// What tilting a unit normal's tangent plane adds to it.
#[inline(always)]
pub(super) fn change(normal: [f32; 3], tilt: [[f32; 3]; 2]) -> Vector3<f32> {
    linear_change(normal, tilt) + Vector3::from(tilt[0]).cross(&Vector3::from(tilt[1]))
}

/// The tilts of each target that has no normal deltas, and none for the others.
pub(super) fn tilts(mesh: &Mesh, targets: &[Target]) -> Vec<Tilts> {
    let lacks = |target: &Target| target.normals.is_empty() && !target.vertices.is_empty();
    if mesh.normals.is_empty() || mesh.triangles.is_empty() || !targets.iter().any(lacks) {
        return targets.iter().map(|_| Tilts::default()).collect();
    }
    let reshading = Reshading::new(mesh);
    let stencils = Stencils::new(mesh, &reshading);
    // Each run of targets has a buffer of its own, and must be worth a thread.
    let runs = targets
        .chunks((WORTH_A_THREAD / mesh.positions.len()).max(targets.len() / MOST_RUNS).max(1));
    let of_runs = map(runs.collect(), |run| {
        let mut deltas = vec![[0.0; 3]; mesh.positions.len()];
        let mut of_run = Vec::new();
        for target in run {
            let tilts = lacks(target).then(|| stencils.tilts(&reshading, target, &mut deltas));
            of_run.push(tilts.unwrap_or_default());
        }
        of_run
    });
    of_runs.into_iter().flatten().collect()
}

/// The targets with the normal deltas that the faces imply at full weight, as a glTF stores them.
pub(crate) fn with_normal_deltas(mesh: &Mesh, targets: Vec<Target>) -> Vec<Target> {
    let tilts = tilts(mesh, &targets);
    map(targets.into_iter().zip(tilts).collect(), |(target, tilts)| tilted(mesh, target, tilts))
}

fn tilted(mesh: &Mesh, target: Target, Tilts { vertices, changes }: Tilts) -> Target {
    if vertices.is_empty() {
        return target;
    }
    let [positions, _, tangents] = target.dense(mesh.positions.len());
    let mut normals = vec![[0.0; 3]; positions.len()];
    for (entry, &vertex) in vertices.iter().enumerate() {
        let own = mesh.normals[vertex as usize];
        let tilted = Vector3::from(own) + change(own, [changes[0][entry], changes[1][entry]]);
        normals[vertex as usize] =
            (tilted.try_normalize(0.0).unwrap_or(own.into()) - Vector3::from(own)).into();
    }
    let Target { name, weight, attributes, .. } = target;
    Target { weight, attributes, ..Target::sparse(name, [&positions, &normals, &tangents]) }
}

/// Each vertex's two tangents, as weighted sums of the positions round it.
struct Stencils {
    ends: Vec<usize>,
    /// A neighbour, and its weight in each tangent.
    terms: Vec<(u32, [f32; 2])>,
    /// For each vertex, the rotation from its faces' normal to its own.
    turns: Vec<Rotation3<f32>>,
}

impl Stencils {
    fn new(mesh: &Mesh, reshading: &Reshading<'_>) -> Self {
        const RUN: usize = 4096;
        let count = mesh.positions.len();
        let runs = map((0..count).step_by(RUN).collect(), |first| {
            let mut run = Self { ends: Vec::new(), terms: Vec::new(), turns: Vec::new() };
            for vertex in first..count.min(first + RUN) {
                let turn = run.add(mesh, reshading, vertex as u32);
                run.turns.push(turn.unwrap_or_default());
                run.ends.push(run.terms.len());
            }
            run
        });
        let mut all = Self { ends: vec![0], terms: Vec::new(), turns: Vec::new() };
        for run in runs {
            all.ends.extend(run.ends.iter().map(|end| all.terms.len() + end));
            all.terms.extend(run.terms);
            all.turns.extend(run.turns);
        }
        all
    }

    /// Adds a vertex's terms and returns its turn, unless it has no surface round it.
    fn add(
        &mut self,
        mesh: &Mesh,
        reshading: &Reshading<'_>,
        vertex: u32,
    ) -> Option<Rotation3<f32>> {
        let triangles = reshading.triangles_round(vertex);
        let own = Vector3::from(mesh.normals[vertex as usize]).try_normalize(0.0)?;
        let area: Vector3<f64> = triangles.clone().map(|it| mesh.area_vector(it)).sum();
        let of_faces = area.try_normalize(0.0)?.cast::<f32>();
        let of_faces = of_faces * of_faces.dot(&own).signum();
        // From the half-way quaternion, since an arc cosine loses small angles.
        let turn = Quaternion::from_parts(1.0 + of_faces.dot(&own), of_faces.cross(&own));
        let turn = UnitQuaternion::from_quaternion(turn).to_rotation_matrix();
        let [u, v] = tangent_plane(own).map(|tangent| (turn.inverse() * tangent).cast::<f64>());

        // By Green's theorem, the mean gradient over the faces' shadow on that plane.
        let twice_area = 2.0 * area.dot(&u.cross(&v));
        let start = self.terms.len();
        for triangle in triangles {
            let corners =
                triangle.map(|it| Vector3::from(mesh.positions[it as usize]).cast::<f64>());
            for (corner, neighbor) in triangle.into_iter().enumerate() {
                let edge = (corners[(corner + 2) % 3] - corners[(corner + 1) % 3]) / twice_area;
                self.terms.push((neighbor, [-edge.dot(&v) as f32, edge.dot(&u) as f32]));
            }
        }
        self.terms[start..].sort_unstable_by_key(|term| term.0);
        let mut kept = start;
        for index in start + 1..self.terms.len() {
            let (neighbor, [a, b]) = self.terms[index];
            if neighbor == self.terms[kept].0 {
                self.terms[kept].1[0] += a;
                self.terms[kept].1[1] += b;
            } else {
                kept += 1;
                self.terms[kept] = self.terms[index];
            }
        }
        self.terms.truncate(kept + 1);
        Some(turn)
    }

    /// `deltas` has a zero for each vertex, and is left so.
    fn tilts(&self, reshading: &Reshading<'_>, target: &Target, deltas: &mut [[f32; 3]]) -> Tilts {
        for (vertex, delta) in target.deltas() {
            deltas[vertex as usize] = delta;
        }
        let mut tilts = Tilts::default();
        // The faces round a moved vertex turn, and so do the normals at all their corners.
        for vertex in reshading.sharing_normals_with(reshading.corners_round(&target.vertices)) {
            let index = vertex as usize;
            let mut changes = [Vector3::zeros(); 2];
            for &(neighbor, weights) in &self.terms[self.ends[index]..self.ends[index + 1]] {
                // The weights add up to zero, so a part that only slides comes out exactly.
                let offset =
                    Vector3::from(deltas[neighbor as usize]) - Vector3::from(deltas[index]);
                changes = [0, 1].map(|tangent| changes[tangent] + offset * weights[tangent]);
            }
            let size = f64::from(changes[0].norm() + changes[1].norm());
            if size > NEGLIGIBLE && size.is_finite() {
                tilts.vertices.push(vertex);
                for (list, change) in tilts.changes.iter_mut().zip(changes) {
                    list.push((self.turns[index] * change).into());
                }
            }
        }
        for &vertex in &target.vertices {
            deltas[vertex as usize] = [0.0; 3];
        }
        tilts
    }
}
