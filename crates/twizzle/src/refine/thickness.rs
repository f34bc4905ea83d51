//! Finer tolerances for thin walls, which would otherwise pinch or cross.

use super::surface::Surface;
use crate::spatial::boxes::{BoxTree, around};
use crate::spatial::triangle::pierced;

/// A wall's tolerance is its thickness over this, but no more than `FINEST` times finer than the model's.
const TOLERANCES_PER_WALL: f32 = 25.0;
const FINEST: f32 = 8.0;

/// Only this many faces are measured, which are those that are farthest off.
const MOST_FACES: usize = 8192;

/// A wall's other side faces within 60° of the opposite way. Any other is just the next face round a corner.
const OPPOSITE: f32 = -0.5;

/// The faces that are on thin walls, each with its tolerance.
pub(super) fn tolerances(surface: &Surface, tolerance: f32) -> Vec<(u32, f32)> {
    let over = |least: f32| {
        let mut faces = Vec::new();
        for (face, number) in surface.faces.iter().zip(0_u32..) {
            if surface.fits[number as usize].error > least && !face.is_segment() {
                faces.push(number);
            }
        }
        faces
    };
    let mut least = tolerance / FINEST;
    let mut measured = over(least);
    while measured.len() > MOST_FACES {
        least *= 2.0;
        measured = over(least);
    }
    let walls = if surface.faces.len() <= 2 * MOST_FACES && !measured.is_empty() {
        over(-1.0)
    } else {
        measured.clone()
    };
    let scale = surface.points.size.recip();
    let corners = |face: u32| {
        surface.points.at_rest(surface.faces[face as usize].points).map(|corner| corner * scale)
    };
    let normal = |face: u32| {
        let [a, b, c] = corners(face);
        (b - a).cross(&(c - a)).try_normalize(0.0).unwrap_or_default()
    };
    let tree = BoxTree::new(&Vec::from_iter(walls.iter().map(|&face| around(corners(face)))));
    let mut thin = Vec::new();
    for face in measured {
        let [a, b, c] = corners(face);
        let outward = normal(face);
        let from = (a + b + c) / 3.0;
        let to = from - outward * (TOLERANCES_PER_WALL * tolerance * scale);
        let mut nearest = 1_f32;
        tree.visit(around([from, to, to]), &mut |item| {
            let wall = walls[item as usize];
            if let Some((share, _)) =
                pierced(&corners(wall), [from, to], 4.0 * surface.points.shortest * scale)
                && normal(wall).dot(&outward) < OPPOSITE
            {
                nearest = nearest.min(share);
            }
        });
        if nearest < 1.0 {
            thin.push((face, tolerance * nearest.max(FINEST.recip())));
        }
    }
    thin
}
