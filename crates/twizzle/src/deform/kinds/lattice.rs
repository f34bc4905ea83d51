//! Free-form deformation (Sederberg and Parry, 1986).

use nalgebra::Vector3;

use crate::Bounds;
use crate::deform::bounds::Hull;
use crate::deform::steps::description::Description;
use crate::deform::steps::key::{Form, Key};
use crate::deform::steps::placing::narrow;
use crate::deform::{Axis, Deformer, Formula, Length, Site, Value};
use crate::error::{Result, require_finite, require_of};
use crate::real::{Real, Vec3};

/// The most control points along a side. Each pulls on all of space, so more would add little.
const MOST: usize = 8;

/// How far past the box, as a share of it, a vertex still takes the inside's normal.
const SLACK: f32 = 1e-5;

/// A grid of control points round a box. Moving one pulls space along, as with a Bézier curve,
/// and what lies outside follows the nearest point of the box.
///
/// ```
/// use twizzle::{Bounds, Deform, Deformer, deform::Lattice};
///
/// let cube = Bounds { min: [0.0; 3].into(), max: [1.0; 3].into() };
/// let mut lattice = Lattice::new(cube, [2, 2, 2])?;
/// lattice.set_offset([1, 1, 1], [0.0, 8.0, 0.0])?;
/// let mut moved = [[0.0; 3]];
/// Deformer::lattice(&lattice)?.apply(&[[0.5; 3]], &mut moved)?;
/// assert_eq!(moved, [[0.5, 1.5, 0.5]]);
/// # Ok::<(), twizzle::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Lattice {
    bounds: Bounds,
    size: [usize; 3],
    /// Each offset times its binomial coefficients, with x changing fastest.
    table: Vec<[f32; 3]>,
}

impl Lattice {
    /// A lattice at rest, with from 2 to 8 control points along each of x, y and z.
    pub fn new(bounds: Bounds, size: [usize; 3]) -> Result<Self> {
        let is_allowed = size.iter().all(|count| (2..=MOST).contains(count));
        require_of(&size, is_allowed, "a lattice's size", "from 2 to 8 along each side")?;
        let sides: [f32; 3] = bounds.size().into();
        let is_a_box = sides.iter().all(|side| side.is_finite() && *side >= 0.0);
        require_of(
            &sides,
            is_a_box,
            "the sides of a lattice's bounds",
            "finite, and zero or more",
        )?;
        Ok(Self { bounds, size, table: vec![[0.0; 3]; size.iter().product()] })
    }

    /// Moves the control point with these indices, from 0, to `offset` from its place at rest.
    pub fn set_offset(&mut self, point: [usize; 3], offset: impl Into<[f32; 3]>) -> Result<()> {
        let [x, y, z] = point;
        let [columns, rows, layers] = self.size;
        require_of(
            &point,
            x < columns && y < rows && z < layers,
            "a control point's indices",
            "below the lattice's size",
        )?;
        let weighted = offset.into().map(|value| value * weight(self.size, point));
        require_finite("a control point's offset", &weighted)?;
        self.table[(z * rows + y) * columns + x] = weighted;
        Ok(())
    }

    /// The values of [`Bezier::PARAMETERS`].
    fn parameters(&self) -> [f32; 9] {
        let Bounds { min, max } = self.bounds;
        let scale = (max - min).map(|side| if side.is_normal() { side.recip() } else { 0.0 });
        let [columns, rows, layers] = self.size.map(|count| count as f32);
        [min.x, min.y, min.z, scale.x, scale.y, scale.z, columns, rows, layers]
    }
}

/// The offsets of a lattice deformer's control points, with x changing fastest, and each one's indices.
pub(in crate::deform) fn offsets(
    lattice: &Deformer,
) -> impl Iterator<Item = ([usize; 3], Vector3<f32>)> {
    let size = size_of(lattice);
    lattice.table.as_chunks::<3>().0.iter().enumerate().map(move |(number, &weighted)| {
        let point = [
            number % size[0],
            number / size[0] % size[1],
            (number / size[0] / size[1]).min(size[2] - 1),
        ];
        (point, Vector3::from(weighted) / weight(size, point))
    })
}

pub(in crate::deform) fn size_of(lattice: &Deformer) -> [usize; 3] {
    [6, 7, 8].map(|parameter| (lattice.parameters[parameter] as usize).clamp(2, MOST))
}

fn weight([columns, rows, layers]: [usize; 3], [x, y, z]: [usize; 3]) -> f32 {
    binomial(columns - 1, x) * binomial(rows - 1, y) * binomial(layers - 1, z)
}

fn binomial(n: usize, k: usize) -> f32 {
    (0..k).fold(1, |product, i| product * (n - i) / (i + 1)) as f32
}

/// A Bézier volume with this many control points along x, y and z.
struct Bezier([u32; 3]);

