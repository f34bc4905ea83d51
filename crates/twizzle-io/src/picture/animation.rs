use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::JoinHandle;

use twizzle::Image;

use super::encode::png_encoder;
use crate::error::{Cause, Result, at};
use crate::file::{Draft, extension};

/// Streams frames into a looping animated PNG, encoding them on a thread of its own.
///
/// The file appears only when [`finish`](Self::finish) succeeds.
pub struct AnimationWriter {
    path: PathBuf,
    encoder: Option<Encoder>,
}

struct Encoder {
    frames: SyncSender<Image>,
    thread: JoinHandle<io::Result<Draft>>,
}

impl AnimationWriter {
    /// Starts an animation of exactly `frames` frames of one size.
    pub fn create(
        path: impl AsRef<Path>,
        size: [u32; 2],
        frames: u32,
        frames_per_second: u16,
    ) -> Result<Self> {
        let path = path.as_ref().to_owned();
        let mut draft = at(&path, || match extension(&path).as_str() {
            "png" | "apng" => Ok(Draft::new(&path)?),
            _ => Err(Cause::Extension(".png, .apng".to_owned())),
        })?;
        let (sender, receiver) = sync_channel(2);
        let thread = std::thread::spawn(move || {
            encode(&mut draft, receiver, size, frames, frames_per_second).map(|()| draft)
        });
        Ok(Self { path, encoder: Some(Encoder { frames: sender, thread }) })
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
        at(&self.path, || Ok(draft.commit()?))
    }

    fn join(&mut self) -> Result<Draft> {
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

fn encode(
    out: &mut Draft,
    frames: Receiver<Image>,
    size: [u32; 2],
    count: u32,
    rate: u16,
) -> io::Result<()> {
    let mut encoder = png_encoder(out, size);
    encoder.set_animated(count, 0)?;
    encoder.set_frame_delay(1, rate)?;
    encoder.validate_sequence(true);
    let mut writer = encoder.write_header()?;
    for frame in frames {
        writer.write_image_data(frame.pixels().as_flattened())?;
    }
    Ok(writer.finish()?)
}
