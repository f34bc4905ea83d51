//! Points on the figure in a picture.

use super::job::{EMPTY, Job};
use super::rng::Rng;
use super::shares::Shares;
use super::surface::cloud_of;
use super::thin::{candidates_for, choose};
use crate::error::Result;
use crate::parallel::tabulate;
use crate::{Image, Mesh};

/// Samples a picture's figure. A pixel is one unit, and the picture faces +Z.
pub(super) fn sample(image: &Image, job: &mut Job<'_>) -> Result<Mesh> {
    let Job { count, seed, .. } = *job;
    let pixels = image.pixels();
    let width = image.width() as usize;
    let shares =
        Shares::new(figure_weights(image)?.iter().map(|&weight| weight.into())).ok_or(EMPTY)?;

    let candidates = candidates_for(count);
    let place = |candidate: u32| {
        let mut rng = Rng::new(seed, candidate);
        let pixel = shares.item(candidate, candidates, &mut rng);
        let x = (pixel % width) as f32 + rng.spread[0];
        let y = (pixel / width) as f32 + rng.spread[1];
        (pixel, [x, image.height() as f32 - y, 0.0])
    };
    let chosen = choose(job, candidates, count, |candidate| place(candidate).1)?;
    Ok(cloud_of(&tabulate(count, |index| {
        let (pixel, position) = place(chosen[index as usize]);
        let [red, green, blue, _] = pixels[pixel].map(|channel| f32::from(channel) / 255.0);
        (position, [0.0, 0.0, 1.0], [red, green, blue, 1.0])
    })))
}

/// How much each pixel belongs to the figure, from 0 to 1. Some pixel does.
pub(crate) fn figure_weights(image: &Image) -> Result<Vec<f32>> {
    let pixels = image.pixels().iter();
    let weights: Vec<f32> = if image.is_opaque() {
        let background = background(image);
        let contrast = |pixel: &[u8; 4]| {
            f32::from((0..3).map(|i| pixel[i].abs_diff(background[i])).max().unwrap_or(0))
        };
        // Under a tenth of the strongest contrast is compression noise, and over three tenths is figure.
        let strongest = pixels.clone().map(contrast).fold(0.0, f32::max);
        let weight = |pixel| (contrast(pixel) / strongest * 5.0 - 0.5).clamp(0.0, 1.0);
        // A picture of one colour is a rectangle.
        pixels.map(|pixel| if strongest > 0.0 { weight(pixel) } else { 1.0 }).collect()
    } else {
        pixels.map(|pixel| f32::from(pixel[3]) / 255.0).collect()
    };
    if weights.iter().any(|&weight| weight > 0.0) { Ok(weights) } else { Err(EMPTY) }
}

/// The median colour of the picture's border.
fn background(image: &Image) -> [u8; 3] {
    let rows = image.pixels().chunks(image.width() as usize);
    let ends = rows.clone().take(1).chain(rows.clone().next_back()).flatten();
    let border: Vec<&[u8; 4]> =
        ends.chain(rows.flat_map(|row| [&row[0], &row[row.len() - 1]])).collect();
    [0, 1, 2].map(|channel| {
        let mut values: Vec<i32> = border.iter().map(|pixel| pixel[channel].into()).collect();
        *values.select_nth_unstable(border.len() / 2).1 as u8
    })
}
