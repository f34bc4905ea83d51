use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};

use super::stage::Stage;
use super::{Choreography, Morph};
use crate::error::Result;
use crate::matching::Matcher;
use crate::sample::{Sampler, Shape};
use crate::{Bounds, Mesh, Up};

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
#[cfg_attr(feature = "worker", derive(serde::Serialize, serde::Deserialize))]
pub struct Sequence {
    /// The morph from each shape to the next.
    pub(super) morphs: Vec<Morph>,
    pub(super) plan: Choreography,
    stage: Stage,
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
        let mut stage = Stage::new(shapes, plan)?;

        // In a loop the last shape has two neighbours to suit, and then the others are fitted to both of theirs.
        let closes = plan.looping && count > 2;
        let turns: Vec<usize> = (1..count).chain((1..count - 1).rev().filter(|_| closes)).collect();
        let jobs = (count + turns.len()) as f32;
        let mut clouds = Vec::new();
        for (number, shape) in shapes.iter().enumerate() {
            let sampler =
                Sampler::new(plan.points).with_seed(plan.seed.wrapping_add(number as u64));
            let mut model = sampler
                .sample_with_progress(shape, |share| progress((number as f32 + share) / jobs))?;
            let bounds = model.bounds();
            stage.place(&mut model, bounds, number, plan)?;
            clouds.push(model.parts.swap_remove(0).mesh);
        }
        for (done, &turn) in turns.iter().enumerate() {
            let next = (closes && done + 2 >= count).then(|| &clouds[(turn + 1) % count]);
            let order = pairing(&clouds[turn - 1], &clouds[turn], next, plan, done, |share| {
                progress(((count + done) as f32 + share) / jobs)
            })?;
            clouds[turn] = clouds[turn].gather(&order);
        }

        let clouds: Vec<Arc<Mesh>> = clouds.into_iter().map(Arc::new).collect();
        let morph = |from: usize| {
            Morph::new(clouds[from].clone(), clouds[(from + 1) % count].clone())?
                .with_up(stage.up)
                .with_motion(plan.motion)
        };
        let morphs = (0..count - usize::from(!plan.looping)).map(morph).collect::<Result<_>>()?;
        Ok(Self { morphs, plan: plan.clone(), stage })
    }

    /// The morph from each shape to the next, and in a loop from the last to the first.
    pub fn morphs(&self) -> &[Morph] {
        &self.morphs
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
        self.stage.up
    }

    /// Where the points' zero lies in the first shape's file, if the shapes were not fitted.
    pub fn origin(&self) -> [f64; 3] {
        self.stage.origin
    }

    /// How far each shape was turned about its up axis, in radians.
    pub fn turns(&self) -> &[f32] {
        &self.stage.turns
    }

    /// How long one pass through all the shapes takes.
    pub fn duration(&self) -> Duration {
        self.plan.duration(self.morphs.len())
    }

    /// The morph that is playing at `time`, and its `t`. Each shape rests, then leaves.
    pub fn at(&self, time: Duration) -> (&Morph, f32) {
        let (morph, t) = self.plan.moment(time, self.morphs.len());
        (&self.morphs[morph], t)
    }

    /// Like [`at`](Self::at), at a share of the [`duration`](Self::duration). Only its fraction counts.
    pub fn at_phase(&self, phase: f64) -> (&Morph, f32) {
        self.at(self.plan.time_of(phase, self.morphs.len()))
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
