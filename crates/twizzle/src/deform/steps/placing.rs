//! Measuring a model for what a step leaves out.

use nalgebra::{Point3, Vector3};

use super::error::StepError;
use super::key::{self, Key};
use super::value::{Length, Value, Values};
use crate::deform::axis::Axis;
use crate::deform::falloff::Falloff;
use crate::deform::fit::{bounds_of, longest_way, through_middle};
use crate::error::{Result, require, require_of};
use crate::model::{Attribute, shortest_sum};
use crate::{Bounds, Mesh, Model};

/// How far a falloff fades unless the step says, beside the model's longest side.
const SOFTNESS: Length = Length::Percent(25.0);

/// A step that is being placed on a model. Whatever is measured is filled in, to be printed.
pub(in crate::deform) struct Placing<'a> {
    pub model: &'a Model,
    pub bounds: Bounds,
    pub(super) amount: Length,
    pub(super) values: Values,
}

/// An axis on the model.
pub(in crate::deform) struct Line {
    /// The axis, with an endless range.
    endless: Axis,
    /// The step's range, measured from the axis's origin.
    range: [f32; 2],
    /// The same in the file's coordinates, as people give it.
    given_range: [f64; 2],
    /// The model's length along it.
    pub extent: f64,
}

impl Line {
    pub fn endless(&self) -> Axis {
        self.endless
    }

    pub fn ranged(&self) -> Result<Axis> {
        let [low, high] = self.range;
        require(
            self.extent > 0.0 || low < high,
            "the model's length along the axis",
            "above zero",
        )?;
        let [start, end] = self.given_range;
        require_of(&(start..end), low < high, "the range", "from a lower number to a higher one")?;
        self.endless.with_range(low..high)
    }
}

impl<'a> Placing<'a> {
    pub(super) fn new(model: &'a Model, amount: Length, values: Values) -> Result<Self> {
        Ok(Self { model, bounds: bounds_of(model)?, amount, values })
    }

    pub fn longest_side(&self) -> f64 {
        self.bounds.size().max().into()
    }

    pub fn get(&self, key: &Key) -> Option<&Value> {
        self.values.get(key.name)
    }

    /// The amount, of which 100% is `whole`.
    pub fn amount(&mut self, whole: f64) -> f32 {
        self.amount = Length::Plain(resolve(self.amount, whole));
        resolve(self.amount, whole) as f32
    }

    /// A length, of which 100% is `whole`.
    pub fn length(&mut self, key: &Key, default: Length, whole: f64) -> f32 {
        let given = if let Some(&Value::Length(length)) = self.get(key) { length } else { default };
        let length = resolve(given, whole);
        self.values.set(key.name, Some(Value::Length(Length::Plain(length))));
        length as f32
    }

    /// An angle within one turn, or zero.
    pub fn radians(&self, key: &Key) -> f32 {
        (self.plain(key).unwrap_or(0.0) % 360.0).to_radians() as f32
    }

    pub fn vector(&mut self, key: &Key, default: [f64; 3]) -> [f64; 3] {
        let vector = self.numbers(key).unwrap_or(default);
        self.values.set(key.name, Some(Value::Numbers(vector.into())));
        vector
    }

    /// A place, which is given in the file's coordinates, from the model's origin.
    pub fn place(&mut self, key: &Key, default: [f32; 3]) -> [f32; 3] {
        let place =
            self.vector(key, [0, 1, 2].map(|axis| tidy(self.model.origin[axis], default[axis])));
        self.local(place)
    }

    /// A list of numbers. A default is filled in unless it is empty.
    pub fn list(&mut self, key: &Key, default: &[f64]) -> Vec<f32> {
        if self.get(key).is_none() && !default.is_empty() {
            self.values.set(key.name, Some(Value::Numbers(default.into())));
        }
        let Some(Value::Numbers(numbers)) = self.get(key) else { return Vec::new() };
        numbers.iter().map(|&number| number as f32).collect()
    }

    fn plain(&self, key: &Key) -> Option<f64> {
        if let Some(&Value::Length(Length::Plain(number))) = self.get(key) {
            Some(number)
        } else {
            None
        }
    }

    pub fn number(&self, key: &Key) -> Option<f32> {
        self.plain(key).map(|number| number as f32)
    }

    pub fn whole(&self, key: &Key) -> Option<u64> {
        self.plain(key).map(|number| number as u64)
    }

    /// Drops what was measured for a key, so that it can be measured otherwise.
    pub fn forget(&mut self, key: &Key) {
        self.values.set(key.name, None);
    }

    pub fn numbers<const N: usize>(&self, key: &Key) -> Option<[f64; N]> {
        let Some(Value::Numbers(numbers)) = self.get(key) else { return None };
        numbers[..].try_into().ok()
    }

    /// The usual axis, with its range.
    pub fn axis(&mut self) -> Result<Axis> {
        self.line()?.ranged()
    }

    /// The usual axis: up, or along a much longer side, but never along the step's `toward`.
    pub fn line(&mut self) -> Result<Line> {
        self.line_along(self.off_toward(longest_way(self.bounds, self.model.up)))
    }

