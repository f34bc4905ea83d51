use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::{JoinHandle, spawn};

use twizzle::Image;

use super::encode::png_encoder;
use super::gif::Palette;
use crate::error::{Cause, Error, Result, at};
use crate::file::{Draft, extension};

/// Frames, spread over the whole animation, that a GIF's one palette is chosen from.
const PALETTE_SAMPLES: u32 = 8;

/// Which frames of an animation to write.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Timing {
    /// Frames in the whole loop.
    pub frames: u32,
    /// Frames a second.
    pub rate: u16,
    /// Those to write, counted from 0.
    pub range: Range<u32>,
}

/// Streams frames to a file, encoding them on a thread of its own while the next is drawn.
///
/// An animation appears only when [`finish`](Self::finish) succeeds, and a numbered frame only whole.
pub struct AnimationWriter {
    path: PathBuf,
    encoder: Option<Encoder>,
}

struct Encoder {
    frames: SyncSender<Image>,
    thread: JoinHandle<io::Result<Option<Draft>>>,
}

impl AnimationWriter {
    /// Starts a looping `.gif`, an animated `.png`, or a PNG for each frame if the name has two or more `#`s
    /// to put the numbers in, as in `frame-###.png`.
    ///
    /// For a GIF, `sample(n)` is asked for a few frames first. One palette serves all the frames,
    /// so colours do not flicker.
    pub fn create<E: From<Error>>(
        path: impl AsRef<Path>,
        timing: Timing,
        sample: impl FnMut(u32) -> Result<Image, E>,
    ) -> Result<Self, E> {
        let (path, (sender, frames)) = (path.as_ref().to_owned(), sync_channel(2));
        let draft = || at(&path, || Ok(Draft::new(&path)?));
        let fail = |cause| Error { path: path.clone(), cause };
        if timing.rate == 0 || timing.range.is_empty() || timing.range.end > timing.frames {
            return Err(fail(Cause::Picture(
                "an animation needs a frame rate, and frames from within its length".to_owned(),
            ))
            .into());
        }
        let thread = match extension(&path).as_str() {
            "png" if Self::frame_path(&path, 0).is_some() => {
                let paths = timing.range.filter_map({
                    let path = path.clone();
                    move |frame| Self::frame_path(&path, frame)
                });
                spawn(move || {
                    paths
                        .zip(frames)
                        .try_for_each(|(path, frame)| super::save_image(&frame, path))
                        .map(|()| None)
                        .map_err(io::Error::other)
                })
            }
            "png" | "apng" => {
                let mut draft = draft()?;
                spawn(move || encode_png(&mut draft, frames, &timing).map(|()| Some(draft)))
            }
            "gif" if timing.rate > 50 => {
                return Err(fail(Cause::Picture(
                    "a GIF plays at most 50 frames a second".to_owned(),
                ))
                .into());
            }
            "gif" => {
                let spread = (0..PALETTE_SAMPLES).map(|index| {
                    (u64::from(timing.frames) * u64::from(index) / u64::from(PALETTE_SAMPLES))
                        as u32
                });
                let (mut draft, palette) = (draft()?, Palette::of(spread.map(sample))?);
                spawn(move || palette.encode(&mut draft, frames, &timing).map(|()| Some(draft)))
            }
            _ => return Err(fail(Cause::Extension(".png, .apng, .gif".to_owned())).into()),
        };
        Ok(Self { path, encoder: Some(Encoder { frames: sender, thread }) })
    }

    /// The file for one frame, if the name has two or more `#`s for its number.
    pub fn frame_path(path: &Path, frame: u32) -> Option<PathBuf> {
        let name = path.file_name()?.to_str()?;
        let (before, after) = name.rsplit_once("##")?;
        let (digits, before) =
            (2 + before.len() - before.trim_end_matches('#').len(), before.trim_end_matches('#'));
        Some(path.with_file_name(format!("{before}{frame:0digits$}{after}")))
    }

    /// Adds the next frame.
    pub fn push(&mut self, frame: Image) -> Result<()> {
        match &self.encoder {
            Some(encoder) if encoder.frames.send(frame).is_ok() => Ok(()),
            _ => self.join().map(drop),
        }
    }

    /// Completes the file.
    pub fn finish(mut self) -> Result<()> {
        let draft = self.join()?;
        at(&self.path, || Ok(draft.map_or(Ok(()), Draft::commit)?))
    }

    fn join(&mut self) -> Result<Option<Draft>> {
        let result = self.encoder.take().and_then(|Encoder { frames, thread }| {
            drop(frames);
            thread.join().ok()
        });
        at(&self.path, || {
            Ok(result.unwrap_or_else(|| Err(io::Error::other("the encoder has stopped")))?)
        })
    }
}

impl Drop for AnimationWriter {
    fn drop(&mut self) {
        // The thread holds the draft, which must be gone before the program can exit.
        _ = self.join();
    }
}

fn encode_png(out: &mut Draft, frames: Receiver<Image>, timing: &Timing) -> io::Result<()> {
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
