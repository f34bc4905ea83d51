//! Free-form deformation (Sederberg and Parry, 1986).

use std::any::Any;
use std::hash::Hash;

use super::{Axis, Deformer, Formula, Site};
use crate::Bounds;
use crate::error::{Result, require, require_finite};
use crate::real::{Real, Vec3, each};

const MOST: usize = 8;

/// A grid of control points round a box. Moving one pulls space along, as with a Bézier curve,
/// and what lies outside follows the nearest point of the box.
#[derive(Clone, Debug, PartialEq)]
pub struct Lattice {
    bounds: Bounds,
    size: [usize; 3],
    /// With x changing fastest.
    offsets: Vec<[f32; 3]>,
}

impl Lattice {
    /// A lattice at rest, with from 2 to 8 control points along each of x, y and z.
    pub fn new(bounds: Bounds, size: [usize; 3]) -> Result<Self> {
        require(
            size.iter().all(|count| (2..=MOST).contains(count)),
            "a lattice's size",
            "from 2 to 8 along each side",
        )?;
        require(
            bounds.size().iter().all(|side| side.is_finite() && *side >= 0.0),
            "a lattice's bounds",
            "finite, from low to high",
        )?;
        Ok(Self { bounds, size, offsets: vec![[0.0; 3]; size.iter().product()] })
    }

    /// Moves the control point with these indices, from 0, to `offset` from its place at rest.
    pub fn set_offset(&mut self, [x, y, z]: [usize; 3], offset: impl Into<[f32; 3]>) -> Result<()> {
        let offset = offset.into();
        require(
            x < self.size[0] && y < self.size[1] && z < self.size[2],
            "a control point's indices",
            "below the lattice's size",
        )?;
        // Room for the binomial coefficients, whose product is at most 35³.
        require_finite("a control point's offset", &offset.map(|value| value * 1e5))?;
        self.offsets[(z * self.size[1] + y) * self.size[0] + x] = offset;
        Ok(())
    }
}

/// Its parameters are one over the box's size, and then each offset times its binomial coefficients.
struct Bezier([usize; 3]);

impl Formula for Bezier {
    const NAME: &'static str = "Lattice";
    const PARAMETERS: &'static [&'static str] = &[];
    const IS_LONG: bool = true;

    fn structure(&self) -> impl Hash {
        self.0
    }

    #[inline(always)]
    fn offset<T: Real>(&self, site: Site<T>, parameter: impl Fn(usize) -> T) -> Vec3<T> {
        let [columns, rows, layers] = self.0;
        let share =
            Vec3::new(site.p.x * parameter(0), site.p.y * parameter(1), site.p.z * parameter(2));
        // The slack gives vertices on the box's faces the inside's normal.
        let share =
            each!(share, |share| share.max(share.constant(-1e-5)).min(share.constant(1.0 + 1e-5)));
        #[rustfmt::skip]
        let offset = curve(share.z, layers, #[inline(always)] |z| {
            curve(share.y, rows, #[inline(always)] |y| {
                curve(share.x, columns, #[inline(always)] |x| {
                    let first = 3 + 3 * ((z * rows + y) * columns + x);
                    Vec3::new(parameter(first), parameter(first + 1), parameter(first + 2))
                })
            })
        });
        offset * site.amount
    }
}

/// A Bézier curve by Horner's rule, which needs no table of weights. The first two points stand
/// outside the loop, so the compiler knows which derivatives are zero inside it.
#[inline(always)]
fn curve<T: Real>(share: T, count: usize, point: impl Fn(usize) -> Vec3<T>) -> Vec3<T> {
    let (mut power, rest) = (share, -share + 1.0);
    let mut sum = point(1).mul_add(power, point(0) * rest);
    for index in 2..count {
        power = power * share;
        sum = point(index).mul_add(power, sum * rest);
    }
    sum
}

fn binomial(n: usize, k: usize) -> f32 {
    (0..k).fold(1, |product, i| product * (n - i) / (i + 1)) as f32
}

impl Deformer {
    /// Deforms space as the lattice's control points have moved, times the amount, which starts at 1.
    pub fn lattice(lattice: &Lattice) -> Result<Self> {
        let mut deformer = Self::new(Bezier(lattice.size), 1.0, Axis::Z, &[])?;
        deformer.set_lattice(lattice).map(|()| deformer)
    }

    /// Takes new bounds and offsets from a lattice of the size that this was made from.
    pub fn set_lattice(&mut self, lattice: &Lattice) -> Result<()> {
        let formula = (self.formula.as_ref() as &dyn Any).downcast_ref::<Bezier>();
        require(
            formula.is_some_and(|formula| formula.0 == lattice.size),
            "the lattice's size",
            "the one that the deformer was made with",
        )?;
        self.axis = Axis::Z.with_origin(lattice.bounds.min)?;
        self.update_header();
        self.parameters.clear();
        self.parameters.extend(
            lattice
                .bounds
                .size()
                .iter()
                .map(|&side| if side.is_normal() { side.recip() } else { 0.0 }),
        );
        let [columns, rows, layers] = lattice.size;
        for (index, offset) in lattice.offsets.iter().enumerate() {
            let weight = binomial(columns - 1, index % columns)
                * binomial(rows - 1, index / columns % rows)
                * binomial(layers - 1, index / (columns * rows));
            self.parameters.extend(offset.map(|value| value * weight));
        }
        Ok(())
    }
}
