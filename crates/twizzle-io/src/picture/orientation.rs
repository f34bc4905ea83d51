//! Cameras store a photo as the sensor saw it, and say in its EXIF data how they were held.
//!
//! Textures ignore that, as glTF requires and other programs do.

use exif::{In, Reader, Tag};
use twizzle::Image;

/// The picture as its file says to show it.
pub(super) fn upright(image: Image, file: &[u8]) -> Image {
    let exif = Reader::new().read_from_container(&mut std::io::Cursor::new(file));
    let code =
        exif.ok().and_then(|exif| exif.get_field(Tag::Orientation, In::PRIMARY)?.value.get_uint(0));
    let Some(code @ 2..=8) = code else { return image };
    let is_transposed = code >= 5;
    let flips_columns = matches!(code, 2 | 3 | 7 | 8);
    let flips_rows = matches!(code, 3 | 4 | 6 | 7);
    let width = image.width();
    let height = image.height();
    let pixel = |x, y| {
        let (column, row) = if is_transposed { (y, x) } else { (x, y) };
        let column = if flips_columns { width - 1 - column } else { column };
        let row = if flips_rows { height - 1 - row } else { row };
        image.pixels()[row as usize * width as usize + column as usize]
    };
    let turned = if is_transposed {
        Image::from_fn(height, width, pixel)
    } else {
        Image::from_fn(width, height, pixel)
    };
    turned.unwrap_or(image)
}
