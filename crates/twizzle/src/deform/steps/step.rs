use super::error::StepError;
use super::key::{self, Form, Key};
use super::placing::{Placing, weights};
use super::value::{Length, Value, Values};
use crate::Model;
use crate::deform::deformer::Deformer;
use crate::deform::kinds::Kind;

/// A deformer as people type it, with angles in degrees and places in the file's own coordinates.
/// Any key that it leaves out is measured on the model that it is [placed on](Self::place).
///
/// ```
/// use twizzle::{Model, deform::Step, shapes::Bar};
///
/// let bar = Model::from(Bar::new([2.0, 8.0, 1.0]).mesh()?);
/// let (_bend, chosen) = "bend:45".parse::<Step>()?.place(&bar)?;
/// assert_eq!(chosen.to_string(), "bend:45,axis=y,toward=z,origin=0/-4/0,range=-4..4");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// Which deformer.
    pub kind: Kind,
    /// How strongly.
    pub amount: Length,
    pub(super) values: Values,
}

impl Step {
    /// A step that leaves everything else to be measured.
    pub fn new(kind: Kind, amount: Length) -> Self {
        Self { kind, amount, values: Values::default() }
    }

    /// The value of a key, if it is given.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.values.get(key)
    }

    /// Gives one of its kind's keys a value of the right form or, with `None`, leaves it out.
    pub fn set(&mut self, key: &str, value: Option<Value>) -> Result<(), StepError> {
        let key = self.key(key).map_err(StepError::Syntax)?;
        value.iter().try_for_each(|value| check(key, value)).map_err(StepError::Syntax)?;
        self.values.set(key.name, value);
        Ok(())
    }

    /// Gives a path its points, from the model that its `file` holds: a line, or a list of points.
    pub fn set_curve(&mut self, curve: &Model) -> Result<(), StepError> {
        let points = curve.polyline()?.into_iter().map(|point| curve.file_coordinates(point));
        self.set(key::POINT.name, Some(Value::Points(points.collect())))
    }

    pub(super) fn key(&self, name: &str) -> Result<&'static Key, String> {
        self.kind
            .keys()
            .find(|key| key.name == name)
            .ok_or_else(|| format!("{} has no key {name:?}", self.kind.name()))
    }

    /// The deformer for a model, and this step with everything that was measured filled in.
    /// Use [`place_all`](Self::place_all) for several steps.
    pub fn place(&self, model: &Model) -> Result<(Deformer, Self), StepError> {
        let (deformer, chosen) = self.measure(model)?;
        Ok((self.weighted(deformer, model)?, chosen))
    }

    /// Like [`place`](Self::place), but without weights.
    pub(super) fn measure(&self, model: &Model) -> Result<(Deformer, Self), StepError> {
        let mut placing = Placing::new(model, self.amount, self.values.clone())?;
        let mut deformer = (self.kind.description().place)(&mut placing)?;
        if let Some(falloff) = placing.falloff()? {
            deformer = deformer.with_falloff(falloff);
        }
        let mut chosen = Self::new(self.kind, placing.amount);
        for key in self.kind.keys() {
            chosen.values.set(key.name, placing.values.get(key.name).cloned());
        }
        Ok((deformer, chosen))
    }

    /// Gives the deformer the per-vertex weights that this step names, if it names any.
    pub(super) fn weighted(
        &self,
        deformer: Deformer,
        model: &Model,
    ) -> Result<Deformer, StepError> {
        match self.get(key::WEIGHTS.name) {
            Some(Value::Name(name)) => Ok(deformer.with_weights(weights(model, name)?)?),
            _ => Ok(deformer),
        }
    }
}

pub(super) fn check(key: &Key, value: &Value) -> Result<(), String> {
    let fits = match (key.form, value) {
        (Form::Whole, &Value::Length(Length::Plain(number))) => {
            return super::text::whole(number).map(drop);
        }
        (Form::Choice(words), Value::Name(word)) if !words.contains(&word.as_str()) => {
            return Err(format!("{} is one of {}, not {word:?}", key.name, words.join(", ")));
        }
        (Form::List, Value::Numbers(numbers)) => !numbers.is_empty(),
        (Form::Degrees | Form::Number, Value::Length(Length::Plain(_)))
        | (Form::Points, Value::Points(_))
        | (Form::Choice(_) | Form::File, Value::Name(_))
        | (Form::Length, Value::Length(_))
        | (Form::Range, Value::Range(_))
        | (Form::Name, Value::Name(_)) => true,
        (Form::Direction | Form::Counts, Value::Numbers(numbers)) => numbers.len() == 3,
        (Form::Numbers(pattern), Value::Numbers(numbers)) => {
            numbers.len() == pattern.split('/').count()
        }
        (Form::Moves, Value::Moves(moves)) => {
            // Two moves of one point might mean their sum or the later one.
            for (number, (point @ [i, j, k], _)) in moves.iter().enumerate() {
                if moves[..number].iter().any(|earlier| earlier.0 == *point) {
                    return Err(format!("the point {i}/{j}/{k} is moved twice"));
                }
            }
            true
        }
        _ => false,
    };
    if fits {
        Ok(())
    } else {
        Err(format!("{} takes {}, not {value:?}", key.name, key.form.placeholder()))
    }
}
