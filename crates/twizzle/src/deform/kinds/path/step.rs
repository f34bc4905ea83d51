use std::f32::consts::TAU;

use nalgebra::Vector3;

use super::path::{Fit, Path};
use crate::deform::steps::description::Description;
use crate::deform::steps::key::{
    AXIS, FILE, Form, Key, ORIGIN, POINT, RADIUS, RANGE, SCALES, TURNS,
};
use crate::deform::steps::placing::{Line, Placing, narrow};
use crate::deform::{Axis, Deformer, Length, Value};
use crate::error::{Result, require};

/// A model goes about twice round a helix whose radius is this percentage of its length.
const USUAL_RADIUS: f64 = 8.0;

/// A helix's usual pitch and least radius, in the model's greatest widths.
const CLEARANCE: f64 = 1.25;

const FIT: Key = Key::new(
    "fit",
    Form::Choice(&["stretch", "keep", "repeat"]),
    "fill the path, keep the length, or fill it with copies",
);
const PITCH: Key = Key::new("pitch", Form::Length, "how far a helix rises in a turn").with_slider(
    0.0,
    100.0,
    Length::Percent(20.0),
);
const ROLL: Key = Key::new("roll", Form::List, "degrees to turn about the path, from start to end");
const UPRIGHT: Key = Key::new("upright", Form::Direction, "keeps this side up, as for a road");

pub(in crate::deform::kinds) const STEP: Description = Description {
    name: "path",
    amount: Key::new(
        "AMOUNT",
        Form::Length,
        "lay it along a curve through points, or along a helix",
    )
    .with_slider(0.0, 1.0, Length::Plain(1.0)),
    keys: &[
        FILE,
        POINT,
        RADIUS.with_slider(1.0, 100.0, Length::Percent(USUAL_RADIUS)),
        PITCH,
        TURNS,
        FIT,
        ROLL,
        SCALES,
        UPRIGHT,
        AXIS,
        ORIGIN,
        RANGE,
    ],
    example: "path:1,file=curve.csv,fit=repeat",
    shifts_along_axis: true,
    place,
};

fn place(step: &mut Placing<'_>) -> Result<Deformer> {
    // A road is longer than it is high, but not always twice as long.
    let up = step.numbers(&UPRIGHT).map(narrow);
    let line = match up {
        Some(up) => {
            let level = step
                .bounds
                .size()
                .zip_map(&Vector3::from(up), |side, up| if up == 0.0 { side } else { 0.0 });
            step.line_along(Vector3::ith(level.imax(), 1.0).into())?
        }
        None => step.line()?,
    };
    let mut path = match step.get(&POINT) {
        Some(Value::Points(points)) => {
            let is_helix = [RADIUS, PITCH, TURNS].iter().any(|key| step.get(key).is_some());
            require(!is_helix, "a path", "through points or a helix, not both")?;
            Path::new(&Vec::from_iter(points.iter().map(|&point| step.local(point))))?
        }
        _ => {
            require(
                step.get(&FILE).is_none(),
                "a path's file",
                "read first, with `Step::set_curve`",
            )?;
            helix(step, &line)?
        }
    };
    path = path.with_fit(match step.get(&FIT) {
        Some(Value::Name(name)) if name == "keep" => Fit::Keep,
        Some(Value::Name(name)) if name == "repeat" => Fit::Repeat,
        _ => Fit::Stretch,
    });
    let rolls = Vec::from_iter(step.list(&ROLL, &[]).iter().map(|degrees| degrees.to_radians()));
    path = path.with_roll(&rolls)?.with_scales(&step.list(&SCALES, &[]))?;
    if let Some(up) = up {
        path = path.upright(up)?;
    }
    Deformer::path(&path, line.ranged()?)?.with_amount(step.amount(1.0))
}

/// It rises from the model's start, and is as long as the model unless it is told its turns. It
/// keeps the model upright, since frames that turn the least would roll over as they climb.
fn helix(step: &mut Placing<'_>, line: &Line) -> Result<Path> {
    let axis = line.ranged()?;
    let across = step
        .bounds
        .size()
        .zip_map(&axis.direction(), |side, along| side * (1.0 - along * along).max(0.0).sqrt());
    let clear = CLEARANCE * f64::from(across.max());
    let radius = step.length(
        &RADIUS,
        Length::Percent(USUAL_RADIUS.max(100.0 * clear / line.extent).ceil()),
        line.extent,
    );
    let pitch =
        step.length(&PITCH, Length::Percent((100.0 * clear / line.extent).ceil()), line.extent);
    let turns = step.number(&TURNS).unwrap_or(axis.closed_length()? / (TAU * radius).hypot(pitch));
    let upward = Axis::new(axis.origin(), Vector3::ith(step.model.up.axis(), 1.0))?;
    Path::helix(upward, radius, pitch, turns)?.upright(upward.direction())
}
