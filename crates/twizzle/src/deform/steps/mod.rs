//! Steps as people type them: `bend:45,axis=z,range=10..60`.
//!
//! Each kind has one [`Description`](description::Description). Parsing, printing, help and the
//! studio's controls all follow from that.

pub(super) mod description;
mod error;
pub(super) mod key;
pub(super) mod placing;
mod probes;
mod stack;
mod step;
mod text;
mod value;

pub use error::StepError;
pub use key::{Form, Key, Slider};
pub use stack::Extent;
pub use step::Step;
pub use value::{Length, Value};
