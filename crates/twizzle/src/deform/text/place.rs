//! From a step to a deformer, by measuring a model.

use nalgebra::Vector3;

use super::step::{Kind, Length, Step, StepError};
use crate::deform::fit::{bounds_of, longest_way, through_middle};
use crate::deform::{Axis, Deformer, Falloff, Lattice};
use crate::error::{Result, require};
use crate::model::shortest_sum;
use crate::{Bounds, Model};

impl Length {
    fn of(self, whole: f64) -> f64 {
        match self {
            Self::Plain(value) => value,
            Self::Percent(percent) => tidy((whole * percent / 100.0) as f32),
        }
    }
}

/// A measured number, without the digits that are only rounding.
fn tidy(value: f32) -> f64 {
    shortest_sum(0.0, value) + 0.0
}

fn narrow(vector: [f64; 3]) -> [f32; 3] {
    vector.map(|value| value as f32)
}

/// A place in the file's coordinates, measured from the model's origin.
fn local(model: &Model, place: [f64; 3]) -> [f32; 3] {
    narrow((Vector3::from(place) - Vector3::from(model.origin)).into())
}

impl Step {
    /// The deformer for a model, and this step with everything that was measured filled in.
    /// Use [`place_all`](Self::place_all) for several steps.
    pub fn place(&self, model: &Model) -> Result<(Deformer, Self), StepError> {
        let (deformer, chosen) = self.measure(model)?;
        Ok((self.weighted(deformer, model)?, chosen))
    }

    /// Gives the deformer the per-vertex weights that this step names, if it names any.
    pub(super) fn weighted(
        &self,
        deformer: Deformer,
        model: &Model,
    ) -> Result<Deformer, StepError> {
        match &self.weights {
            Some(name) => Ok(deformer.with_weights(weights(model, name)?)?),
            None => Ok(deformer),
        }
    }

    /// Like [`place`](Self::place), but without weights.
    pub(super) fn measure(&self, model: &Model) -> Result<(Deformer, Self), StepError> {
        self.check_moves().map_err(StepError::Syntax)?;
        let mut step = self.clone();
        let bounds = bounds_of(model)?;
        let longest_side = f64::from(bounds.size().max());
        let mut deformer = match self.kind {
            Kind::Lattice => step.lattice(bounds)?,
            _ => step.on_axis(model, bounds)?,
        };
        if self.sphere.is_some() || self.cuboid.is_some() {
            let softness = self.soft.unwrap_or(Length::Percent(25.0)).of(longest_side);
            step.soft = Some(Length::Plain(softness));
            deformer =
                deformer.with_falloff(match (self.sphere, self.cuboid.unwrap_or_default()) {
                    (Some([x, y, z, radius]), _) => {
                        Falloff::sphere(local(model, [x, y, z]), radius as f32, softness as f32)
                    }
                    (_, [a, b, c, x, y, z]) => {
                        let [low, high] = [[a, b, c], [x, y, z]]
                            .map(|corner| nalgebra::Point3::from(local(model, corner)));
                        Falloff::cuboid(
                            Bounds { min: low.inf(&high), max: low.sup(&high) },
                            softness as f32,
                        )
                    }
                }?);
        }

        Ok((deformer, step))
    }

    fn lattice(&mut self, bounds: Bounds) -> Result<Deformer> {
        let mut lattice = Lattice::new(bounds, *self.size.get_or_insert([3; 3]))?;
        self.moves
            .iter()
            .try_for_each(|&(point, offset)| lattice.set_offset(point, narrow(offset)))?;
        let mut deformer = Deformer::lattice(&lattice)?;
        deformer.set_amount(self.amount.of(1.0) as f32).map(|()| deformer)
    }

