//! Turning real spherical harmonics, which have the Condon–Shortley phase.
//!
//! A rotation keeps each degree to itself, and `2l + 1` directions determine degree `l`. So the
//! turned function is evaluated in that many directions, and its coefficients are solved for.

use std::f64::consts::PI;

use nalgebra::{Matrix3, Vector3};

/// The harmonic of degree zero.
pub(super) const CONSTANT: f64 = 0.282_094_791_773_878_14;

/// Scans stop at degree 3, and a few tools at 4.
const HIGHEST_DEGREE: usize = 4;
const WIDEST: usize = 2 * HIGHEST_DEGREE + 1;

/// A number for each order of one degree, from `-l` to `l`.
type Band = [f64; WIDEST];

pub(super) struct Harmonics {
    per_channel: usize,
    degrees: Vec<Degree>,
}

struct Degree {
    number: usize,
    /// What normalises each order from 0 up.
    factors: Vec<f64>,
    directions: Vec<Vector3<f64>>,
    /// Takes the values in those directions to coefficients.
    solution: Vec<Band>,
}

impl Harmonics {
    /// For splats that have this many coefficients for each channel, beyond the base colour.
    pub fn new(per_channel: usize) -> Self {
        let present = (1..=HIGHEST_DEGREE).filter(|degree| degree * (degree + 2) <= per_channel);
        Self { per_channel, degrees: present.map(Degree::new).collect() }
    }

    /// Afterwards the splat shows along `rotation * d` the colour that it showed along `d`.
    pub fn turn(&self, rotation: &Matrix3<f64>, coefficients: &mut [&mut [f64]], splat: usize) {
        for degree in &self.degrees {
            let width = degree.directions.len();
            let mut bases = [[0.0; WIDEST]; WIDEST];
            for (basis, direction) in bases.iter_mut().zip(&degree.directions) {
                *basis = degree.basis(&rotation.tr_mul(direction));
            }
            for channel in coefficients.chunks_exact_mut(self.per_channel) {
                let columns = &mut channel[degree.number.pow(2) - 1..][..width];
                let mut old = [0.0; WIDEST];
                for (old, column) in old.iter_mut().zip(&*columns) {
                    *old = column[splat];
                }
                let values = bases.each_ref().map(|basis| dot(basis, &old));
                for (column, row) in columns.iter_mut().zip(&degree.solution) {
                    column[splat] = dot(row, &values);
                }
            }
        }
    }
}

impl Degree {
    fn new(number: usize) -> Self {
        let width = 2 * number + 1;
        let factorial = |n: usize| (1..=n).product::<usize>() as f64;
        let factor = |order: usize| {
            let share = factorial(number - order) / factorial(number + order);
            (width as f64 / (4.0 * PI) * share * if order == 0 { 1.0 } else { 2.0 }).sqrt()
        };
        // On one cone the orders are a Fourier series. No Legendre function is near zero on this one.
        let (sine, cosine) = 0.78_f64.sin_cos();
        let direction = |index: usize| {
            let (y, x) = (2.0 * PI * index as f64 / width as f64).sin_cos();
            Vector3::new(x * sine, y * sine, cosine)
        };
        let mut degree = Self {
            number,
            factors: (0..=number).map(factor).collect(),
            directions: Vec::from_fn(width, direction),
            solution: vec![[0.0; WIDEST]; width],
        };
        // The orders' samples are orthogonal, so each coefficient is a projection.
        let bases: Vec<Band> = degree.directions.iter().map(|it| degree.basis(it)).collect();
        for (order, row) in degree.solution.iter_mut().enumerate() {
            let square: f64 = bases.iter().map(|basis| basis[order].powi(2)).sum();
            for (weight, basis) in row.iter_mut().zip(&bases) {
                *weight = basis[order] / square;
            }
        }
        degree
    }

    /// Each of the degree's harmonics, in a unit direction.
    fn basis(&self, direction: &Vector3<f64>) -> Band {
        let mut band = [0.0; WIDEST];
        // The real and imaginary parts of (x + iy)^order, and the Legendre function of that
        // degree and order without its power of the sine.
        let [mut real, mut imaginary, mut diagonal] = [1.0, 0.0, 1.0];
        for (order, factor) in self.factors.iter().enumerate() {
            let [mut before, mut legendre] = [0.0, diagonal];
            for degree in order + 1..=self.number {
                let next = (2 * degree - 1) as f64 * direction.z * legendre
                    - (degree + order - 1) as f64 * before;
                [before, legendre] = [legendre, next / (degree - order) as f64];
            }
            band[self.number - order] = factor * legendre * imaginary;
            band[self.number + order] = factor * legendre * real;
            [real, imaginary] = [
                real * direction.x - imaginary * direction.y,
                real * direction.y + imaginary * direction.x,
            ];
            diagonal *= -((2 * order + 1) as f64);
        }
        band
    }
}

fn dot(a: &Band, b: &Band) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
