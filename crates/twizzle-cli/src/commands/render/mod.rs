//! `twizzle render`.

mod options;
mod subject;

use std::io::{IsTerminal, Write};
use std::time::Duration;

use options::Look;
pub use options::Render;
use twizzle::view::Orbit;
use twizzle_gl::{Film, Headless, Shot, Style};
use twizzle_io::{AnimationWriter, Timing};

use crate::Result;
use crate::files::Files;
use crate::terminal::{name, say, with_progress};

/// Over ten hours at 25 a second.
const FRAME_LIMIT: f64 = 1e6;

impl Render {
    pub fn run(self, files: &mut Files) -> Result {
        let is_raw = self.output.as_os_str() == "-";
        let extension = self.output.extension().unwrap_or_default().to_ascii_lowercase();
        if is_raw && std::io::stdout().is_terminal() {
            return Err("raw frames are for a pipe, not a terminal".into());
        } else if !is_raw && !["png", "apng", "gif"].iter().any(|known| extension == *known) {
            return Err(format!(
                "{}: the name must end in .png or .gif, or be - for raw frames",
                name(&self.output)
            )
            .into());
        }
        let context = Headless::new()?;
        let show = self.show(files)?;
        files.check_output(&self.output)?;

        let is_one_png =
            extension == "png" && AnimationWriter::frame_path(&self.output, 0).is_none();
        let moves = show.duration().is_some() || self.turntable || self.duration.is_some();
        let is_still = self.still || self.time.is_some() || (is_one_png && !moves);
        let seconds = self
            .duration
            .or(show.duration())
            .unwrap_or(Duration::from_secs(4))
            .as_secs_f64()
            .max(1e-9);
        // An animation of something that stands still can only be a turntable.
        let shot =
            self.shot(show.framing()?, self.turntable || (!is_still && show.duration().is_none()));
        let mut film = Film::new(context.gl(), &show, shot)?;

        let still_phase = self.time.map_or(
            if matches!(show, twizzle::show::Show::Model(_)) { 0.5 } else { 0.0 },
            |time| time.as_secs_f64() / seconds,
        );
        if is_still && is_one_png {
            twizzle_io::save_image(&film.frame(still_phase)?, &self.output)?;
            say(format_args!("wrote {}", name(&self.output)));
            return Ok(());
        }
        let timing = self.timing(if is_still { 0.0 } else { seconds })?;
        let (range, frames) = (timing.range.clone(), timing.frames);
        range
            .clone()
            .filter_map(|frame| AnimationWriter::frame_path(&self.output, frame))
            .try_for_each(|path| files.check_output(&path))?;
        let mut draw = |frame: u32| -> Result<_> {
            Ok(film.frame(if is_still {
                still_phase
            } else {
                f64::from(frame) / f64::from(frames)
            })?)
        };
        let mut writer = (!is_raw)
            .then(|| AnimationWriter::create(&self.output, timing, &mut draw))
            .transpose()?;
        with_progress("drawing", |progress| {
            range.clone().try_for_each(|frame| -> Result {
                _ = progress((frame - range.start) as f32 / range.len() as f32);
                let image = draw(frame)?;
                match &mut writer {
                    Some(writer) => Ok(writer.push(image)?),
                    None => Ok(std::io::stdout().write_all(image.pixels().as_flattened())?),
                }
            })
        })?;
        writer.map_or_else(
            || Ok(std::io::stdout().flush()?),
            |writer| -> Result { Ok(writer.finish()?) },
        )?;
        say(format_args!(
            "wrote {}: frames {}..{} of {frames}",
            name(&self.output),
            range.start,
            range.end
        ));
        Ok(())
    }

    fn shot(&self, framing: Orbit, turntable: bool) -> Shot {
        let (yaw, pitch) = (
            self.yaw.map_or(framing.yaw, f32::to_radians),
            self.pitch.map_or(framing.pitch, f32::to_radians),
        );
        Shot {
            size: self.size,
            orbit: Orbit { yaw, pitch, zoom: self.zoom, ..framing },
            turntable,
            style: if self.look == Look::Glow { Style::Glow } else { Style::Solid },
            background: self.background.map_or(Shot::BACKGROUND, |color| [color; 2]),
        }
    }

    fn timing(&self, seconds: f64) -> Result<Timing> {
        let frames = (seconds * f64::from(self.fps)).round().max(1.0);
        if frames > FRAME_LIMIT {
            return Err(format!("that is {frames} frames, and the limit is {FRAME_LIMIT}").into());
        }
        let frames = frames as u32;
        match self.frames.clone().map_or(0..frames, |range| range.start..range.end.min(frames)) {
            range if range.is_empty() => {
                Err(format!("--frames picks none of the animation's frames, which are 0..{frames}")
                    .into())
            }
            range => Ok(Timing { frames, rate: self.fps, range }),
        }
    }
}
