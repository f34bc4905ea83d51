use std::fs::{self, File};
use std::io::BufReader;

use png::{BitDepth, ColorType};
use twizzle::Image;
use twizzle_io::{Timing, open_image, save_animation, save_image};

fn shade(value: u8) -> Image {
    Image::from_fn(3, 2, |x, y| [value, x as u8, y as u8, 200]).unwrap()
}

#[test]
fn every_kind_of_png_becomes_rgba() {
    type Case = (ColorType, BitDepth, &'static [u8], &'static [u8], [u8; 4]);
    let cases: [Case; 8] = [
        (ColorType::Grayscale, BitDepth::One, &[0x80], &[], [255, 255, 255, 255]),
        (ColorType::Grayscale, BitDepth::Four, &[0x50], &[0, 5], [85, 85, 85, 0]),
        (ColorType::Grayscale, BitDepth::Sixteen, &[9, 9], &[], [9, 9, 9, 255]),
        (ColorType::GrayscaleAlpha, BitDepth::Eight, &[9, 77], &[], [9, 9, 9, 77]),
        (ColorType::Rgb, BitDepth::Eight, &[1, 2, 3], &[], [1, 2, 3, 255]),
        (ColorType::Rgba, BitDepth::Sixteen, &[1, 1, 2, 2, 3, 3, 4, 4], &[], [1, 2, 3, 4]),
        (ColorType::Indexed, BitDepth::Two, &[0x40], &[], [4, 5, 6, 255]),
        (ColorType::Indexed, BitDepth::Eight, &[0], &[99], [1, 2, 3, 99]),
    ];
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("one.png");
    for (color, depth, data, transparent, expected) in cases {
        let mut encoder = png::Encoder::new(File::create(&path).unwrap(), 1, 1);
        encoder.set_color(color);
        encoder.set_depth(depth);
        if color == ColorType::Indexed {
            encoder.set_palette(vec![1, 2, 3, 4, 5, 6]);
        }
        if !transparent.is_empty() {
            encoder.set_trns(transparent);
        }
        encoder.write_header().unwrap().write_image_data(data).unwrap();
        assert_eq!(open_image(&path).unwrap().pixels(), [expected], "{color:?} {depth:?}");
    }
}

#[test]
fn a_picture_survives_saving_and_a_cut_one_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a\u{1b}[2J.PNG");
    save_image(&shade(7), &path).unwrap();
    assert_eq!(open_image(&path).unwrap(), shade(7));
    fs::write(&path, &fs::read(&path).unwrap()[..40]).unwrap();
    assert!(
        open_image(&path).unwrap_err().to_string().contains("a\\u{1b}[2J.PNG: cannot read the PNG")
    );
    assert!(save_image(&shade(7), folder.path().join("a.bmp")).is_err());
}

#[test]
fn an_animation_appears_whole_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("loop.png");
    let timing = Timing::new(std::time::Duration::from_millis(120), 25).unwrap();
    let write = |drawn: u32| {
        save_animation(&path, &timing, |frame| {
            if frame < drawn { Ok(shade(frame as u8)) } else { open_image("") }
        })
    };
    write(3).unwrap();
    assert!(write(0).is_err() && write(2).is_err());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);

    let mut reader =
        png::Decoder::new(BufReader::new(File::open(&path).unwrap())).read_info().unwrap();
    for frame in 0..3 {
        let mut bytes = [0; 24];
        reader.next_frame(&mut bytes).unwrap();
        assert_eq!(bytes, shade(frame).pixels().as_flattened());
    }
}

#[test]
fn a_webp_is_read_and_turned_as_its_exif_says() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("photo.webp");
    // What each of EXIF's eight orientations shows at the top left and just right of it.
    let corners = [[0, 1], [2, 1], [5, 4], [3, 4], [0, 3], [3, 0], [5, 2], [2, 5]];
    for (code, expected) in (1..).zip(corners) {
        let mut encoder = image_webp::WebPEncoder::new(File::create(&path).unwrap());
        encoder.set_exif_metadata(
            [b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0", &[code][..], &[0; 7]].concat(),
        );
        encoder.encode(&[0, 1, 2, 3, 4, 5], 3, 2, image_webp::ColorType::L8).unwrap();
        let image = open_image(&path).unwrap();
        assert_eq!([image.pixels()[0][0], image.pixels()[1][0]], expected, "{code}");
        assert_eq!(image.width(), if code < 5 { 3 } else { 2 });
    }
}

#[test]
fn frames_of_a_longer_animation_are_found() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["x-01.png", "x-02.png", "x-100.png", "x-7.png", "y-05.png"] {
        fs::write(folder.path().join(name), "").unwrap();
    }
    let left = twizzle_io::leftover_frames(
        &folder.path().join("x-##.png"),
        &Timing { frames: 2, rate: 1, range: 0..1 },
    );
    assert_eq!(left, ["x-02.png", "x-100.png"].map(|name| folder.path().join(name)));
}
