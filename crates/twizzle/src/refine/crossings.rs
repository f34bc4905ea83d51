//! Where a deformed solid runs into itself.

use nalgebra::Vector3;

use super::Refiner;
use super::points::vectors;
use super::welds::Welds;
use crate::error::Result;
use crate::model::gather;
use crate::parallel::{join, tabulate};
use crate::spatial::boxes::{BoxTree, around, touch};
use crate::spatial::triangle::{Triangle, pierced};
use crate::{Bounds, Deform, Deformer, Model};

/// The search stops when it has found this many.
const MOST_FOUND: usize = 20_000;

/// Two places that were within this many tolerances of each other in the input touched there already.
const TOUCHING: f32 = 4.0;

/// Depths under this share of the largest coordinate are rounding.
const ROUNDING: f32 = 2e-6;

/// The vertices round which the deformation's curvature is sampled.
const SAMPLES: usize = 256;

/// Over a distance in which the deformation strays from a straight line by less than this share
/// of it, it turns by under 60°, and cannot bring two points together unless it folds.
const STRAIGHT: f32 = 0.25;

/// Where a closed model's faces pass through each other once it is deformed: one point for each
/// such face, up to 20,000. Crossings that it already has are left out, and so are
/// [`folds`](super::folds()), where a face meets its own neighbours. An open model gives none.
///
/// For a model that has been refined, use [`Report::crossings`](super::Report::crossings).
pub fn crossings(stack: &(impl Deform + ?Sized), model: &Model) -> Result<Vec<[f32; 3]>> {
    let tolerance = Refiner::fit(model).tolerance();
    match crate::deform::repeated(stack.steps(), model)? {
        Some((steps, copies)) => find(&steps, &copies, tolerance, &Welds::default()),
        None => find(stack.steps(), model, tolerance, &Welds::default()),
    }
}

pub(super) fn find(
    steps: &[Deformer],
    model: &Model,
    tolerance: f32,
    welds: &Welds,
) -> Result<Vec<[f32; 3]>> {
    let mut rest = Vec::with_capacity(model.vertex_count());
    let mut triangles = Vec::with_capacity(model.triangle_count());
    let mut starts = Vec::new();
    for mesh in model.meshes() {
        let first = rest.len() as u32;
        starts.push([rest.len(), triangles.len()]);
        triangles
            .extend(mesh.triangles.iter().map(|triangle| triangle.map(|vertex| first + vertex)));
        rest.extend(&mesh.positions);
    }
    let Some(whole) = Bounds::of(&rest).filter(|_| !triangles.is_empty()) else {
        return Ok(Vec::new());
    };
    let mut moved = vec![[0.0; 3]; rest.len()];
    steps.apply(&rest, &mut moved)?;
    let place = |[part, vertex]: [u32; 2]| starts[part as usize][0] + vertex as usize;
    for set in &welds.vertices {
        for &vertex in set {
            moved[place(vertex)] = moved[place(set[0])];
        }
    }
    for &[part, cap] in &welds.caps {
        let cap = &mut triangles[starts[part as usize][1] + cap as usize];
        *cap = [cap[0]; 3];
    }

    let boxes_of = |list: &[[f32; 3]]| {
        let boxes: Vec<[[f32; 3]; 2]> = tabulate(triangles.len(), |triangle| {
            let bounds = around(vectors(list, triangles[triangle as usize]));
            [bounds.min.into(), bounds.max.into()]
        });
        Vec::from_iter(
            boxes.into_iter().map(|[min, max]| Bounds { min: min.into(), max: max.into() }),
        )
    };
    let boxes = boxes_of(&moved);
    let (tree, (rest_boxes, reach)) = join(
        triangles.len() > 4096,
        || BoxTree::new(&boxes),
        || (boxes_of(&rest), reach(steps, &rest, whole)),
    );
    let mut node_boxes = vec![whole; tree.nodes.len()];
    for (number, node) in tree.nodes.iter().enumerate().rev() {
        node_boxes[number] = if tree.is_leaf(number) {
            tree.items[node.items.clone()]
                .iter()
                .map(|&item| rest_boxes[item as usize])
                .reduce(Bounds::union)
                .unwrap_or(whole)
        } else {
            node_boxes[number + 1].union(node_boxes[tree.nodes[number + 1].next])
        };
    }
    let largest = super::points::largest_coordinate(Some(tree.nodes[0].bounds));
    let mut search = Search {
        triangles: &triangles,
        lists: [&rest, &moved],
        tree: &tree,
        boxes: [&rest_boxes, &boxes],
        node_boxes: &node_boxes,
        scale: (2.0 * whole.radius()).recip(),
        reach: reach?,
        touching: TOUCHING * tolerance,
        rounding: ROUNDING * largest,
        is_found: vec![false; triangles.len()],
        found: Vec::new(),
    };
    search.nodes(0, 0);
    Ok(if search.found.is_empty() || !model.is_closed() { Vec::new() } else { search.found })
}

