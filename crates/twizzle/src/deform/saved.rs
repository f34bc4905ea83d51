//! Deformers, their parts and steps as serde's data. What is loaded is checked as the constructors check it.

use std::collections::BTreeMap;

use serde::de::Error as _;
use serde::ser::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::deformer::{RangeUse, Source};
use super::kinds::lattice;
use super::repeats::{Repeats, Slide};
use super::{Axis, Deformer, Falloff, Fit, Lattice, Noise, Path, Step};
use crate::Bounds;
use crate::error::{Result, require, require_length, require_positive};

/// A path's parameters that follow from its curve.
const DERIVED: [&str; 4] = ["spans", "keeps_length", "travel", "swing"];

/// Saves a type as another that is plain data.
macro_rules! saved_as {
    ($($type:ident => $saved:ident),*) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                $saved::of(self).map_err(S::Error::custom)?.serialize(serializer)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $saved::deserialize(deserializer)?.load().map_err(D::Error::custom)
            }
        }
    )*};
}
saved_as!(Axis => SavedAxis, Falloff => SavedFalloff, Path => SavedPath, Deformer => SavedDeformer);

/// As people type it.
impl Serialize for Step {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // A curve that has been read is saved as its points, since its file may be gone by then.
        let mut step = self.clone();
        if step.get("point").is_some() {
            step.set("file", None).map_err(S::Error::custom)?;
        }
        serializer.collect_str(&step)
    }
}

impl<'de> Deserialize<'de> for Step {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Axis", deny_unknown_fields)]
struct SavedAxis {
    origin: [f32; 3],
    direction: [f32; 3],
    toward: Option<[f32; 3]>,
    /// An open end is `None`, since JSON has no infinity.
    #[serde(default)]
    range: [Option<f32>; 2],
}

impl SavedAxis {
    fn of(axis: &Axis) -> Result<Self> {
        Ok(Self {
            origin: axis.origin().into(),
            direction: axis.direction().into(),
            toward: Some(axis.toward().into()),
            range: axis.range().map(|end| end.is_finite().then_some(end)),
        })
    }

