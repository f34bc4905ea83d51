//! Undoing a stack at one point, step by step, by Newton's method.

use nalgebra::Vector3;

use super::{Deformer, jacobian};
use crate::error::{Error, Result, require_finite};

/// Places along an axis that are tried as starts, since a curled one passes a point many times.
const STATIONS: usize = 96;

/// How far an open range is searched, in distances of the point from the axis's origin.
const OPEN_REACH: f32 = 4.0;

const MOST_STEPS: usize = 24;
const MOST_HALVINGS: usize = 10;

/// A point is found when it misses by under this share of the coordinates involved.
const NEAR: f32 = 2e-5;

/// Space counts as crushed where a step leaves less than this of its volume.
const LEAST_VOLUME: f64 = 1e-8;

pub(super) fn of(steps: &[Deformer], moved: [f32; 3]) -> Result<[f32; 3]> {
    require_finite("the point", &moved)?;
    let mut point = Vector3::from(moved);
    for group in steps.chunk_by(|_, next| next.is_beside_previous).rev() {
        point = source(group, point).ok_or(Error::NoInverse)?;
    }
    Ok(point.into())
}

fn at(group: &[Deformer], point: Vector3<f32>) -> (Vector3<f32>, nalgebra::Matrix3<f64>) {
    let (moved, jacobian) = jacobian::at(group, point.into(), jacobian::NO_VERTEX);
    (moved.into(), jacobian)
}

fn source(group: &[Deformer], goal: Vector3<f32>) -> Option<Vector3<f32>> {
    let mut best = solve(group, goal, goal);
    if best.is_some() && group.iter().all(Deformer::is_one_to_one) {
        return best;
    }
    for step in group {
        let (origin, direction) = (step.axis.origin().coords, step.axis.direction());
        let [low, high] = searched_range(step, (goal - origin).norm());
        let place = |station: usize| {
            origin + direction * (low + (high - low) * station as f32 / STATIONS as f32)
        };
        // Each of the axis's near passes is a start.
        let mut gaps = [f32::MAX; 3];
        for next in 0..=STATIONS + 1 {
            gaps = [
                gaps[1],
                gaps[2],
                if next > STATIONS { f32::MAX } else { (at(group, place(next)).0 - goal).norm() },
            ];
            if gaps[1] < gaps[0]
                && gaps[1] <= gaps[2]
                && let Some(found) = solve(group, goal, place(next - 1))
                && best.is_none_or(|best| {
                    remoteness(group, found) < (1.0 - 1e-3) * remoteness(group, best)
                })
            {
                best = Some(found);
            }
        }
    }
    best
}

/// The stretch of its axis that a step curls.
fn searched_range(step: &Deformer, distance: f32) -> [f32; 2] {
    let [low, high] = step.axis.range();
    match (step.parameter("start"), step.parameter("length")) {
        (Some(start), Some(length)) => [start, start + length],
        _ if (high - low).is_finite() => [low, high],
        _ => [low.max(-OPEN_REACH * distance), high.min(OPEN_REACH * distance)],
    }
}

/// How far a point is from the steps' axes within their ranges. Of two that are as far, the one
/// nearer the origin comes first.
fn remoteness(group: &[Deformer], point: Vector3<f32>) -> f32 {
    let from_range = |step: &Deformer| {
        let offset = point - step.axis.origin().coords;
        let [low, high] = searched_range(step, f32::MAX);
        let along = offset.dot(&step.axis.direction());
        (offset - step.axis.direction() * along.max(low).min(high)).norm() + 1e-2 * along.abs()
    };
    group.iter().map(from_range).fold(f32::MAX, f32::min)
}

fn solve(group: &[Deformer], goal: Vector3<f32>, mut point: Vector3<f32>) -> Option<Vector3<f32>> {
    let (mut moved, mut jacobian) = at(group, point);
    for _ in 0..MOST_STEPS {
        let miss = goal - moved;
        let Some(inverse) = jacobian.try_inverse() else { break };
        let whole = (inverse * miss.cast::<f64>()).cast::<f32>();
        // A full step can overshoot, so it is halved until it helps.
        let tries = (0..MOST_HALVINGS).map(|halvings| point + whole / (1 << halvings) as f32);
        let mut tried = tries.map(|next| (next, at(group, next)));
        // A miss is measured back at the source, since a twist can make a small one there look large.
        let back = |moved: Vector3<f32>| (inverse * (goal - moved).cast::<f64>()).norm();
        let Some(better) = tried
            .find(|(_, (next, _))| back(*next) < back(moved) || (goal - next).norm() < miss.norm())
        else {
            break;
        };
        (point, (moved, jacobian)) = better;
        if miss.amax() <= 0.01 * NEAR * goal.amax() {
            break;
        }
    }
    let scale = goal.amax() + point.amax() + group[0].axis.origin().coords.amax();
    ((goal - moved).amax() <= NEAR * scale && jacobian.determinant() > LEAST_VOLUME)
        .then_some(point)
}
