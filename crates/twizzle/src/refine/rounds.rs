//! Measuring and cutting in turn, until every face is near enough.

use super::cut::{self, Cut, Failure, Reason};
use super::metric::Metric;
use super::points::vectors;
use super::probe::{Gaps, Prober};
use super::refiner::Progress;
use super::regions::{Flood, Region};
use super::surface::{NONE, Surface};
use super::thickness;
use crate::Model;
use crate::error::{Result, carry_on, require_at_most};
use crate::parallel::for_pieces;

/// Faces whose probes are deformed in one go, and from which threads pay for waking.
const BATCH: usize = 64;
const WORTH_THREADS: usize = 1024;

/// Faces that are measured or cut between two reports of progress.
const BETWEEN_REPORTS: usize = 1 << 16;

/// The share of a solid's volume that a fitted tolerance may miss, and the most that it is made
/// finer by for that.
const MISSED_VOLUME: f32 = 0.005;
const FINEST_FOR_VOLUME: f32 = 16.0;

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
    gaps: Gaps,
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
        rounds.judge(&Vec::from_iter(0..first_count as u32))?;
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
    fn judge(&mut self, faces: &[u32]) -> Result<Vec<Verdict>> {
        let mut verdicts = vec![Verdict::default(); faces.len()];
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
                let face = &mut self.surface.faces[face as usize];
                face.error = verdict.gaps.most;
                face.missed = verdict.gaps.missed;
                face.is_fresh = false;
                if verdict.cut.reason != Reason::None {
                    face.metric = verdict.metric;
                }
            }
        }
        Ok(verdicts)
    }

    /// Grows a region from each face that is too far off, and flips its edges to suit the deformation.
    fn find_regions(&mut self, thin: &[(u32, f32)]) -> Result<()> {
        let least = self.surface.points.finest_tolerance();
        let mut limits = vec![self.tolerance; self.first_count];
        for &(face, tolerance) in thin {
            limits[face as usize] = tolerance.max(least);
        }
        let faces = &self.surface.faces;
        let failing =
            Vec::from_iter((0..faces.len()).filter(|&face| faces[face].error > limits[face]));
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
        self.judge(&seeds)?;
        for (&seed, ends) in seeds.iter().zip(ends.windows(2)) {
            carry_on((self.progress)(0.0))?;
            let face = self.surface.faces[seed as usize];
            self.surface.tidy(
                &members[ends[0]..ends[1]],
                &self.regions[face.region as usize],
                face.metric,
            );
        }
        self.refresh_failing();
        Ok(())
    }

    fn refresh_failing(&mut self) {
        for face in 0..self.surface.faces.len() as u32 {
            if self.surface.faces[face as usize].error > self.limit(face) {
                self.surface.link();
                self.surface.refresh(face);
            }
        }
    }

    fn cut_until_near(&mut self) -> Result<()> {
        while !self.surface.fresh.is_empty() {
            self.round += 1;
            let fresh = std::mem::take(&mut self.surface.fresh);
            let verdicts = self.judge(&fresh)?;
            let mut to_come = 0.0;
            for (&face, verdict) in fresh.iter().zip(&verdicts) {
                to_come += f64::from((verdict.cut.triangles - 1.0).max(0.0));
                match self.surface.faces[face as usize].region {
                    NONE if verdict.gaps.most > self.tolerance => {
                        self.surface.faces[face as usize].region = self.regions.len() as u32;
                        self.regions.push(Region::of(self.surface, face, self.tolerance));
                        self.surface.refresh(face);
                    }
                    region if verdict.cut.reason == Reason::Border => {
                        self.regions[region as usize].border_round = self.round
                    }
                    _ => {}
                }
            }
            // Half of that estimate is safe, and shows a hopeless job early.
            let added = self.surface.faces.len() - self.first_count;
            require_at_most(
                "added triangles",
                self.job.budget,
                added.saturating_add((to_come / 2.0) as usize),
            )?;
            let left = USUAL_SURPLUS * to_come as f32 + fresh.len() as f32 / 2.0;
            self.done = self.done.max(added as f32 / (added as f32 + left));
            for verdicts in verdicts.chunks(BETWEEN_REPORTS) {
                carry_on((self.progress)(self.done))?;
                for verdict in verdicts {
                    self.cut(verdict.cut);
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

    fn cut(&mut self, Cut { half, t, reason, .. }: Cut) {
        // A face that another cut has changed is measured again first.
        if reason == Reason::None || self.surface.face(half).is_fresh {
            return;
        } else if reason == Reason::Inside
            && self.regions[self.surface.face(half).region as usize].border_round == self.round
        {
            return self.surface.refresh(half.face());
        }
        let point = self.surface.split(half, t);
        if let Reason::Crease(bit) = reason {
            self.surface.points.on_ends[point as usize] |= bit;
        }
        self.surface.settle(&self.regions);
    }

    /// By how many times a solid's volume is further off than a fitted tolerance allows, if it is.
    fn missed_volume(&self) -> Option<f32> {
        let Surface { faces, points, .. } = &*self.surface;
        let missed: f64 = faces.iter().map(|face| f64::from(face.missed)).sum();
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
        verdicts[index].gaps = gaps[index];
        if let Some(region) = regions.get(surface.faces[face as usize].region as usize)
            && gaps[index].most > limits[index]
        {
            places[failures.len()] = index;
            failures.push(Failure { face, gaps: gaps[index], region, metric: Metric::default() });
        }
    }
    cut::measure_curvature(surface, prober, &mut failures);
    for (failure, &index) in failures.iter_mut().zip(&places) {
        verdicts[index].cut = cut::choose(surface, failure);
        verdicts[index].metric = failure.metric;
    }
}
