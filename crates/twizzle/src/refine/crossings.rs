//! Where a deformed solid runs into itself.

use nalgebra::Vector3;

use super::Refiner;
use super::points::vectors;
use super::welds::Welds;
use crate::error::Result;
use crate::model::gather;
use crate::spatial::boxes::{BoxTree, around, touch};
use crate::spatial::triangle::{Triangle, pierced};
use crate::{Bounds, Deform, Deformer, Model};

/// The search stops when it has found this many.
const MOST_FOUND: usize = 20_000;

/// Two places that were within this many tolerances of each other in the input touched there already.
const TOUCHING: f32 = 4.0;

/// Depths under this share of the tolerance only graze, and under this of the largest coordinate are rounding.
const GRAZING: f32 = 0.05;
const ROUNDING: f32 = 2e-6;

/// The vertices round which the deformation's curvature is sampled.
const SAMPLES: usize = 256;

/// Over a distance in which the deformation strays from a straight line by less than this share
/// of it, it turns by under 60°, and cannot bring two points together unless it folds.
const STRAIGHT: f32 = 0.25;

/// Cells along the longest side, for the first and quick look.
const CELLS: usize = 16;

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
    let mut is_welded = vec![false; rest.len()];
    for set in &welds.vertices {
        for &vertex in set {
            is_welded[place(vertex)] = true;
            moved[place(vertex)] = moved[place(set[0])];
        }
    }
    for &[part, cap] in &welds.caps {
        let cap = &mut triangles[starts[part as usize][1] + cap as usize];
        *cap = [cap[0]; 3];
    }

    // Steps at either end of the stack that bring no points together play no part in what is kept apart.
    let first = steps.iter().take_while(|step| step.is_one_to_one()).count();
    let first =
        if steps.get(first).is_some_and(|step| step.is_beside_previous) { 0 } else { first };
    let last = steps.iter().rposition(|step| !step.is_one_to_one()).map_or(first, |last| last + 1);
    let mut arriving = rest.clone();
    steps[..first].apply(&rest, &mut arriving)?;
    let box_of =
        |list: &[[f32; 3]], triangle: u32| around(vectors(list, triangles[triangle as usize]));
    let reach = reach(&steps[first..last], &arriving, whole)?;
    if triangles.len() > CELLS.pow(3) && !may_meet(&triangles, [&arriving, &moved], reach) {
        return Ok(Vec::new());
    }
    let boxes =
        Vec::from_iter((0..triangles.len() as u32).map(|triangle| box_of(&moved, triangle)));
    let tree = BoxTree::new(&boxes);
    let boxes = gather(&boxes, &tree.items);
    let earlier_boxes =
        Vec::from_iter(tree.items.iter().map(|&triangle| box_of(&arriving, triangle)));
    let mut node_boxes = vec![whole; tree.nodes.len()];
    for (number, node) in tree.nodes.iter().enumerate().rev() {
        node_boxes[number] = if tree.is_leaf(number) {
            earlier_boxes[node.items.clone()].iter().copied().reduce(Bounds::union).unwrap_or(whole)
        } else {
            node_boxes[number + 1].union(node_boxes[tree.nodes[number + 1].next])
        };
    }
    let largest = super::points::largest_coordinate(Some(tree.nodes[0].bounds));
    let mut search = Search {
        triangles: &triangles,
        lists: [&rest, &moved],
        is_welded: &is_welded,
        tree: &tree,
        boxes: [&earlier_boxes, &boxes],
        node_boxes: &node_boxes,
        scale: (2.0 * whole.radius()).recip(),
        reach,
        touching: TOUCHING * tolerance,
        rounding: (ROUNDING * largest).max(GRAZING * tolerance),
        is_found: vec![false; triangles.len()],
        found: Vec::new(),
    };
    search.nodes(0, 0);
    Ok(if search.found.is_empty() || !model.is_closed() { Vec::new() } else { search.found })
}

/// Whether any two cells' triangles touch once they are moved, and were not within `reach` before.
/// One pass clears a gentle stack, which spares a dense mesh its tree.
fn may_meet(triangles: &[[u32; 3]], [before, moved]: [&[[f32; 3]]; 2], reach: f32) -> bool {
    let Some(whole) = Bounds::of(before) else { return false };
    let scale = CELLS as f32 / whole.size().max();
    let mut cells: Vec<Option<[Bounds; 2]>> = vec![None; CELLS.pow(3)];
    for (&point, &place) in before.iter().zip(moved) {
        let index =
            |axis: usize| (((point[axis] - whole.min[axis]) * scale) as usize).min(CELLS - 1);
        let dot = |at: [f32; 3]| Bounds { min: at.into(), max: at.into() };
        let (a, b) = (dot(point), dot(place));
        let cell = cells[(index(2) * CELLS + index(1)) * CELLS + index(0)].get_or_insert([a, b]);
        *cell = [cell[0].union(a), cell[1].union(b)];
    }
    // A triangle belongs to its first corner's cell, and reaches this far out of it.
    let overhang = |list: &[[f32; 3]]| {
        triangles.iter().fold(Vector3::zeros(), |most: Vector3<f32>, &triangle| {
            let [a, b, c] = vectors(list, triangle);
            most.sup(&(b - a).abs().sup(&(c - a).abs()))
        })
    };
    let margins = [overhang(before), overhang(moved)];
    let grown = |Bounds { min, max }, margin| Bounds { min: min - margin, max: max + margin };
    let cells =
        cells.into_iter().flatten().map(|[a, b]| [grown(a, margins[0]), grown(b, margins[1])]);
    let cells = Vec::from_iter(cells);
    let meet =
        |a: &[Bounds; 2], b: &[Bounds; 2]| touch(&a[1], &b[1]) && !are_within(reach, a[0], b[0]);
    cells.iter().enumerate().any(|(number, a)| cells[number..].iter().any(|b| meet(a, b)))
}

