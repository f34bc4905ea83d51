//! The renderer, on desktop GL and on ES. Without a driver these tests fail.

#![allow(
    unsafe_code,
    clippy::undocumented_unsafe_blocks,
    reason = "tests call GL under a current context"
)]

mod common;
mod embedding;
mod feedback;
mod meshes;
mod parity;
mod points;
mod wgsl;
