//! Runs a demo into a picture file.

use std::path::Path;
use std::time::Duration;

use twizzle_gl::{Headless, Offscreen};
use twizzle_io::{AnimationWriter, Timing};

use crate::{Demo, Gl, Launch, Result};

const FRAMES_PER_SECOND: u16 = 25;

pub fn run<D: Demo>(launch: &Launch, path: &Path, create: impl FnOnce(&Gl) -> Result<D>) -> Result {
    let context = Headless::new()?;
    let mut demo = create(context.gl())?;
    let target = Offscreen::new(context.gl(), launch.size, if launch.multisample { 4 } else { 1 })?;
    if let Some(time) = launch.output.time {
        demo.advance(time)?;
        demo.draw(launch.size)?;
        return Ok(twizzle_io::save_image(&target.read()?, path)?);
    }

    let length: Duration = demo.loop_length();
    let frames = ((length.as_secs_f64() * f64::from(FRAMES_PER_SECOND)).round() as u32).max(1);
    let mut animation = AnimationWriter::create(
        path,
        Timing { frames, rate: FRAMES_PER_SECOND, range: 0..frames },
        |_| -> Result<_> { Err("the examples write PNG; `twizzle render` can write a GIF".into()) },
    )?;
    for _ in 0..frames {
        demo.draw(launch.size)?;
        animation.push(target.read()?)?;
        demo.advance(length / frames)?;
    }
    Ok(animation.finish()?)
}
