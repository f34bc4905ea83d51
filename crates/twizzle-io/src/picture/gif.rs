//! GIFs with one palette for all frames, and a fixed dither, so that still things stay still.

use std::io::{self, Write};

use color_quant::NeuQuant;
use gif::{DisposalMethod, Encoder, Frame, Repeat};
use twizzle::Image;

use super::Timing;

/// The palette's last entry, which shows what is behind.
const CLEAR: u8 = 255;
const BAYER: [u8; 16] = [0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5];

pub(super) struct Palette {
    quantizer: NeuQuant,
    has_holes: bool,
}

impl Palette {
    pub fn of<E>(frames: impl Iterator<Item = Result<Image, E>>) -> Result<Self, E> {
        let mut sample = vec![[0, 0, 0, u8::MAX]];
        let mut has_holes = false;
        for frame in frames {
            let frame = frame?;
            has_holes |= !frame.is_opaque();
            let pixels =
                frame.pixels().windows(2).step_by(frame.pixels().len() / 60_000 + 1).enumerate();
            // A smooth background would otherwise take most of the colours.
            let busy = pixels.filter(|(index, pair)| {
                pair[0][3] >= 128 && (pair[0] != pair[1] || index % 8 == 0)
            });
            sample.extend(busy.map(|(_, pair)| [pair[0][0], pair[0][1], pair[0][2], u8::MAX]));
        }
        // The quantizer needs some thousands of pixels to settle.
        let sample = sample.repeat(20_000_usize.div_ceil(sample.len()));
        Ok(Self { quantizer: NeuQuant::new(1, CLEAR.into(), sample.as_flattened()), has_holes })
    }

    pub fn encode(
        &self,
        out: &mut dyn Write,
        frames: impl IntoIterator<Item = Image>,
        timing: &Timing,
    ) -> io::Result<()> {
        let mut frames = frames.into_iter().peekable();
        let size = frames.peek().map(|first| (first.width(), first.height()));
        let side = |side: Option<u32>| {
            side.and_then(|side| u16::try_from(side).ok()).ok_or_else(|| {
                io::Error::other("a GIF needs frames of at most 65,535 pixels a side")
            })
        };
        let width = side(size.map(|size| size.0))?;
        let height = side(size.map(|size| size.1))?;
        let mut encoder = Encoder::new(
            out,
            width,
            height,
            &[self.quantizer.color_map_rgb(), vec![0; 3]].concat(),
        )
        .map_err(io::Error::other)?;
        encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;

        let mut nearest = vec![CLEAR; 1 << 21];
        let mut shown = vec![CLEAR; usize::from(width) * usize::from(height)];
        // Delays are hundredths of a second, so the rounding is spread over the frames.
        let start = |frame: u32| {
            (u64::from(frame) * 100 + u64::from(timing.rate / 2)) / u64::from(timing.rate)
        };
        for number in timing.range.clone() {
            let frame = frames.next().filter(|frame| Some((frame.width(), frame.height())) == size);
            let frame = frame
                .ok_or_else(|| io::Error::other("a frame is missing, or is of another size"))?;
            let index = |(place, (pixel, shown)): (usize, (&[u8; 4], &mut u8))| {
                let dither =
                    BAYER[place / usize::from(width) % 4 * 4 + place % usize::from(width) % 4] / 3;
                let [red, green, blue] = [0, 1, 2]
                    .map(|channel| pixel[channel].saturating_add(dither).saturating_sub(2) | 1);
                let index = &mut nearest[usize::from(red >> 1) << 14
                    | usize::from(green >> 1) << 7
                    | usize::from(blue >> 1)];
                if *index == CLEAR {
                    *index = self.quantizer.index_of(&[red, green, blue, u8::MAX]) as u8;
                }
                // What has not changed is left to show through, which compresses far better.
                let unseen = if self.has_holes {
                    pixel[3] < 128
                } else {
                    std::mem::replace(shown, *index) == *index
                };
                if unseen { CLEAR } else { *index }
            };
            let frame = Frame {
                width,
                height,
                buffer: frame.pixels().iter().zip(&mut shown).enumerate().map(index).collect(),
                transparent: Some(CLEAR),
                dispose: if self.has_holes {
                    DisposalMethod::Background
                } else {
                    DisposalMethod::Keep
                },
                delay: (start(number + 1) - start(number)) as u16,
                ..Frame::default()
            };
            encoder.write_frame(&frame).map_err(io::Error::other)?;
        }
        encoder.into_inner().map(drop).map_err(io::Error::other)
    }
}
