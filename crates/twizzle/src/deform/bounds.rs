//! A box round all that a deformer does to a box.

use std::cell::Cell;

use nalgebra::{Point3, Vector3};

use super::deformer::Deformer;
use super::{Job, intervals, run};
use crate::Bounds;
use crate::real::{BLOCK, Interval, Real};

/// The box grows by this share of its largest coordinate, for rounding.
const ROUNDING: f32 = 1e-5;

/// Cross-sections are added until the margin between them is this share of the box's size.
const MARGIN: f32 = 0.01;

/// Likewise for the shares of a limited step's amount, and the most of those.
const SWING_MARGIN: f32 = 0.02;
const MOST_SHARES: f32 = 200.0;

/// With a margin over this share, intervals do better.
const WIDEST_MARGIN: f32 = 0.25;

/// The fewest spans between cross-sections, along a coordinate axis and along any other, and the most.
const FEWEST_SPANS: [usize; 2] = [4, 16];
const MOST_SPANS: usize = 128;

/// What a built-in formula knows of its own bounds. Any other is run on intervals, which is far slower.
#[derive(Clone, Copy)]
pub(super) enum Hull {
    /// It keeps each cross-section flat and its straight lines straight, so a few of them span the result.
    Sections {
        /// The most that a line along the axis, a radius from it, strays from its chord over a spacing.
        stray: fn(&Deformer, f32, f32) -> f32,
        /// Whether its offset is in proportion to its amount.
        is_linear: bool,
    },
    /// Likewise, for a formula that turns cross-sections by an angle that grows along the axis.
    Turning {
        stray: fn(&Deformer, f32, f32) -> f32,
        /// The angle for each unit of length, and the share by which the axis is first stretched.
        rates: fn(&Deformer) -> [f32; 2],
    },
    /// The box itself, for a formula whose offset is in proportion to its amount.
    Box(fn(&Deformer, Bounds) -> Bounds),
}

thread_local! {
    /// Memory for a step without its limits.
    static UNLIMITED: Cell<Option<Deformer>> = const { Cell::new(None) };
}

impl Hull {
    /// For a linear formula that also keeps lines along the axis straight.
    pub const STRAIGHT: Self = Self::Sections { stray: |_, _, _| 0.0, is_linear: true };
}

pub(super) fn through(bounds: Bounds, step: &Deformer) -> Bounds {
    if step.amount == 0.0 {
        return bounds;
    }
    // Under a falloff or weights, a linear formula leaves each point between its two extremes.
    let is_limited = step.falloff.is_some() || step.weights.is_some();
    let known = match step.detail.hull.filter(|_| !step.is_beside_previous) {
        Some(Hull::Box(image)) => Some(image(step, bounds)),
        Some(Hull::Sections { stray, .. } | Hull::Turning { stray, .. }) if !is_limited => {
            sections(bounds, step, stray)
        }
        Some(Hull::Sections { stray, is_linear: true }) => at_shares(bounds, step, stray, 1),
        Some(Hull::Turning { stray, rates }) => {
            let curvature = swing(bounds, step, rates(step));
            let shares =
                (sag(curvature, 1.0) / (SWING_MARGIN * bounds.size().max())).sqrt().ceil().max(1.0);
            let image =
                (shares <= MOST_SHARES).then(|| at_shares(bounds, step, stray, shares as u32));
            image.flatten().map(|image| image.union(bounds).grown(sag(curvature, shares.recip())))
        }
        Some(Hull::Sections { .. }) | None => None,
    };
    let image = match known {
        Some(image) if is_limited => image.union(bounds),
        Some(image) => image,
        None => intervals::image(bounds, step),
    };
    image.grown(ROUNDING * image.min.coords.amax().max(image.max.coords.amax()))
}

/// The box round what a step does without its limits, at this many even shares of its amount.
fn at_shares(
    bounds: Bounds,
    step: &Deformer,
    stray: fn(&Deformer, f32, f32) -> f32,
    shares: u32,
) -> Option<Bounds> {
    let mut full = UNLIMITED.take().unwrap_or_else(|| step.clone());
    full.clone_from(step);
    (full.falloff, full.weights) = (None, None);
    let image = (1..=shares).try_fold(bounds, |image, share| {
        full.set_amount(step.amount * (share as f32 / shares as f32)).ok()?;
        Some(image.union(sections(bounds, &full, stray)?))
    });
    UNLIMITED.set(Some(full));
    image
}

