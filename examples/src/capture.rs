//! Runs a demo into a picture file.

use std::path::Path;

use twizzle_gl::{Headless, Offscreen};
use twizzle_io::{AnimationFormat, Timing};

use crate::{Demo, Gl, Launch, Result};

pub fn run<D: Demo>(launch: &Launch, path: &Path, create: impl FnOnce(&Gl) -> Result<D>) -> Result {
    let context = Headless::new()?;
    let mut demo = create(context.gl())?;
    let target = Offscreen::new(context.gl(), launch.size, if launch.multisample { 4 } else { 1 })?;
    if let Some(time) = launch.output.time {
        demo.advance(time)?;
        demo.draw(launch.size)?;
        return Ok(twizzle_io::save_image(&target.read()?, path)?);
    }

    // A demo only goes forward, and a GIF's palette needs frames from all over first.
    if AnimationFormat::of(path)? == AnimationFormat::Gif {
        return Err("the examples write PNG; `twizzle render` can write a GIF".into());
    }
    let length = demo.loop_length();
    let timing = Timing::new(length, Timing::RATE)?;
    twizzle_io::save_animation(path, &timing, |_| {
        demo.draw(launch.size)?;
        demo.advance(length / timing.frames)?;
        Ok(target.read()?)
    })
}
