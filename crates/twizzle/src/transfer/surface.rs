//! The surface that has the targets, and the closest points on it.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::Vector;
use crate::model::{Members, position_key, weld};
use crate::real::Vec3;
use crate::spatial::boxes::{BoxTree, around, squared_gap};
use crate::spatial::triangle::{Corners, Triangle};
use crate::{Bounds, Mesh};

/// A part with no targets counts as this many times farther off. So new eyeballs stay with the old
/// ones, while a beard that hangs near a collar goes with the chin.
const STILL_HANDICAP: f32 = 3.0;

/// Copies of a vertex whose motions differ by under this share of the size are one point.
const SAME_MOTION: f32 = 1e-5;

/// Two random mixes of all the targets. Points that differ in any target differ in these.
pub(super) type Motion = nalgebra::SVector<f32, 6>;

/// A place on the surface.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Anchor {
    pub triangle: u32,
    pub weights: [f32; 3],
    /// From the point that it was found for.
    pub distance: f32,
}

pub(super) struct Surface {
    /// Vertices that lie and move alike are one point.
    pub points: Vec<Vector>,
    /// For the vertices of all the meshes, end to end.
    pub point_of: Vec<u32>,
    /// Those that have any area, in the tree's order.
    pub triangles: Vec<[u32; 3]>,
    pub normals: Vec<Vector>,
    /// The triangles at each point.
    pub fans: Members,
    /// The point has a twin that moves differently, as on closed lips.
    pub is_on_slit: Vec<bool>,
    /// The box round the meshes that move.
    pub moving: Bounds,
    motions: Vec<Motion>,
    /// Each triangle's box, and what its squared distance is multiplied by.
    pub boxes: Vec<(Bounds, f32)>,
    pub tree: BoxTree,
}

impl Surface {
    /// `None` if the meshes have no area.
    pub fn new(meshes: &[&Mesh]) -> Option<Self> {
        let moves = |mesh: &Mesh| mesh.targets.iter().any(|target| !target.vertices.is_empty());
        let any_moves = meshes.iter().any(|mesh| moves(mesh));
        let counts = |mesh: &Mesh| moves(mesh) || !any_moves;
        let moving = meshes
            .iter()
            .filter(|mesh| counts(mesh))
            .filter_map(|mesh| mesh.bounds())
            .reduce(Bounds::union)?;
        let positions = Vec::from_iter(meshes.iter().flat_map(|mesh| &mesh.positions).copied());
        let motions = motions(meshes, positions.len());
        let (point_of, firsts, is_on_slit) =
            points(&positions, &motions, SAME_MOTION * moving.size().norm());
        let points =
            Vec::from_iter(firsts.iter().map(|&vertex| Vector::from(positions[vertex as usize])));

        let mut faces = Vec::new();
        let mut first = 0;
        for mesh in meshes {
            let handicap = if counts(mesh) { 1.0 } else { STILL_HANDICAP * STILL_HANDICAP };
            for &triangle in &mesh.triangles {
                if let Some(normal) = mesh.area_vector(triangle).try_normalize(0.0) {
                    let corners = triangle.map(|vertex| point_of[first + vertex as usize]);
                    faces.push((corners, normal.cast::<f32>(), handicap));
                }
            }
            first += mesh.positions.len();
        }
        let boxes =
            Vec::from_iter(faces.iter().map(|face| around(face.0.map(|it| points[it as usize]))));
        let tree = BoxTree::new(&boxes);
        let order = || tree.items.iter().map(|&item| item as usize);
        let triangles = Vec::from_iter(order().map(|item| faces[item].0));
        let corners =
            triangles.as_flattened().iter().zip(0..).map(|(&point, corner)| (point, corner / 3));
        (!triangles.is_empty()).then_some(Self {
            fans: Members::new(points.len(), corners),
            normals: order().map(|item| faces[item].1).collect(),
            boxes: order().map(|item| (boxes[item], faces[item].2)).collect(),
            motions: crate::model::gather(&motions, &firsts),
            points,
            point_of,
            triangles,
            is_on_slit,
            moving,
            tree,
        })
    }

    #[inline]
    pub fn corners(&self, anchor: &Anchor) -> [u32; 3] {
        self.triangles[anchor.triangle as usize]
    }

    #[inline]
    pub fn corner_points(&self, triangle: u32) -> Corners {
        let [a, b, c] = self.triangles[triangle as usize];
        [
            self.points[a as usize].into(),
            self.points[b as usize].into(),
            self.points[c as usize].into(),
        ]
    }

