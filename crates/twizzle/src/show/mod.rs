//! Looping animations, framed so that nothing leaves the picture: what frontends play.

mod act;
mod draft;
mod framing;
mod outline;
mod saving;
mod staging;

use std::ops::ControlFlow;
use std::time::Duration;

pub use act::{Act, Pose};
pub use draft::Draft;
pub use outline::Outline;
pub use staging::Staging;

use crate::error::Result;
use crate::morph::{Choreography, Sequence};
use crate::sample::Shape;
use crate::solid::SolidSequence;

/// Something to watch. Its time is a phase that runs from 0 to 1 and then repeats.
///
/// ```
/// use twizzle::show::{Act, Show};
/// use twizzle::{Axis, Deformer, Model, shapes::Bar};
///
/// let bar = Model::from(Bar::new([1.0, 3.0, 1.0]).mesh()?);
/// let stack = vec![Deformer::bend(1.0, Axis::fit(&bar)?)?];
/// let show = Show::from(Act::new(bar, stack)?);
/// let camera = show.framing()?.camera(); // sees the bar all through its bend
/// # assert!(camera.far > camera.near && show.duration().is_some());
/// # Ok::<(), twizzle::Error>(())
/// ```
#[derive(Clone, Debug)]
#[cfg_attr(feature = "worker", derive(serde::Serialize, serde::Deserialize))]
pub enum Show {
    /// One model, deforming or playing a weight clip.
    Model(Box<Act>),
    /// Shapes that morph into each other as points.
    Morph(Sequence),
    /// Shapes that morph into each other as a surface.
    Solid(SolidSequence),
}

impl From<Act> for Show {
    fn from(act: Act) -> Self {
        Self::Model(Box::new(act))
    }
}

impl Show {
    /// Enough points for a morph to look solid in a window.
    pub const POINTS: usize = 150_000;

    /// Shapes that morph into each other, as a surface or as points. `progress` is as for
    /// [`Sequence::with_progress`].
    pub fn morphing(
        shapes: &[Shape],
        plan: &Choreography,
        is_surface: bool,
        progress: &mut dyn FnMut(f32) -> ControlFlow<()>,
    ) -> Result<Self> {
        if is_surface {
            SolidSequence::with_progress(shapes, plan, progress).map(Self::Solid)
        } else {
            Sequence::with_progress(shapes, plan, progress).map(Self::Morph)
        }
    }

    /// How long one loop takes by nature, or `None` if nothing moves.
    pub fn duration(&self) -> Option<Duration> {
        match self {
            Self::Morph(sequence) => Some(sequence.duration()),
            Self::Solid(sequence) => Some(sequence.duration()),
            Self::Model(act) => act.duration(),
        }
    }

    /// The [`Orbit::yaw`](crate::view::Orbit::yaw) from which its front is seen.
    pub fn front_yaw(&self) -> f32 {
        match self {
            Self::Morph(_) | Self::Solid(_) => 0.0,
            Self::Model(act) => act.model().front_yaw(),
        }
    }

    /// How long an animation of it takes. What stands still gets time for a turntable.
    pub fn loop_length(&self) -> Duration {
        self.duration().unwrap_or(self.staging().turntable)
    }

    fn staging(&self) -> Staging {
        match self {
            Self::Morph(_) | Self::Solid(_) => Staging::default(),
            Self::Model(act) => act.staging,
        }
    }
}
