//! Saves the built-in shapes, to have some files to try the command line on.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use twizzle::Model;
use twizzle::shapes::Bar;
use twizzle_examples::{Result, blanks, gallery};

/// Saves the built-in shapes, to have some files to try the command line on.
#[derive(Parser)]
#[command(name = "shapes")]
struct Options {
    /// A new folder to put them in
    #[arg(default_value = "shapes")]
    folder: PathBuf,
}

fn run(Options { folder }: Options) -> Result {
    let name = twizzle_io::printable(&folder.to_string_lossy()).to_string();
    std::fs::create_dir(&folder).map_err(|error| format!("{name}: {error}"))?;
    for (file, model) in [
        ("box.stl", Model::from(Bar::new([20.0, 20.0, 60.0]).mesh()?)),
        ("sweet.glb", gallery::sweet()?),
        ("doughnut.glb", gallery::doughnut()?),
        ("ball.glb", gallery::ball()?),
        ("face.glb", gallery::face()?),
        ("prism.stl", blanks::prism()?),
        ("name.stl", blanks::name_plate()?),
        ("tile.glb", blanks::road_tile()?),
        ("route.csv", blanks::route()?),
        ("links.stl", blanks::links()?),
    ] {
        twizzle_io::save(&model, folder.join(file))?;
    }
    twizzle_io::save_image(&gallery::logo()?, folder.join("logo.png"))?;
    println!("Wrote {name}");
    Ok(())
}

fn main() -> ExitCode {
    twizzle_examples::exit(run(Options::parse()))
}
