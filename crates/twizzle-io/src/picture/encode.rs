use std::io::{self, Write};

use twizzle::Image;

pub(crate) fn png(image: &Image) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut writer = png_encoder(&mut bytes, [image.width(), image.height()]).write_header()?;
    writer.write_image_data(image.pixels().as_flattened())?;
    writer.finish()?;
    Ok(bytes)
}

pub(super) fn png_encoder<W: Write>(out: W, [width, height]: [u32; 2]) -> png::Encoder<'static, W> {
    let mut encoder = png::Encoder::new(out, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    encoder
}
