//! Deciding how to turn shapes about their up axis, so that they face the same way.

use std::f32::consts::FRAC_PI_2;

use nalgebra::{Rotation3, Vector3};

use super::Choreography;
use crate::error::Result;
use crate::matching::Matcher;
use crate::sample::{Sampler, Shape};

/// Points that stand for a shape. So few are matched exactly in a few milliseconds.
const POINTS: usize = 400;

/// For no turn and for one, two and three quarter turns: what the matching's cost is multiplied by.
/// A turn must help clearly, and one that shows a shape's back most of all.
const HANDICAPS: [f32; 4] = [1.0, 1.3, 1.8, 1.3];

/// Added to each mean squared way, in the sphere of radius 1. Smaller differences are sampling noise.
const NOISE: f32 = 0.01;

/// Each shape's turn in radians: the one that it was given or, if the shapes are fitted, the
/// quarter turn that best suits the shape before it. A picture only turns if told to.
pub(super) fn turns(shapes: &[Shape], plan: &Choreography) -> Result<Vec<f32>> {
    let given = |number: usize| plan.turns.get(number).copied().flatten();
    let is_free = |number: usize| {
        plan.fit
            && (1..shapes.len()).contains(&number)
            && given(number).is_none()
            && matches!(shapes[number], Shape::Model(_))
    };
    let mut turns = Vec::new();
    let mut before = Vec::new();
    for (number, shape) in shapes.iter().enumerate() {
        let mut turn = given(number).unwrap_or(0.0);
        if is_free(number) || is_free(number + 1) {
            let points = Sampler::new(POINTS)
                .with_fit(true)
                .sample(shape)?
                .parts
                .swap_remove(0)
                .mesh
                .positions;
            if is_free(number) {
                turn = best_turn(&before, &points)?;
            }
            before = turned(&points, turn);
        }
        turns.push(turn);
    }
    Ok(turns)
}

fn best_turn(before: &[[f32; 3]], points: &[[f32; 3]]) -> Result<f32> {
    let mut best = (f32::MAX, 0.0);
    for (quarters, handicap) in HANDICAPS.into_iter().enumerate() {
        let turn = [0.0, 1.0, 2.0, -1.0][quarters] * FRAC_PI_2;
        let points = turned(points, turn);
        let partners = Matcher::new().pair(before, &points)?.apply(&points)?;
        let squares = before
            .iter()
            .zip(partners)
            .map(|(&a, b)| (Vector3::from(a) - Vector3::from(b)).norm_squared());
        let cost = (squares.sum::<f32>() / POINTS as f32 + NOISE) * handicap;
        if cost < best.0 {
            best = (cost, turn);
        }
    }
    Ok(best.1)
}

/// Turned about +Y, and from their own centroid.
fn turned(points: &[[f32; 3]], turn: f32) -> Vec<[f32; 3]> {
    let centroid =
        points.iter().map(|&point| Vector3::from(point)).sum::<Vector3<f32>>() / POINTS as f32;
    let rotation = Rotation3::from_axis_angle(&Vector3::y_axis(), turn);
    points.iter().map(|&point| (rotation * (Vector3::from(point) - centroid)).into()).collect()
}