    fn on_axis(&mut self, model: &Model, bounds: Bounds) -> Result<Deformer> {
        let (axis, extent) = self.axis(model, bounds)?;
        let whole = match self.kind {
            Kind::Wave => extent,
            Kind::Ripple => bounds.size().max().into(),
            _ => 1.0,
        };
        self.amount = Length::Plain(self.amount.of(whole));
        let amount = self.amount.of(whole) as f32;
        match self.kind {
            Kind::Twist => Deformer::twist(amount.to_radians(), axis),
            Kind::Bend => Deformer::bend(amount.to_radians(), axis),
            Kind::Taper => Deformer::taper(amount, axis),
            Kind::Stretch => Deformer::stretch(amount, axis),
            _ => {
                let (make, usual) = if self.kind == Kind::Wave {
                    (Deformer::wave as fn(_, _, _, _) -> _, 50.0)
                } else {
                    (Deformer::ripple as _, 25.0)
                };
                let wavelength = self.wavelength.unwrap_or(Length::Percent(usual)).of(whole);
                self.wavelength = Some(Length::Plain(wavelength));
                make(
                    amount,
                    wavelength as f32,
                    (self.phase.unwrap_or(0.0) % 360.0).to_radians() as f32,
                    axis,
                )
            }
        }
    }

    /// The axis, and the model's extent along it.
    fn axis(&mut self, model: &Model, bounds: Bounds) -> Result<(Axis, f64)> {
        let is_ripple = self.kind == Kind::Ripple;
        // Rings spread over a model's broad side.
        let size = bounds.size();
        let flattest = Vector3::ith(
            if size.min() < size[model.up.axis()] / 2.0 { size.imin() } else { model.up.axis() },
            1.0,
        )
        .into();
        let direction = *self.axis.get_or_insert(
            if is_ripple { flattest } else { longest_way(bounds, model.up) }.map(f64::from),
        );
        let (middle, [start, end]) = through_middle(model, narrow(direction))?;
        let (along, extent) = (middle.direction().cast::<f64>(), f64::from(end) - f64::from(start));

        let offset = along.dot(&Vector3::from(model.origin));
        let range = self.range.unwrap_or([Length::Percent(0.0), Length::Percent(100.0)]).map(
            |end_of_range| match end_of_range {
                Length::Plain(value) => value,
                Length::Percent(percent) => {
                    shortest_sum(offset, (f64::from(start) + extent * percent / 100.0) as f32) + 0.0
                }
            },
        );
        require(
            is_ripple || extent > 0.0 || range[0] < range[1],
            "the model's length along the axis",
            "above zero",
        )?;
        let base = middle.origin() + middle.direction() * (range[0] - offset) as f32;
        let origin = *self
            .origin
            .get_or_insert(model.file_coordinates(base.into()).map(|value| value + 0.0));
        let toward = *self.toward.get_or_insert(middle.toward().map(tidy).into());
        let axis = middle.with_origin(local(model, origin))?.with_toward(narrow(toward))?;
        if is_ripple {
            return Ok((axis, extent));
        }
        self.range = Some(range.map(Length::Plain));
        let [low, high] =
            range.map(|end| (end - offset - along.dot(&axis.origin().coords.cast::<f64>())) as f32);
        Ok((axis.with_range(low..high)?, extent))
    }
}

/// A scalar attribute of every vertex. Parts that lack it get 0.
fn weights(model: &Model, name: &str) -> Result<Vec<f32>, StepError> {
    let scalars =
        |mesh| crate::Mesh::attributes(mesh).iter().filter(|attribute| attribute.width == 1);
    let wanted = |mesh| {
        scalars(mesh).find(|attribute| {
            attribute
                .name
                .trim_start_matches('_')
                .eq_ignore_ascii_case(name.trim_start_matches('_'))
        })
    };
    if model.meshes().all(|mesh| wanted(mesh).is_none()) {
        let known: std::collections::BTreeSet<&str> =
            model.meshes().flat_map(scalars).map(|attribute| attribute.name.as_str()).collect();
        return Err(StepError::Weights(format!(
            "the vertices have no values called {name:?}; they have {:?}",
            Vec::from_iter(known)
        )));
    }
    let of_mesh = |mesh| {
        let values = wanted(mesh);
        (0..mesh.positions.len())
            .map(move |vertex| values.map_or(0.0, |attribute| attribute.values[vertex] as f32))
    };
    Ok(model.meshes().flat_map(of_mesh).collect())
}