/// The greatest second derivative of a point's path, as its share of a turning step runs from 0 to 1.
fn swing(bounds: Bounds, step: &Deformer, [rate, stretch]: [f32; 2]) -> f32 {
    let whole = extent(bounds, step, step.axis.direction());
    let [low, high] = step.axis.range();
    let along = whole.low.clamp(low, high).abs().max(whole.high.clamp(low, high).abs());
    let stretch = stretch.abs();
    let speed = rate.abs() * along * (1.0 + 2.0 * stretch);
    let reach = (bounds.center() - step.axis.origin()).norm() + bounds.radius();
    reach * (1.0 + stretch) * speed * (speed + 4.0 * stretch)
}

/// How far a box reaches from a step's origin in a direction.
pub(super) fn extent(bounds: Bounds, step: &Deformer, direction: Vector3<f32>) -> Interval {
    let middle = direction.dot(&(bounds.center() - step.axis.origin()));
    let half = direction.abs().dot(&bounds.size()) / 2.0;
    Interval { low: middle - half, high: middle + half }
}

/// A box with every offset in an interval along a direction added to it.
pub(super) fn swept(bounds: Bounds, direction: Vector3<f32>, by: Interval) -> Bounds {
    let [a, b] = [direction * by.low, direction * by.high];
    Bounds { min: bounds.min + a.inf(&b), max: bounds.max + a.sup(&b) }
}

/// Each cross-section of the box has its corners on the box's edges, so those span the result.
/// Returns `None` if it would take too many points.
fn sections(
    bounds: Bounds,
    step: &Deformer,
    stray: fn(&Deformer, f32, f32) -> f32,
) -> Option<Bounds> {
    let (origin, direction) = (step.axis.origin(), step.axis.direction());
    let [x, y] = [step.axis.toward(), direction.cross(&step.axis.toward())]
        .map(|side| extent(bounds, step, side).abs().high);
    let radius = (x * x + y * y).sqrt();
    let whole = extent(bounds, step, direction);
    let [low, high] = step.axis.range().map(|end| end.max(whole.low).min(whole.high));
    let is_tilted = direction.amax() < 1.0;
    let mut spans = FEWEST_SPANS[usize::from(is_tilted)];
    let margin = |spans: usize| stray(step, radius, (high - low) / spans as f32);
    while spans < MOST_SPANS && margin(spans) > MARGIN * bounds.size().max() {
        spans *= 2;
    }
    let mut image = Image { step, waiting: [[0.0; 3]; 2 * BLOCK], count: 0, bounds: None };
    for edge in (0..12).filter(|edge| direction[edge / 4] != 0.0) {
        let axis = edge / 4;
        let mut start = bounds.min;
        for other in [1, 2].into_iter().filter(|other| edge & other != 0) {
            start[(axis + other) % 3] = bounds.max[(axis + other) % 3];
        }
        let mut end = start;
        end[axis] = bounds.max[axis];
        if direction[axis] < 0.0 {
            std::mem::swap(&mut start, &mut end);
        }
        let [first, last] = [direction.dot(&(start - origin)), direction.dot(&(end - origin))];
        let mut before = (start, first);
        image.add(start);
        // Past the range, lines stay straight.
        for span in 0..spans + 2 {
            let station =
                if span > spans { last } else { low + (high - low) * (span as f32 / spans as f32) };
            if span > spans || (first < station && station < last) {
                let point = if span > spans {
                    end
                } else {
                    start + (end - start) * ((station - first) / (last - first))
                };
                image.add(point);
                if is_tilted {
                    // A slanted piece lies between two lines along the axis.
                    image.add(before.0 + direction * (station - before.1));
                    image.add(point - direction * (station - before.1));
                }
                before = (point, station);
            }
        }
    }
    image.flush();
    let is_useful = |image: &Bounds| {
        margin(spans) <= WIDEST_MARGIN * image.size().max() && image.size().sum().is_finite()
    };
    image.bounds.filter(is_useful).map(|image| image.grown(margin(spans)))
}

/// The box round where some points go.
struct Image<'a> {
    step: &'a Deformer,
    waiting: [[f32; 3]; 2 * BLOCK],
    count: usize,
    bounds: Option<Bounds>,
}

impl Image<'_> {
    fn add(&mut self, point: Point3<f32>) {
        if self.count == self.waiting.len() {
            self.flush();
        }
        self.waiting[self.count] = point.into();
        self.count += 1;
    }

    fn flush(&mut self) {
        let mut moved = self.waiting;
        let whole = self.count.next_multiple_of(BLOCK);
        run(
            std::slice::from_ref(self.step),
            Job { positions: (&self.waiting[..whole], &mut moved[..whole]), ..Job::default() },
        );
        self.bounds =
            Bounds::of(&moved[..self.count]).into_iter().chain(self.bounds).reduce(Bounds::union);
        self.count = 0;
    }
}

/// The [`Hull::Sections::stray`] of a curve whose second derivative is at most `curvature`.
pub(super) fn sag(curvature: f32, spacing: f32) -> f32 {
    curvature * spacing * spacing / 8.0
}
