use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

/// 2²⁴, the number of evenly spaced `f32`s from 0 to 1.
pub(super) const FRACTIONS: f32 = (1 << f32::MANTISSA_DIGITS) as f32;

/// The random numbers of one candidate. It can be made again from its number, so only its
/// position has to be kept while the choice is made.
pub(super) struct Rng {
    random: Xoshiro256PlusPlus,
    /// A place in the unit square. Any run of candidates covers it evenly.
    pub spread: [f32; 2],
}

impl Rng {
    pub fn new(seed: u64, candidate: u32) -> Self {
        // Roberts's R2 sequence: steps of 1/p and 1/p², where p³ = p + 1.
        let step = candidate.wrapping_add((seed as u32).wrapping_mul(0x9E37_79B9));
        let spread = [0xC13F_A9A9_u32, 0x91E1_0DA5]
            .map(|stride| (step.wrapping_mul(stride) >> 8) as f32 / FRACTIONS);
        Self {
            random: Xoshiro256PlusPlus::seed_from_u64(seed.rotate_left(32) ^ u64::from(candidate)),
            spread,
        }
    }

    /// A random number that is at least 0 and below 1.
    pub fn fraction(&mut self) -> f32 {
        self.random.random()
    }

    /// Weights for three corners that are uniform over their triangle.
    pub fn corner_weights(&self) -> [f32; 3] {
        let [u, v] = self.spread;
        let low = u.min(v);
        let high = u.max(v);
        [low, high - low, 1.0 - high]
    }
}
