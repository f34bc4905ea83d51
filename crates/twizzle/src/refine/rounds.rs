//! Measuring and cutting in turn, until every face is near enough.

use super::cut::{self, Cut, Failure, Reason};
use super::metric::Metric;
use super::points::vectors;
use super::probe::{BATCH, Gaps, Prober};
use super::refiner::Progress;
use super::regions::{Flood, Region};
use super::surface::{Fit, NONE, Surface};
use super::thickness;
use crate::Model;
use crate::error::{Result, carry_on, require_at_most};
use crate::parallel::for_pieces;

/// The most faces in a round. More would fall out of the cache before they were cut again.
const TILE: usize = 12_288;

/// Until the faces need fewer than this many times their number, all take part in each round. That
/// shows how large the job is.
const TILED_GROWTH: f64 = 16.0;

/// Cuts whose surroundings are fetched from memory together.
const PREFETCHED: usize = 32;

/// Faces from which threads pay for waking.
const WORTH_THREADS: usize = 512;

/// Faces that are measured or cut between two reports of progress.
const BETWEEN_REPORTS: usize = 1 << 16;

/// The share of a solid's volume that a fitted tolerance may miss, and the most that it is made
/// finer by for that.
const MISSED_VOLUME: f32 = 0.005;
const FINEST_FOR_VOLUME: f32 = 16.0;

/// Where to cut an edge whose chosen place is taken. No other cut falls there.
const ASIDE: f32 = 0.447;

/// A face ends up as about this many times its fewest triangles.
const USUAL_SURPLUS: f32 = 1.6;

pub(super) struct Job<'a> {
    pub model: &'a Model,
    pub tolerance: f32,
    pub is_fitted: bool,
    pub budget: usize,
}

struct Rounds<'a> {
    job: &'a Job<'a>,
    surface: &'a mut Surface,
    regions: Vec<Region>,
    /// For faces that have no region.
    tolerance: f32,
    round: u32,
    first_count: usize,
    progress: Progress<'a>,
    done: f32,
}

#[derive(Clone, Copy, Default)]
struct Verdict {
    fit: Fit,
    metric: Metric,
    cut: Cut,
}

impl Job<'_> {
    pub fn run(&self, surface: &mut Surface, progress: Progress<'_>) -> Result<()> {
        let first_count = surface.faces.len();
        let mut rounds = Rounds {
            job: self,
            surface,
            regions: Vec::new(),
            tolerance: self.tolerance,
            round: 0,
            first_count,
            progress,
            done: 0.0,
        };
        let mut verdicts = Vec::new();
        for faces in Vec::from_iter(0..first_count as u32).chunks(BETWEEN_REPORTS) {
            rounds.judge(faces, &mut verdicts)?;
        }
        let thin = if self.is_fitted {
            thickness::tolerances(rounds.surface, self.tolerance)
        } else {
            Vec::new()
        };
        rounds.find_regions(&thin)?;
        rounds.cut_until_near()?;
        let least =
            (self.tolerance / FINEST_FOR_VOLUME).max(rounds.surface.points.finest_tolerance());
        while let Some(excess) = rounds.missed_volume().filter(|_| rounds.tolerance > least) {
            let factor = (0.7 / excess).clamp(0.25, 0.7).max(least / rounds.tolerance);
            rounds.tighten(factor);
            rounds.tolerance = if factor > 0.7 { least } else { rounds.tolerance };
            rounds.cut_until_near()?;
        }
        carry_on((rounds.progress)(1.0))
    }
}

