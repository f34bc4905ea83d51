//! The camera, the picture and its timing.

use std::path::Path;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use twizzle::Bounds;
use twizzle::show::{Outline, Show};
use twizzle::view::Orbit;

use super::Result;
use crate::{AnimationFormat, Timing};

/// How a [`Project`](super::Project) is seen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Shot {
    /// Width and height, in pixels. Default: 640 by 480.
    pub size: [u32; 2],
    /// Degrees that the camera walks round to its right, from the front. Default: to suit the shape.
    pub yaw: Option<f32>,
    /// Degrees that it looks down. Default: likewise.
    pub pitch: Option<f32>,
    /// What it looks at. Default: all of it.
    pub aim: Option<Aim>,
    /// How far it is from that. Default: so that the subject fills the picture.
    pub distance: Option<f32>,
    /// How many times closer than that it goes, from 0.01 to 100. Default: 1.
    pub zoom: f32,
    /// Circle the subject once in each loop.
    pub turntable: bool,
    /// Default: a dark pool of light.
    pub background: Option<Color>,
    /// A soft shadow on the ground. Default: unless the background is transparent.
    pub shadow: Option<bool>,
    /// The seconds that one loop takes. Default: the subject's own.
    pub duration: Option<f64>,
    /// Frames a second. Default: 25.
    pub fps: u16,
    /// Save only this moment, in seconds: one picture, one pose or one in-between.
    pub time: Option<f64>,
    /// Save only the moment at which the steps are at full strength.
    pub still: bool,
}

/// What a camera looks at.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a part's name, or a point such as [0, 1.5, 0]")]
pub enum Aim {
    /// A point, in the file's coordinates.
    Point([f64; 3]),
    /// A part, by its name, its material's or its number. It then fills the picture.
    Part(String),
}

/// sRGB and alpha. As text it is `transparent`, `white`, `black` or such as `#336699`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Color(pub [u8; 4]);

/// What a renderer needs of a [`Shot`], for one show and one file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Filming {
    /// The camera at the start.
    pub orbit: Orbit,
    /// Whether it circles.
    pub turntable: bool,
    /// The box to put a shadow under.
    pub ground: Option<Bounds>,
    /// The phase of the only picture, if there is just one.
    pub still: Option<f64>,
    /// Whether that is a plain PNG.
    pub is_one_png: bool,
    /// The frames.
    pub timing: Timing,
}

impl Default for Shot {
    fn default() -> Self {
        Self {
            size: [640, 480],
            yaw: None,
            pitch: None,
            aim: None,
            distance: None,
            zoom: 1.0,
            turntable: false,
            background: None,
            shadow: None,
            duration: None,
            fps: Timing::RATE,
            time: None,
            still: false,
        }
    }
}

pub(super) fn seconds(what: &str, value: Option<f64>) -> Result<Option<Duration>> {
    let checked = |value| {
        Duration::try_from_secs_f64(value)
            .map_err(|_| format!("{what} must be a number of seconds from zero up; it is {value}"))
    };
    Ok(value.map(checked).transpose()?)
}

impl Shot {
    /// How long one loop of a show takes.
    pub fn length(&self, show: &Show) -> Result<Duration> {
        Ok(seconds("the duration", self.duration)?
            .unwrap_or(show.loop_length())
            .max(Duration::from_nanos(1)))
    }

    /// Whether there is a shadow.
    pub fn has_shadow(&self) -> bool {
        self.shadow.unwrap_or(self.background.is_none_or(|color| color.0[3] > 0))
    }

    /// The part that it aims at, if it does.
    pub fn part(&self) -> Option<&str> {
        if let Some(Aim::Part(part)) = &self.aim { Some(part) } else { None }
    }

