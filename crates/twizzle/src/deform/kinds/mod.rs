//! The built-in deformers, a file each: the formula, its constructors, and its step.
//!
//! A new kind needs its file, and a line in the list below.

mod bend;
mod bulge;
pub(super) mod lattice;
mod noise;
mod path;
mod profile;
mod ripple;
mod shear;
mod spherify;
mod stretch;
mod taper;
mod twist;
mod wave;
mod wrap;

pub use lattice::Lattice;
pub use noise::Noise;
pub use path::{Fit, Path};

use super::steps::description::Description;
use super::steps::key::{self, Key};

macro_rules! kinds {
    ($($kind:ident => $file:ident),* $(,)?) => {
        /// A kind of [`Step`](super::Step). It describes itself, for help texts and controls.
        ///
        /// ```
        /// let bend = twizzle::deform::Kind::Bend;
        /// assert_eq!((bend.name(), bend.amount().name), ("bend", "DEGREES"));
        /// assert!(bend.keys().any(|key| key.name == "toward"));
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Kind {
            $(
                #[doc = concat!("[`Deformer::", stringify!($file), "`](super::Deformer::", stringify!($file), ").")]
                $kind,
            )*
        }

        impl Kind {
            /// Every kind.
            pub const ALL: [Self; [$(Self::$kind),*].len()] = [$(Self::$kind),*];

            pub(super) fn description(self) -> &'static Description {
                match self {
                    $(Self::$kind => &$file::STEP,)*
                }
            }
        }
    };
}

kinds! {
    Twist => twist,
    Bend => bend,
    Taper => taper,
    Stretch => stretch,
    Wave => wave,
    Ripple => ripple,
    Lattice => lattice,
    Path => path,
    Wrap => wrap,
    Profile => profile,
    Bulge => bulge,
    Noise => noise,
    Shear => shear,
    Spherify => spherify,
}

impl Kind {
    /// Its name in a step.
    pub fn name(self) -> &'static str {
        self.description().name
    }

    /// Its amount, whose [`help`](Key::help) says what the step does.
    pub fn amount(self) -> &'static Key {
        &self.description().amount
    }

    /// The keys that it takes: its own, and then those that limit any step.
    pub fn keys(self) -> impl Iterator<Item = &'static Key> {
        self.description().keys.iter().chain(&key::LIMITS)
    }

    /// Whether a step of this kind takes a key.
    pub fn takes(self, key: &str) -> bool {
        self.keys().any(|known| known.name == key)
    }
}
