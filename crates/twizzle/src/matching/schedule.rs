//! Decides how much work goes where, from the coarsest level to the finest.

use nalgebra::{Matrix3, Vector3};

use super::clusters::Clusters;
use super::sweep::{BLOCK, Pair, sweep};
use super::{Quality, auction, exact};
use crate::error::Result;

/// Whether two clouds are alike is judged once there are this many clusters.
const JUDGED_AT: usize = 64;

/// Sweeps serve clouds that are alike worst, and up to this many an auction takes about as long.
const AUCTION_LIMIT: usize = 4096;

/// A guide steers the cuts down to clusters of this size.
const GUIDED_SIZE: usize = 32;

/// Two clouds count as alike below these [separations](Clusters::separation), which were found by
/// trial: for an auction, for trying a stretch, and for keeping that stretch.
const ALIKE_FOR_AUCTION: f64 = 2.0;
const ALIKE_FOR_STRETCH: f64 = 4.0;
const ALIKE_WHEN_STRETCHED: f64 = 0.35;

/// How much of each kind of work one pairing gets.
pub(super) struct Schedule {
    points: usize,
    seed: u64,
    exact_limit: usize,
    /// A factor on the number of sweeps at every level.
    effort: usize,
    /// Sweeps on levels of clusters of 1, 2, 4 points and so on. The last goes for all the rest.
    sweeps: &'static [usize],
    guides: u64,
    /// The share of the cost that a sweep over single points must save to earn another.
    worth_a_sweep: f64,
}

impl Schedule {
    pub fn new(quality: Quality, seed: u64, points: usize) -> Self {
        let (exact_limit, effort, sweeps, guides, worth_a_sweep): (_, _, &[_], _, _) = match quality
        {
            Quality::Fast => (256, 1, &[1, 0, 1, 1, 2, 4], 0, 1.0),
            Quality::Balanced => (1024, 1, &[1, 1, 2, 2, 4, 8, 16], 4, 0.005),
            Quality::Best => (2048, 8, &[1, 1, 2, 2, 4, 8, 16], 12, 0.001),
        };
        // Small clouds need more sweeps, and can afford them.
        let effort = effort
            * if quality == Quality::Fast { 1 } else { (100_000 / points.max(1)).clamp(1, 32) };
        Self { points, seed, exact_limit, effort, sweeps, guides, worth_a_sweep }
    }

    fn sweeps(&self, size: usize) -> usize {
        let usual = self.sweeps[(size.ilog2() as usize).min(self.sweeps.len() - 1)];
        if self.points / size <= BLOCK { 1 } else { usual * self.effort }
    }

    /// What the level of this cluster size costs, in units of one pair swept.
    /// Halving costs about a fifteenth for each point.
    fn work(&self, size: usize) -> f32 {
        (self.points / 15 + self.sweeps(size) * (self.points / size)) as f32
    }

    pub fn run(
        &self,
        a: &[[f32; 3]],
        b: &[[f32; 3]],
        report: &mut dyn FnMut(f32) -> Result<()>,
    ) -> Result<Vec<u32>> {
        if self.points <= self.exact_limit {
            return Ok(exact::optimum(a, b));
        }
        let mut clusters = Clusters::new(a, b);
        let total: f32 = (0..clusters.size().ilog2()).map(|level| self.work(1 << level)).sum();
        let mut done = 0.0;
        let mut judged = self.guides == 0;
        let mut spare = Vec::new();
        while clusters.size() > 1 {
            if !judged && clusters.pairs.len() >= JUDGED_AT {
                judged = true;
                match clusters.separation() {
                    ..ALIKE_FOR_AUCTION if self.points <= AUCTION_LIMIT => {
                        return Ok(auction::pairing(a, b).unwrap_or_else(|| exact::optimum(a, b)));
                    }
                    ..ALIKE_FOR_STRETCH if self.points > AUCTION_LIMIT => {
                        if let Some(stretch) = stretch_if_alike(a, b) {
                            drop(clusters);
                            clusters = self.guided(a, b, stretch, &mut || report(done / total))?;
                        }
                    }
                    _ => {}
                }
            }
            clusters.halve(None);
            let size = clusters.size();
            self.improve(&mut clusters, &mut spare, &mut |share| {
                report(((done + share * self.work(size)) / total).min(1.0))
            })?;
            done += self.work(size);
        }
        Ok(clusters.order())
    }