/// The distance within which the stack keeps the input's points apart.
fn reach(steps: &[Deformer], rest: &[[f32; 3]], whole: Bounds) -> Result<f32> {
    if steps.iter().any(|step| step.weights().is_some()) {
        return Ok(0.0);
    }
    // Refinement has put the most vertices where it curves the most.
    let picks = Vec::from_iter((0..rest.len() as u32).step_by(rest.len().div_ceil(SAMPLES)));
    let samples = gather(rest, &picks);
    let mut reach = whole.radius() / 512.0;
    let mut places = Vec::new();
    while reach < whole.radius() {
        places.clear();
        for (&sample, number) in samples.iter().zip(0..) {
            for axis in 0..3 {
                // Every other sample looks along diagonals, where a twist shows.
                let step = (Vector3::ith(axis, 1.0)
                    + Vector3::ith((axis + 1) % 3, (number % 2) as f32))
                .normalize()
                    * reach;
                places.extend([
                    sample,
                    (Vector3::from(sample) - step).into(),
                    (Vector3::from(sample) + step).into(),
                ]);
            }
        }
        let mut moved = places.clone();
        steps.apply(&places, &mut moved)?;
        for line in moved.as_chunks::<3>().0 {
            let [middle, before, after] = line.map(|point| Vector3::from(point) / reach);
            // Where space is crushed, as at a tip, it is the gap that counts and not its share.
            if (before + after - middle * 2.0).norm() > STRAIGHT * (after - before).norm().max(1.0)
            {
                return Ok(reach);
            }
        }
        reach *= 2.0;
    }
    Ok(reach)
}

