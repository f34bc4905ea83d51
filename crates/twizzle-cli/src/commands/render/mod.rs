//! `twizzle render`.

mod options;
mod subject;

use std::io::{IsTerminal, Write};
use std::time::Duration;

use options::Look;
pub use options::Render;
use twizzle::show::Show;
use twizzle::view::Orbit;
use twizzle_gl::{Film, Headless, Shot, Style};
use twizzle_io::{AnimationFormat, Timing, frame_path};

use crate::Result;
use crate::files::Files;
use crate::terminal::{name, note_leftovers, say, with_progress};

impl Render {
    pub fn run(self, files: &mut Files) -> Result {
        let is_raw = self.output.as_os_str() == "-";
        if is_raw && std::io::stdout().is_terminal() {
            return Err("raw frames are for a pipe, not a terminal".into());
        }
        let format = (!is_raw).then(|| AnimationFormat::of(&self.output)).transpose()?;
        let is_light = |[red, green, blue, _]: [f32; 4]| red.min(green).min(blue) > 0.7;
        if self.look == Look::Glow && self.background.is_some_and(is_light) {
            return Err("a glow adds light, so it cannot be seen on this background".into());
        }
        let context = Headless::new()?;
        let show = self.show(files)?;
        files.check_output(&self.output)?;

        let is_one_png =
            format == Some(AnimationFormat::Png) && twizzle_io::is_picture(&self.output);
        let moves = show.duration().is_some() || self.turntable || self.duration.is_some();
        let is_still = self.still || self.time.is_some() || (is_one_png && !moves);
        let length = self.duration.unwrap_or(show.loop_length()).max(Duration::from_nanos(1));
        let timing = self.timing(if is_still { Duration::ZERO } else { length })?;
        let shot = self.shot(&show)?;
        let shot = if is_still { shot } else { shot.animating(&show) };
        let mut film = Film::new(context.gl(), &show, shot)?;

        let fullest = if matches!(show, Show::Model(_)) { 0.5 } else { 0.0 };
        let still_phase = self.time.map_or(fullest, |time| time.div_duration_f64(length));
        if is_still && is_one_png {
            twizzle_io::save_image(&film.frame(still_phase)?, &self.output)?;
            say(format_args!("wrote {}", name(&self.output)));
            return Ok(());
        }
        let range = timing.range.clone();
        let mut drawn = 0;
        let mut numbered = range.clone().filter_map(|frame| frame_path(&self.output, frame));
        numbered.try_for_each(|path| files.check_output(&path))?;
        with_progress("drawing", |progress| {
            let mut draw = |frame: u32| -> Result<_> {
                _ = progress((drawn as f32 / range.len() as f32).min(1.0));
                drawn += 1;
                Ok(film.frame(if is_still { still_phase } else { timing.phase(frame) })?)
            };
            if !is_raw {
                return twizzle_io::save_animation(&self.output, &timing, draw);
            }
            for frame in range.clone() {
                std::io::stdout().write_all(draw(frame)?.pixels().as_flattened())?;
            }
            Ok(std::io::stdout().flush()?)
        })?;
        say(format_args!("wrote {}: frames {range:?} of {}", name(&self.output), timing.frames));
        note_leftovers(&self.output, &timing);
        Ok(())
    }

    fn shot(&self, show: &Show) -> Result<Shot> {
        let framing = show.framing()?;
        let yaw = self.yaw.map_or(framing.yaw, |yaw| show.front_yaw() + yaw.to_radians());
        let pitch = self.pitch.map_or(framing.pitch, f32::to_radians);
        Ok(Shot {
            size: self.size,
            orbit: Orbit { yaw, pitch, zoom: self.zoom, ..framing },
            turntable: self.turntable,
            style: if self.look == Look::Glow { Style::Glow } else { Style::Solid },
            background: self.background.map_or(Shot::BACKGROUND, |color| [color; 2]),
        })
    }

    fn timing(&self, length: Duration) -> Result<Timing> {
        let Timing { frames, rate, .. } = Timing::new(length, self.fps)?;
        match self.frames.clone().map_or(0..frames, |range| range.start..range.end.min(frames)) {
            range if range.is_empty() => {
                Err(format!("--frames picks none of the animation's frames, which are 0..{frames}")
                    .into())
            }
            range => Ok(Timing { frames, rate, range }),
        }
    }
}
