use std::ops::ControlFlow;

use super::schedule::Schedule;
use super::{Permutation, Quality, exact};
use crate::Mesh;
use crate::error::{Error, Result, require_all_finite, require_at_most};

/// Pairs the points of two clouds so that they travel as little as possible. The same clouds and
/// settings give the same pairing, at any thread count.
///
/// ```
/// let from = [[0.0, 0.0, 0.0], [5.0, 0.0, 0.0]];
/// let to = [[5.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
/// assert_eq!(twizzle::matching::Matcher::new().pair(&from, &to)?.indices(), [1, 0]);
/// # Ok::<(), twizzle::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Matcher {
    quality: Quality,
    seed: u64,
}

impl Matcher {
    /// [`Quality::Balanced`], with seed 0.
    pub fn new() -> Self {
        Self::default()
    }

    /// Trades time for a shorter pairing.
    #[must_use]
    pub fn with_quality(self, quality: Quality) -> Self {
        Self { quality, ..self }
    }

    /// Picks another of the many pairings that are about as short.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The order in which `b`'s points pair with `a`'s. Both need the same number.
    pub fn pair(&self, a: &[[f32; 3]], b: &[[f32; 3]]) -> Result<Permutation> {
        self.pair_with_progress(a, b, |_| ControlFlow::Continue(()))
    }

    /// Like [`pair`](Self::pair), and calls `progress` on this thread with the share done, from
    /// 0 to 1. If that returns `Break`, the result is [`Error::Cancelled`].
    pub fn pair_with_progress(
        &self,
        a: &[[f32; 3]],
        b: &[[f32; 3]],
        mut progress: impl FnMut(f32) -> ControlFlow<()>,
    ) -> Result<Permutation> {
        if a.len() != b.len() {
            return Err(Error::UnequalCounts { from: a.len(), to: b.len() });
        }
        require_at_most("points", Mesh::LIMIT, a.len())?;
        require_all_finite("the first cloud's point", a)?;
        require_all_finite("the second cloud's point", b)?;
        let mut report = |share| crate::error::carry_on(progress(share));
        report(0.0)?;
        let order = match exact::of_a_shuffle(a, b) {
            Some(order) => order,
            None => Schedule::new(self.quality, self.seed, a.len()).run(a, b, &mut report)?,
        };
        report(1.0).map(|()| Permutation(order))
    }
}
