use std::sync::Arc;

use nalgebra::Vector3;

use super::Motion;
use super::formula::Moment;
use super::kernel::{Paths, blend_attribute, blend_floats};
use crate::error::{
    Error, Result, require, require_all_finite, require_fractions, require_length, require_positive,
};
use crate::interleaved::{InterleavedMut, Layout, room};
use crate::parallel::{Split, for_pieces};
use crate::real::{Dual, Real, Sparse, Vec3, each};
use crate::{Bounds, Mesh, Up};

/// The share of a point's delay that is scatter. It keeps a stagger's front from being a flat plane.
const SCATTER: f32 = 0.15;

/// Turns of the swirl's sine waves across the shapes' radius. It was chosen by eye.
const EDDIES_PER_RADIUS: f32 = 0.8;

/// Points that are interleaved at once, and from which threads pay for that.
const TILE: usize = 256;
const WORTH_THREADS: usize = 50_000;

/// Point `i` of one shape travelling to point `i` of another as `t` goes from 0 to 1.
///
/// Cloning one is cheap: the shapes are shared.
///
/// ```
/// use twizzle::{Mesh, Morph};
///
/// let morph = Morph::new(Mesh::cloud(vec![[0.0; 3]])?, Mesh::cloud(vec![[4.0, 8.0, 0.0]])?)?;
/// let mut positions = [[0.0; 3]];
/// morph.positions_at(0.25, &mut positions)?; // every frame
/// assert_eq!(positions, [[1.0, 2.0, 0.0]]);
/// # Ok::<(), twizzle::Error>(())
/// ```
#[derive(Clone, Debug)]
#[cfg_attr(feature = "worker", derive(serde::Serialize, serde::Deserialize))]
pub struct Morph {
    #[cfg_attr(feature = "worker", serde(with = "crate::worker::shared"))]
    from: Arc<Mesh>,
    #[cfg_attr(feature = "worker", serde(with = "crate::worker::shared"))]
    to: Arc<Mesh>,
    motion: Motion,
    /// The axis that a stagger runs down.
    up: Up,
    /// The radius round both shapes, once the motion needs it.
    radius: f32,
    delays: Option<Arc<[f32]>>,
    launches: Option<Arc<[[f32; 3]]>>,
}

impl Morph {
    /// Pairs two shapes' points in the order that they have. They need the same number.
    pub fn new(from: impl Into<Arc<Mesh>>, to: impl Into<Arc<Mesh>>) -> Result<Self> {
        let from: Arc<Mesh> = from.into();
        let to: Arc<Mesh> = to.into();
        match (from.positions.len(), to.positions.len()) {
            (from, to) if from != to => Err(Error::UnequalCounts { from, to }),
            _ => Ok(Self {
                from,
                to,
                motion: Motion::default(),
                up: Up::Y,
                radius: 0.0,
                delays: None,
                launches: None,
            }),
        }
    }

    pub(super) fn with_up(self, up: Up) -> Self {
        Self { up, ..self }
    }

    /// Sets how the points travel. Unless they have [delays](Self::with_delays) already, a stagger
    /// runs down the up axis, with a little scatter.
    pub fn with_motion(mut self, motion: Motion) -> Result<Self> {
        motion.check()?;
        self.motion = motion;
        let Some(bounds) =
            self.from.bounds().into_iter().chain(self.to.bounds()).reduce(Bounds::union)
        else {
            return Ok(self);
        };
        self.radius = bounds.size().amax() / 2.0;
        if motion.stagger > 0.0 && self.delays.is_none() {
            let delay = |((from, to), index): ((&[f32; 3], &[f32; 3]), u32)| {
                let up = self.up.axis();
                let depth = (bounds.max[up] - from[up].midpoint(to[up]))
                    / bounds.size()[up].max(f32::MIN_POSITIVE);
                // Multiples of the golden ratio fill an interval evenly.
                let scatter = index.wrapping_mul(0x9E37_79B9) as f32 / 2_f32.powi(32);
                ((1.0 - SCATTER) * depth + SCATTER * scatter).clamp(0.0, 1.0)
            };
            self.delays = Some(
                self.from.positions.iter().zip(&self.to.positions).zip(0..).map(delay).collect(),
            );
        }
        Ok(self)
    }