struct Search<'a> {
    triangles: &'a [[u32; 3]],
    /// The vertices and the triangles' boxes, at rest and deformed.
    lists: [&'a [[f32; 3]]; 2],
    boxes: [&'a [Bounds]; 2],
    tree: &'a BoxTree,
    /// The nodes' boxes at rest.
    node_boxes: &'a [Bounds],
    /// One over the model's size, which keeps products of lengths within a float's range.
    scale: f32,
    reach: f32,
    touching: f32,
    rounding: f32,
    is_found: Vec<bool>,
    found: Vec<[f32; 3]>,
}

impl Search<'_> {
    fn are_kept_apart(&self, a: Bounds, b: Bounds) -> bool {
        a.union(b).size().max() < self.reach
    }

    /// Searches between two nodes, or within one.
    fn nodes(&mut self, a: usize, b: usize) {
        let tree = self.tree;
        let [first, second] = [&tree.nodes[a], &tree.nodes[b]];
        if self.found.len() >= MOST_FOUND
            || !touch(&first.bounds, &second.bounds)
            || self.are_kept_apart(self.node_boxes[a], self.node_boxes[b])
        {
            return;
        }
        let children = |node: usize| [node + 1, tree.nodes[node + 1].next];
        if tree.is_leaf(a) && tree.is_leaf(b) {
            for place in first.items.clone() {
                let own = tree.items[place] as usize;
                for &other in &tree.items
                    [if a == b { place + 1 } else { second.items.start }..second.items.end]
                {
                    let other = other as usize;
                    if touch(&self.boxes[1][own], &self.boxes[1][other])
                        && !self.are_kept_apart(self.boxes[0][own], self.boxes[0][other])
                    {
                        self.pair(own, other);
                    }
                }
            }
        } else if a == b {
            let [left, right] = children(a);
            self.nodes(left, right);
            self.nodes(left, left);
            self.nodes(right, right);
        } else {
            let is_larger =
                !tree.is_leaf(a) && (tree.is_leaf(b) || first.items.len() > second.items.len());
            let [larger, smaller] = if is_larger { [a, b] } else { [b, a] };
            for child in children(larger) {
                self.nodes(child, smaller);
            }
        }
    }

    fn pair(&mut self, a: usize, b: usize) {
        let corners =
            |list: &[[f32; 3]]| [a, b].map(|triangle| vectors(list, self.triangles[triangle]));
        let moved = corners(self.lists[1]);
        if (self.is_found[a] && self.is_found[b])
            || moved[0].iter().any(|corner| moved[1].contains(corner)) && self.share_a_corner(a, b)
        {
            return;
        }
        let Some(weights) = self.meeting(moved) else { return };
        let rest = corners(self.lists[0]);
        let at = |[a, b, c]: [Vector3<f32>; 3], [u, v]: [f32; 2]| a + (b - a) * u + (c - a) * v;
        let was_apart = (at(rest[0], weights[0]) - at(rest[1], weights[1])).amax() > self.touching;
        if was_apart && self.meeting(rest).is_none() {
            for triangle in [a, b] {
                if !std::mem::replace(&mut self.is_found[triangle], true) {
                    self.found.push(at(moved[0], weights[0]).into());
                }
            }
        }
    }

    /// Whether they were neighbours in the input. Others may have been laid exactly on each other.
    fn share_a_corner(&self, a: usize, b: usize) -> bool {
        let [a, b] = [a, b].map(|triangle| vectors(self.lists[0], self.triangles[triangle]));
        a.iter().any(|corner| b.contains(corner))
    }

    /// The weights in each of two triangles of a point where they cross, or lie on each other and face the same way.
    fn meeting(&self, triangles: [[Vector3<f32>; 3]; 2]) -> Option<[[f32; 2]; 2]> {
        let origin = triangles[0][0];
        let triangles =
            triangles.map(|corners| corners.map(|corner| (corner - origin) * self.scale));
        let rounding = self.rounding * self.scale;
        let normals = triangles.map(|[a, b, c]| (b - a).cross(&(c - a)));
        for [own, other] in [[0, 1], [1, 0]] {
            let ordered = |mine: [f32; 2], theirs: [f32; 2]| {
                Some(if own == 0 { [mine, theirs] } else { [theirs, mine] })
            };
            let corners = triangles[own];
            let heights = corners.map(|corner| normals[other].dot(&(corner - triangles[other][0])));
            let least = rounding * normals[other].norm();
            if heights.iter().all(|height| height.abs() < least)
                && normals[0].dot(&normals[1]) > 0.0
            {
                let middle = (corners[0] + corners[1] + corners[2]) / 3.0;
                let weights =
                    Triangle::new(triangles[other].map(Into::into)).closest_weights(middle.into());
                if weights.iter().all(|&weight| weight > 0.01) {
                    return ordered([1.0 / 3.0; 2], [weights[1], weights[2]]);
                }
            } else if heights.iter().all(|&height| height >= -least)
                || heights.iter().all(|&height| height <= least)
            {
                return None;
            }
            for side in 0..3 {
                if let Some((t, weights)) =
                    pierced(&triangles[other], [corners[side], corners[(side + 1) % 3]], rounding)
                {
                    return ordered(super::probe::on_side(side, t), weights);
                }
            }
        }
        None
    }
}
