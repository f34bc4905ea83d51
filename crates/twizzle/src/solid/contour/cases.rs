//! The triangles for each of the 256 ways that a cell's corners can be inside or outside.
//!
//! They are derived from one rule for faces, so that two cells always agree on the face between them.

use std::sync::LazyLock;

/// A cell's edge: its lower corner, whose bits are x, y and z, and the axis that it runs along.
pub(super) type Edge = (usize, usize);

/// The cost of a diagonal that lies in a face. The next cell might use it too, which would give it four triangles.
const IN_A_FACE: usize = 1000;

pub(super) static CASES: LazyLock<Vec<Vec<[Edge; 3]>>> =
    LazyLock::new(|| (0..256).map(triangles).collect());

/// `inside` has a bit for each corner. The triangles face outward.
fn triangles(inside: usize) -> Vec<[Edge; 3]> {
    let mut segments = segments(inside);
    let mut triangles = Vec::new();
    while let Some([first, mut next]) = segments.pop() {
        let mut outline = vec![first];
        while let Some(found) = segments.iter().position(|segment| segment[0] == next) {
            outline.push(next);
            next = segments.swap_remove(found)[1];
        }
        triangles.extend(triangulate(&outline).1);
    }
    triangles
}

/// Where the surface crosses the cell's faces. Each run of outside corners is cut off, so where a
/// face has inside corners on one diagonal they are joined, and thin parts hold together.
fn segments(inside: usize) -> Vec<[Edge; 2]> {
    let is_inside = |corner: usize| inside >> corner & 1 == 1;
    let edge = |a: usize, b: usize| (a & b, (a ^ b).ilog2() as usize);
    let mut segments = Vec::new();
    for face in 0..6 {
        let axis = face / 2;
        let u = 1 << ((axis + 1) % 3);
        let v = 1 << ((axis + 2) % 3);
        // Anticlockwise, as seen from outside the cell.
        let ring = if face % 2 == 1 { [0, u, u | v, v] } else { [0, v, u | v, u] };
        let corner = |step: usize| ring[step % 4] | (face % 2) << axis;
        for start in 0..4 {
            if is_inside(corner(start)) && !is_inside(corner(start + 1)) {
                let mut end = start + 1;
                while !is_inside(corner(end + 1)) {
                    end += 1;
                }
                segments.push([
                    edge(corner(end), corner(end + 1)),
                    edge(corner(start), corner(start + 1)),
                ]);
            }
        }
    }
    segments
}

/// The triangles that fill an outline with the shortest diagonals, and the cost of those.
fn triangulate(outline: &[Edge]) -> (usize, Vec<[Edge; 3]>) {
    let last = outline.len() - 1;
    let mut best = (if last < 2 { 0 } else { usize::MAX }, Vec::new());
    for apex in 1..last {
        let mut cost = 0;
        let mut triangles = vec![[outline[0], outline[apex], outline[last]]];
        for side in [&outline[..=apex], &outline[apex..]] {
            if side.len() > 2 {
                let (inner, more) = triangulate(side);
                cost += inner + diagonal_cost(side[0], side[side.len() - 1]);
                triangles.extend(more);
            }
        }
        if cost < best.0 {
            best = (cost, triangles);
        }
    }
    best
}

/// The squared length between two edges' middles, in half cells.
fn diagonal_cost(a: Edge, b: Edge) -> usize {
    let mut cost = 0;
    for axis in 0..3 {
        let middle = |(corner, along): Edge| 2 * (corner >> axis & 1) + usize::from(along == axis);
        cost += middle(a).abs_diff(middle(b)).pow(2);
        if middle(a) == middle(b) && middle(a) != 1 {
            cost += IN_A_FACE;
        }
    }
    cost
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_case_has_a_diagonal_in_a_face() {
        for (inside, triangles) in CASES.iter().enumerate() {
            let segments = segments(inside);
            let sides = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
            let in_faces = Vec::from_iter(sides.filter(|&[a, b]| diagonal_cost(a, b) >= IN_A_FACE));
            assert_eq!(in_faces.len(), segments.len());
            assert!(in_faces.iter().all(|side| segments.contains(side)));
        }
    }
}
