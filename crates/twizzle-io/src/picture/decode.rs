use std::io::Cursor;

use png::{ColorType, Transformations};
use twizzle::Image;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::{colorspace::ColorSpace, options::DecoderOptions};

type Decoded = Result<Image, Box<dyn std::error::Error>>;

pub(crate) fn decode(bytes: &[u8]) -> Result<Image, String> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => {
            decode_png(bytes).map_err(|error| format!("cannot read the PNG: {error}"))
        }
        [0xFF, 0xD8, ..] => decode_jpeg(bytes)
            .map_err(|error| format!("cannot read the JPEG: {}", error.to_string().trim())),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => {
            decode_webp(bytes).map_err(|error| format!("cannot read the WebP: {error}"))
        }
        _ => Err("not a PNG, JPEG or WebP picture".to_owned()),
    }
}

fn check_size(width: u32, height: u32) -> Result<(), String> {
    if u64::from(width) * u64::from(height) > Image::LIMIT as u64 {
        return Err(format!("{width} by {height} is past the limit of {} pixels", Image::LIMIT));
    }
    Ok(())
}

fn decode_png(bytes: &[u8]) -> Decoded {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
    let mut reader = decoder.read_info()?;
    let (width, height) = reader.info().size();
    check_size(width, height)?;
    let mut samples = vec![0; reader.output_buffer_size().ok_or("too large")?];
    let pixels = match reader.next_frame(&mut samples)?.color_type {
        ColorType::GrayscaleAlpha => {
            samples.as_chunks().0.iter().map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect()
        }
        _ => samples.as_chunks().0.to_vec(),
    };
    Ok(Image::new(width, height, pixels)?)
}

fn decode_webp(bytes: &[u8]) -> Decoded {
    let mut decoder = image_webp::WebPDecoder::new(Cursor::new(bytes))?;
    let (width, height) = decoder.dimensions();
    check_size(width, height)?;
    let mut samples = vec![0; decoder.output_buffer_size().ok_or("too large")?];
    decoder.read_image(&mut samples)?;
    let pixels =
        if decoder.has_alpha() { samples.as_chunks().0.to_vec() } else { opaque(&samples) };
    Ok(Image::new(width, height, pixels)?)
}

fn opaque(rgb: &[u8]) -> Vec<[u8; 4]> {
    rgb.as_chunks().0.iter().map(|&[red, green, blue]| [red, green, blue, u8::MAX]).collect()
}

fn decode_jpeg(bytes: &[u8]) -> Decoded {
    let longest = usize::from(u16::MAX);
    let options = DecoderOptions::default()
        .jpeg_set_out_colorspace(ColorSpace::RGB)
        .set_max_width(longest)
        .set_max_height(longest);
    let mut decoder = JpegDecoder::new_with_options(Cursor::new(bytes), options);
    decoder.decode_headers()?;
    let info = decoder.info().ok_or("no frame header")?;
    let width = info.width.into();
    let height = info.height.into();
    check_size(width, height)?;
    Ok(Image::new(width, height, opaque(&decoder.decode()?))?)
}
