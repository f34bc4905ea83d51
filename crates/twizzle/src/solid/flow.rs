//! How space moves between two shapes: their matched points' ways, smoothed to hold everywhere.

use nalgebra::Vector3;

use super::volume::{Place, Volume};
use crate::parallel::map;
use crate::real::lerp;

/// The flow is prepared at this many equal steps of time, and interpolated between them.
const STEPS: usize = 8;

/// The finest blur's deviation, as a share of the shapes' size. With less, a limb is torn from
/// its body where the matching jumps; with more, it is left behind.
const FINEST_BLUR: f32 = 0.13;

/// Blurs, each twice as wide as the last and with this much of its weight. A wide one only counts
/// where the narrower ones find no points.
const BLURS: usize = 3;
const WIDER_WEIGHT: f32 = 0.03;

/// The grid's spacing, as a share of the shapes' size.
const SPACING: f32 = 0.05;

/// How crowded a place is, is measured by a blur of this deviation, as a share of the shapes' size.
const CROWD_BLUR: f32 = 0.08;

/// A place counts as no emptier than this, in blurred counts for each pair, so that a stray point does not rule.
const LEAST_CROWD: f32 = 6e-5;

/// Each node has the whole way, from start to end, of what is passing it. A fourth number pads it.
pub(super) type Ways = Volume<[f32; 4]>;

#[derive(Debug)]
#[cfg_attr(feature = "worker", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Flow {
    keys: Vec<Ways>,
    /// Nodes for each cell of the morph's grid.
    pub density: f32,
}

impl Flow {
    /// `pairs` are starts and ends, in a grid of `cells` where the shapes are `size` across.
    pub fn new(pairs: &[[Vector3<f32>; 2]], cells: Place, size: f32) -> Self {
        let density = 1.0 / (SPACING * size);
        let nodes = cells.map(|count| (count as f32 * density) as usize + 2);
        let keys = map((0..=STEPS).collect(), |step: usize| {
            let mut sums = splatted(pairs, step as f32 / STEPS as f32, nodes, density);
            favor_thin_parts(&mut sums, pairs.len());
            smoothed(&sums)
        });
        Self { keys, density }
    }

    pub fn ways_at(&self, t: f32, out: &mut Ways) {
        let step = ((t * STEPS as f32) as usize).min(STEPS - 1);
        let share = t * STEPS as f32 - step as f32;
        let both = self.keys[step].items.iter().zip(&self.keys[step + 1].items);
        out.size = self.keys[step].size;
        out.items.clear();
        out.items.extend(both.map(|(&before, &after)| lerp(before, after, share)));
    }
}

/// Sums the pairs' ways at the nodes round where they are at `t`, with their count as the fourth number.
fn splatted(pairs: &[[Vector3<f32>; 2]], t: f32, nodes: Place, density: f32) -> Ways {
    let mut sums = Volume::new(nodes, [0.0; 4]);
    for [from, to] in pairs {
        let way = to - from;
        let cell = sums.cell(((from + way * t) * density).into());
        for corner in 0..8 {
            let share = |axis: usize| {
                if corner >> axis & 1 == 1 {
                    cell.fractions[axis]
                } else {
                    1.0 - cell.fractions[axis]
                }
            };
            add(
                &mut sums.items[cell.corner(corner)],
                [way.x, way.y, way.z, 1.0],
                share(0) * share(1) * share(2),
            );
        }
    }
    sums
}

/// Weighs each node by the inverse square of how crowded it is. A limb has few points beside its
/// body's, and would otherwise have no say in the flow round it.
fn favor_thin_parts(sums: &mut Ways, pairs: usize) {
    let crowds = blurred(sums, CROWD_BLUR / SPACING);
    for (sum, crowd) in sums.items.iter_mut().zip(crowds.items) {
        let weight = (crowd[3] / (LEAST_CROWD * pairs as f32)).max(1.0).powi(-2);
        *sum = sum.map(|value| value * weight);
    }
}

/// The mean way near each node (normalised convolution).
fn smoothed(sums: &Ways) -> Ways {
    let mut total = Volume::new(sums.size, [0.0; 4]);
    for level in 0..BLURS as i32 {
        let deviation = FINEST_BLUR / SPACING * 2_f32.powi(level);
        for (total, item) in total.items.iter_mut().zip(blurred(sums, deviation).items) {
            add(total, item, WIDER_WEIGHT.powi(level));
        }
    }
    for item in &mut total.items {
        *item = item.map(|sum| sum / item[3].max(f32::MIN_POSITIVE));
    }
    total
}

fn blurred(volume: &Ways, deviation: f32) -> Ways {
    let once = blurred_and_turned(volume, deviation);
    blurred_and_turned(&blurred_and_turned(&once, deviation), deviation)
}

/// Blurs along z, where whole layers are added, and makes that the x axis. Three turns blur it all.
fn blurred_and_turned(volume: &Ways, deviation: f32) -> Ways {
    /// Deviations past which a Gaussian is taken as zero.
    const CUT_OFF: f32 = 4.5;
    let [width, height, depth] = volume.size;
    let mut turned = Volume::new([depth, width, height], [0.0; 4]);
    let mut sums = vec![[0.0; 4]; width * height];
    for z in 0..depth {
        sums.fill([0.0; 4]);
        for (other, layer) in volume.items.chunks(width * height).enumerate() {
            let apart = other.abs_diff(z) as f32 / deviation;
            if apart < CUT_OFF {
                let weight = (-0.5 * apart * apart).exp() / deviation;
                for (sum, &item) in sums.as_flattened_mut().iter_mut().zip(layer.as_flattened()) {
                    *sum += item * weight;
                }
            }
        }
        for (index, &sum) in sums.iter().enumerate() {
            turned.items[z + depth * index] = sum;
        }
    }
    turned
}

#[inline(always)]
fn add(sum: &mut [f32; 4], item: [f32; 4], weight: f32) {
    for (sum, item) in sum.iter_mut().zip(item) {
        *sum += item * weight;
    }
}
