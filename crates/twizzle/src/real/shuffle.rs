//! Between `[f32; 3]` in memory and one register for each coordinate.

use fearless_simd::prelude::*;

use super::{Lanes, Vec3};

/// Puts point `i` in lane `3 i mod COUNT`.
///
/// The lane count is coprime to 3, so each lane of three consecutive registers holds one x, one y
/// and one z. Blends sort those out and two rotations line them up, which is much cheaper than a
/// transposition that keeps the order.
#[derive(Clone, Copy)]
pub(crate) struct Shuffle<S: Simd> {
    pub simd: S,
    /// Every third lane, from lanes 0, 1 and 2.
    thirds: [S::mask32s; 3],
}

impl<S: Simd> Shuffle<S> {
    /// Make this outside the loop.
    #[cfg_attr(optimised, inline(always))]
    pub fn new(simd: S) -> Self {
        // LLVM reloads an AVX-512 mask at every use if it knows the value.
        let bits = if Lanes::<S>::COUNT == 16 { std::hint::black_box(THIRDS) } else { THIRDS };
        let thirds = [
            S::mask32s::from_bitmask(simd, bits),
            S::mask32s::from_bitmask(simd, bits << 1),
            S::mask32s::from_bitmask(simd, bits << 2),
        ];
        Self { simd, thirds }
    }

    /// The points from `start` on.
    #[cfg_attr(optimised, inline(always))]
    pub fn load(self, points: &[[f32; 3]], start: usize) -> Vec3<Lanes<S>> {
        let count = Lanes::<S>::COUNT;
        let values = points[start..][..count].as_flattened();
        let a = Lanes::load(self.simd, values, 0).0;
        let b = Lanes::load(self.simd, values, count).0;
        let c = Lanes::load(self.simd, values, 2 * count).0;
        let x = self.holds(0, 0).select(a, self.holds(1, 0).select(b, c));
        let y = self.fused(0, 1).select(a, self.holds(1, 1).select(b, c));
        let z = self.fused(0, 2).select(a, self.holds(1, 2).select(b, c));
        Vec3::new(Lanes(x), Lanes(y.slide::<1>(y)), Lanes(z.slide::<2>(z)))
    }

    /// Undoes [`load`](Self::load).
    #[cfg_attr(optimised, inline(always))]
    pub fn store(self, p: Vec3<Lanes<S>>, points: &mut [[f32; 3]], start: usize) {
        let count = Lanes::<S>::COUNT;
        let values = points[start..][..count].as_flattened_mut();
        let x = p.x.0;
        let y = p.y.0.rotate_elements_right::<1>();
        let z = p.z.0.rotate_elements_right::<2>();
        for register in 0..3 {
            let mixed = self.holds(register, 0).select(x, self.fused(register, 1).select(y, z));
            Lanes::<S>(mixed).store(values, register * count);
        }
    }

    /// The lanes in which one of three consecutive registers holds one of the three coordinates.
    #[cfg_attr(optimised, inline(always))]
    fn holds(self, register: usize, coordinate: usize) -> S::mask32s {
        self.thirds[Self::first_lane(register, coordinate)]
    }

    /// The same as a constant, so that a blend and the rotation beside it become one permutation.
    #[cfg_attr(optimised, inline(always))]
    fn fused(self, register: usize, coordinate: usize) -> S::mask32s {
        S::mask32s::from_bitmask(self.simd, THIRDS << Self::first_lane(register, coordinate))
    }

    #[cfg_attr(optimised, inline(always))]
    fn first_lane(register: usize, coordinate: usize) -> usize {
        (coordinate + 2 * register * Lanes::<S>::COUNT) % 3
    }
}

const THIRDS: u64 = 0b1001_0010_0100_1001;
