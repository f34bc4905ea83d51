//! What a step can be told, and the keys that several kinds share.

use super::value::Length;

/// A key that a [`Kind`](crate::deform::Kind) of step takes, or its amount.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Key {
    /// As it is typed. An amount's is its placeholder, such as `DEGREES`.
    pub name: &'static str,
    /// What its value looks like.
    pub form: Form,
    /// What it does, in a few words.
    pub help: &'static str,
    /// The slider to show for it, if it is a number that suits one.
    pub slider: Option<Slider>,
}

/// What the value of a [`Key`] looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// An angle, as a plain [`Value::Length`](super::Value::Length).
    Degrees,
    /// A number or a percentage, as a [`Value::Length`](super::Value::Length).
    Length,
    /// A number with no unit, as a plain [`Value::Length`](super::Value::Length).
    Number,
    /// A whole number from 0, likewise.
    Whole,
    /// One or more [`Value::Numbers`](super::Value::Numbers).
    List,
    /// `X/Y/Z`, which may be repeated, as [`Value::Points`](super::Value::Points).
    Points,
    /// One of these words, as a [`Value::Name`](super::Value::Name).
    Choice(&'static [&'static str]),
    /// A file's path, as a [`Value::Name`](super::Value::Name).
    File,
    /// `x`, `-y` or `X/Y/Z`, as three [`Value::Numbers`](super::Value::Numbers).
    Direction,
    /// [`Value::Numbers`](super::Value::Numbers), one for each name in a pattern such as `X/Y/Z`.
    Numbers(&'static str),
    /// Three whole [`Value::Numbers`](super::Value::Numbers), along x, y and z.
    Counts,
    /// `LO..HI`, as a [`Value::Range`](super::Value::Range).
    Range,
    /// `I/J/K/DX/DY/DZ`, which may be repeated, as [`Value::Moves`](super::Value::Moves).
    Moves,
    /// A [`Value::Name`](super::Value::Name).
    Name,
}

/// The values of a number that are of most use. Others may be typed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Slider {
    /// The lowest and the highest, in the unit of `start`.
    pub range: [f64; 2],
    /// An amount that shows what the step does, or a key's default.
    pub start: Length,
}

impl Key {
    pub(in crate::deform) const fn new(name: &'static str, form: Form, help: &'static str) -> Self {
        Self { name, form, help, slider: None }
    }

    pub(in crate::deform) const fn with_slider(self, low: f64, high: f64, start: Length) -> Self {
        Self { slider: Some(Slider { range: [low, high], start }), ..self }
    }
}

impl Form {
    /// What stands for a value in a help text.
    pub fn placeholder(self) -> &'static str {
        match self {
            Self::Degrees => "DEGREES",
            Self::Length => "DISTANCE",
            Self::Direction => "DIRECTION",
            Self::Numbers(pattern) => pattern,
            Self::Counts | Self::Points => "X/Y/Z",
            Self::Number | Self::Whole => "N",
            Self::List => "A/B/...",
            Self::Choice(_) => "WORD",
            Self::File => "FILE",
            Self::Range => "LO..HI",
            Self::Moves => "I/J/K/DX/DY/DZ",
            Self::Name => "NAME",
        }
    }
}

pub const AXIS: Key = Key::new("axis", Form::Direction, "the axis: x, y, z, -x... or X/Y/Z");
pub const TOWARD: Key = Key::new("toward", Form::Direction, "the side that it goes to");
pub const ORIGIN: Key =
    Key::new("origin", Form::Numbers("X/Y/Z"), "a point on the axis; the part there stays put");
pub const RANGE: Key =
    Key::new("range", Form::Range, "the stretch of the axis to deform, or as 25%..75%");
pub const PHASE: Key = Key::new("phase", Form::Degrees, "how far the crests have travelled");
pub const WAVELENGTH: Key = Key::new("wavelength", Form::Length, "from one crest to the next");

pub const RADIUS: Key = Key::new("radius", Form::Length, "of the helix or the sphere");
pub const TURNS: Key = Key::new("turns", Form::Number, "stretches it to go this often round")
    .with_slider(0.1, 10.0, Length::Plain(1.0));
pub const SCALES: Key =
    Key::new("scales", Form::List, "the cross-section's scale, from start to end");
pub const POINT: Key = Key::new("point", Form::Points, "a point of the curve; repeat it for each");
pub const FILE: Key =
    Key::new("file", Form::File, "the curve's points, as a list or an OBJ's line");

pub const SPHERE: Key = Key::new("sphere", Form::Numbers("X/Y/Z/RADIUS"), "limits it to a sphere");
pub const BOX: Key = Key::new("box", Form::Numbers("X0/Y0/Z0/X1/Y1/Z1"), "limits it to a box");
pub const SOFT: Key = Key::new("soft", Form::Length, "how far outside the sphere or box it fades");
pub const WEIGHTS: Key =
    Key::new("weights", Form::Name, "limits it by a vertex property with values from 0 to 1");

/// The keys that any step takes.
pub static LIMITS: [Key; 4] = [SPHERE, BOX, SOFT, WEIGHTS];
