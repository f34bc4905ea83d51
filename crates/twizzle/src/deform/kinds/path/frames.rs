//! A path as a table of frames that turn as little as they can (Bishop 1975).

use nalgebra::{Quaternion, Vector4};

use super::path::Path;
use crate::deform::Axis;
use crate::deform::curve::{Point, smoothly};

/// One station of the table: its point and scale, its rotation, and the bow of the span after it.
pub(super) type Station = [[f32; 4]; 3];

/// The spans for each of a path's segments, and the fewest and the most that are taken without
/// looking at its shape. The most fit the 16 KiB that every driver gives a uniform block.
const SPANS_PER_SEGMENT: usize = 32;
const USUAL_SPANS: [usize; 2] = [64, 320];

/// A path that needs more gets up to this many, which fit 64 KiB, or 8 for each of its segments.
const MOST_SPANS: usize = 1280;

/// The most that the curve should turn within a span, in radians.
const SHARPEST_TURN: f64 = 0.25;

/// The most that keeping upright may roll a frame: this many times the curve's own turn, and this
/// many radians over the whole path. That holds it upright on slopes of up to 60°.
const ROLL_PER_TURN: f64 = 2.0;
const FREE_ROLL: f64 = 10.0;

/// How many equal spans follow a path closely.
pub(super) fn spans_for(path: &Path) -> usize {
    let segments = path.curve.segments();
    let usual = (SPANS_PER_SEGMENT * segments).clamp(USUAL_SPANS[0], USUAL_SPANS[1]);
    let most = MOST_SPANS.max(8 * segments).min(2 * Path::LIMIT);
    let mut sharpest = 0_f64;
    let mut last = Point::zeros();
    path.curve.walk(most, &mut |_, _, velocity| {
        sharpest = sharpest.max(angle_between(last, velocity));
        last = velocity;
    });
    let rolled =
        path.rolls.array_windows().fold(0.0, |most, [from, to]| (to - from).abs().max(most));
    let turning = (sharpest * most as f64).max(2.0 * f64::from(rolled) * path.rolls.len() as f64);
    ((turning / SHARPEST_TURN) as usize).max(8 * path.scales.len()).clamp(usual, most)
}

/// Fills two or more stations, in an axis's own frame.
pub(super) fn fill(path: &Path, axis: &Axis, stations: &mut [Station]) {
    let spans = stations.len() - 1;
    let sides = [axis.toward(), axis.direction().cross(&axis.toward()), axis.direction()]
        .map(|side| side.cast::<f64>());
    let local = |vector: Point| Point::from(sides.map(|side| side.dot(&vector)));
    let up = path.up.map(local);
    // The model's own upper side. One that stands along `up` lies down with `toward` on top.
    let top =
        up.and_then(|up| Point::new(up.x, up.y, 0.0).try_normalize(1e-3)).unwrap_or(Point::x());
    let mut rotation = Quaternion::identity();
    let mut first = rotation;
    let mut tangent = Point::z();
    let spacing = path.curve.length() / spans as f64;
    path.curve.walk(spans, &mut |number, point, velocity| {
        let next = local(velocity).try_normalize(1e-9 * spacing).unwrap_or(tangent);
        let halfway = (tangent + next).try_normalize(1e-6);
        let turn = match halfway {
            Some(halfway) => Quaternion::from_parts(tangent.dot(&halfway), tangent.cross(&halfway)),
            None => Quaternion::from_imag(rotated(rotation, top)),
        };
        rotation = turn * rotation;
        if let Some(up) = up {
            let most = if number == 0 {
                f64::MAX
            } else {
                ROLL_PER_TURN * angle_between(tangent, next) + FREE_ROLL / spans as f64
            };
            let side = rotated(rotation, top);
            let [cos, sin] = [side.dot(&up), next.cross(&side).dot(&up)];
            if cos.hypot(sin) > 1e-3 {
                rotation *= roll(sin.atan2(cos).clamp(-most, most));
            }
        }
        if number == 0 {
            first = rotation;
        } else {
            // A parabola that leaves and arrives along the tangents stands this far off its chord.
            let bow = (tangent - next) * (spacing / 2.0);
            stations[number - 1][2] = [bow.x as f32, bow.y as f32, bow.z as f32, 0.0];
        }
        tangent = next;
        let point = local(point - axis.origin().coords.cast());
        stations[number][0] = [point.x as f32, point.y as f32, point.z as f32, 1.0];
        stations[number][1] = rotation.coords.map(|value| value as f32).into();
    });

    // A closed curve's frames come back rolled. That is taken off evenly along the way.
    let back = rotation.conjugate() * first;
    let leftover = if path.curve.is_closed { 2.0 * (back.k / back.w).atan() } else { 0.0 };
    for (number, [point, rotation, _]) in stations.iter_mut().enumerate() {
        let share = number as f32 / spans as f32;
        let angle =
            leftover * f64::from(share) + f64::from(smoothly(&path.rolls, share).unwrap_or(0.0));
        let rolled = Quaternion::from(rotation.map(f64::from)) * roll(angle);
        *rotation = rolled.coords.map(|value| value as f32).into();
        point[3] = smoothly(&path.scales, share).unwrap_or(1.0);
    }
}

fn angle_between(a: Point, b: Point) -> f64 {
    a.cross(&b).norm().atan2(a.dot(&b) + 0.0)
}

/// A rotation about z.
fn roll(angle: f64) -> Quaternion<f64> {
    let (sin, cos) = (angle / 2.0).sin_cos();
    Quaternion::new(cos, 0.0, 0.0, sin)
}

fn rotated(rotation: Quaternion<f64>, vector: Point) -> Point {
    (rotation * Quaternion::from_imag(vector) * rotation.conjugate()).imag()
}

/// Limits to how fast the centre line moves, and a point one unit from it does beside that, for each span.
pub(super) fn greatest_moves(stations: &[Station]) -> [f32; 2] {
    let mut most = [0_f32; 2];
    for pair in stations.array_windows() {
        let [[point, rotation, bow], [next_point, next_rotation, _]] =
            pair.map(|rows| rows.map(Vector4::from));
        let chord = next_point - point;
        // Half way between two unit quaternions, their blend is shortest and turns the fastest.
        let turn = 4.0 * (next_rotation - rotation).norm() / (next_rotation + rotation).norm();
        most[0] = most[0].max(chord.xyz().norm() + bow.norm());
        most[1] = most[1].max(turn * point.w.max(next_point.w) + chord.w.abs());
    }
    most
}