impl Rounds<'_> {
    fn limit(&self, face: u32) -> f32 {
        limit(self.surface, &self.regions, self.tolerance, face)
    }

    /// Measures faces, and chooses cuts for those that are too far off and have a region.
    fn judge(&mut self, faces: &[u32], verdicts: &mut Vec<Verdict>) -> Result<()> {
        verdicts.resize(faces.len(), Verdict::default());
        for (faces, verdicts) in
            faces.chunks(BETWEEN_REPORTS).zip(verdicts.chunks_mut(BETWEEN_REPORTS))
        {
            carry_on((self.progress)(self.done))?;
            let (surface, regions, tolerance) = (&*self.surface, &self.regions[..], self.tolerance);
            let unit = self.job.tolerance;
            for_pieces((faces, &mut *verdicts), WORTH_THREADS, |_, (faces, verdicts)| {
                let mut prober = Prober::new(&surface.points, unit);
                for (faces, verdicts) in faces.chunks(BATCH).zip(verdicts.chunks_mut(BATCH)) {
                    judge_batch(surface, regions, tolerance, &mut prober, faces, verdicts);
                }
            });
            for (&face, verdict) in faces.iter().zip(&*verdicts) {
                self.surface.fits[face as usize] = verdict.fit;
                self.surface.is_fresh[face as usize] = false;
            }
        }
        Ok(())
    }

    /// Grows a region from each face that is too far off, and flips its edges to suit the deformation.
    fn find_regions(&mut self, thin: &[(u32, f32)]) -> Result<()> {
        let least = self.surface.points.finest_tolerance();
        let mut limits = vec![self.tolerance; self.first_count];
        for &(face, tolerance) in thin {
            limits[face as usize] = tolerance.max(least);
        }
        let faces = &self.surface.faces;
        let failing = Vec::from_iter(
            (0..faces.len()).filter(|&face| self.surface.fits[face].error > limits[face]),
        );
        if failing.is_empty() {
            return Ok(());
        }
        // A large face has the surest plane.
        let points = &self.surface.points;
        let by_area = crate::sorting::ascending(&mut failing.iter().map(|&face| {
            let [a, b, c] = points.at_rest(faces[face].points);
            -f64::from(((b - a) / points.size).cross(&((c - a) / points.size)).norm_squared())
        }));
        self.surface.link();
        let mut flood = Flood::new(self.job.model);
        let mut seeds = Vec::new();
        let mut members = Vec::new();
        let mut ends = vec![0];
        for seed in by_area.into_iter().map(|place| failing[place] as u32) {
            if self.surface.faces[seed as usize].region == NONE {
                let region = Region::of(self.surface, seed, limits[seed as usize]);
                flood.grow(self.surface, seed, self.regions.len() as u32, &region);
                self.regions.push(region);
                if flood.members.len() > 1 {
                    seeds.push(seed);
                    members.extend(&flood.members);
                    ends.push(members.len());
                }
            }
        }
        let mut verdicts = Vec::new();
        self.judge(&seeds, &mut verdicts)?;
        for ((&seed, ends), verdict) in seeds.iter().zip(ends.windows(2)).zip(verdicts) {
            carry_on((self.progress)(0.0))?;
            let face = self.surface.faces[seed as usize];
            self.surface.tidy(
                &members[ends[0]..ends[1]],
                &self.regions[face.region as usize],
                verdict.metric,
            );
        }
        self.refresh_failing();
        Ok(())
    }

    fn refresh_failing(&mut self) {
        for face in 0..self.surface.faces.len() as u32 {
            if self.surface.fits[face as usize].error > self.limit(face) {
                self.surface.link();
                self.surface.refresh(face);
            }
        }
    }

    fn cut_until_near(&mut self) -> Result<()> {
        let mut verdicts = Vec::new();
        let mut fresh = Vec::new();
        let mut is_tiled = false;
        let mut expected = 1.0;
        while !self.surface.fresh.is_empty() {
            self.round += 1;
            // The latest faces lie together, and are finished while they are still in the cache.
            let waiting = if is_tiled { self.surface.fresh.len().saturating_sub(TILE) } else { 0 };
            fresh.clear();
            fresh.extend(self.surface.fresh.drain(waiting..));
            self.judge(&fresh, &mut verdicts)?;
            let mut to_come = 0.0;
            for (&face, verdict) in fresh.iter().zip(&verdicts) {
                to_come += f64::from((verdict.cut.triangles - 1.0).max(0.0));
                if verdict.cut.reason == Reason::Border {
                    let face = &mut self.surface.faces[face as usize];
                    // The face beyond the border may be the one that cuts it.
                    face.metric = verdict.metric;
                    self.regions[face.region as usize].border_round = self.round;
                } else if verdict.cut.reason == Reason::None
                    && verdict.fit.error > self.tolerance
                    && self.surface.faces[face as usize].region == NONE
                {
                    self.surface.faces[face as usize].region = self.regions.len() as u32;
                    self.regions.push(Region::of(self.surface, face, self.tolerance));
                    self.surface.refresh(face);
                }
            }
            verdicts.retain(|verdict| verdict.cut.reason != Reason::None);
            // Half of that estimate is safe, and shows a hopeless job early.
            let added = self.surface.faces.len() - self.first_count;
            require_at_most(
                "added triangles",
                self.job.budget,
                added.saturating_add((to_come / 2.0) as usize),
            )?;
            if !is_tiled {
                is_tiled = fresh.len() > TILE && to_come < TILED_GROWTH * fresh.len() as f64;
                expected = added as f32 + USUAL_SURPLUS * to_come as f32 + fresh.len() as f32;
            }
            // That is only an estimate, so the share done nears 1 and never passes it.
            if added > TILE {
                self.done = self.done.max((added as f32 / expected).tanh());
            }
            for verdicts in verdicts.chunks(BETWEEN_REPORTS) {
                carry_on((self.progress)(self.done))?;
                for verdicts in verdicts.chunks(PREFETCHED) {
                    for verdict in verdicts {
                        self.surface.prefetch(verdict.cut.half);
                    }
                    for verdict in verdicts {
                        self.cut(verdict);
                    }
                }
                require_at_most(
                    "added triangles",
                    self.job.budget,
                    self.surface.faces.len() - self.first_count,
                )?;
            }
            self.surface.points.deform_new();
        }
        Ok(())
    }

    fn cut(&mut self, verdict: &Verdict) {
        let Cut { half, t, reason, .. } = verdict.cut;
        // A face that another cut has changed is measured again first.
        if self.surface.is_fresh[half.face() as usize] {
            return;
        } else if reason == Reason::Inside
            && self.regions[self.surface.face(half).region as usize].border_round == self.round
        {
            return self.surface.refresh(half.face());
        }
        self.surface.faces[half.face() as usize].metric = verdict.metric;
        if let Some(twin) = self.surface.free_twin(half) {
            self.surface.faces[twin.face() as usize].metric = verdict.metric;
        }
        let t = if self.surface.lands_on_corner(half, t) { ASIDE } else { t };
        let point = self.surface.split(half, t);
        if let Reason::Crease(bit) = reason {
            self.surface.points.on_ends[point as usize] |= bit;
        }
        self.surface.settle(&self.regions);
    }

    /// By how many times a solid's volume is further off than a fitted tolerance allows, if it is.
    fn missed_volume(&self) -> Option<f32> {
        let Surface { faces, fits, points, .. } = &*self.surface;
        let missed: f64 = fits.iter().map(|fit| f64::from(fit.missed)).sum();
        let missed = missed.abs() * f64::from(self.job.tolerance / points.size);
        let mut volume = 0.0;
        for face in faces.iter().filter(|_| self.job.is_fitted) {
            let [a, b, c] = vectors(&points.moved, face.points).map(|corner| corner / points.size);
            volume += f64::from(a.dot(&(b - a).cross(&(c - a)))) / 6.0;
        }
        let excess = (missed / volume.abs()) as f32 / MISSED_VOLUME;
        // A sheet with two sides is closed, but has no volume to keep.
        (self.job.is_fitted && excess > 1.0 && missed < volume.abs() && self.job.model.is_closed())
            .then_some(excess)
    }

    fn tighten(&mut self, factor: f32) {
        let least = self.surface.points.finest_tolerance();
        self.tolerance *= factor;
        for region in &mut self.regions {
            region.tolerance = (region.tolerance * factor).max(least);
        }
        for face in &mut self.surface.faces {
            face.metric = face.metric.scaled(factor.recip());
        }
        self.refresh_failing();
    }
}

