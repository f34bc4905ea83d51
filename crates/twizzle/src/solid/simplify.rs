//! Fewer triangles for a closed, manifold mesh, by collapsing the edges that change it least
//! (Garland and Heckbert 1997). An edge collapses onto one of its ends, so vertices keep their data.

use nalgebra::{Matrix4, Vector3, Vector4};

use crate::Mesh;

/// What a collapse costs, in squared cells of error, for a full change of colour along a cell, and
/// for a cell of length. The latter keeps flat regions from becoming slivers that cannot bend later.
const COLOR_COST: f64 = 4.0;
const LENGTH_COST: f64 = 2e-3;

/// A collapse may turn a triangle by up to about 70°.
const LEAST_COSINE: f32 = 0.35;

/// `cell` is the length of the mesh's usual edge. The result has about `vertices` vertices.
pub(super) fn simplified(mesh: &Mesh, cell: f32, vertices: usize) -> Mesh {
    let first = Vector3::from(mesh.positions.first().copied().unwrap_or_default());
    let mut simplifier = Simplifier {
        points: mesh
            .positions
            .iter()
            .map(|&position| (Vector3::from(position) - first) / cell)
            .collect(),
        colors: &mesh.colors,
        triangles: mesh.triangles.clone(),
        fans: vec![Vec::new(); mesh.positions.len()],
        quadrics: vec![Matrix4::zeros(); mesh.positions.len()],
    };
    for (corners, triangle) in mesh.triangles.iter().zip(0..) {
        let area = simplifier.normal(*corners).cast::<f64>();
        let normal = area.try_normalize(0.0).unwrap_or_default();
        let plane = normal.push(-normal.dot(&simplifier.points[corners[0] as usize].cast()));
        let quadric = plane * plane.transpose() * (area.norm() / 6.0);
        for &vertex in corners {
            simplifier.fans[vertex as usize].push(triangle);
            simplifier.quadrics[vertex as usize] += quadric;
        }
    }
    let mut left = mesh.positions.len();
    while left > vertices {
        match simplifier.collapse_cheapest((left - vertices).min(left / 4)) {
            0 => break,
            collapsed => left -= collapsed,
        }
    }
    let Simplifier { fans, triangles, .. } = simplifier;
    let kept =
        Vec::from_iter((0..fans.len() as u32).filter(|&vertex| !fans[vertex as usize].is_empty()));
    let renumbered = |corners: &[u32; 3]| {
        corners.map(|vertex| kept.partition_point(|&other| other < vertex) as u32)
    };
    Mesh {
        triangles: triangles.iter().filter(|[a, b, _]| a != b).map(renumbered).collect(),
        ..mesh.gather(&kept)
    }
}

struct Simplifier<'a> {
    points: Vec<Vector3<f32>>,
    colors: &'a [[f32; 4]],
    /// One that has collapsed is all zeros.
    triangles: Vec<[u32; 3]>,
    /// The triangles round each vertex.
    fans: Vec<Vec<u32>>,
    /// For each vertex, the squared distance to the planes that it stands for, summed by area.
    quadrics: Vec<Matrix4<f64>>,
}

impl Simplifier<'_> {
    fn normal(&self, corners: [u32; 3]) -> Vector3<f32> {
        let [a, b, c] = corners.map(|vertex| self.points[vertex as usize]);
        (b - a).cross(&(c - a))
    }

    fn neighbors(&self, vertex: u32) -> impl Iterator<Item = u32> {
        self.fans[vertex as usize].iter().map(move |&triangle| {
            match self.triangles[triangle as usize] {
                [a, b, _] if a == vertex => b,
                [_, b, c] if b == vertex => c,
                [a, ..] => a,
            }
        })
    }

    fn cost(&self, from: u32, onto: u32) -> f64 {
        let [from, onto] = [from as usize, onto as usize];
        let place = self.points[onto].cast::<f64>().push(1.0);
        let quadric = &self.quadrics[from];
        let area = quadric[(0, 0)] + quadric[(1, 1)] + quadric[(2, 2)];
        let recoloring = self.colors.get(from).map_or(0.0, |&color| {
            (Vector4::from(color) - Vector4::from(self.colors[onto])).norm_squared()
        });
        let length = (self.points[from] - self.points[onto]).norm_squared();
        place.dot(&(quadric * place)).max(0.0)
            + area * (COLOR_COST * f64::from(recoloring) + LENGTH_COST * f64::from(length))
    }

    /// Tries the `most` cheapest collapses, no two of one vertex, and returns how many it made.
    fn collapse_cheapest(&mut self, most: usize) -> usize {
        let mut goals = vec![0; self.points.len()];
        let mut costs = Vec::new();
        for from in 0..self.points.len() as u32 {
            let each = self.neighbors(from).map(|onto| (self.cost(from, onto).to_bits(), onto));
            if let Some((cost, onto)) = each.min() {
                goals[from as usize] = onto;
                costs.push((cost, from));
            }
        }
        crate::sorting::sort_numbered(&mut costs);
        let mut is_touched = vec![false; self.points.len()];
        let mut collapsed = 0;
        for (tried, (_, from)) in costs.into_iter().enumerate() {
            if collapsed == most || (tried >= 2 * most && collapsed > most / 4) {
                break;
            }
            let onto = goals[from as usize];
            if !is_touched[from as usize]
                && !is_touched[onto as usize]
                && self.can_collapse(from, onto)
            {
                self.collapse(from, onto);
                is_touched[from as usize] = true;
                is_touched[onto as usize] = true;
                collapsed += 1;
            }
        }
        collapsed
    }

    fn can_collapse(&self, from: u32, onto: u32) -> bool {
        // With any other neighbours in common than the two beside their edge, the surface would be pinched.
        let shared =
            self.neighbors(from).filter(|&own| self.neighbors(onto).any(|other| other == own));
        let is_tetrahedron = self.fans[from as usize].len() + self.fans[onto as usize].len() <= 6;
        shared.count() == 2
            && !is_tetrahedron
            && self.fans[from as usize].iter().all(|&triangle| {
                let corners = self.triangles[triangle as usize];
                let before = self.normal(corners);
                let after =
                    self.normal(corners.map(|vertex| if vertex == from { onto } else { vertex }));
                corners.contains(&onto)
                    || before.dot(&after) > LEAST_COSINE * before.norm() * after.norm()
            })
    }

    fn collapse(&mut self, from: u32, onto: u32) {
        for triangle in std::mem::take(&mut self.fans[from as usize]) {
            let corners = &mut self.triangles[triangle as usize];
            if corners.contains(&onto) {
                for vertex in std::mem::take(corners) {
                    self.fans[vertex as usize].retain(|&other| other != triangle);
                }
            } else {
                *corners = corners.map(|vertex| if vertex == from { onto } else { vertex });
                self.fans[onto as usize].push(triangle);
            }
        }
        let quadric = self.quadrics[from as usize];
        self.quadrics[onto as usize] += quadric;
    }
}
