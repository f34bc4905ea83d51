//! The side that a bend goes to when nobody says, as a smooth function of its axis.

use std::f64::consts::{FRAC_PI_2, PI};

use nalgebra::Vector3;

/// The way round the ring, as parts of the other two coordinate axes, that faces away from the
/// pole. The pole points down whichever of the two is up, and no one would type it.
const AWAY_FROM_POLE: [f64; 2] = [0.6, 0.8];

/// A unit vector across the unit vector `direction`, given two coordinate axes to prefer.
///
/// For a direction that is square to the `first`, it is that axis, and for one along the `first` it
/// is the `second`. In between it turns smoothly. No such field on a sphere can be continuous
/// everywhere, and this one has a single pole, on the ring of directions square to the `first`.
pub(super) fn sideways(direction: Vector3<f64>, [first, second]: [usize; 2]) -> Vector3<f64> {
    let [preferred, fallback] = [first, second].map(|axis| Vector3::<f64>::ith(axis, 1.0));
    let height = direction[first];
    if height == 0.0 {
        return preferred;
    } else if height.abs() == 1.0 {
        return fallback;
    }
    let third = Vector3::<f64>::ith(3 - first - second, 1.0);
    let [a, b] = AWAY_FROM_POLE;
    let [zero, quarter] = [fallback * a + third * b, third * a - fallback * b];
    let azimuth_of = |vector: Vector3<f64>| vector.dot(&quarter).atan2(vector.dot(&zero));

    // The azimuth jumps by a whole turn on the pole's meridian. A wedge that closes at the ring
    // takes it back smoothly instead.
    let azimuth = azimuth_of(direction);
    let wedge = FRAC_PI_2 * height.abs();
    let from_meridian = PI - azimuth.abs();
    let periodic = if from_meridian < wedge {
        azimuth.signum() * from_meridian * (PI - wedge) / wedge
    } else {
        azimuth
    };

    // Pick a vector across the nearer end of the first axis, and carry it along the shortest arc.
    // One that points away from the direction's azimuth arrives at the ring as the first axis.
    let side = height.signum();
    let nearness = height.powi(4);
    let angle = periodic * (1.0 - nearness) + azimuth_of(-fallback * side) * nearness;
    let start = (zero * angle.cos() + quarter * angle.sin()) * -side;
    start - (preferred * side + direction) * (start.dot(&direction) / (1.0 + height.abs()))
}