    /// A coordinate axis or, if the step's `toward` lies along that, the longest other side.
    pub fn off_toward(&self, mut direction: [f32; 3]) -> [f32; 3] {
        let side = self.numbers(&key::TOWARD).map(|side| Vector3::from(narrow(side)));
        if side.is_some_and(|side| side.cross(&Vector3::from(direction)) == Vector3::zeros()) {
            let across = self.bounds.size().zip_map(&Vector3::from(direction), |size, along| {
                if along == 0.0 { size } else { -1.0 }
            });
            direction = Vector3::ith(across.imax(), 1.0).into();
        }
        direction
    }

    /// The step's axis, which runs along `direction` unless the step says otherwise.
    pub fn line_along(&mut self, direction: [f32; 3]) -> Result<Line> {
        let model = self.model;
        let direction = self.vector(&key::AXIS, direction.map(f64::from));
        let (middle, [start, end]) = through_middle(model, narrow(direction))?;
        let along = middle.direction().cast::<f64>();
        let extent = f64::from(end) - f64::from(start);

        let offset = along.dot(&Vector3::from(model.origin));
        let whole = [Length::Percent(0.0), Length::Percent(100.0)];
        let range =
            if let Some(&Value::Range(range)) = self.get(&key::RANGE) { range } else { whole };
        let range = range.map(|end| match end {
            Length::Plain(value) => value,
            Length::Percent(percent) => {
                tidy(offset, (f64::from(start) + extent * percent / 100.0) as f32)
            }
        });
        self.values.set(key::RANGE.name, Some(Value::Range(range.map(Length::Plain))));
        let base = middle.origin() + middle.direction() * (range[0] - offset) as f32;
        let origin = self.place(&key::ORIGIN, base.into());
        let toward =
            self.vector(&key::TOWARD, middle.toward().map(|value| tidy(0.0, value)).into());
        let endless = middle.with_origin(origin)?.with_toward(narrow(toward))?;
        let at_origin = offset + along.dot(&endless.origin().coords.cast::<f64>());
        Ok(Line {
            endless,
            range: range.map(|end| (end - at_origin) as f32),
            given_range: range,
            extent,
        })
    }

    pub(super) fn falloff(&mut self) -> Result<Option<Falloff>> {
        let sphere = self.numbers(&key::SPHERE);
        let cuboid = self.numbers(&key::BOX);
        if sphere.is_none() && cuboid.is_none() {
            return Ok(None);
        }
        let softness = self.length(&key::SOFT, SOFTNESS, self.longest_side());
        if let Some([x, y, z, radius]) = sphere {
            return Falloff::sphere(self.local([x, y, z]), radius as f32, softness).map(Some);
        }
        let [a, b, c, x, y, z] = cuboid.unwrap_or_default();
        let [low, high] = [[a, b, c], [x, y, z]].map(|corner| Point3::from(self.local(corner)));
        Falloff::cuboid(Bounds { min: low.inf(&high), max: low.sup(&high) }, softness).map(Some)
    }

    /// A place in the file's coordinates, measured from the model's origin.
    pub fn local(&self, place: [f64; 3]) -> [f32; 3] {
        narrow((Vector3::from(place) - Vector3::from(self.model.origin)).into())
    }
}

fn resolve(length: Length, whole: f64) -> f64 {
    match length {
        Length::Plain(value) => value,
        Length::Percent(percent) => tidy(0.0, (whole * percent / 100.0) as f32),
    }
}

/// A measured number from an origin, without the digits that are only rounding, or a sign on zero.
fn tidy(origin: f64, value: f32) -> f64 {
    shortest_sum(origin, value) + 0.0
}

pub(in crate::deform) fn narrow(vector: [f64; 3]) -> [f32; 3] {
    vector.map(|value| value as f32)
}

/// A scalar attribute of every vertex. Parts that lack it get 0.
pub(super) fn weights(model: &Model, name: &str) -> Result<Vec<f32>, StepError> {
    fn scalars(mesh: &Mesh) -> impl Iterator<Item = &Attribute> {
        mesh.attributes.iter().filter(|attribute| attribute.width == 1)
    }
    // glTF gives such names a leading underscore, and capitals.
    let is_wanted = |it: &&Attribute| {
        it.name.trim_start_matches('_').eq_ignore_ascii_case(name.trim_start_matches('_'))
    };
    let mut weights = Vec::new();
    let mut known = Vec::new();
    for mesh in model.meshes() {
        let first = weights.len();
        if let Some(attribute) = scalars(mesh).find(is_wanted) {
            weights.extend(attribute.values.iter().map(|&value| value as f32));
        }
        weights.resize(first + mesh.positions.len(), 0.0);
        for attribute in scalars(mesh) {
            if !known.iter().any(|other: &&Attribute| other.name == attribute.name) {
                known.push(attribute);
            }
        }
    }
    if !known.iter().any(is_wanted) {
        let names = Vec::from_iter(known.iter().map(|attribute| &attribute.name));
        return Err(StepError::Weights(format!(
            "the vertices have no values called {name:?}; they have {names:?}"
        )));
    }
    Ok(weights)
}
