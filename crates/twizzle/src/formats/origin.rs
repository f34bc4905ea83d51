//! Keeps the detail of data that lies far from zero, by measuring it from an origin nearby.

use super::gaps::is_gap;
use crate::Bounds;

/// Past this, neighbouring `f32` values are a thousandth or more apart.
const FAR: f64 = 1e4;

/// Data this many of its own sizes away has lost three of an `f32`'s seven digits.
const FAR_IN_SIZES: f64 = 1e3;

/// Collects `f64` positions in about the memory of `f32` ones.
#[derive(Default)]
pub(super) struct Positions {
    rounded: Vec<[f32; 3]>,
    /// What rounding took from each, as far as the last one that might need it back.
    residuals: Vec<[f32; 3]>,
}

impl Positions {
    pub fn new(points: &[[f64; 3]]) -> Self {
        let rounded: Vec<_> = points.iter().map(|point| point.map(|value| value as f32)).collect();
        // A box ignores NaN, except in its first point.
        let first = rounded.iter().position(|point| !is_gap(point)).unwrap_or(rounded.len());
        let may_be_far = Bounds::of(&rounded[first..]).is_some_and(|bounds| {
            let distance = f64::from(bounds.min.coords.amax().max(bounds.max.coords.amax()));
            distance > FAR || distance > FAR_IN_SIZES * f64::from(bounds.size().amax())
        });
        let residual =
            |point: &[f64; 3]| point.map(|value| (value - f64::from(value as f32)) as f32);
        let residuals = if may_be_far { points.iter().map(residual).collect() } else { Vec::new() };
        Self { rounded, residuals }
    }

    /// Takes positions that have no more digits than these.
    pub fn exact(rounded: Vec<[f32; 3]>) -> Self {
        Self { rounded, residuals: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.rounded.len()
    }

    pub fn append(&mut self, other: &Self) {
        if !other.residuals.is_empty() {
            self.residuals.resize(self.rounded.len(), [0.0; 3]);
            self.residuals.extend_from_slice(&other.residuals);
        }
        self.rounded.extend_from_slice(&other.rounded);
    }

    /// The origin, and the positions measured from it.
    pub fn finish(self) -> ([f64; 3], Vec<[f32; 3]>) {
        let Self { mut rounded, residuals } = self;
        let step = sample_step(rounded.len());
        let sample = rounded.chunks(step).filter_map(|run| run.iter().find(|point| !is_gap(point)));
        let origin = choose(sample.map(|point| point.map(f64::from)));
        if origin != [0.0; 3] {
            let residuals = residuals.iter().chain(std::iter::repeat(&[0.0; 3]));
            for (point, residual) in rounded.iter_mut().zip(residuals) {
                *point = [0, 1, 2]
                    .map(|i| (f64::from(point[i]) - origin[i] + f64::from(residual[i])) as f32);
            }
        }
        (origin, rounded)
    }
}

/// How far apart to pick among `count` points, to have enough to choose an origin from.
pub(super) fn sample_step(count: usize) -> usize {
    (count / 500) | 1
}

/// Zero, unless most of the points lie far off. Scanners put missed returns at zero, so the
/// choice ignores the outermost tenth.
pub(super) fn choose(sample: impl Iterator<Item = [f64; 3]>) -> [f64; 3] {
    let sample: Vec<_> = sample.collect();
    let Some(last) = sample.len().checked_sub(1) else { return [0.0; 3] };
    let trim = sample.len() / 10;
    let spans = [0, 1, 2].map(|axis| {
        let order = crate::sorting::ascending(&mut sample.iter().map(|point| point[axis]));
        let ranked = |rank: usize| sample[order[rank]][axis];
        (ranked(last / 2), ranked(last - trim) - ranked(trim))
    });
    let distance = spans.iter().fold(0.0, |most, span| span.0.abs().max(most));
    let size = spans.iter().fold(0.0, |most, span| span.1.max(most));
    let far =
        (distance > FAR && distance > 4.0 * size) || (size > 0.0 && distance > FAR_IN_SIZES * size);
    if !far || !distance.is_finite() {
        return [0.0; 3];
    }
    // A multiple of a power of two subtracts exactly.
    let step = if size > 0.0 { size.log2().ceil().exp2() } else { 1.0 };
    spans.map(|(middle, _)| (middle / step).round() * step + 0.0)
}
