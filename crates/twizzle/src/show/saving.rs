//! What a frontend saves of a morph, whichever kind it is.

use std::ops::ControlFlow;
use std::time::Duration;

use super::Show;
use crate::error::{Error, Result, require_of};
#[cfg(feature = "gltf")]
use crate::model::Flipbook;
use crate::solid::SolidFrame;
use crate::{Mesh, Model};

const NO_MORPH: Error = Error::Parameter { name: "the show", expected: "a morph", found: None };

impl Show {
    /// The in-between at `t` of the morph with this number, as a model. `frame` is for solid morphs.
    pub fn in_between(&self, morph: usize, t: f32, frame: &mut SolidFrame) -> Result<Model> {
        let require = |count: usize| {
            require_of(&morph, morph < count, "the morph's number", "below their count")
        };
        self.placed(match self {
            Self::Morph(sequence) => {
                require(sequence.morphs().len())?;
                sequence.morphs()[morph].cloud_at(t)?
            }
            Self::Solid(sequence) => {
                require(sequence.morphs().len())?;
                sequence.morphs()[morph].mesh_at(t, frame)?.clone()
            }
            Self::Model(_) => return Err(NO_MORPH),
        })
    }

    /// Like [`in_between`](Self::in_between), at a time of the whole sequence.
    pub fn in_between_at(&self, time: Duration, frame: &mut SolidFrame) -> Result<Model> {
        self.placed(match self {
            Self::Morph(sequence) => {
                let (morph, t) = sequence.at(time);
                morph.cloud_at(t)?
            }
            Self::Solid(sequence) => {
                let (morph, t) = sequence.at(time);
                morph.mesh_at(t, frame)?.clone()
            }
            Self::Model(_) => return Err(NO_MORPH),
        })
    }

    /// A morph as an animation for other programs.
    #[cfg(feature = "gltf")]
    pub fn flipbook(&self, progress: &mut dyn FnMut(f32) -> ControlFlow<()>) -> Result<Flipbook> {
        match self {
            Self::Morph(sequence) => sequence.flipbook(),
            Self::Solid(sequence) => sequence.flipbook(progress),
            Self::Model(_) => Err(NO_MORPH),
        }
    }

    fn placed(&self, mesh: Mesh) -> Result<Model> {
        let (origin, up) = match self {
            Self::Morph(sequence) => (sequence.origin(), sequence.up()),
            Self::Solid(sequence) => (sequence.origin(), sequence.up()),
            Self::Model(_) => return Err(NO_MORPH),
        };
        Ok(Model { origin, up, ..mesh.into() })
    }
}
