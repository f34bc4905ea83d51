//! Free-form deformation (Sederberg and Parry, 1986).

use super::{Axis, Deformer, Formula, Site};
use crate::Bounds;
use crate::error::{Result, require, require_finite};
use crate::real::{Real, Vec3};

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
        require_finite("a control point's offset", &offset)?;
        self.offsets[(z * self.size[1] + y) * self.size[0] + x] = offset;
        Ok(())
    }
}

/// Its parameters are one over the box's size, and then the offsets.
struct Bezier([usize; 3]);

impl Formula for Bezier {
    const NAME: &'static str = "Lattice";
    const PARAMETERS: &'static [&'static str] = &[];
    const IS_LONG: bool = true;

    #[inline(always)]
    fn offset<T: Real>(&self, site: Site<T>, parameter: impl Fn(usize) -> T) -> Vec3<T> {
        let [columns, rows, layers] = self.0;
        let (along_x, along_y) =
            (bernstein(site.p.x * parameter(0), columns), bernstein(site.p.y * parameter(1), rows));
        let along_z = bernstein(site.p.z * parameter(2), layers);
        let zero = Vec3::constant(site.amount, [0.0; 3]);
        let (mut sum, mut next) = (zero, 3);
        for &z in &along_z[..layers] {
            let mut layer = zero;
            for &y in &along_y[..rows] {
                let mut row = zero;
                for &x in &along_x[..columns] {
                    row = Vec3::new(parameter(next), parameter(next + 1), parameter(next + 2))
                        .mul_add(x, row);
                    next += 3;
                }
                layer = row.mul_add(y, layer);
            }
            sum = layer.mul_add(z, sum);
        }
        sum * site.amount
    }
}

#[inline(always)]
fn bernstein<T: Real>(share: T, count: usize) -> [T; MOST] {
    // The slack gives vertices on the box's faces the inside's normal.
    let share = share.max(share.constant(-1e-5)).min(share.constant(1.0 + 1e-5));
    let (rest, mut weights) = (-share + 1.0, [share; MOST]);
    weights[0] = rest;
    for degree in 2..count {
        weights[degree] = weights[degree - 1] * share;
        for index in (1..degree).rev() {
            weights[index] = weights[index].mul_add(rest, weights[index - 1] * share);
        }
        weights[0] = weights[0] * rest;
    }
    weights
}

impl Deformer {
    /// Deforms space as the lattice's control points have moved, times the amount, which starts at 1.
    pub fn lattice(lattice: &Lattice) -> Result<Self> {
        let mut deformer = Self::new(Bezier(lattice.size), 1.0, Axis::Z, &[])?;
        deformer.structure = lattice.size;
        deformer.set_lattice(lattice).map(|()| deformer)
    }

    /// Takes new bounds and offsets from a lattice of the size that this was made from.
    pub fn set_lattice(&mut self, lattice: &Lattice) -> Result<()> {
        require(
            self.structure == lattice.size,
            "the lattice's size",
            "the one that the deformer was made with",
        )?;
        self.axis = Axis::Z.with_origin(lattice.bounds.min)?;
        self.parameters.clear();
        self.parameters.extend(
            lattice
                .bounds
                .size()
                .iter()
                .map(|&side| if side.is_normal() { side.recip() } else { 0.0 }),
        );
        self.parameters.extend(lattice.offsets.as_flattened());
        Ok(())
    }
}