    /// Sets each point's place in the [stagger](Motion::stagger), from 0, first to leave, to 1.
    pub fn with_delays(self, delays: impl Into<Arc<[f32]>>) -> Result<Self> {
        let delays: Arc<[f32]> = delays.into();
        require_length("delays", self.point_count(), delays.len())?;
        require_fractions("each delay", &delays)?;
        Ok(Self { delays: Some(delays), ..self })
    }

    /// A morph to `to` that starts where this one is at `t`, with every point's velocity as it is.
    /// `duration` is how long the new one will take, as a multiple of this one's time.
    pub fn redirect(&self, t: f32, to: impl Into<Arc<Mesh>>, duration: f32) -> Result<Self> {
        require_positive("the duration", &[duration])?;
        let mut new =
            Self::new(self.cloud_at(t)?, to)?.with_up(self.up).with_motion(self.motion)?;
        let now = self.moment(t)?;
        let start = new.moment(0.0)?;
        let launch = |point: u32| {
            (self.velocity(&now, point as usize) * duration - new.velocity(&start, point as usize))
                .into()
        };
        let launches: Vec<[f32; 3]> = crate::parallel::tabulate(self.point_count(), launch);
        require_all_finite("velocity", &launches)?;
        new.launches = Some(launches.into());
        Ok(new)
    }

    /// The shape at `t = 0`.
    pub fn start(&self) -> &Arc<Mesh> {
        &self.from
    }

    /// The shape at `t = 1`.
    pub fn end(&self) -> &Arc<Mesh> {
        &self.to
    }

    /// The number of points.
    pub fn point_count(&self) -> usize {
        self.from.positions.len()
    }

    /// Writes every point's position at `t` into `out`. At or below 0 that is exactly the first
    /// shape, and at or above 1 exactly the second.
    pub fn positions_at(&self, t: f32, out: &mut [[f32; 3]]) -> Result<()> {
        let moment = self.moment(t)?;
        require_length("output positions", self.point_count(), out.len())?;
        self.write_positions(&moment, 0, out);
        Ok(())
    }

    /// Writes every point's colour at `t`. A shape that has none is white.
    pub fn colors_at(&self, t: f32, out: &mut [[f32; 4]]) -> Result<()> {
        require_length("output colours", self.point_count(), out.len())?;
        self.write_colors(&self.moment(t)?, 0, out);
        Ok(())
    }

    /// Writes every point's unit normal at `t`. It is zero where neither shape has any.
    pub fn normals_at(&self, t: f32, out: &mut [[f32; 3]]) -> Result<()> {
        require_length("output normals", self.point_count(), out.len())?;
        self.write_normals(&self.moment(t)?, 0, out);
        Ok(())
    }

    /// Writes every point's position at `t` into an interleaved buffer, and its normal and colour if that has them.
    pub fn interleaved_at(&self, t: f32, out: InterleavedMut<'_>) -> Result<()> {
        let moment = &self.moment(t)?;
        require_length("output vertices", self.point_count(), out.len())?;
        let Layout { position, normal, color, .. } = out.layout;
        for_pieces(out, WORTH_THREADS, |mut first, mut rest| {
            let mut vectors = [[0.0; 3]; TILE];
            let mut colors = [[0.0; 4]; TILE];
            while rest.len() > 0 {
                let mut out;
                (out, rest) = rest.split_at(TILE);
                let count = out.len();
                self.write_positions(moment, first, &mut vectors[..count]);
                out.scatter(Some(position), &vectors);
                self.write_normals(moment, first, room(&mut vectors, normal, count));
                out.scatter(normal, &vectors);
                self.write_colors(moment, first, room(&mut colors, color, count));
                out.scatter(color, &colors);
                first += count;
            }
        });
        Ok(())
    }

    fn write_positions(&self, moment: &Moment<f32>, first: usize, out: &mut [[f32; 3]]) {
        let from = &self.from.positions[first..][..out.len()];
        let to = &self.to.positions[first..][..out.len()];
        if self.motion.stagger == 0.0 && self.motion.swirl == 0.0 && self.launches.is_none() {
            blend_floats(
                from.as_flattened(),
                to.as_flattened(),
                moment.progress(0.0),
                out.as_flattened_mut(),
            );
        } else {
            let delays = run_of(self.delay_list(), first, out.len());
            let launches = run_of(self.launches.as_deref().unwrap_or_default(), first, out.len());
            Paths { from, to, delays, launches }.write(moment, out);
        }
    }

