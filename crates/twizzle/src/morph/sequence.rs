use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};

use super::{Choreography, Morph};
use crate::error::{Result, require, require_of};
use crate::matching::Matcher;
use crate::sample::{Sampler, Shape};
use crate::{Bounds, Mesh, Up};

/// Bottom and top colours for shapes that have none.
const GRADIENTS: [[[f32; 3]; 2]; 4] = [
    [[0.16, 0.36, 1.0], [0.3, 1.0, 0.85]],
    [[0.95, 0.16, 0.45], [1.0, 0.8, 0.25]],
    [[0.45, 0.22, 0.95], [1.0, 0.55, 0.85]],
    [[0.05, 0.62, 0.45], [0.85, 1.0, 0.35]],
];

/// Shapes that rest and morph in turn, as a pure function of time.
///
/// Point `i` is the same point all the way through, also where a loop closes.
///
/// ```
/// use std::time::Duration;
/// use twizzle::{Choreography, Sequence, shapes};
///
/// let shapes = [shapes::sphere(1.0, 16, 8)?.into(), shapes::torus(3.0, 1.0, 16, 8)?.into()];
/// let sequence = Sequence::new(&shapes, &Choreography::default().with_points(200))?;
/// let (_morph, t) = sequence.at(Duration::from_secs(2)); // a rest of 1 s, and half a 2 s morph
/// assert_eq!(t, 0.5);
/// # Ok::<(), twizzle::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sequence {
    /// The morph from each shape to the next.
    pub(super) morphs: Vec<Morph>,
    pub(super) plan: Choreography,
    up: Up,
    origin: [f64; 3],
}

impl Sequence {
    /// Samples, fits and matches two or more shapes.
    pub fn new(shapes: &[Shape], plan: &Choreography) -> Result<Self> {
        Self::with_progress(shapes, plan, |_| ControlFlow::Continue(()))
    }

    /// Like [`new`](Self::new), and calls `progress` on this thread with the share done, from 0
    /// to 1. If that returns `Break`, the result is [`Error::Cancelled`](crate::Error::Cancelled).
    pub fn with_progress(
        shapes: &[Shape],
        plan: &Choreography,
        mut progress: impl FnMut(f32) -> ControlFlow<()>,
    ) -> Result<Self> {
        let count = shapes.len();
        require_of(&count, count >= 2, "the number of shapes", "at least 2")?;
        require(!plan.travel.is_zero(), "a morph's duration", "above zero")?;
        let whole = plan
            .travel
            .checked_add(plan.hold)
            .and_then(|each| each.checked_mul(count.try_into().ok()?));
        require(whole.is_some(), "the sequence's duration", "finite")?;
        plan.motion.check()?;

        // In a loop the last shape has two neighbours to suit, and then the others are fitted to both of theirs.
        let closes = plan.looping && count > 2;
        let turns: Vec<usize> = (1..count).chain((1..count - 1).rev().filter(|_| closes)).collect();
        let jobs = (count + turns.len()) as f32;
        let mut clouds = Vec::new();
        let mut frame = None;
        for (number, shape) in shapes.iter().enumerate() {
            let sampler = Sampler::new(plan.points)
                .with_seed(plan.seed.wrapping_add(number as u64))
                .with_fit(plan.fit);
            let mut model = sampler
                .sample_with_progress(shape, |share| progress((number as f32 + share) / jobs))?;
            let (origin, _) = *frame.get_or_insert((model.origin, model.up));
            let mut cloud = model.parts.swap_remove(0).mesh;
            let offset = [0, 1, 2].map(|axis| (model.origin[axis] - origin[axis]) as f32);
            for point in cloud.positions.iter_mut() {
                *point = [0, 1, 2].map(|axis| point[axis] + offset[axis]);
            }
            if plan.paint && cloud.colors.is_empty() {
                paint(&mut cloud, GRADIENTS[number % GRADIENTS.len()], model.up);
            }
            clouds.push(cloud);
        }
        for (done, &turn) in turns.iter().enumerate() {
            let next = (closes && done + 2 >= count).then(|| &clouds[(turn + 1) % count]);
            let order = pairing(&clouds[turn - 1], &clouds[turn], next, plan, done, |share| {
                progress(((count + done) as f32 + share) / jobs)
            })?;
            clouds[turn] = clouds[turn].gather(&order);
        }

        let clouds: Vec<Arc<Mesh>> = clouds.into_iter().map(Arc::new).collect();
        let (origin, up) = frame.unwrap_or(([0.0; 3], Up::Y));
        let morph = |from: usize| {
            Morph::new(clouds[from].clone(), clouds[(from + 1) % count].clone())?
                .with_up(up)
                .with_motion(plan.motion)
        };
        let morphs = (0..count - usize::from(!plan.looping)).map(morph).collect::<Result<_>>()?;
        Ok(Self { morphs, plan: plan.clone(), up, origin })
    }