impl Formula for Bezier {
    const NAME: &'static str = "Lattice";
    /// The last three only let a deformer tell its size, which is built into its tape.
    const PARAMETERS: &'static [&'static str] =
        &["min_x", "min_y", "min_z", "scale_x", "scale_y", "scale_z", "columns", "rows", "layers"];

    fn offset<T: Real>(&self, site: Site<T>, parameter: impl Fn(usize) -> T) -> Vec3<T> {
        let [columns, rows, layers] = self.0;
        let share = |coordinate: T, axis: usize| {
            let share = (coordinate - parameter(axis)) * parameter(3 + axis);
            share.max(share.constant(-SLACK)).min(share.constant(1.0 + SLACK))
        };
        let shares = Vec3::new(share(site.p.x, 0), share(site.p.y, 1), share(site.p.z, 2));
        let offset = site.sum(layers, |z| {
            let layer = site.sum(rows, |y| {
                let row = site.sum(columns, |x| {
                    let first = ((z * rows as f32 + y) * columns as f32 + x) * 3.0;
                    let point = Vec3::new(
                        site.look_up(first),
                        site.look_up(first + 1.0),
                        site.look_up(first + 2.0),
                    );
                    point * bernstein(shares.x, x, columns)
                });
                row * bernstein(shares.y, y, rows)
            });
            layer * bernstein(shares.z, z, layers)
        });
        offset * site.amount
    }
}

/// `share` to the power `index`, times `1 - share` to the power that makes up `count - 1`.
fn bernstein<T: Real>(share: T, index: T, count: u32) -> T {
    let factor = |place: u32| index.if_below(index.constant(place as f32), -share + 1.0, share);
    (1..count).fold(share.constant(1.0), |product, place| product * factor(place))
}

/// A Bézier volume stays among its control points, and no point moves farther than they do.
fn image(lattice: &Deformer, bounds: Bounds) -> Bounds {
    if (lattice.axis.direction(), lattice.axis.toward()) != (Vector3::z(), Vector3::x()) {
        return crate::deform::intervals::image(bounds, lattice);
    }
    let parameter = |first: usize| Vector3::from_fn(|axis, _| lattice.parameters[first + axis]);
    let corner = lattice.axis.origin().coords + parameter(0);
    let sides = parameter(3).map(|scale| if scale == 0.0 { 0.0 } else { scale.recip() });
    let spacing =
        sides.component_div(&Vector3::from(size_of(lattice).map(|count| (count - 1) as f32)));
    let mut moves = [Vector3::repeat(f32::MAX), Vector3::repeat(f32::MIN)];
    let mut places = moves;
    for (point, offset) in offsets(lattice) {
        let offset = offset * lattice.amount;
        let place = corner
            + spacing.component_mul(&Vector3::from(point.map(|index| index as f32)))
            + offset;
        moves = [moves[0].inf(&offset), moves[1].sup(&offset)];
        places = [places[0].inf(&place), places[1].sup(&place)];
    }
    // What lies outside the lattice stays as far out as it was.
    let below = (bounds.min.coords - corner).inf(&Vector3::zeros());
    let above = (bounds.max.coords - corner - sides).sup(&Vector3::zeros());
    let image = Bounds {
        min: (places[0] + below).sup(&(bounds.min.coords + moves[0])).into(),
        max: (places[1] + above).inf(&(bounds.max.coords + moves[1])).into(),
    };
    image.grown(4.0 * MOST as f32 * SLACK * moves[0].amax().max(moves[1].amax()))
}

impl Deformer {
    /// Deforms space as the lattice's control points have moved, times the amount, which starts at 1.
    pub fn lattice(lattice: &Lattice) -> Result<Self> {
        let formula = Bezier(lattice.size.map(|count| count as u32));
        Self::new(formula, 1.0, Axis::Z, &lattice.parameters())?
            .with_hull(Hull::Box(image))
            .with_table(lattice.table.as_flattened())
    }

    /// Takes new bounds and offsets from a lattice of the size that this was made from.
    pub fn set_lattice(&mut self, lattice: &Lattice) -> Result<()> {
        let parameters = Bezier::PARAMETERS.iter().zip(lattice.parameters());
        let has_same_size =
            parameters.clone().skip(6).all(|(name, count)| self.parameter(name) == Some(count));
        require_of(
            &lattice.size,
            has_same_size,
            "the lattice's size",
            "the one that the deformer was made with",
        )?;
        for (name, value) in parameters {
            self.set_parameter(name, value)?;
        }
        self.set_table(lattice.table.as_flattened())
    }
}

const SIZE: Key = Key::new("size", Form::Counts, "control points along each side, from 2 to 8");
const MOVE: Key =
    Key::new("move", Form::Moves, "shifts one point, counted from 0; repeat it for others");

pub(super) const STEP: Description = Description {
    name: "lattice",
    amount: Key::new(
        "AMOUNT",
        Form::Length,
        "pull space by a grid of control points round the model",
    )
    .with_slider(-1.0, 2.0, Length::Plain(1.0)),
    keys: &[SIZE, MOVE],
    example: "lattice:1,size=2/3/2,move=0/2/0/0.5/0/0",
    shifts_along_axis: true,
    place: |step| {
        let size = step.vector(&SIZE, [3.0; 3]).map(|count| count as usize);
        let mut lattice = Lattice::new(step.bounds, size)?;
        if let Some(Value::Moves(moves)) = step.get(&MOVE) {
            for &(point, offset) in moves {
                lattice.set_offset(point, narrow(offset))?;
            }
        }
        Deformer::lattice(&lattice)?.with_amount(step.amount(1.0))
    },
};