    fn load(self) -> Result<Axis> {
        let axis = Axis::new(self.origin, self.direction)?;
        let axis = self.toward.map_or(Ok(axis), |toward| axis.with_toward(toward))?;
        axis.with_range(
            self.range[0].unwrap_or(f32::NEG_INFINITY)..self.range[1].unwrap_or(f32::INFINITY),
        )
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Falloff", deny_unknown_fields)]
struct SavedFalloff {
    center: [f32; 3],
    #[serde(default)]
    half_size: [f32; 3],
    #[serde(default)]
    radius: f32,
    softness: f32,
}

impl SavedFalloff {
    fn of(&Falloff { center, half_size, radius, softness }: &Falloff) -> Result<Self> {
        Ok(Self { center, half_size, radius, softness })
    }

    fn load(self) -> Result<Falloff> {
        let Self { center, half_size, radius, softness } = self;
        Falloff { center, half_size, radius, softness }.checked()
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Path", deny_unknown_fields)]
struct SavedPath {
    points: Vec<[f32; 3]>,
    #[serde(default)]
    fit: Fit,
    #[serde(default)]
    roll: Vec<f32>,
    #[serde(default)]
    scales: Vec<f32>,
    upright: Option<[f32; 3]>,
}

impl SavedPath {
    fn of(path: &Path) -> Result<Self> {
        let points =
            path.curve.points.iter().chain(path.curve.points.first().filter(|_| path.is_closed()));
        Ok(Self {
            points: points.map(|point| point.cast().into()).collect(),
            fit: path.fit,
            roll: path.rolls.clone(),
            scales: path.scales.clone(),
            upright: path.up.map(|up| up.cast().into()),
        })
    }

    fn load(self) -> Result<Path> {
        let path = Path::new(&self.points)?
            .with_fit(self.fit)
            .with_roll(&self.roll)?
            .with_scales(&self.scales)?;
        match self.upright {
            Some(up) => path.upright(up),
            None => Ok(path),
        }
    }
}

/// A constructor, with whatever it takes that is no parameter.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Kind {
    Twist,
    TwistRate,
    Bend,
    BendRate,
    Taper,
    TaperRate,
    Stretch,
    Wave,
    Ripple,
    Lattice { size: [usize; 3], offsets: Vec<[f32; 3]> },
    Path { curve: Path, spans: u32, repeats: Option<Repeats>, first_axis: Option<Axis> },
    Wrap { has_turns: bool },
    Profile { scales: Vec<f32> },
    Noise { octaves: u32, seed: u64 },
    Shear,
    Spherify,
    Slide,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Deformer", deny_unknown_fields)]
struct SavedDeformer {
    kind: Kind,
    amount: f32,
    axis: Axis,
    #[serde(default)]
    parameters: BTreeMap<String, f32>,
    falloff: Option<Falloff>,
    weights: Option<Vec<f32>>,
    #[serde(default)]
    is_beside_previous: bool,
}

impl Kind {
    fn of(step: &Deformer) -> Option<Self> {
        let spread_or = |spread: Self, rate: Self| {
            if step.range_use == RangeUse::Spread { spread } else { rate }
        };
        Some(match (step.recording.name, &step.source) {
            (_, &Source::Noise { octaves, seed }) => Self::Noise { octaves, seed },
            (_, Source::Path(path, first_axis)) => Self::Path {
                first_axis: Some(*first_axis).filter(|&first| first != step.axis),
                curve: Path::clone(path),
                spans: step.parameter("spans")? as u32,
                repeats: step.repeats,
            },
            _ if step.recording.formula == std::any::TypeId::of::<Slide>() => Self::Slide,
            // Only built-in formulas have a hull, whatever another may be called.
            _ if step.detail.hull.is_none() => return None,
            ("Twist", _) => spread_or(Self::Twist, Self::TwistRate),
            ("Bend", _) => spread_or(Self::Bend, Self::BendRate),
            ("Taper", _) => spread_or(Self::Taper, Self::TaperRate),
            ("Stretch", _) => Self::Stretch,
            ("Wave", _) => Self::Wave,
            ("Ripple", _) => Self::Ripple,
            ("Lattice", _) => Self::Lattice {
                size: lattice::size_of(step),
                offsets: lattice::offsets(step).map(|(_, offset)| offset.into()).collect(),
            },
            ("Wrap", _) => Self::Wrap { has_turns: step.range_use == RangeUse::Fixed },
            ("Profile", _) => {
                let rows = step.table.as_chunks::<4>().0;
                let last = rows.last()?.iter().sum::<f32>().max(0.0);
                Self::Profile { scales: rows.iter().map(|row| row[0]).chain([last]).collect() }
            }
            ("Shear", _) => Self::Shear,
            ("Spherify", _) => Self::Spherify,
            _ => return None,
        })
    }

    /// The deformer with no amount, and with ones for its lengths.
    fn deformer(self, axis: Axis) -> Result<Deformer> {
        match self {
            Self::Twist => Deformer::twist(0.0, axis),
            Self::TwistRate => Deformer::twist_rate(0.0, axis),
            Self::Bend => Deformer::bend(0.0, axis),
            Self::BendRate => Deformer::bend_rate(0.0, axis),
            Self::Taper => Deformer::taper(0.0, axis),
            Self::TaperRate => Deformer::taper_rate(0.0, axis),
            Self::Stretch => Deformer::stretch(0.0, axis),
            Self::Wave => Deformer::wave(0.0, 1.0, 0.0, axis),
            Self::Ripple => Deformer::ripple(0.0, 1.0, 0.0, axis),
            Self::Lattice { size, offsets } => {
                let mut lattice =
                    Lattice::new(Bounds { min: [0.0; 3].into(), max: [1.0; 3].into() }, size)?;
                require_length("lattice offsets", size.iter().product(), offsets.len())?;
                for (number, offset) in offsets.into_iter().enumerate() {
                    lattice.set_offset(
                        [number % size[0], number / size[0] % size[1], number / size[0] / size[1]],
                        offset,
                    )?;
                }
                Deformer::lattice(&lattice)
            }
            Self::Path { curve, spans, repeats, first_axis } => {
                let axis = first_axis.unwrap_or(axis);
                require(
                    (1..=2 * Path::LIMIT).contains(&(spans as usize)),
                    "a path's spans",
                    "from 1 to 200,000",
                )?;
                require(
                    repeats.is_none_or(|repeats| repeats.count >= 2),
                    "a path's repeats",
                    "at least 2",
                )?;
                require_positive(
                    "a path's period",
                    repeats.map(|repeats| repeats.period).as_slice(),
                )?;
                Ok(Deformer {
                    repeats,
                    ..Deformer::following(&curve, axis, [0.0, curve.length()], spans as usize)?
                })
            }
            Self::Wrap { has_turns } => Deformer::wrap(1.0, has_turns.then_some(1.0), axis),
            Self::Profile { scales } => Deformer::profile(&scales, axis),
            Self::Noise { octaves, seed } => {
                Deformer::noise(0.0, Noise { octaves, seed, ..Noise::new(1.0) })
            }
            Self::Shear => Deformer::shear(0.0, axis),
            Self::Spherify => Deformer::spherify(0.0, [0.0; 3], 1.0),
            Self::Slide => Deformer::new(Slide, 0.0, axis, &[]),
        }
    }
}

impl SavedDeformer {
    fn of(step: &Deformer) -> Result<Self, String> {
        let kind = Kind::of(step).ok_or_else(|| {
            format!("{} is a formula of your own, which cannot be saved", step.recording.name)
        })?;
        let names = step.recording.parameter_names.iter();
        let parameters = names.zip(&step.parameters).filter(|(name, _)| !DERIVED.contains(name));
        Ok(Self {
            kind,
            amount: step.amount,
            axis: step.axis,
            parameters: parameters.map(|(&name, &value)| (name.to_owned(), value)).collect(),
            falloff: step.falloff,
            weights: step.weights.as_deref().map(Vec::from),
            is_beside_previous: step.is_beside_previous,
        })
    }

    fn load(self) -> Result<Deformer> {
        let is_lattice = matches!(self.kind, Kind::Lattice { .. });
        let mut step = self.kind.deformer(self.axis)?.with_amount(self.amount)?;
        if is_lattice {
            require_length(
                "parameters of a lattice",
                step.parameters.len(),
                self.parameters.len(),
            )?;
            let agrees = |name: &str| self.parameters.get(name).copied() == step.parameter(name);
            require(
                ["columns", "rows", "layers"].into_iter().all(agrees),
                "a lattice's columns, rows and layers",
                "those of its size",
            )?;
        }
        step.set_axis(self.axis)?;
        step.is_moving = false;
        for (name, value) in &self.parameters {
            require(
                !DERIVED.contains(&name.as_str()),
                "a saved parameter",
                "one that follows from no other",
            )?;
            step.set_parameter(name, *value)?;
        }
        step.set_falloff(self.falloff);
        step.is_beside_previous = self.is_beside_previous;
        match self.weights {
            Some(weights) => step.with_weights(weights),
            None => Ok(step),
        }
    }
}
