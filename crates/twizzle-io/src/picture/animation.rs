use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::sync_channel;
use std::thread;

use twizzle::Image;

use super::encode::png_encoder;
use super::gif::Palette;
use super::timing::Timing;
use crate::error::{Cause, Error, Result, at};
use crate::file::{Draft, extension};

/// Frames, spread over the whole animation, that a GIF's one palette is chosen from.
const PALETTE_SAMPLES: u64 = 8;

/// The ways to store an animation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AnimationFormat {
    /// A looping `.gif`.
    Gif,
    /// An animated `.png` or `.apng`.
    Png,
    /// A PNG for each frame, whose name has two or more `#`s for the number: `frame-###.png`.
    Numbered,
}

impl AnimationFormat {
    /// The one that a path names.
    pub fn of(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        at(path, || match extension(path).as_str() {
            "png" if frame_path(path, 0).is_some() => Ok(Self::Numbered),
            "png" | "apng" => Ok(Self::Png),
            "gif" => Ok(Self::Gif),
            _ => Err(Cause::Extension(".png, .apng, .gif".to_owned())),
        })
    }
}

/// The file for one frame, if the name has two or more `#`s for its number.
pub fn frame_path(path: &Path, frame: u32) -> Option<PathBuf> {
    let name = path.file_name()?.to_str()?;
    let (before, after) = name.rsplit_once("##")?;
    let digits = 2 + before.len() - before.trim_end_matches('#').len();
    let before = before.trim_end_matches('#');
    Some(path.with_file_name(format!("{before}{frame:0digits$}{after}")))
}

/// The numbered frames past the end of this animation, which a longer one has left, in order.
/// A video encoder would take them for a part of it.
pub fn leftover_frames(path: &Path, timing: &Timing) -> Vec<PathBuf> {
    let pattern = path.file_name().and_then(|name| name.to_str()?.rsplit_once("##"));
    let Some((before, after)) = pattern else { return Vec::new() };
    let entries = path.with_file_name(".").read_dir().into_iter().flatten().flatten();
    let number = |entry: std::fs::DirEntry| {
        let name = entry.file_name();
        let frame = name
            .to_str()?
            .strip_prefix(before.trim_end_matches('#'))?
            .strip_suffix(after)?
            .parse()
            .ok()?;
        (frame >= timing.frames && frame_path(path, frame)?.file_name()? == name).then_some(frame)
    };
    let mut frames: Vec<u32> = entries.filter_map(number).collect();
    frames.sort_unstable();
    frames.into_iter().filter_map(|frame| frame_path(path, frame)).collect()
}

/// Writes the pictures that `draw(frame)` gives, encoding each while the next is drawn.
///
/// The frames are drawn in order, but for a GIF a few are asked for first: one palette serves them
/// all, so colours do not flicker. An animation, or a numbered frame, appears only when it is whole.
pub fn save_animation<E: From<Error>>(
    path: impl AsRef<Path>,
    timing: &Timing,
    mut draw: impl FnMut(u32) -> Result<Image, E>,
) -> Result<(), E> {
    let path = path.as_ref();
    let format = AnimationFormat::of(path)?;
    let mut draft = at(path, || {
        Ok((format != AnimationFormat::Numbered).then(|| Draft::new(path)).transpose()?)
    })?;
    let palette = prepare(path, timing, &mut draw)?;

    thread::scope(|scope| -> Result<(), E> {
        let (sender, frames) = sync_channel(2);
        let encode = || match (&mut draft, palette) {
            (Some(draft), Some(palette)) => at(path, || Ok(palette.encode(draft, frames, timing)?)),
            (Some(draft), None) => at(path, || Ok(encode_png(draft, frames, timing)?)),
            (None, _) => {
                let paths = timing.range.clone().filter_map(|frame| frame_path(path, frame));
                paths.zip(frames).try_for_each(|(path, frame)| super::save_image(&frame, path))
            }
        };
        let encoder = at(path, || Ok(thread::Builder::new().spawn_scoped(scope, encode)?))?;
        for frame in timing.range.clone() {
            if sender.send(draw(frame)?).is_err() {
                break;
            }
        }
        drop(sender);
        Ok(encoder.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?)
    })?;
    Ok(at(path, || Ok(draft.map_or(Ok(()), Draft::commit)?))?)
}

/// The file that [`save_animation`] would write, made on this thread alone.
pub(crate) fn encode_animation<E: From<Error>>(
    path: &Path,
    timing: &Timing,
    mut draw: impl FnMut(u32) -> Result<Image, E>,
) -> Result<Vec<u8>, E> {
    let palette = prepare(path, timing, &mut draw)?;
    let mut failure = None;
    let frames = timing
        .range
        .clone()
        .map_while(|frame| draw(frame).map_err(|error| failure = Some(error)).ok());
    let mut bytes = Vec::new();
    let encoded = match palette {
        Some(palette) => palette.encode(&mut bytes, frames, timing),
        None => encode_png(&mut bytes, frames, timing),
    };
    failure.map_or_else(|| Ok(at(path, || Ok(encoded.map(|()| bytes)?))?), Err)
}

/// Checks the timing, and chooses a GIF's palette.
fn prepare<E: From<Error>>(
    path: &Path,
    timing: &Timing,
    draw: impl FnMut(u32) -> Result<Image, E>,
) -> Result<Option<Palette>, E> {
    let is_gif = AnimationFormat::of(path)? == AnimationFormat::Gif;
    at(path, || {
        let refuse = |why: &str| Err(Cause::Picture(why.to_owned()));
        if timing.rate == 0 || timing.range.is_empty() || timing.range.end > timing.frames {
            return refuse("an animation needs a frame rate, and frames from within its length");
        } else if is_gif && timing.rate > 50 {
            return refuse("a GIF plays at most 50 frames a second");
        }
        Ok(())
    })?;
    let spread =
        (0..PALETTE_SAMPLES).map(|n| (u64::from(timing.frames) * n / PALETTE_SAMPLES) as u32);
    is_gif.then(|| Palette::of(spread.map(draw))).transpose()
}

fn encode_png(
    out: &mut dyn io::Write,
    frames: impl IntoIterator<Item = Image>,
    timing: &Timing,
) -> io::Result<()> {
    let mut frames = frames.into_iter().peekable();
    let size = frames
        .peek()
        .map(|first| [first.width(), first.height()])
        .ok_or_else(|| io::Error::other("there are no frames"))?;
    let mut encoder = png_encoder(out, size);
    encoder.set_animated(timing.range.len() as u32, 0)?;
    encoder.set_frame_delay(1, timing.rate)?;
    encoder.validate_sequence(true);
    let mut writer = encoder.write_header()?;
    frames.try_for_each(|frame| writer.write_image_data(frame.pixels().as_flattened()))?;
    Ok(writer.finish()?)
}