fn limit(surface: &Surface, regions: &[Region], tolerance: f32, face: u32) -> f32 {
    regions
        .get(surface.faces[face as usize].region as usize)
        .map_or(tolerance, |region| region.tolerance)
}

fn judge_batch(
    surface: &Surface,
    regions: &[Region],
    tolerance: f32,
    prober: &mut Prober<'_>,
    faces: &[u32],
    verdicts: &mut [Verdict],
) {
    let mut triangles = [[0; 3]; BATCH];
    let mut limits = [0.0; BATCH];
    let mut gaps = [Gaps::default(); BATCH];
    for (index, &face) in faces.iter().enumerate() {
        triangles[index] = surface.faces[face as usize].points;
        limits[index] = limit(surface, regions, tolerance, face);
    }
    prober.measure(&triangles[..faces.len()], &limits, &mut gaps[..faces.len()]);
    let mut failures = Vec::with_capacity(BATCH);
    let mut places = [0; BATCH];
    for (index, &face) in faces.iter().enumerate() {
        let fit = Fit { error: gaps[index].most, missed: gaps[index].missed };
        verdicts[index] = Verdict { fit, ..Verdict::default() };
        if let Some(region) = regions.get(surface.faces[face as usize].region as usize)
            && gaps[index].most > limits[index]
        {
            places[failures.len()] = index;
            failures.push(Failure {
                face,
                gaps: gaps[index],
                region,
                edges: Default::default(),
                metric: Metric::default(),
            });
        }
    }
    cut::measure_curvature(surface, prober, &mut failures);
    for (failure, &index) in failures.iter_mut().zip(&places) {
        verdicts[index].cut = cut::choose(surface, failure);
        verdicts[index].metric = failure.metric;
    }
}