    /// The camera for a picture of this size. `outline` is that of its [`part`](Self::part).
    pub fn orbit(
        &self,
        show: &Show,
        outline: &Outline,
        size: [u32; 2],
        circles: bool,
    ) -> Result<Orbit> {
        let yaw = self.yaw.map_or(outline.orbit.yaw, |yaw| show.front_yaw() + yaw.to_radians());
        let pitch = self.pitch.map_or(outline.orbit.pitch, f32::to_radians);
        let origin = if let Show::Model(act) = show { act.model().origin } else { [0.0; 3] };
        let aim = match self.aim {
            Some(Aim::Point(point)) => {
                Some([0, 1, 2].map(|axis| (point[axis] - origin[axis]) as f32))
            }
            _ => None,
        };
        if !(0.01..=100.0).contains(&self.zoom) {
            return Err(format!("the zoom must be from 0.01 to 100; it is {}", self.zoom).into());
        } else if !aim.iter().flatten().chain([&yaw, &pitch]).all(|value| value.is_finite()) {
            return Err("the camera's yaw, pitch and aim must be finite".into());
        } else if self.distance.is_some_and(|distance| !(distance.is_normal() && distance > 0.0)) {
            return Err("the camera's distance must be finite and above zero".into());
        }
        let orbit = outline.fill(Orbit { yaw, pitch, ..outline.orbit }, size, circles, aim);
        Ok(orbit.at_distance(self.distance.unwrap_or(orbit.distance()) / self.zoom))
    }

    /// Works out the camera and the frames. With no `output`, they are raw frames.
    pub fn filming(&self, show: &Show, output: Option<&Path>) -> Result<Filming> {
        let format = output.map(AnimationFormat::of).transpose()?;
        let is_png = format == Some(AnimationFormat::Png) && output.is_some_and(crate::is_picture);
        let moves = show.duration().is_some() || self.turntable || self.duration.is_some();
        let length = self.length(show)?;
        let fullest = if matches!(show, Show::Model(_)) { 0.5 } else { 0.0 };
        let moment = seconds("the time", self.time)?.map(|time| time.div_duration_f64(length));
        let still = moment.or((self.still || (is_png && !moves)).then_some(fullest));
        let turntable = self.turntable || (still.is_none() && show.duration().is_none());
        // Pictures of several moments can be laid side by side, so they share one camera.
        let framed = still.filter(|_| moment.is_none());
        let whole = show.outline(framed, None)?;
        let part = self.part().map(|part| show.outline(framed, Some(part))).transpose()?;
        let orbit = self.orbit(show, part.as_ref().unwrap_or(&whole), self.size, turntable)?;
        if self.fps == 0 {
            return Err("the frames a second must be above zero".into());
        }
        Ok(Filming {
            orbit: Orbit { radius: whole.orbit.radius, ..orbit }.at_distance(orbit.distance()),
            turntable,
            ground: self.has_shadow().then_some(whole.bounds),
            is_one_png: is_png && still.is_some(),
            timing: Timing::new(if still.is_some() { Duration::ZERO } else { length }, self.fps)?,
            still,
        })
    }
}

impl Filming {
    /// The phase of a frame.
    pub fn phase(&self, frame: u32) -> f64 {
        self.still.unwrap_or_else(|| self.timing.phase(frame))
    }
}

impl Color {
    /// Each channel from 0 to 1.
    pub fn floats(self) -> [f32; 4] {
        self.0.map(|channel| f32::from(channel) / 255.0)
    }
}

impl FromStr for Color {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let lower = text.to_lowercase();
        let digits = match lower.as_str() {
            "transparent" | "none" => return Ok(Self([0; 4])),
            "white" => "ffffff",
            "black" => "000000",
            other => other.trim_start_matches('#'),
        };
        let rgb = u32::from_str_radix(digits, 16).ok().filter(|_| digits.len() == 6);
        let rgb = rgb.ok_or("expected transparent, white, black or six hexadecimal digits")?;
        Ok(Self((rgb << 8 | 0xFF).to_be_bytes()))
    }
}

impl TryFrom<String> for Color {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Color> for String {
    fn from(Color([red, green, blue, alpha]): Color) -> Self {
        if alpha == 0 {
            "transparent".to_owned()
        } else {
            format!("#{red:02x}{green:02x}{blue:02x}")
        }
    }
}
