//! The `twizzle` command.

mod commands;
mod files;
mod jobs;
mod memory;
mod morphing;
mod steps;
mod target_edits;
mod terminal;
mod values;

use std::process::ExitCode;

use clap::Parser;

/// Any failure, to be shown to the person at the keyboard.
type Result<T = (), E = Box<dyn std::error::Error + Send + Sync>> = std::result::Result<T, E>;

#[global_allocator]
static ALLOCATOR: memory::Refusing = memory::Refusing;

/// Twist, bend and morph 3D models.
#[derive(Parser)]
#[command(
    name = "twizzle",
    version,
    after_help = "\
Formats, by extension:
  meshes       .obj .ply .stl .gltf .glb .vrm
  point lists  .xyz .pts .csv .txt

Run `twizzle help COMMAND` for examples."
)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    #[command(flatten)]
    files: files::FileOptions,
}

fn main() -> ExitCode {
    let Cli { command, files } = Cli::parse();
    match command.run(&mut files.into()) {
        Ok(()) => ExitCode::SUCCESS,
        // The reader of our output, such as `head`, has stopped. That is no failure.
        Err(error)
            if error
                .downcast_ref::<std::io::Error>()
                .is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            terminal::say(format_args!("error: {error}"));
            ExitCode::FAILURE
        }
    }
}
