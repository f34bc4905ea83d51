//! One command a file.

mod bake;
mod blend;
mod convert;
mod deform;
mod info;
mod matching;
mod morph;
mod render;
mod run;
mod sample;
mod shader;
mod transfer;

use crate::Result;
use crate::files::Files;

#[derive(clap::Subcommand)]
pub enum Command {
    Info(info::Info),
    Convert(convert::Convert),
    Deform(deform::Deform),
    Shader(shader::Shader),
    Sample(sample::Sample),
    Match(matching::Match),
    Morph(Box<morph::Morph>),
    Blend(blend::Blend),
    Bake(bake::Bake),
    Transfer(transfer::Transfer),
    Render(Box<render::Render>),
    Run(run::Run),
}

impl Command {
    pub fn run(self, files: &mut Files) -> Result {
        match self {
            Self::Info(command) => command.run(files),
            Self::Deform(command) => command.run(files),
            Self::Shader(command) => command.run(files),
            Self::Blend(command) => command.run(files),
            Self::Bake(command) => command.run(files),
            Self::Transfer(command) => command.run(files),
            Self::Run(command) => command.run(files),
            Self::Render(command) => command.run(files),
            Self::Sample(command) => command.run(files),
            Self::Match(command) => command.run(files),
            Self::Morph(command) => command.run(files),
            Self::Convert(command) => command.run(files),
        }
    }
}
