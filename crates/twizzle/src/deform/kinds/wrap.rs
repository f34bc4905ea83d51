use std::f32::consts::PI;

use nalgebra::Vector3;

use super::bend::{Bend, arc_sag};
use crate::deform::bounds::Hull;
use crate::deform::deformer::RangeUse;
use crate::deform::steps::description::Description;
use crate::deform::steps::key::{AXIS, Form, Key, ORIGIN, RANGE, TOWARD, TURNS};
use crate::deform::steps::placing::{Placing, narrow};
use crate::deform::{Axis, Deformer, Length, Site};
use crate::error::{Result, require_positive};
use crate::spatial::median::dot;
use crate::{Mesh, Model};

/// A triangle lies on a side of a model if it is within this share of the model's thickness.
const FLUSH: f32 = 0.02;

// A stretch along the axis, and then a bend.
crate::formula! {
    struct Wrap(site, curvature, stretch) {
        let longer = site.along * (stretch * site.amount);
        let mut stretched = Site { along: site.along + longer, amount: site.amount * curvature, ..site };
        stretched.p.z = site.p.z + longer;
        let mut offset = Bend.offset(stretched, |_| longer);
        offset.z = offset.z + longer;
        offset
    }
}

impl Deformer {
    /// Lays the axis round a cylinder that is on its `toward` side. So put the axis on a plate's
    /// back, and its relief ends up outside. With `turns`, the range must be closed, and is
    /// stretched to go exactly that often round. The amount starts at 1, and at 0 it lies flat.
    pub fn wrap(diameter: f32, turns: Option<f32>, axis: Axis) -> Result<Self> {
        require_positive("the diameter", &[diameter])?;
        require_positive("the turns", turns.as_slice())?;
        let stretch = match turns {
            Some(turns) => turns * PI * diameter / axis.closed_length()? - 1.0,
            None => 0.0,
        };
        let stray = |wrap: &Self, radius, spacing: f32| {
            let [curvature, stretch] = rates(wrap);
            arc_sag(curvature, radius, spacing * (1.0 + stretch))
        };
        let wrap = Self::new(Wrap, 1.0, axis, &[2.0 / diameter, stretch])?;
        let range_use = if turns.is_some() { RangeUse::Fixed } else { RangeUse::Any };
        Ok(wrap.using_range(range_use).with_hull(Hull::Turning { stray, rates }))
    }
}

/// Its curvature and its stretch, at its amount.
fn rates(wrap: &Deformer) -> [f32; 2] {
    [0, 1].map(|parameter| wrap.parameters[parameter] * wrap.amount)
}

pub(super) const STEP: Description = Description {
    name: "wrap",
    amount: Key::new(
        "DIAMETER",
        Form::Length,
        "lay its back round a cylinder, with the relief outside",
    )
    .with_slider(10.0, 200.0, Length::Percent(50.0)),
    keys: &[TURNS, AXIS, TOWARD, ORIGIN, RANGE],
    example: "wrap:18,turns=1",
    shifts_along_axis: true,
    place,
};

fn place(step: &mut Placing<'_>) -> Result<Deformer> {
    let has_side = step.get(&TOWARD).is_some();
    let has_origin = step.get(&ORIGIN).is_some();
    let direction = step.off_toward(Vector3::ith(step.bounds.size().imax(), 1.0).into());
    let line = step.line_along(direction)?;
    let mut toward = line.endless().toward();
    let [low, high] = extent_along(step.model, toward.into());
    let mut back = high;
    if !has_side
        && flush_area(step.model, toward.into(), [high, low])
            <= 1.01 * flush_area(step.model, toward.into(), [low, high])
    {
        toward = -toward;
        back = -low;
        step.forget(&TOWARD);
        step.vector(&TOWARD, toward.map(|value| f64::from(value) + 0.0).into());
    }
    if !has_origin {
        // The middle stays put, so that the ends meet behind it.
        let axis = line.ranged()?;
        let middle = axis.origin() + axis.direction() * (axis.range()[1] / 2.0);
        step.forget(&ORIGIN);
        step.place(&ORIGIN, (middle + toward * (back - toward.dot(&middle.coords))).into());
    }
    let direction = narrow(step.vector(&AXIS, direction.map(f64::from)));
    let axis = step.line_along(direction)?.ranged()?;
    Deformer::wrap(step.amount(line.extent), step.number(&TURNS), axis)
}

fn extent_along(model: &Model, direction: [f32; 3]) -> [f32; 2] {
    let mut extent = [f32::MAX, f32::MIN];
    for &point in model.meshes().flat_map(|mesh| &mesh.positions) {
        extent = [extent[0].min(dot(point, direction)), extent[1].max(dot(point, direction))];
    }
    extent
}

/// The area of the triangles on the first of a model's two sides. A plate's back has more than its relief.
fn flush_area(model: &Model, direction: [f32; 3], [side, other]: [f32; 2]) -> f64 {
    let of_mesh = |mesh: &Mesh| {
        let is_flush = |vertex: &u32| {
            (dot(mesh.positions[*vertex as usize], direction) - side).abs()
                <= FLUSH * (side - other).abs()
        };
        let flush = mesh.triangles.iter().filter(|triangle| triangle.iter().all(is_flush));
        flush.map(|&triangle| mesh.area_vector(triangle).norm()).sum::<f64>()
    };
    model.meshes().map(of_mesh).sum()
}
