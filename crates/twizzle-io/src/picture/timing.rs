use std::ops::Range;
use std::time::Duration;

/// The most frames in an animation: over ten hours at 25 a second.
const FRAME_LIMIT: usize = 1_000_000;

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

impl Timing {
    /// The usual frames a second. A GIF can hold it exactly.
    pub const RATE: u16 = 25;

    /// All the frames of a loop this long: at least one, and at most a million.
    pub fn new(length: Duration, rate: u16) -> Result<Self, twizzle::Error> {
        match (length.as_secs_f64() * f64::from(rate)).round().max(1.0) as usize {
            frames @ ..=FRAME_LIMIT => {
                Ok(Self { frames: frames as u32, rate, range: 0..frames as u32 })
            }
            found => Err(twizzle::Error::Limit { what: "frames", limit: FRAME_LIMIT, found }),
        }
    }

    /// How far through the loop a frame is, from 0 to 1.
    pub fn phase(&self, frame: u32) -> f64 {
        f64::from(frame) / f64::from(self.frames)
    }
}
