use std::fs::File;
use std::io::BufReader;

use twizzle::Image;
use twizzle::shapes::{self, Bar};

use crate::common::Folder;

const SMALL: &str = "--size 64x48 --fps 4";

fn folder() -> Folder {
    Folder::with([
        ("bar.stl", Bar::new([10.0, 10.0, 40.0]).mesh().unwrap().into()),
        ("ring.obj", shapes::torus(0.2, 0.05, 16, 8).unwrap().into()),
    ])
}

fn picture(folder: &Folder, name: &str) -> Image {
    twizzle_io::open_image(folder.path(name)).unwrap()
}

fn animated_png(folder: &Folder, name: &str) -> Vec<Vec<u8>> {
    let mut reader = png::Decoder::new(BufReader::new(File::open(folder.path(name)).unwrap()))
        .read_info()
        .unwrap();
    let frames = reader.info().animation_control.unwrap().num_frames;
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    (0..frames).map(|_| reader.next_frame(&mut bytes).map(|_| bytes.clone()).unwrap()).collect()
}

#[test]
fn every_kind_of_output_holds_the_same_frames_and_any_range_renders_alone() {
    let folder = folder();
    for inputs in
        ["bar.stl bend:120 wave:3%", "bar.stl ring.obj --points 30000 --duration 3 --turntable"]
    {
        folder.run(&format!("render {inputs} {SMALL} -o all.png"));
        let frames = animated_png(&folder, "all.png");
        assert!(frames.len() == 12 && frames[0] != frames[5]);
        assert_eq!(
            folder
                .command(&format!("render {inputs} {SMALL} -o - --frames 9.."))
                .output()
                .unwrap()
                .stdout,
            frames[9..].concat()
        );
        folder.run(&format!("render {inputs} {SMALL} -o f###.png --frames 4..6"));
        assert_eq!(picture(&folder, "f005.png").pixels().as_flattened(), frames[5]);
        assert!(!folder.path("f006.png").exists());
        folder.run(&format!("render {inputs} {SMALL} -o one.png --time 3.5"));
        assert_eq!(picture(&folder, "one.png").pixels().as_flattened(), frames[2]);
    }
}

#[test]
fn a_gif_plays_the_same_frames_for_the_right_time() {
    let folder = folder();
    for kind in ["gif", "png"].iter() {
        _ = folder.run(&format!("render bar.stl twist:180 --size 64x48 --fps 3 -o out.{kind}"))
    }
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut shown = vec![0_u8; 64 * 48 * 4];
    let mut hundredths = 0;
    for (frame, expected) in options
        .read_info(File::open(folder.path("out.gif")).unwrap())
        .unwrap()
        .into_iter()
        .zip(animated_png(&folder, "out.png"))
    {
        let frame = frame.unwrap();
        for (old, new) in
            shown.chunks_mut(4).zip(frame.buffer.chunks(4)).filter(|(_, new)| new[3] > 0)
        {
            old.copy_from_slice(new);
        }
        assert!(
            shown.iter().zip(expected).map(|(a, b)| f64::from(a.abs_diff(b))).sum::<f64>()
                < 2.5 * shown.len() as f64
        );
        hundredths += frame.delay;
    }
    assert_eq!(hundredths, 300);
}

#[test]
fn the_subject_stays_in_frame_upright_and_smooth_on_a_clear_ground() {
    let folder = folder();
    folder.run(&format!(
        "render bar.stl stretch:1 bend:170 {SMALL} --turntable --background transparent -o out.png"
    ));
    for frame in animated_png(&folder, "out.png") {
        let alpha = |x: usize, y: usize| frame[4 * (64 * y + x) + 3];
        assert!(
            (0..64).all(|x| alpha(x, 0) == 0 && alpha(x, 47) == 0)
                && (0..48).all(|y| alpha(0, y) == 0 && alpha(63, y) == 0)
        );
        assert!(frame.chunks(4).any(|pixel| (1..255).contains(&pixel[3])));
    }
    folder.run("render bar.stl --size 64x48 --background #336699 -o still.png");
    let still = picture(&folder, "still.png");
    let is_ground = |x: usize, y: usize| still.pixels()[64 * y + x] == [0x33, 0x66, 0x99, 255];
    assert!(is_ground(17, 24) && !is_ground(32, 9) && !is_ground(32, 39));
}

#[test]
fn refusals_name_their_cause() {
    let folder = folder();
    assert!(folder.exits(1, "render bar.stl --size 999999x10 -o a.png").contains("limit"));
    assert!(
        folder.exits(1, "render bar.stl twist:x -o a.png").contains("The form is twist:DEGREES")
    );
    let unseen = "render bar.stl bar.stl --look glow --background white -o a.png";
    assert!(folder.exits(1, unseen).contains("cannot be seen"));
    assert!(folder.exits(1, "render bar.stl -o a.mp4").contains("must end in one of .png"));
}

#[test]
fn the_subject_fills_the_picture_and_casts_its_shadow_below() {
    let folder = folder();
    let rows_and_columns = |name: &str| {
        let image = picture(&folder, name);
        let seen =
            Vec::from_iter((0..image.pixels().len()).filter(|&at| image.pixels()[at][3] > 20));
        let span = |place: fn(usize) -> usize| {
            [
                seen.iter().map(|&at| place(at)).min().unwrap(),
                seen.iter().map(|&at| place(at)).max().unwrap(),
            ]
        };
        [span(|at| at / 200), span(|at| at % 200)]
    };
    let options = "--size 200x100 --background transparent --still";
    folder.run(&format!("render bar.stl {options} -o bar.png"));
    let [[top, bottom], [left, right]] = rows_and_columns("bar.png");
    assert!(top > 2 && bottom < 97 && bottom - top > 80);
    folder.run(&format!("render bar.stl {options} --shadow -o shaded.png"));
    let [[shaded_top, _], [wide_left, wide_right]] = rows_and_columns("shaded.png");
    assert!(shaded_top == top && wide_left < left && wide_right > right);

    folder.run(&format!("render bar.stl {options} --aim 0/0/20 --pitch 0 --yaw 0 -o top.png"));
    assert!((48..=51).contains(&rows_and_columns("top.png")[0][0]));
    assert!(folder.exits(1, "render bar.stl --aim Head -o head.png").contains("no part called"));
}

#[test]
fn a_project_gives_what_the_commands_give_and_is_never_replaced() {
    let folder = folder();
    let text = "version = 1\nsteps = ['twist:90']\ninput = [{ file = 'bar.stl' }]\nshot = { size = [64, 48], fps = 4 }";
    std::fs::write(folder.path("a.twizzle"), text).unwrap();
    folder.run("deform bar.stl 1.stl twist:90");
    folder.run(&format!("render bar.stl twist:90 {SMALL} -o 1.gif"));
    for extension in ["stl", "gif"] {
        folder.run(&format!("run a.twizzle 2.{extension}"));
        let [first, second] =
            [1, 2].map(|it| std::fs::read(folder.path(&format!("{it}.{extension}"))).unwrap());
        assert!(first == second);
    }
    assert!(folder.exits(1, "run a.twizzle bar.stl").contains("this is an input"));
    assert!(folder.exits(1, "run a.twizzle a.twizzle").contains("must end in"));
}
