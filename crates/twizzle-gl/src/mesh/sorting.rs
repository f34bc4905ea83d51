//! The order to draw translucent parts in.
//!
//! Each part's front faces and back faces are sorted apart, so that a drink is drawn between the
//! two sides of its glass.

use twizzle::nalgebra::{Point3, Vector3};
use twizzle::{Deform, Deformer, Mesh};

use crate::view::View;

/// The faces of one part that look most nearly along one of the six axis directions.
#[derive(Clone, Copy, Default)]
struct Patch {
    /// The sum of their normals, each as long as its face's area.
    area: Vector3<f64>,
    center: Point3<f64>,
}

/// One side of one translucent part.
#[derive(Clone, Copy)]
pub(super) struct Side {
    pub part: usize,
    pub is_front: bool,
    distance: f64,
}

#[derive(Default)]
pub(super) struct Sorter {
    parts: Vec<(usize, [Patch; 6])>,
    centers: Vec<[f32; 3]>,
    moved_centers: Vec<[f32; 3]>,
    sides: Vec<Side>,
}

impl Sorter {
    pub fn add(&mut self, part: usize, mesh: &Mesh) {
        let mut patches = [Patch::default(); 6];
        let mut sizes = [0.0; 6];
        for triangle in mesh.triangles() {
            let [a, b, c] = triangle
                .map(|corner| Vector3::from(mesh.positions()[corner as usize]).cast::<f64>());
            let area = (b - a).cross(&(c - a));
            let patch = 2 * area.iamax() + usize::from(area[area.iamax()] < 0.0);
            patches[patch].area += area;
            patches[patch].center += (a + b + c) / 3.0 * area.norm();
            sizes[patch] += area.norm();
        }
        let middle = mesh.bounds().map_or(Point3::origin(), |bounds| bounds.center().cast());
        for (patch, size) in patches.iter_mut().zip(sizes) {
            patch.center = if size > 0.0 { patch.center / size } else { middle };
            self.centers.push(patch.center.cast::<f32>().into());
        }
        self.parts.push((part, patches));
    }

    /// Every side, from the farthest to the nearest.
    pub fn sort(&mut self, view: &View, stack: &[Deformer]) -> &[Side] {
        self.moved_centers.clone_from(&self.centers);
        if !self.parts.is_empty() {
            // Per-vertex weights say nothing of the centres, which then stay where they are.
            _ = stack.apply(&self.centers, &mut self.moved_centers);
        }
        let model_view = view.model_view.cast::<f64>();
        let normal_view = view.normal_matrix().cast::<f64>();
        self.sides.clear();
        for ((part, patches), centers) in self.parts.iter().zip(self.moved_centers.chunks(6)) {
            for is_front in [false, true] {
                let mut sum = 0.0;
                let mut total = 0.0;
                for (patch, &center) in patches.iter().zip(centers) {
                    let center = model_view.transform_point(&Point3::from(center).cast());
                    let facing = normal_view.transform_vector(&patch.area).z;
                    // A side that no patch shows takes the middle of them all.
                    let shown = if is_front { facing } else { -facing }.max(0.0);
                    let weight = shown + 1e-9 * patch.area.norm() + f64::MIN_POSITIVE;
                    sum -= weight * center.z;
                    total += weight;
                }
                self.sides.push(Side { part: *part, is_front, distance: sum / total });
            }
        }
        self.sides.sort_unstable_by(|a, b| {
            b.distance.total_cmp(&a.distance).then((a.part, a.is_front).cmp(&(b.part, b.is_front)))
        });
        &self.sides
    }
}
