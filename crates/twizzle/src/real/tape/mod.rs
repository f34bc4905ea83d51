//! Formulas as data.
//!
//! A formula that is run on [`Expr`]s leaves a [`Tape`]: its operations in order, each done once.
//! A tape can be replayed on any other kind of number, printed as shader code, or compiled to a
//! [`Program`] that the one precompiled interpreter runs on SIMD lanes. So a formula's speed and
//! stack use do not depend on how its author's crate is compiled.

mod compile;
mod interpreter;
mod op;
mod program;
mod recorder;
mod shader;
#[expect(clippy::module_inception, reason = "a file is named for its type")]
mod tape;

pub(crate) use interpreter::{Machine, REGISTERS, Row};
pub(crate) use op::{Outside, entries};
pub(crate) use program::{Program, VARYING_INPUTS};
pub(crate) use recorder::{Expr, Purpose, record, record_at_most};
pub use shader::Language;
pub(crate) use shader::element;
pub(crate) use tape::Tape;
