use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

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
            .map(|stride| (step.wrapping_mul(stride) >> 8) as f32 / 16_777_216.0);
        Self {
            random: Xoshiro256PlusPlus::seed_from_u64(seed.rotate_left(32) ^ u64::from(candidate)),
            spread,
        }
    }

    /// From 0 up to, but never, 1.
    pub fn fraction(&mut self) -> f32 {
        self.random.random()
    }

    /// Weights for three corners that are uniform over their triangle.
    pub fn corner_weights(&self) -> [f32; 3] {
        let [u, v] = self.spread;
        let (low, high) = (u.min(v), u.max(v));
        [low, high - low, 1.0 - high]
    }
}
