//! Bytes to models and back.

mod error;
mod origin;
pub mod points;
mod text;

pub use error::{Place, ReadError};

use crate::Model;

/// A model, and what a person should know about how it was read.
#[derive(Clone, Debug)]
pub struct Loaded {
    /// The model.
    pub model: Model,
    /// What was left out or had to be assumed, a sentence each.
    pub notices: Vec<String>,
}
