//! What surrounds every formula: the axis's frame, the range, the limits and the Jacobian. Like
//! the formulas, it is written once for all backends.

use super::axis::Axis;
use super::falloff::Falloff;
use super::falloff::strength;
use super::formula::Site;
use super::frame::{Frame, Order};
use crate::real::{Dual, Real, Sparse, Vec3, each};

/// Floats in a step's parameter block before the formula's own.
pub(super) const HEADER: usize = 24;

/// The indices in that block of the amount, and of the falloff's first float.
pub(super) const AMOUNT: usize = 3;
pub(super) const FALLOFF: usize = 16;

/// What [`Stage::new`] reads.
#[derive(Clone, Copy)]
pub(super) struct Header {
    pub floats: [f32; HEADER],
    pub order: Order,
}

impl Header {
    pub fn new(axis: &Axis, amount: f32, falloff: Option<Falloff>) -> Self {
        let origin = axis.origin();
        let toward = axis.toward();
        let direction = axis.direction();
        let range = axis.range();
        // A vertex on the range's end takes the inside's normal, even if rounding puts it just outside.
        let reach =
            range.iter().filter(|end| end.is_finite()).fold(0.0, |reach, end| end.abs().max(reach));
        let slack = 4.0 * f32::EPSILON * (reach + origin.coords.abs().dot(&direction.abs()))
            + f32::MIN_POSITIVE;
        let [low, high] = range.map(|end| end.clamp(-f32::MAX, f32::MAX));
        let rows = [
            (origin.coords, amount),
            (toward, low),
            (direction.cross(&toward), high),
            (direction, slack),
        ];
        let mut floats = [0.0; HEADER];
        floats[..FALLOFF].copy_from_slice(
            rows.map(|(vector, last)| [vector.x, vector.y, vector.z, last]).as_flattened(),
        );
        floats[FALLOFF..].copy_from_slice(&falloff.unwrap_or(Falloff::EVERYWHERE).block());
        Self { floats, order: Order::of(axis) }
    }
}

/// A deformer's header, as one backend's numbers.
#[derive(Clone, Copy)]
pub(super) struct Stage<T> {
    origin: Vec3<T>,
    frame: Frame<T>,
    amount: T,
    range: [T; 2],
    slack: T,
}

/// A point, and the same in the axis's frame.
#[derive(Clone, Copy)]
pub(super) struct Place<T> {
    point: Vec3<T>,
    p: Vec3<Sparse<T>>,
    /// Where the point counts as being along the axis, and that clamped to the range.
    station: Sparse<T>,
    along: Sparse<T>,
}

/// A deformed point, with what is needed to carry directions there. They arrive at any length.
pub(super) struct Moved<T> {
    pub position: Vec3<T>,
    frame: Frame<T>,
    /// The Jacobian's rows, in the axis's frame.
    jacobian: Vec3<Vec3<Sparse<T>>>,
}

impl<T: Real> Stage<T> {
    #[inline(always)]
    pub fn new(order: Order, at: impl Fn(usize) -> T) -> Self {
        let directions = each!(Vec3 { x: 4, y: 8, z: 12 }, |start| Vec3::new(
            at(start),
            at(start + 1),
            at(start + 2)
        ));
        Self {
            origin: Vec3::new(at(0), at(1), at(2)),
            frame: Frame { directions, order },
            amount: at(AMOUNT),
            range: [at(7), at(11)],
            slack: at(15),
        }
    }

    /// The same stage for a vertex that has this weight.
    #[inline(always)]
    pub fn weighted(self, weight: T) -> Self {
        Self { amount: self.amount * weight, ..self }
    }

    /// The share of the amount that a [`Falloff::block`] lets reach a point, with its gradient.
    pub fn strength(&self, block: [T; 8], point: Vec3<T>) -> Dual<Sparse<T>> {
        let Dual { value, gradient } = strength(block.map(Dual::fixed), Dual::inputs(point));
        Dual { value: Sparse::new(value), gradient: self.frame.enter(gradient) }
    }

    /// Where a point goes under a formula's offset.
    #[inline(always)]
    pub fn position(
        &self,
        Place { point, p, along, .. }: Place<T>,
        offset: impl FnOnce(Site<Sparse<T>>) -> Vec3<Sparse<T>>,
    ) -> Vec3<T> {
        let site = Site {
            p,
            along,
            range: [Sparse::new(self.range[0]), Sparse::new(self.range[1])],
            amount: Sparse::new(self.amount),
        };
        self.frame.leave(offset(site), each!(point, |value| Sparse::new(value)))
    }

    /// Where a point goes, and how space is turned and stretched there.
    #[inline(always)]
    pub fn moved(
        &self,
        Place { point, p, station, along }: Place<T>,
        offset: impl FnOnce(Site<Dual<Sparse<T>>>) -> Vec3<Dual<Sparse<T>>>,
    ) -> Moved<T> {
        let inside = (station - along).abs().if_below(
            Sparse::new(self.slack),
            along.constant(1.0),
            along.constant(0.0),
        );
        let p = Dual::inputs(p);
        let point = each!(point, |value| Sparse::new(value));
        let amount = fixed(self.amount);
        let site = Site {
            p,
            along: p.z.chain(along, inside),
            range: [fixed(self.range[0]), fixed(self.range[1])],
            amount,
        };
        let offset = offset(site);
        Moved {
            position: self.frame.leave(each!(offset, |dual| dual.value), point),
            frame: self.frame,
            jacobian: each!(p + offset, |dual| dual.gradient),
        }
    }

    /// A point that counts as being as far along the axis as `measured` is.
    #[inline(always)]
    pub fn locate_as(&self, point: Vec3<T>, measured: Vec3<T>) -> Place<T> {
        let station = self.frame.enter(measured - self.origin).z;
        let along = Sparse::new(station.value.max(self.range[0]).min(self.range[1]));
        Place { point, p: self.frame.enter(point - self.origin), station, along }
    }
}

impl<T: Real> Moved<T> {
    /// Normals go through the cofactor matrix, which needs no division and, unlike the inverse
    /// transpose, agrees with the triangles' winding where space turns inside out.
    #[inline(always)]
    pub fn normal(&self, normal: Vec3<T>) -> Vec3<T> {
        let Vec3 { x, y, z } = self.jacobian;
        self.carry(Vec3 { x: y.cross(z), y: z.cross(x), z: x.cross(y) }, normal)
    }

    #[inline(always)]
    pub fn tangent(&self, tangent: Vec3<T>) -> Vec3<T> {
        self.carry(self.jacobian, tangent)
    }

    #[inline(always)]
    fn carry(&self, rows: Vec3<Vec3<Sparse<T>>>, direction: Vec3<T>) -> Vec3<T> {
        let local = self.frame.enter(direction);
        // Where space is crushed, as at a taper's tip, the trace of the old direction is all that is left.
        self.frame.leave(
            each!(rows, |row| row.dot(local)),
            each!(direction, |value| Sparse::new(value * 1e-15)),
        )
    }
}

#[inline(always)]
fn fixed<T: Real>(value: T) -> Dual<Sparse<T>> {
    Dual::fixed(Sparse::new(value))
}
