//! The principal axes of a matrix, by one-sided Jacobi rotations (Hestenes 1958).
//!
//! The method keeps the digits of a thin splat's smallest radius, which forming the covariance
//! would lose, and leaves axes that are square to each other already in their order.

use nalgebra::{Matrix3, Rotation3, UnitQuaternion, Vector3};

/// The most Jacobi sweeps. A 3×3 matrix needs four or five.
const MOST_SWEEPS: usize = 16;

/// Columns whose angle has a smaller cosine count as square to each other.
const SQUARE_ENOUGH: f64 = 1e-9;

pub(super) struct Ellipsoid {
    pub rotation: UnitQuaternion<f64>,
    pub radii: Vector3<f64>,
}

impl Ellipsoid {
    /// What a matrix makes of the unit sphere, if that is finite.
    pub fn spanned_by(mut axes: Matrix3<f64>) -> Option<Self> {
        orthogonalize(&mut axes);
        let radii = Vector3::from_fn(|axis, _| axes.column(axis).norm());
        let rotation = Rotation3::from_matrix_unchecked(right_handed_frame(&axes));
        radii.sum().is_finite().then(|| Self { rotation: rotation.into(), radii })
    }
}

/// The rotation, or mirroring, in a matrix's polar decomposition.
pub(super) fn rotation_of(matrix: &Matrix3<f64>) -> Matrix3<f64> {
    let mut axes = *matrix;
    let turns = orthogonalize(&mut axes);
    let mut frame = right_handed_frame(&axes);
    for (mut direction, axis) in frame.column_iter_mut().zip(axes.column_iter()) {
        if direction.dot(&axis) < 0.0 {
            direction.neg_mut();
        }
    }
    frame * turns.transpose()
}

/// Multiplies `axes` by the rotation that makes its columns square to each other, and returns it.
fn orthogonalize(axes: &mut Matrix3<f64>) -> Matrix3<f64> {
    let mut turns = Matrix3::identity();
    for _ in 0..MOST_SWEEPS {
        let mut is_done = true;
        for (first, second) in [(0, 1), (0, 2), (1, 2)] {
            let squares = [first, second].map(|axis| axes.column(axis).norm_squared());
            let overlap = axes.column(first).dot(&axes.column(second));
            if overlap.abs() <= SQUARE_ENOUGH * (squares[0] * squares[1]).sqrt() {
                continue;
            }
            is_done = false;
            // The smaller of the two angles that zero the overlap.
            let cotangent = (squares[1] - squares[0]) / (2.0 * overlap);
            let tangent = cotangent.signum() / (cotangent.abs() + (1.0 + cotangent.powi(2)).sqrt());
            let cosine = (1.0 + tangent * tangent).sqrt().recip();
            for matrix in [&mut *axes, &mut turns] {
                let [a, b] = [first, second].map(|axis| matrix.column(axis) * cosine);
                matrix.set_column(first, &(a - b * tangent));
                matrix.set_column(second, &(b + a * tangent));
            }
        }
        if is_done {
            break;
        }
    }
    turns
}

/// Unit vectors along columns that are square to each other. The shortest may be reversed, and one
/// of no length is made up.
fn right_handed_frame(axes: &Matrix3<f64>) -> Matrix3<f64> {
    let shortest = Vector3::from_fn(|axis, _| axes.column(axis).norm_squared()).imin();
    let [next, last] = [1, 2].map(|step| (shortest + step) % 3);
    let across = |v: Vector3<f64>| v.cross(&Vector3::ith(v.iamin(), 1.0)).normalize();
    let [a, b] = match [next, last].map(|axis| axes.column(axis).try_normalize(0.0)) {
        [Some(a), Some(b)] => [a, b],
        [Some(a), None] => [a, across(a)],
        [None, Some(b)] => [across(b), b],
        [None, None] => return Matrix3::identity(),
    };
    let mut frame = Matrix3::zeros();
    frame.set_column(next, &a);
    frame.set_column(last, &b);
    frame.set_column(shortest, &a.cross(&b));
    frame
}
