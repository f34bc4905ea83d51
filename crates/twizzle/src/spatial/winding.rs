//! Generalised winding numbers (Jacobson et al. 2013), with far clusters taken as dipoles (Barill
//! et al. 2018). They are 1 inside a closed surface and 0 outside, and fade smoothly across a hole.

use std::f32::consts::PI;

use nalgebra::Vector3;

use super::median::{Tagged, widest_axis};
use super::triangle::Corners;

const LEAF: usize = 4;

/// A cluster counts as a dipole from this many of its radii away. That is good to about 2%.
const FAR: f32 = 2.0;

pub(crate) struct Winding<'a> {
    triangles: &'a [Corners],
    /// The triangles' middles, in the order of the leaves.
    items: Vec<Tagged>,
    /// A tree, depth first.
    clusters: Vec<Cluster>,
    softness: f32,
}

struct Cluster {
    center: Vector3<f32>,
    /// The summed normals, each as long as its triangle's area.
    area: Vector3<f32>,
    radius: f32,
    /// The cluster after all of this one's descendants.
    next: u32,
    items: std::ops::Range<u32>,
}

impl<'a> Winding<'a> {
    /// With a `softness`, each triangle counts as an oriented point that is blurred that far.
    pub fn new(triangles: &'a [Corners], softness: f32) -> Self {
        let middle = |(&[a, b, c], tag): (&Corners, u32)| Tagged {
            point: [0, 1, 2].map(|axis| (a[axis] + b[axis] + c[axis]) / 3.0),
            tag,
        };
        let items = triangles.iter().zip(0..).map(middle).collect();
        let mut winding = Self { triangles, items, clusters: Vec::new(), softness };
        winding.add_cluster(0, triangles.len());
        winding
    }

    /// Adds the tree for a run of items, and returns their summed area.
    fn add_cluster(&mut self, start: usize, end: usize) -> f32 {
        let own = self.clusters.len();
        let zero = Vector3::zeros();
        let items = start as u32..end as u32;
        self.clusters.push(Cluster { center: zero, area: zero, radius: 0.0, next: 0, items });
        // Each part's middle, normal, radius and area.
        let mut parts = [(zero, zero, 0.0, 0.0); LEAF];
        let count = if end - start <= LEAF {
            for (part, item) in parts.iter_mut().zip(&self.items[start..end]) {
                let middle = Vector3::from(item.point);
                let [a, b, c] =
                    self.triangles[item.tag as usize].map(|corner| Vector3::from(corner) - middle);
                let area = (b - a).cross(&(c - a)) / 2.0;
                *part = (middle, area, a.norm().max(b.norm()).max(c.norm()), area.norm());
            }
            end - start
        } else {
            let items = &mut self.items[start..end];
            let axis = widest_axis(items);
            let half = items.len() / 2;
            super::median::select(items, half, axis);
            for (part, [start, end]) in
                parts.iter_mut().zip([[start, start + half], [start + half, end]])
            {
                let child = self.clusters.len();
                let weight = self.add_cluster(start, end);
                let Cluster { center, area, radius, .. } = self.clusters[child];
                *part = (center, area, radius, weight);
            }
            2
        };
        let next = self.clusters.len() as u32;
        let cluster = &mut self.clusters[own];
        let mut total = 0.0;
        for &(center, area, _, weight) in &parts[..count] {
            total += weight.max(f32::MIN_POSITIVE);
            cluster.center += (center - cluster.center) * (weight.max(f32::MIN_POSITIVE) / total);
            cluster.area += area;
        }
        for &(center, _, radius, _) in &parts[..count] {
            cluster.radius = cluster.radius.max(radius + (center - cluster.center).norm());
        }
        cluster.next = next;
        total
    }

    pub fn at(&self, point: [f32; 3]) -> f32 {
        let point = Vector3::from(point);
        let dipole = |offset: Vector3<f32>, area: Vector3<f32>| {
            let square = offset.norm_squared() + self.softness * self.softness;
            offset.dot(&area) / (square * square.sqrt()).max(f32::MIN_POSITIVE)
        };
        let mut angle = 0.0;
        let mut index = 0;
        while let Some(cluster) = self.clusters.get(index) {
            let offset = cluster.center - point;
            index += 1;
            if offset.norm_squared() > (FAR * cluster.radius).powi(2) {
                angle += dipole(offset, cluster.area);
                index = cluster.next as usize;
            } else if cluster.items.len() <= LEAF {
                for item in &self.items[cluster.items.start as usize..cluster.items.end as usize] {
                    let [a, b, c] = self.triangles[item.tag as usize]
                        .map(|corner| Vector3::from(corner) - point);
                    angle += if self.softness > 0.0 {
                        dipole(Vector3::from(item.point) - point, (b - a).cross(&(c - a)) / 2.0)
                    } else {
                        solid_angle(a, b, c)
                    };
                }
            }
        }
        angle / (4.0 * PI)
    }
}

/// The solid angle of a triangle as seen from zero (Van Oosterom and Strackee 1983).
fn solid_angle(a: Vector3<f32>, b: Vector3<f32>, c: Vector3<f32>) -> f32 {
    let [to_a, to_b, to_c] = [a.norm(), b.norm(), c.norm()];
    let below = to_a * to_b * to_c + a.dot(&b) * to_c + b.dot(&c) * to_a + c.dot(&a) * to_b;
    2.0 * a.dot(&b.cross(&c)).atan2(below)
}
