use std::sync::Arc;

use super::frames::{self, Station};
use super::path::{Fit, Path};
use crate::deform::bounds::Hull;
use crate::deform::deformer::{RangeUse, Source};
use crate::deform::detail::Tip;
use crate::deform::repeats::Repeats;
use crate::deform::{Axis, Deformer, Formula, Site};
use crate::error::{Result, require, require_finite};
use crate::real::{Real, Vec3, mix};

/// How far past an end, as a share of the path, a vertex still counts as on it.
const SLACK: f32 = 4e-6;

/// The table's spans that make one of the finest waves that it can hold.
const SPANS_PER_WAVE: f32 = 24.0;

/// Follows a table of [`Station`]s.
struct Follow {
    is_closed: bool,
}

impl Formula for Follow {
    const NAME: &'static str = "Path";
    /// The place on the axis of the first station, the length of axis that the path takes, and the
    /// table's spans. The formula reads no others: they say whether that length follows the path's,
    /// and the most that the centre line, and a point one unit from it, move in a span.
    const PARAMETERS: &'static [&'static str] =
        &["start", "length", "spans", "keeps_length", "travel", "swing"];

    fn offset<T: Real>(&self, site: Site<T>, parameter: impl Fn(usize) -> T) -> Vec3<T> {
        let [start, length, spans] = [parameter(0), parameter(1), parameter(2)];
        let zero = start.constant(0.0);
        let slack = spans * SLACK;
        let place = (site.along - start) * (spans / length);
        let (place, past) = if self.is_closed {
            // The end stays the end, and is not taken for the start, which may be rolled or scaled otherwise.
            let laps = place * (zero.constant(1.0) / spans);
            let laps = (laps - 0.5).abs().if_below(zero.constant(0.5 + SLACK), zero, laps.floor());
            (laps.mul_add(-spans, place), zero)
        } else {
            let beyond = (place + slack).min(zero) + (place - (spans + slack)).max(zero);
            (place, beyond.mul_add(length / spans, site.p.z - site.along))
        };
        let span = place.floor().max(zero).min(spans - 1.0);
        let t = (place - span).max(-slack).min(slack + 1.0);
        let first = span * 3.0;
        let [point, rotation, bow, next_point, next_rotation] =
            [0.0, 1.0, 2.0, 3.0, 4.0].map(|row| site.look_up_row(first + row));
        let rest = zero.constant(1.0) - t;
        let [x, y, z] = [0, 1, 2].map(|axis| {
            bow[axis].mul_add(rest, next_point[axis] - point[axis]).mul_add(t, point[axis])
        });
        let scale = mix(point[3], next_point[3], t);
        let rotation = [0, 1, 2, 3].map(|part| mix(rotation[part], next_rotation[part], t));
        let section = rotated(rotation, Vec3::new(site.p.x * scale, site.p.y * scale, past));
        (section + Vec3::new(x, y, z) - site.p) * site.amount
    }
}

/// Half the farthest that a line along the model travels in that spacing.
fn stray(path: &Deformer, radius: f32, spacing: f32) -> f32 {
    let [_, length, spans, _, travel, swing] = path.parameters[..] else { return f32::INFINITY };
    let speed = (travel + radius * swing) * (spans / length).abs();
    path.amount.abs() * speed.max(1.0) * spacing / 2.0
}

/// By a quaternion of any length.
fn rotated<T: Real>([x, y, z, w]: [T; 4], vector: Vec3<T>) -> Vec3<T> {
    let cross_add = |v: Vec3<T>, addend: Vec3<T>| {
        Vec3::new(
            y.mul_add(v.z, addend.x) - z * v.y,
            z.mul_add(v.x, addend.y) - x * v.z,
            x.mul_add(v.y, addend.z) - y * v.x,
        )
    };
    // Neighbouring stations' rotations are close, so the floor only matters to intervals.
    let square = x.mul_add(x, y.mul_add(y, z.mul_add(z, w * w))).max(w.constant(0.45));
    let twice = cross_add(cross_add(vector, vector * w), Vec3::constant(w, [0.0; 3]));
    twice.mul_add(w.constant(2.0) / square, vector)
}

impl Deformer {
    /// Lays the axis along a path by arc length, with the start of its range at the path's first
    /// point. The range must be closed, unless the model [keeps](Fit::Keep) its length. The amount
    /// starts at 1, and at 0 the model is as it was.
    ///
    /// The [parameter](Self::set_parameter) `start` is the place on the axis that goes to the first
    /// point. Lower it, and the model travels along the path.
    pub fn path(path: &Path, axis: Axis) -> Result<Self> {
        let axis = axis.slid();
        let [low, high] = axis.range();
        let keeps_length = path.fit == Fit::Keep;
        let period = if keeps_length { path.length() } else { axis.closed_length()? };
        let count =
            if path.fit == Fit::Repeat { (path.length() / period).round().max(1.0) } else { 1.0 };
        let axis = match path.is_closed() {
            true => axis.with_range(..)?,
            false => axis.with_range(low..high + (count - 1.0) * period)?,
        };
        let start = if low.is_finite() { low } else { 0.0 };
        let mut deformer =
            Self::following(path, axis, [start, count * period], frames::spans_for(path))?;
        deformer.repeats = (count > 1.0).then_some(Repeats { count: count as usize, period });
        Ok(deformer)
    }

    /// Lays a `length` of the axis, from `start`, along a path that is cut into this many spans.
    pub(in crate::deform) fn following(
        path: &Path,
        axis: Axis,
        [start, length]: [f32; 2],
        spans: usize,
    ) -> Result<Self> {
        let parameters = [start, length, spans as f32, f32::from(path.fit == Fit::Keep), 0.0, 0.0];
        let mut deformer =
            Self::new(Follow { is_closed: path.is_closed() }, 1.0, axis, &parameters)?
                .with_table([Station::default()].repeat(spans + 1).as_flattened().as_flattened())?
                .using_range(RangeUse::Fixed)
                .with_hull(Hull::Sections { stray, is_linear: true })
                .with_detail(spans as f32 / (SPANS_PER_WAVE * length), Tip::Nowhere);
        deformer.source = Source::Path(path.clone().into(), deformer.axis);
        deformer.set_path(path).map(|()| deformer)
    }

    /// Takes new points, rolls and scales. The fit, the copies and the shader stay as they were
    /// made, and nothing is allocated. Only one that was made with a closed path goes round it again.
    /// The points are placed as the first were, and then move with any [`set_axis`](Self::set_axis).
    pub fn set_path(&mut self, path: &Path) -> Result<()> {
        self.require_formula(Follow::NAME)?;
        require_finite("the path's length", &[path.length()])?;
        require(self.table.len() >= 24, "a path's table", "as it was made")?;
        if self.parameter("keeps_length") == Some(1.0) {
            self.set_parameter("length", path.length())?;
        }
        let mut frame = self.axis;
        if let Source::Path(source, first_axis) = &mut self.source {
            Arc::make_mut(source).copy_from(path);
            frame = *first_axis;
        }
        let stations = self.table.as_chunks_mut::<4>().0.as_chunks_mut().0;
        frames::fill(path, &frame, stations);
        let [travel, swing] = frames::greatest_moves(stations);
        self.set_parameter("travel", travel)?;
        self.set_parameter("swing", swing)
    }
}