fn are_within(reach: f32, a: Bounds, b: Bounds) -> bool {
    let Bounds { min, max } = a.union(b);
    (max.x - min.x < reach) & (max.y - min.y < reach) & (max.z - min.z < reach)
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
    /// The vertices, at rest and deformed.
    lists: [&'a [[f32; 3]]; 2],
    /// The triangles' boxes in the tree's order: where the reach is measured, and deformed.
    boxes: [&'a [Bounds]; 2],
    is_welded: &'a [bool],
    tree: &'a BoxTree,
    /// The nodes' boxes where the reach is measured.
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
    /// Searches between two nodes, or within one.
    fn nodes(&mut self, a: usize, b: usize) {
        let tree = self.tree;
        let [first, second] = [&tree.nodes[a], &tree.nodes[b]];
        if self.found.len() >= MOST_FOUND
            || !touch(&first.bounds, &second.bounds)
            || are_within(self.reach, self.node_boxes[a], self.node_boxes[b])
        {
            return;
        }
        let children = |node: usize| [node + 1, tree.nodes[node + 1].next];
        if tree.is_leaf(a) && tree.is_leaf(b) {
            let [earlier, boxes] = self.boxes;
            for own in first.items.clone().filter(|&own| touch(&boxes[own], &second.bounds)) {
                let start = if a == b { own + 1 } else { second.items.start };
                let mut touching = 0_u32;
                for (bit, other) in boxes[start..second.items.end].iter().enumerate() {
                    touching |= u32::from(touch(&boxes[own], other)) << bit;
                }
                while touching != 0 {
                    let other = start + touching.trailing_zeros() as usize;
                    touching &= touching - 1;
                    if !are_within(self.reach, earlier[own], earlier[other]) {
                        self.pair(tree.items[own] as usize, tree.items[other] as usize);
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
        let [first, second] = [self.triangles[a], self.triangles[b]];
        let are_neighbors = first.iter().fold(false, |any, vertex| any | second.contains(vertex));
        // Shells that overlap up to a joint also cross there, from one side of it to the other.
        let is_at_joint =
            |corners: [u32; 3]| corners.iter().any(|&vertex| self.is_welded[vertex as usize]);
        if are_neighbors
            || (is_at_joint(first) && is_at_joint(second))
            || (self.is_found[a] && self.is_found[b])
        {
            return;
        }
        let [rest, moved] = self.lists;
        let [rest, moved] = [
            [vectors(rest, first), vectors(rest, second)],
            [vectors(moved, first), vectors(moved, second)],
        ];
        // Neighbours across a seam. Corners that only the stack has brought together do not count.
        let is_shared = |own: usize| {
            (0..3).any(|other| rest[0][own] == rest[1][other] && moved[0][own] == moved[1][other])
        };
        if (0..3).any(is_shared) {
            return;
        }
        let Some(weights) = self.meeting(moved) else { return };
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

    /// The weights in each of two triangles of a point where they cross, or lie on each other and face the same way.
    fn meeting(&self, triangles: [[Vector3<f32>; 3]; 2]) -> Option<[[f32; 2]; 2]> {
        let origin = triangles[0][0];
        let local = |[a, b, c]: [Vector3<f32>; 3]| {
            [(a - origin) * self.scale, (b - origin) * self.scale, (c - origin) * self.scale]
        };
        let normal = |[a, b, c]: [Vector3<f32>; 3]| (b - a).cross(&(c - a));
        let triangles = [local(triangles[0]), local(triangles[1])];
        let normals = [normal(triangles[0]), normal(triangles[1])];
        let rounding = self.rounding * self.scale;
        for [own, other] in [[0, 1], [1, 0]] {
            let ordered = |mine: [f32; 2], theirs: [f32; 2]| {
                Some(if own == 0 { [mine, theirs] } else { [theirs, mine] })
            };
            let corners = triangles[own];
            let height =
                |corner: usize| normals[other].dot(&(corners[corner] - triangles[other][0]));
            let heights = [height(0), height(1), height(2)];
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
