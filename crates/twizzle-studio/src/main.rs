//! The studio: twist and morph your own models with the mouse, on the desktop or in a browser.

mod app;
mod document;
mod message;
mod opening;
mod panel;
#[cfg_attr(target_family = "wasm", path = "platform/web.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "platform/desktop/mod.rs")]
mod platform;
mod purpose;
mod scene;
mod stage;
mod task;

/// Any failure, to be shown to the person.
type Result<T = (), E = twizzle_io::project::Failure> = std::result::Result<T, E>;

fn main() -> std::process::ExitCode {
    platform::main()
}
