//! The path of a point, written once for the CPU, for velocities and for shaders.

use crate::real::{Real, Vec3};

/// Lands exactly on both ends, which `from + t * (to - from)` does not.
#[inline(always)]
pub(super) fn between<T: Real>(from: T, to: T, t: T) -> T {
    to.mul_add(t, from * (-t + 1.0))
}

/// What all points share at one time.
#[derive(Clone, Copy)]
pub(super) struct Moment<T> {
    pub t: T,
    /// `stagger / (1 - stagger)`.
    pub lag: T,
    /// The eddies' size, and how many of them there are in a unit of length.
    pub swirl: [T; 2],
    pub easing: [T; 5],
}

impl Moment<f32> {
    pub fn block(&self) -> [[f32; 4]; 3] {
        let [a, b, c, d, e] = self.easing;
        [[self.t, self.lag, self.swirl[0], self.swirl[1]], [a, b, c, d], [e, 0.0, 0.0, 0.0]]
    }
}

impl<T: Real> Moment<T> {
    /// Undoes [`block`](Moment::block).
    #[inline(always)]
    pub fn from_block(at: impl Fn(usize) -> T) -> Self {
        Self {
            t: at(0),
            lag: at(1),
            swirl: [at(2), at(3)],
            easing: [at(4), at(5), at(6), at(7), at(8)],
        }
    }

    /// How much of its way a point has come. `delay` is from 0, first to leave, to 1.
    #[inline(always)]
    pub fn progress(&self, delay: T) -> T {
        let own = (self.t - delay).mul_add(self.lag, self.t);
        let zero = delay.constant(0.0);
        let one = delay.constant(1.0);
        // Written so that a point's velocity at either end is the one that it has just after.
        let s = own.if_below(zero, zero, own.if_below(one, own, one));
        let [a, b, c, d, e] = self.easing;
        s.mul_add(e, d).mul_add(s, c).mul_add(s, b).mul_add(s, a) * s
    }

    /// `launch` is a velocity that the point starts with on top of its own, and that dies away.
    #[inline(always)]
    pub fn unswirled(&self, from: Vec3<T>, to: Vec3<T>, launch: Vec3<T>, progress: T) -> Vec3<T> {
        let straight = Vec3::new(
            between(from.x, to.x, progress),
            between(from.y, to.y, progress),
            between(from.z, to.z, progress),
        );
        let left = -self.t + 1.0;
        launch.mul_add(self.t * left * left, straight)
    }

    /// The Arnold-Beltrami-Childress flow has no divergence, so its eddies do not bunch points up.
    #[inline(always)]
    pub fn swirled(&self, p: Vec3<T>, progress: T) -> Vec3<T> {
        let [size, frequency] = self.swirl;
        let drift = progress * 0.25;
        let (sin_x, versine_x) = p.x.mul_add(frequency, drift).sin_versine_turns();
        let (sin_y, versine_y) = p.y.mul_add(frequency, drift).sin_versine_turns();
        let (sin_z, versine_z) = p.z.mul_add(frequency, drift).sin_versine_turns();
        let flow =
            Vec3::new(sin_z - versine_y + 1.0, sin_x - versine_z + 1.0, sin_y - versine_x + 1.0);
        flow.mul_add(size * 4.0 * progress * (-progress + 1.0), p)
    }
}