    #[inline]
    pub fn position(&self, anchor: &Anchor) -> Vector {
        let [a, b, c] = self.corner_points(anchor.triangle);
        let [a, b, c] = [Vector::from(a), b.into(), c.into()];
        a + (b - a) * anchor.weights[1] + (c - a) * anchor.weights[2]
    }

    pub fn motion(&self, anchor: &Anchor) -> Motion {
        let corners = self.corners(anchor).into_iter().zip(anchor.weights);
        corners.map(|(point, weight)| self.motions[point as usize] * weight).sum()
    }

    /// Whether their triangles share a corner.
    #[inline]
    pub fn touch(&self, a: &Anchor, b: &Anchor) -> bool {
        let others = self.corners(b);
        self.corners(a).iter().any(|corner| others.contains(corner))
    }

    /// Whether they lean most on one point, or on two of one triangle.
    pub fn shares_side(&self, a: &Anchor, b: &Anchor) -> bool {
        let heaviest = |anchor: &Anchor| self.corners(anchor)[Vector::from(anchor.weights).imax()];
        self.corners(a).contains(&heaviest(b)) && self.corners(b).contains(&heaviest(a))
    }

    /// The closest place on one triangle.
    #[inline]
    pub fn anchor(&self, triangle: u32, point: Vector) -> Anchor {
        let weights = Triangle::new(self.corner_points(triangle)).closest_weights(point.into());
        let anchor = Anchor { triangle, weights, distance: 0.0 };
        Anchor { distance: (self.position(&anchor) - point).norm(), ..anchor }
    }

    /// Slides over the surface from a triangle for as long as that gets closer to a point. It
    /// never jumps a gap, such as that between two lips.
    pub fn slide(&self, from: u32, point: Vector) -> Anchor {
        let mut best = self.anchor(from, point);
        loop {
            let start = best;
            // From inside a triangle, every way leads farther off.
            let is_on_rim = start.weights.contains(&0.0);
            for (corner, weight) in self.corners(&start).into_iter().zip(start.weights) {
                for &triangle in if is_on_rim && weight > 0.0 { self.fans.of(corner) } else { &[] }
                {
                    let gap = squared_gap(
                        &self.boxes[triangle as usize].0,
                        Vec3::new(point.x, point.y, point.z),
                    );
                    if gap < best.distance * best.distance {
                        let anchor = self.anchor(triangle, point);
                        best = if anchor.distance < best.distance { anchor } else { best };
                    }
                }
            }
            if best.triangle == start.triangle {
                return best;
            }
        }
    }
}

fn motions(meshes: &[&Mesh], count: usize) -> Vec<Motion> {
    let mut motions = vec![Motion::zeros(); count];
    let mut first = 0;
    for mesh in meshes {
        for target in &mesh.targets {
            let bits = FxBuildHasher.hash_one(&target.name);
            let share = |shift: u32| f32::from((bits >> shift) as u16) / 65_536.0;
            let [a, b] = [0.5 + share(8), 2.0 * share(32) - 1.0];
            for (vertex, [x, y, z]) in target.deltas() {
                motions[first + vertex as usize] +=
                    Motion::from([a * x, a * y, a * z, b * x, b * y, b * z]);
            }
        }
        first += mesh.positions.len();
    }
    motions
}

/// Each vertex's point, each point's first vertex, and whether each point is on a slit.
fn points(
    positions: &[[f32; 3]],
    motions: &[Motion],
    tolerance: f32,
) -> (Vec<u32>, Vec<u32>, Vec<bool>) {
    /// The most different motions at one place that are told apart.
    const MOST_TWINS: usize = 16;
    let (place_of, places) = weld(positions.len(), |vertex| position_key(&positions[vertex]));
    let copies = Members::new(places, place_of.iter().copied().zip(0..));
    let mut point_of = vec![0; positions.len()];
    let mut firsts: Vec<u32> = Vec::new();
    let mut is_on_slit = Vec::new();
    for place in 0..places as u32 {
        let start = firsts.len();
        for &vertex in copies.of(place) {
            let is_alike = |&other: &u32| {
                (motions[other as usize] - motions[vertex as usize]).norm() <= tolerance
            };
            let twin = firsts[start..].iter().take(MOST_TWINS).position(is_alike);
            point_of[vertex as usize] = twin.map_or(firsts.len(), |twin| start + twin) as u32;
            firsts.extend(twin.is_none().then_some(vertex));
        }
        is_on_slit.resize(firsts.len(), firsts.len() > start + 1);
    }
    (point_of, firsts, is_on_slit)
}
