//! Steps as people type them: `bend:45,axis=z,range=10..60`.

mod parse;
mod place;
mod print;
mod probes;
mod stack;
mod step;

pub use stack::Extent;

pub use step::{Kind, Length, Step, StepError};
