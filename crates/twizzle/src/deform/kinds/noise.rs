//! Gradient noise on a simplex grid (Perlin 2001). Each corner's gradient gives four noises: its
//! dot product and its cross product with the way from that corner. The phase turns those into
//! each other, so the pattern changes where it is, and comes round again.

use std::f32::consts::{LN_2, TAU};

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use crate::deform::bounds::{Hull, swept};
use crate::deform::deformer::Source;
use crate::deform::detail::Tip;
use crate::deform::steps::description::Description;
use crate::deform::steps::key::{Form, Key, PHASE, WAVELENGTH};
use crate::deform::{Axis, Deformer, Formula, Length, Site};
use crate::error::{Result, require_of, require_positive};
use crate::real::{Interval, Real, Vec3, each};

/// The table's rows, and the cells after which the pattern repeats.
const GRADIENTS: f32 = 128.0;

/// A cell's number along each axis is scrambled by `n (a n + b)`. With `a` even and `b` odd that
/// is a permutation, and every step of it is exact in floats, so a GPU picks the same gradients.
const SCRAMBLES: [[f32; 2]; 3] = [[6.0, 29.0], [10.0, 53.0], [14.0, 83.0]];

/// The most that the corners' weights times their distances add up to, half way along an edge.
const PEAK: f32 = 0.0266;

/// The root of 2/3, which gives the dot product the spread of a cross product's component.
const DOT_SHARE: f32 = 0.816_496_6;

/// Noise is zero at the grid's corners. This keeps them off the origin, and off other octaves'.
const SHIFT: [f32; 3] = [0.31, 0.57, 0.83];

const USUAL_WAVELENGTH: Length = Length::Percent(30.0);

/// The pattern of a [`Deformer::noise`].
///
/// ```
/// use twizzle::{Deformer, deform::Noise};
///
/// let mut rock = Deformer::noise(0.2, Noise { octaves: 3, seed: 7, ..Noise::new(1.5) })?;
/// rock.set_parameter("phase", 0.5)?; // every frame
/// # Ok::<(), twizzle::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Noise {
    /// About the distance from one bump to the next.
    pub wavelength: f32,
    /// From 1 to 8 layers, each half as large and half as strong as the last.
    pub octaves: u32,
    /// Picks the pattern.
    pub seed: u64,
    /// The point that the pattern is fixed to.
    pub origin: [f32; 3],
}

impl Noise {
    /// One octave, with the seed 0.
    pub fn new(wavelength: f32) -> Self {
        Self { wavelength, octaves: 1, seed: 0, origin: [0.0; 3] }
    }
}

struct Octaves(u32);

impl Formula for Octaves {
    const NAME: &'static str = "Noise";
    const PARAMETERS: &'static [&'static str] = &["frequency", "phase"];

    fn offset<T: Real>(&self, site: Site<T>, parameter: impl Fn(usize) -> T) -> Vec3<T> {
        let (sin, cos) = parameter(1).sin_cos();
        let total = 2.0 - 0.5_f32.powi(self.0 as i32 - 1);
        let sum = site.sum(self.0, |octave| {
            let finer = (octave * LN_2).exp().round_even();
            let shift = Vec3::constant(octave, SHIFT) * (octave + 1.0);
            let (cross, dot) = simplex(&site, site.p.mul_add(parameter(0) * finer, shift));
            let [sin, cos] = [sin, cos].map(|value| value / (finer * (PEAK * total)));
            Vec3::new(
                cross.x.mul_add(cos, cross.y * -sin),
                cross.x.mul_add(sin, cross.y * cos),
                cross.z.mul_add(cos, dot * (sin * DOT_SHARE)),
            )
        });
        // It never passes 1, but intervals would not know that.
        each!(sum, |value| value.max(value.constant(-1.0)).min(value.constant(1.0))) * site.amount
    }
}

