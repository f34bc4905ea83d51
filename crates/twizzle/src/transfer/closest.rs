//! Closest places on the surface. Points that lie together go through the tree together, one in
//! each SIMD lane.

use fearless_simd::prelude::*;

use super::Vector;
use super::surface::{Anchor, Surface};
use crate::Bounds;
use crate::parallel::for_pieces;
use crate::real::{Lanes, Real, Vec3, simd_level, with_simd};
use crate::spatial::boxes::{squared_gap, z_order};
use crate::spatial::triangle::Triangle;

/// Under this cosine, a point and a triangle do not face the same way.
pub(super) const FACING: f32 = 0.2;

/// The queries from which threads pay.
const WORTH_THREADS: usize = 2048;

/// The lanes of the widest register.
const MOST_LANES: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Query {
    pub point: Vector,
    /// Only triangles that face this way count, unless it is zero.
    pub normal: Vector,
    pub within: f32,
}

impl Surface {
    /// The closest place for each point. One that is too far to measure gets an infinite distance.
    pub fn closest(&self, points: &[Vector]) -> Vec<Anchor> {
        let query =
            |&point: &Vector| Query { point, normal: Vector::zeros(), within: f32::INFINITY };
        let nowhere = Anchor { triangle: 0, weights: [1.0, 0.0, 0.0], distance: f32::INFINITY };
        let found = self.answer(&Vec::from_iter(points.iter().map(query)));
        found.into_iter().map(|anchor| anchor.unwrap_or(nowhere)).collect()
    }

    /// The closest place that suits each query.
    pub fn answer(&self, queries: &[Query]) -> Vec<Option<Anchor>> {
        let spots =
            queries.iter().map(|query| Bounds { min: query.point.into(), max: query.point.into() });
        let order = z_order(&Vec::from_iter(spots));
        let mut found = vec![None; queries.len()];
        for_pieces((&order[..], &mut found[..]), WORTH_THREADS, |_, (order, found)| {
            with_simd!(simd_level(), simd => self.answer_in_order(simd, queries, order, found));
        });
        let mut anchors = vec![None; queries.len()];
        for (&[_, query], anchor) in order.iter().zip(found) {
            anchors[query as usize] = anchor;
        }
        anchors
    }

    #[inline(always)]
    fn answer_in_order<S: Simd>(
        &self,
        simd: S,
        queries: &[Query],
        order: &[[u32; 2]],
        found: &mut [Option<Anchor>],
    ) {
        let mut waiting = Vec::new();
        for (order, found) in
            order.chunks(Lanes::<S>::COUNT).zip(found.chunks_mut(Lanes::<S>::COUNT))
        {
            // A spare lane is within no distance of anything.
            let mut columns = [[0.0; MOST_LANES]; 7];
            for (lane, &[_, query]) in order.iter().enumerate() {
                let Query { point, normal, within } = queries[query as usize];
                let row =
                    [point.x, point.y, point.z, normal.x, normal.y, normal.z, within * within];
                for (column, value) in columns.iter_mut().zip(row) {
                    column[lane] = value;
                }
            }
            let [x, y, z, a, b, c, limits] = &columns;
            let points = Vec3::new(
                Lanes::load(simd, x, 0),
                Lanes::load(simd, y, 0),
                Lanes::load(simd, z, 0),
            );
            let normals = Vec3::new(
                Lanes::load(simd, a, 0),
                Lanes::load(simd, b, 0),
                Lanes::load(simd, c, 0),
            );
            let middle = order.len() / 2;
            let middle = Vec3::new(x[middle], y[middle], z[middle]);
            let mut nearest = [0.0; MOST_LANES];
            self.search(points, normals, Lanes::load(simd, limits, 0), middle, &mut waiting)
                .store(&mut nearest, 0);
            for (lane, found) in found.iter_mut().enumerate() {
                let triangle = nearest[lane].to_bits().checked_sub(1);
                *found = triangle.map(|it| self.anchor(it, Vector::new(x[lane], y[lane], z[lane])));
            }
        }
    }

    /// Returns one more than each lane's triangle, or zero, as the bits of a float. The half of the
    /// tree that is nearer to `middle` comes first.
    #[inline(always)]
    fn search<S: Simd>(
        &self,
        points: Vec3<Lanes<S>>,
        normals: Vec3<Lanes<S>>,
        mut limits: Lanes<S>,
        middle: Vec3<f32>,
        waiting: &mut Vec<usize>,
    ) -> Lanes<S> {
        let least_cosines = normals.dot(normals) * FACING;
        let mut nearest = limits.constant(0.0);
        let nodes = &self.tree.nodes;
        waiting.push(0);
        while let Some(node) = waiting.pop() {
            if !squared_gap(&nodes[node].bounds, points).0.simd_lt(limits.0).any_true() {
                continue;
            } else if !self.tree.is_leaf(node) {
                let [first, second] = [node + 1, nodes[node + 1].next];
                let is_in_order = squared_gap(&nodes[first].bounds, middle)
                    <= squared_gap(&nodes[second].bounds, middle);
                waiting.extend(if is_in_order { [second, first] } else { [first, second] });
                continue;
            }
            for triangle in nodes[node].items.clone() {
                let (bounds, handicap) = &self.boxes[triangle];
                let cosines = normals.dot(Vec3::constant(limits, self.normals[triangle].into()));
                let open = cosines.if_below(least_cosines, limits.constant(0.0), limits);
                if (squared_gap(bounds, points) * *handicap).0.simd_lt(open.0).any_true() {
                    let costs = Triangle::new(self.corner_points(triangle as u32))
                        .squared_distance(points)
                        * *handicap;
                    nearest = costs.if_below(
                        open,
                        limits.constant(f32::from_bits(triangle as u32 + 1)),
                        nearest,
                    );
                    limits = costs.if_below(open, costs, limits);
                }
            }
        }
        nearest
    }
}