    fn write_colors(&self, moment: &Moment<f32>, first: usize, out: &mut [[f32; 4]]) {
        let ends = [&self.from, &self.to].map(|mesh| run_of(&mesh.colors, first, out.len()));
        blend_attribute(
            ends,
            [1.0; 4],
            moment,
            run_of(self.delay_list(), first, out.len()),
            out,
            |color| color,
        );
    }

    fn write_normals(&self, moment: &Moment<f32>, first: usize, out: &mut [[f32; 3]]) {
        let ends = [&self.from, &self.to].map(|mesh| run_of(&mesh.normals, first, out.len()));
        let unit = |normal: [f32; 3]| Vec3::from(normal).normalized().into();
        blend_attribute(
            ends,
            [0.0; 3],
            moment,
            run_of(self.delay_list(), first, out.len()),
            out,
            unit,
        );
    }

    /// The points at `t`, as a new cloud, with colours and normals if either shape has them.
    pub fn cloud_at(&self, t: f32) -> Result<Mesh> {
        let count = self.point_count();
        let mut positions = vec![[0.0; 3]; count];
        self.positions_at(t, &mut positions)?;
        let mut cloud = Mesh::cloud(positions)?;
        if self.from.colors.len() + self.to.colors.len() > 0 {
            cloud.colors = vec![[0.0; 4]; count];
            self.colors_at(t, &mut cloud.colors)?;
        }
        if self.from.normals.len() + self.to.normals.len() > 0 {
            cloud.normals = vec![[0.0; 3]; count];
            self.normals_at(t, &mut cloud.normals)?;
        }
        Ok(cloud)
    }

    /// Each point's `delay` for the [`shader`](super::shader()), if any is needed.
    pub fn delays(&self) -> Option<&Arc<[f32]>> {
        self.delays.as_ref().filter(|_| self.motion.stagger > 0.0)
    }

    /// Each point's `launch` for the [`shader`](super::shader()). Only a redirected morph has them.
    pub fn launches(&self) -> Option<&Arc<[[f32; 3]]>> {
        self.launches.as_ref()
    }

    /// The [`shader`](super::shader())'s `moment` at `t`.
    pub fn shader_parameters(&self, t: f32) -> Result<[[f32; 4]; 3]> {
        Ok(self.moment(t)?.block())
    }

    fn delay_list(&self) -> &[f32] {
        self.delays().map_or(&[], |delays| delays)
    }

    #[inline]
    fn moment(&self, t: f32) -> Result<Moment<f32>> {
        require(!t.is_nan(), "t", "a number")?;
        let Motion { easing, stagger, swirl } = self.motion;
        let swirl = if self.radius > 1e-30 {
            [swirl * self.radius, EDDIES_PER_RADIUS / self.radius]
        } else {
            [0.0; 2]
        };
        Ok(Moment {
            t: t.clamp(0.0, 1.0),
            lag: stagger / (1.0 - stagger),
            swirl,
            easing: easing.coefficients(),
        })
    }

    /// How far a point moves for each unit of `t`, from its path's own derivative.
    fn velocity(&self, moment: &Moment<f32>, point: usize) -> Vector3<f32> {
        let fixed = |value: f32| Dual::fixed(Sparse::new(value));
        let vector = |[x, y, z]: [f32; 3]| Vec3::new(fixed(x), fixed(y), fixed(z));
        let block = moment.block();
        let mut moment = Moment::from_block(|index| fixed(block.as_flattened()[index]));
        moment.t.gradient.x = moment.t.value.constant(1.0);
        let progress = moment.progress(fixed(self.delay_list().get(point).copied().unwrap_or(0.0)));
        let launch = vector(self.launches.as_ref().map_or([0.0; 3], |launches| launches[point]));
        let path = moment.unswirled(
            vector(self.from.positions[point]),
            vector(self.to.positions[point]),
            launch,
            progress,
        );
        let Vec3 { x, y, z } =
            each!(moment.swirled(path, progress), |coordinate| coordinate.gradient.x.value);
        Vector3::new(x, y, z)
    }
}

/// An absent list stays absent.
fn run_of<T>(list: &[T], first: usize, count: usize) -> &[T] {
    list.get(first..first + count).unwrap_or_default()
}
