//! Two clouds as paired clusters, halved level by level.
//!
//! Clusters hold a power of two of points, so that any two can swap partners. What is left over
//! makes one short cluster at the end, which waits until it too has been cut to that size.

use nalgebra::{Matrix3, Vector3};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::exact::normalized;
use super::sweep::Pair;
use crate::parallel::{for_chunks, join};
use crate::spatial::median::{Tagged, cut, dot};

/// Points from which threads pay for waking.
const WORTH_THREADS: usize = 4096;

/// Points that a cluster's direction is estimated from. More hardly change it.
const SAMPLE: usize = 128;

#[derive(Clone)]
pub(super) struct Clusters {
    clouds: [Vec<Tagged>; 2],
    spares: [Vec<Tagged>; 2],
    size: usize,
    /// A pair for each full cluster, in any order.
    pub pairs: Vec<Pair>,
}

impl Clusters {
    pub fn new(a: &[[f32; 3]], b: &[[f32; 3]]) -> Self {
        let tagged = |points| {
            let cloud: Vec<_> = normalized(points)
                .zip(0..)
                .map(|(point, tag)| Tagged { point: point.cast().into(), tag })
                .collect();
            (cloud.clone(), cloud)
        };
        let (a, b) = join(a.len() >= WORTH_THREADS, || tagged(a), || tagged(b));
        Self {
            size: a.0.len().next_power_of_two(),
            clouds: [a.0, b.0],
            spares: [a.1, b.1],
            pairs: Vec::new(),
        }
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// Which cluster of the second cloud each of the first is paired with.
    fn partners(&self) -> Vec<u32> {
        let mut partners: Vec<u32> = (0..self.clouds[0].len().div_ceil(self.size) as u32).collect();
        for pair in self.pairs.iter() {
            partners[pair.a.tag as usize] = pair.b.tag;
        }
        partners
    }

    /// Cuts both clusters of each pair across the same direction, and pairs the halves. With a
    /// `wobble` seed that direction is partly random.
    pub fn halve(&mut self, wobble: Option<u64>) {
        let size = self.size;
        let half = self.size / 2;
        let partners = self.partners();
        let [a, b] = &self.clouds;
        let [new_a, new_b] = &mut self.spares;
        for_chunks(
            (&mut new_a[..], &mut new_b[..]),
            size,
            WORTH_THREADS,
            |start, (new_a, new_b)| {
                let mut scratch = Vec::new();
                for (cluster, (new_a, new_b)) in
                    (start / size..).zip(new_a.chunks_mut(size).zip(new_b.chunks_mut(size)))
                {
                    let a = &a[cluster * size..][..new_a.len()];
                    let b = &b[partners[cluster] as usize * size..][..new_b.len()];
                    if size == 2 {
                        // The sweep that follows weighs both ways of pairing these.
                        new_a.copy_from_slice(a);
                        new_b.copy_from_slice(b);
                        continue;
                    }
                    let direction = widest_direction(
                        a,
                        b,
                        wobble.map(|seed| seed.rotate_left(32) ^ (cluster * size + half) as u64),
                    );
                    cut(a, half, |item| dot(item.point, direction), new_a, &mut scratch);
                    cut(b, half, |item| dot(item.point, direction), new_b, &mut scratch);
                }
            },
        );
        std::mem::swap(&mut self.clouds, &mut self.spares);
        self.size = half;

        let [a, b] = &self.clouds;
        self.pairs.resize(a.len() / half, Pair::default());
        for_chunks(&mut self.pairs[..], 1, WORTH_THREADS.div_ceil(half), |start, pairs| {
            for (cluster, pair) in (start..).zip(pairs) {
                let middle = |cloud: &[Tagged]| Tagged {
                    point: mean(cloud[cluster * half..][..half].iter()).into(),
                    tag: cluster as u32,
                };
                *pair = Pair { a: middle(a), b: middle(b) };
            }
        });
    }

    /// The summed squared distance between paired clusters.
    pub fn cost(&self) -> f64 {
        let square = |pair: &Pair| {
            (Vector3::from(pair.a.point) - Vector3::from(pair.b.point)).norm_squared()
        };
        self.pairs.chunks(64).map(|pairs| f64::from(pairs.iter().map(square).sum::<f32>())).sum()
    }

    /// How far clusters are from their partners, as a share of their own radius.
    pub fn separation(&self) -> f64 {
        // Normalising made the whole cloud's mean square 1, and the middles account for the rest.
        let of_middles: f64 =
            self.pairs.iter().map(|pair| f64::from(dot(pair.a.point, pair.a.point))).sum();
        (self.cost() / (self.pairs.len() as f64 - of_middles).max(1e-9)).sqrt()
    }

    /// Adds, for each point of the first cloud, `share` of its cluster's way to its partner.
    pub fn add_shifts(&self, share: f32, shifts: &mut [Vector3<f32>]) {
        for pair in &self.pairs {
            let shift = (Vector3::from(pair.b.point) - Vector3::from(pair.a.point)) * share;
            for item in self.clouds[0][pair.a.tag as usize * self.size..][..self.size].iter() {
                shifts[item.tag as usize] += shift;
            }
        }
    }

    /// Moves each point of the first cloud by its shift.
    pub fn shifted(mut self, shifts: &[Vector3<f32>]) -> Self {
        for item in self.clouds[0].iter_mut() {
            item.point = (Vector3::from(item.point) + shifts[item.tag as usize]).into()
        }
        self
    }

    /// Takes the first cloud through a linear map.
    pub fn stretched(mut self, stretch: Matrix3<f32>) -> Self {
        for item in self.clouds[0].iter_mut() {
            item.point = (stretch * Vector3::from(item.point)).into();
        }
        self
    }

    /// Puts the first cloud's points back where they were, in the clusters that they are in now.
    pub fn restore(&mut self, a: &[[f32; 3]]) {
        let points: Vec<[f32; 3]> = normalized(a).map(|point| point.cast().into()).collect();
        for item in self.clouds[0].iter_mut() {
            item.point = points[item.tag as usize];
        }
    }

    /// The partner of each point, once clusters are single points.
    pub fn order(&self) -> Vec<u32> {
        let [a, b] = &self.clouds;
        let mut order = vec![0; self.pairs.len()];
        for pair in &self.pairs {
            order[a[pair.a.tag as usize].tag as usize] = b[pair.b.tag as usize].tag;
        }
        order
    }
}

#[inline]
fn mean<'a>(items: impl ExactSizeIterator<Item = &'a Tagged>) -> Vector3<f32> {
    let count = items.len() as f64;
    (items.map(|item| Vector3::from(item.point).cast::<f64>()).sum::<Vector3<f64>>() / count).cast()
}

/// The principal direction of both clusters together, each about its own middle.
fn widest_direction(a: &[Tagged], b: &[Tagged], wobble: Option<u64>) -> [f32; 3] {
    let mut spread = Matrix3::<f32>::zeros();
    for cluster in [a, b] {
        let sample = cluster.iter().step_by(cluster.len().div_ceil(SAMPLE));
        let middle = mean(sample.clone());
        for item in sample {
            let offset = Vector3::from(item.point) - middle;
            spread += offset * offset.transpose();
        }
    }
    // A few steps of power iteration are near enough.
    spread /= spread.trace().max(f32::MIN_POSITIVE);
    let squared = spread * spread;
    match wobble {
        Some(seed) => {
            squared
                * Vector3::from(Xoshiro256PlusPlus::seed_from_u64(seed).random::<[f32; 3]>())
                    .add_scalar(-0.5)
        }
        None => squared * (squared * squared.column(squared.diagonal().imax())),
    }
    .into()
}