/// The weighted cross and dot products of the four corners round a point.
fn simplex<T: Real>(site: &Site<T>, point: Vec3<T>) -> (Vec3<T>, T) {
    let [zero, one] = [0.0, 1.0].map(|value| point.x.constant(value));
    let skew = (point.x + point.y + point.z) * (1.0 / 3.0);
    let skewed = each!(point, |value| value + skew);
    let cell = each!(skewed, |value| value.floor());
    let Vec3 { x, y, z } = skewed - cell;
    let unskew = (x + y + z) * (1.0 / 6.0);
    let first_way = Vec3::new(x - unskew, y - unskew, z - unskew);

    // The corners are reached by steps along the axes, from the largest coordinate to the smallest.
    let y_first = y.if_below(z, zero, one);
    let x_first = x.if_below(z, zero, one);
    let z_first = x.if_below(z, one, zero);
    let corners = [
        Vec3::new(zero, zero, zero),
        Vec3::new(
            x.if_below(y, zero, x_first),
            x.if_below(y, y_first, zero),
            y.if_below(z, z_first, zero),
        ),
        Vec3::new(
            x.if_below(y, x_first, one),
            x.if_below(y, one, y_first),
            y.if_below(z, one, z_first),
        ),
        Vec3::new(one, one, one),
    ];

    // These count whole tables, so that taking the fraction wraps them.
    let fraction = |value: T| value - value.floor();
    let mut first_hash = zero;
    let mut hash_steps = [zero; 3];
    for (axis, number) in <[T; 3]>::from(cell).into_iter().enumerate() {
        let [a, b] = SCRAMBLES[axis];
        let number = fraction(number * GRADIENTS.recip());
        first_hash = number
            .mul_add(zero.constant(a * GRADIENTS), zero.constant(b))
            .mul_add(number, first_hash);
        hash_steps[axis] =
            number.mul_add(zero.constant(2.0 * a), zero.constant((a + b) / GRADIENTS));
    }

    let mut forward = corners[0];
    let mut backward = corners[0];
    let mut dot = zero;
    for (number, corner) in corners.into_iter().enumerate() {
        let [along_x, along_y, along_z] = hash_steps;
        let hash = corner
            .x
            .mul_add(along_x, corner.y.mul_add(along_y, corner.z.mul_add(along_z, first_hash)));
        let [gx, gy, gz, _] = site.look_up_row(fraction(hash) * GRADIENTS);
        let way = first_way - each!(corner, |step| step - number as f32 / 6.0);
        let near = (zero.constant(0.5) - way.dot(way)).max(zero);
        let Vec3 { x, y, z } = way * (near * near * near);
        forward =
            Vec3::new(gy.mul_add(z, forward.x), gz.mul_add(x, forward.y), gx.mul_add(y, forward.z));
        backward = Vec3::new(
            gz.mul_add(y, backward.x),
            gx.mul_add(z, backward.y),
            gy.mul_add(x, backward.z),
        );
        dot = gx.mul_add(x, gy.mul_add(y, gz.mul_add(z, dot)));
    }
    (forward - backward, dot)
}

impl Deformer {
    /// Moves points smoothly and at random, by at most `height` along each axis. Its
    /// [parameters](Self::set_parameter) are `frequency`, which is `1 / wavelength`, and `phase`.
    /// Raising that animates it, and after a whole turn it is as it was.
    pub fn noise(height: f32, noise: Noise) -> Result<Self> {
        let Noise { wavelength, octaves, seed, origin } = noise;
        require_positive("the wavelength", &[wavelength])?;
        require_of(&octaves, (1..=8).contains(&octaves), "the octaves", "from 1 to 8")?;
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut table = Vec::new();
        for _ in 0..GRADIENTS as usize {
            let z = 2.0 * random.random::<f32>() - 1.0;
            let (sin, cos) = Real::sin_cos(TAU * random.random::<f32>());
            let radius = (1.0 - z * z).sqrt();
            table.extend([radius * cos, radius * sin, z, 0.0]);
        }
        let axis = Axis::Z.with_origin(origin)?;
        let mut noise = Self::new(Octaves(octaves), height, axis, &[wavelength.recip(), 0.0])?;
        noise.source = Source::Noise { octaves, seed };
        let hull = Hull::Box(|noise, bounds| {
            let axis = noise.axis;
            let sides = [axis.toward(), axis.direction().cross(&axis.toward()), axis.direction()];
            let height = Interval { low: -noise.amount, high: noise.amount };
            sides.into_iter().fold(bounds, |bounds, side| swept(bounds, side, height))
        });
        noise
            .with_hull(hull)
            .with_detail(2_f32.powi(octaves as i32 - 1), Tip::Nowhere)
            .with_table(&table)
    }
}

const OCTAVES: Key = Key::new("octaves", Form::Whole, "layers of ever finer bumps, from 1 to 8")
    .with_slider(1.0, 5.0, Length::Plain(1.0));
const SEED: Key =
    Key::new("seed", Form::Whole, "picks the pattern").with_slider(0.0, 99.0, Length::Plain(0.0));

pub(super) const STEP: Description = Description {
    name: "noise",
    amount: Key::new("HEIGHT", Form::Length, "smooth random bumps, up to this high").with_slider(
        0.0,
        15.0,
        Length::Percent(3.0),
    ),
    keys: &[WAVELENGTH.with_slider(5.0, 200.0, USUAL_WAVELENGTH), OCTAVES, SEED, PHASE],
    example: "noise:3%,wavelength=20%,octaves=3",
    shifts_along_axis: true,
    place: |step| {
        let whole = step.longest_side();
        let pattern = Noise {
            wavelength: step.length(&WAVELENGTH, USUAL_WAVELENGTH, whole),
            octaves: step.whole(&OCTAVES).map_or(1, |count| count.try_into().unwrap_or(u32::MAX)),
            seed: step.whole(&SEED).unwrap_or(0),
            origin: step.bounds.center().into(),
        };
        let mut noise = Deformer::noise(step.amount(whole), pattern)?;
        noise.set_parameter("phase", step.radians(&PHASE)).map(|()| noise)
    },
};