    /// Sweeps the planned number of times, and more for as long as that pays well.
    fn improve(
        &self,
        clusters: &mut Clusters,
        spare: &mut Vec<Pair>,
        report: &mut dyn FnMut(f32) -> Result<()>,
    ) -> Result<()> {
        let size = clusters.size();
        let mut cost = clusters.cost();
        let planned = self.sweeps(size);
        spare.resize(clusters.pairs.len(), Pair::default());
        for number in 1..=8 * planned {
            report(((number - 1) as f32 / planned as f32).min(1.0))?;
            sweep(
                &mut clusters.pairs,
                spare,
                self.seed.rotate_left(44) ^ (u64::from(size.ilog2()) << 32 | number as u64),
            );
            let before = std::mem::replace(&mut cost, clusters.cost());
            if number >= planned && before - cost <= cost * self.worth_a_sweep / size as f64 {
                break;
            }
        }
        Ok(())
    }

    /// Between clouds that are alike, points move less than a cluster's width, so no sweep can
    /// undo the eddies that each cut leaves in the flow. They cancel in the mean of several
    /// differently cut flows, and the first cloud moved along that mean shows where to cut.
    fn guided(
        &self,
        a: &[[f32; 3]],
        b: &[[f32; 3]],
        stretch: Matrix3<f32>,
        report: &mut dyn FnMut() -> Result<()>,
    ) -> Result<Clusters> {
        let mut cut_down = |mut clusters: Clusters, wobble| {
            while clusters.size() > GUIDED_SIZE {
                report()?;
                clusters.halve(wobble);
            }
            Ok(clusters)
        };
        let start = Clusters::new(a, b).stretched(stretch);
        let mut shifts = vec![Vector3::zeros(); self.points];
        for guide in 0..self.guides {
            cut_down(start.clone(), Some(self.seed.rotate_left(8) ^ guide))?
                .add_shifts((self.guides as f32).recip(), &mut shifts);
        }
        let mut clusters = cut_down(start.shifted(&shifts), None)?;
        clusters.restore(a);
        Ok(clusters)
    }
}

/// The best linear map from one cloud's spread to the other's, if that makes the two alike.
/// Between Gaussians it is the optimal transport.
fn stretch_if_alike(a: &[[f32; 3]], b: &[[f32; 3]]) -> Option<Matrix3<f32>> {
    const SAMPLE: usize = 16_384;
    let spread = |points| {
        let sum: Matrix3<f64> =
            exact::normalized(points).map(|point| point * point.transpose()).sum();
        // A little in every direction keeps a flat cloud's matrix invertible.
        sum / a.len() as f64 + Matrix3::identity() * 1e-4
    };
    let root = |matrix: Matrix3<f64>| {
        let mut eigen = matrix.symmetric_eigen();
        eigen.eigenvalues.apply(|value| *value = value.max(0.0).sqrt());
        eigen.recompose()
    };
    let (of_a, of_b) = crate::parallel::join(true, || root(spread(a)), || spread(b));
    let inverse = of_a.try_inverse()?;
    let stretch = (inverse * root(of_a * of_b * of_a) * inverse).cast();

    let [a, b] = [a, b].map(|points| {
        points.iter().step_by(points.len().div_ceil(SAMPLE)).copied().collect::<Vec<_>>()
    });
    let mut trial = Clusters::new(&a, &b).stretched(stretch);
    while trial.pairs.len() < JUDGED_AT {
        trial.halve(None);
    }
    (trial.separation() < ALIKE_WHEN_STRETCHED).then_some(stretch)
}
