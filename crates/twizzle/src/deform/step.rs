//! What surrounds every formula: the axis's frame, the range, and the Jacobian. Like the
//! formulas, it is written once for all backends.

use super::frame::{Frame, Order};
use super::{Deformer, Formula, Site};
use crate::real::{Dual, Real, Sparse, Vec3, each};

/// Floats in a step's parameter block before the formula's own.
pub(super) const HEADER: usize = 16;

impl Deformer {
    /// The floats that [`Step::new`] reads.
    pub(super) fn header(&self) -> [f32; HEADER] {
        let (origin, toward, direction) =
            (self.axis.origin(), self.axis.toward(), self.axis.direction());
        let range = self.axis.range();
        // A vertex on the range's end takes the inside's normal, even if rounding puts it just outside.
        let reach =
            range.iter().filter(|end| end.is_finite()).fold(0.0, |reach, end| end.abs().max(reach));
        let slack = 4.0 * f32::EPSILON * (reach + origin.coords.abs().dot(&direction.abs()))
            + f32::MIN_POSITIVE;
        let [low, high] = range.map(|end| end.clamp(-f32::MAX, f32::MAX));
        let rows = [
            (origin.coords, self.amount * self.amount_scale),
            (toward, low),
            (direction.cross(&toward), high),
            (direction, slack),
        ];
        bytemuck::cast(rows.map(|(vector, last)| [vector.x, vector.y, vector.z, last]))
    }
}

/// A deformer's header, as one backend's numbers.
#[derive(Clone, Copy)]
pub(super) struct Step<T> {
    origin: Vec3<T>,
    frame: Frame<T>,
    amount: T,
    range: [T; 2],
    slack: T,
}

/// A deformed point, with what is needed to carry directions there.
pub(super) struct Moved<T> {
    pub position: Vec3<T>,
    frame: Frame<T>,
    /// The Jacobian's rows, in the axis's frame.
    jacobian: Vec3<Vec3<Sparse<T>>>,
}

impl<T: Real> Step<T> {
    #[inline(always)]
    pub fn new(order: Order, header: impl Fn(usize) -> T) -> Self {
        let starts = Vec3 { x: 4, y: 8, z: 12 };
        Self {
            origin: Vec3::new(header(0), header(1), header(2)),
            frame: Frame {
                directions: each!(starts, |start| Vec3::new(
                    header(start),
                    header(start + 1),
                    header(start + 2)
                )),
                order,
            },
            amount: header(3),
            range: [header(7), header(11)],
            slack: header(15),
        }
    }

    /// Where `point` goes.
    #[inline(always)]
    pub fn position(
        &self,
        formula: &impl Formula,
        parameter: impl Fn(usize) -> T,
        point: Vec3<T>,
    ) -> Vec3<T> {
        let (p, along) = self.locate(point);
        let range = [Sparse::new(self.range[0]), Sparse::new(self.range[1])];
        let site = Site { p, along, range, amount: Sparse::new(self.amount) };
        let offset = formula.offset(
            site,
            #[inline(always)]
            |index| Sparse::new(parameter(index)),
        );
        self.frame.leave(offset, each!(point, |value| Sparse::new(value)))
    }

    /// Where `point` goes, and how space is turned and stretched there.
    #[inline(always)]
    pub fn moved(
        &self,
        formula: &impl Formula,
        parameter: impl Fn(usize) -> T,
        point: Vec3<T>,
    ) -> Moved<T> {
        let (p, along) = self.locate(point);
        let inside = (p.z - along).abs().if_below(
            Sparse::new(self.slack),
            along.constant(1.0),
            along.constant(0.0),
        );
        let p = Dual::inputs(p);
        let range = [fixed(self.range[0]), fixed(self.range[1])];
        let site = Site { p, along: p.z.chain(along, inside), range, amount: fixed(self.amount) };
        let offset = formula.offset(
            site,
            #[inline(always)]
            |index| fixed(parameter(index)),
        );
        Moved {
            position: self
                .frame
                .leave(each!(offset, |dual| dual.value), each!(point, |value| Sparse::new(value))),
            frame: self.frame,
            jacobian: each!(p + offset, |dual| dual.gradient),
        }
    }

    #[inline(always)]
    fn locate(&self, point: Vec3<T>) -> (Vec3<Sparse<T>>, Sparse<T>) {
        let p = self.frame.enter(point - self.origin);
        (p, Sparse::new(p.z.value.max(self.range[0]).min(self.range[1])))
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
    fn carry(&self, rows: Vec3<Vec3<Sparse<T>>>, direction: Vec3<T>) -> Vec3<T> {
        let local = self.frame.enter(direction);
        let zero = Vec3::constant(local.x, [0.0; 3]);
        self.frame.leave(each!(rows, |row| row.dot(local)), zero).normalized()
    }
}

#[inline(always)]
fn fixed<T: Real>(value: T) -> Dual<Sparse<T>> {
    Dual::fixed(Sparse::new(value))
}
