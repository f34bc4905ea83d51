use crate::error::{Result, require_of};

/// How a morph speeds up and slows down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum Easing {
    /// Keeps one speed.
    #[default]
    Linear,
    /// Starts slowly, and arrives at full speed.
    In,
    /// Starts at full speed, and slows to a stop.
    Out,
    /// Starts slowly and slows to a stop (smoothstep).
    Smooth,
    /// Like `Smooth`, with no jolt at either end (smootherstep).
    Smoother,
    /// Goes past the goal, and settles back on it.
    Overshoot,
}

impl Easing {
    /// How much of its way something has come, at a share of its time from 0 to 1.
    pub fn apply(self, t: f32) -> f32 {
        self.coefficients().iter().rev().fold(0.0, |sum, coefficient| (sum + coefficient) * t)
    }
    /// The easing polynomial's coefficients, for s¹ to s⁵. They are whole numbers that add up to 1,
    /// so a point lands exactly on its goal, and one shader serves every easing.
    pub(super) fn coefficients(self) -> [f32; 5] {
        match self {
            Self::Linear => [1.0, 0.0, 0.0, 0.0, 0.0],
            Self::In => [0.0, 0.0, 1.0, 0.0, 0.0],
            Self::Out => [3.0, -3.0, 1.0, 0.0, 0.0],
            Self::Smooth => [0.0, 3.0, -2.0, 0.0, 0.0],
            Self::Smoother => [0.0, 0.0, 10.0, -15.0, 6.0],
            Self::Overshoot => [0.0, 9.0, -14.0, 6.0, 0.0],
        }
    }
}

/// How points travel. The default is the lesson's: all together, straight, at one speed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
pub struct Motion {
    /// How each point speeds up and slows down.
    pub easing: Easing,
    /// The share of the time between the first point's start and the last one's, from 0 to 0.95.
    pub stagger: f32,
    /// How far eddies carry points off their straight way, as a share of the shapes' radius.
    pub swirl: f32,
}

impl Motion {
    /// Eased, staggered and a little swirled, like a fluid.
    pub const FLUID: Self = Self { easing: Easing::Smooth, stagger: 0.3, swirl: 0.08 };

    pub(super) fn check(&self) -> Result<()> {
        require_of(
            &self.stagger,
            (0.0..=0.95).contains(&self.stagger),
            "the stagger",
            "from 0 to 0.95",
        )?;
        require_of(&self.swirl, (0.0..=100.0).contains(&self.swirl), "the swirl", "from 0 to 100")
    }
}