    /// The shapes as clouds, in order.
    pub fn shapes(&self) -> impl Iterator<Item = &Arc<Mesh>> {
        let last = self.morphs.last().filter(|_| !self.plan.looping);
        self.morphs.iter().map(Morph::start).chain(last.map(Morph::end))
    }

    /// The box round all the shapes, or `None` if they have no points.
    pub fn bounds(&self) -> Option<Bounds> {
        self.shapes().filter_map(|shape| shape.bounds()).reduce(Bounds::union)
    }

    /// Which way is up: +Y if the shapes were fitted, and otherwise the first one's.
    pub fn up(&self) -> Up {
        self.up
    }

    /// Where the points' zero lies in the first shape's file, if the shapes were not fitted.
    pub fn origin(&self) -> [f64; 3] {
        self.origin
    }

    /// How long one pass through all the shapes takes.
    pub fn duration(&self) -> Duration {
        self.period() * self.morphs.len() as u32
            + if self.plan.looping { Duration::ZERO } else { self.plan.hold }
    }

    /// The morph that is playing at `time`, and its `t`. Each shape rests, then leaves.
    pub fn at(&self, time: Duration) -> (&Morph, f32) {
        let turn = time.as_nanos() / self.period().as_nanos();
        let into_turn = time.as_nanos() % self.period().as_nanos();
        let count = self.morphs.len() as u128;
        if turn >= count && !self.plan.looping {
            return (&self.morphs[self.morphs.len() - 1], 1.0);
        }
        let t = into_turn.saturating_sub(self.plan.hold.as_nanos()) as f64
            / self.plan.travel.as_nanos() as f64;
        (&self.morphs[(turn % count) as usize], t as f32)
    }

    /// Like [`at`](Self::at), at a share of the [`duration`](Self::duration). Only its fraction counts.
    pub fn at_phase(&self, phase: f64) -> (&Morph, f32) {
        let seconds = self.duration().as_secs_f64() * phase.rem_euclid(1.0);
        self.at(Duration::try_from_secs_f64(seconds).unwrap_or_default())
    }

    pub(super) fn period(&self) -> Duration {
        self.plan.hold + self.plan.travel
    }
}

/// The order for `cloud` that is nearest to the one before it and to any `next`. The squared
/// distances to two points add up to twice that to their midpoint, and a constant.
fn pairing(
    before: &Mesh,
    cloud: &Mesh,
    next: Option<&Mesh>,
    plan: &Choreography,
    turn: usize,
    progress: impl FnMut(f32) -> ControlFlow<()>,
) -> Result<Vec<u32>> {
    let Some(quality) = plan.matching else {
        let mut order: Vec<u32> = (0..cloud.positions.len() as u32).collect();
        // Two clouds that were shuffled alike would stay paired as they were sampled.
        order.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(plan.seed.wrapping_add(turn as u64)));
        return Ok(order);
    };
    let others = before.positions.iter().zip(&next.unwrap_or(before).positions);
    let goal: Vec<[f32; 3]> =
        others.map(|(a, b)| [0, 1, 2].map(|axis| a[axis].midpoint(b[axis]))).collect();
    let matcher = Matcher::new().with_quality(quality).with_seed(plan.seed);
    Ok(matcher.pair_with_progress(&goal, &cloud.positions, progress)?.indices().to_vec())
}

fn paint(cloud: &mut Mesh, [bottom, top]: [[f32; 3]; 2], up: Up) {
    let (Some(bounds), axis) = (cloud.bounds(), up.axis()) else { return };
    let color = |point: &[f32; 3]| {
        let height = (point[axis] - bounds.min[axis]) / bounds.size()[axis].max(f32::MIN_POSITIVE);
        let [red, green, blue] =
            [0, 1, 2].map(|i| super::formula::between(bottom[i], top[i], height));
        [red, green, blue, 1.0]
    };
    cloud.colors = cloud.positions.iter().map(color).collect();
}
