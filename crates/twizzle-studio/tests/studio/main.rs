//! The studio in a real window, under Xvfb, driven by xdotool.

#[path = "../../../../examples/tests/windows/screen.rs"]
#[expect(dead_code, reason = "the examples' tests use the rest")]
mod screen;

use twizzle::formats::{Format, NoCompanions};
use twizzle::{Model, shapes::Bar};

use crate::screen::{Screen, is_sweet_red, wait_for};

fn studio() -> &'static std::path::Path {
    env!("CARGO_BIN_EXE_twizzle-studio").as_ref()
}

const SCENE: [usize; 2] = [750, 720];
const OPEN_FIELD: [u32; 2] = [880, 17];
const LOGO: [u32; 2] = [1068, 41];
const SAVE_FIELD: [u32; 2] = [840, 100];
const SAVE: [u32; 2] = [954, 100];
const COPY_COMMAND: [u32; 2] = [1030, 100];
const ADD_BEND: [u32; 2] = [840, 192];

fn enter(screen: &Screen, field: [u32; 2], text: &str) {
    screen.click(field);
    screen.xdotool(&["sleep", "0.5", "type", text]);
    screen.xdotool(&["key", "Return", "sleep", "0.5"]);
}

#[test]
fn a_file_is_opened_bent_and_saved_and_the_command_is_given() {
    let screen = Screen::open(studio(), &[]);
    screen.wait_for_title("sweet (ready)");
    let bar = Model::from(Bar::new([1.0, 1.0, 4.0]).mesh().unwrap());
    let mut stl = Vec::new();
    Format::Stl.write(&bar, &mut stl, &mut NoCompanions).unwrap();
    std::fs::write(screen.folder.path().join("bar.stl"), stl).unwrap();

    enter(&screen, OPEN_FIELD, "bar.stl");
    screen.wait_for_title("bar.stl (ready)");
    screen.click(ADD_BEND);
    enter(&screen, SAVE_FIELD, "bent.stl");
    screen.click(SAVE);
    let saved = screen.folder.path().join("bent.stl");
    wait_for("the saved file", || saved.exists());
    // Bent by 60°, the end of an axis 4 long moves aside by 4 (1 - cos 60°) / (π / 3) = 1.91.
    let bent = twizzle_io::open(&saved).unwrap().model;
    assert!(bent.triangle_count() > 1000);
    assert!((2.1..2.4).contains(&bent.bounds().unwrap().max.x));

    screen.click(COPY_COMMAND);
    wait_for("the command", || screen.printed().contains("twizzle deform"));
    assert!(
        ["bar.stl", "bent.stl", "twist:360", "bend:60"]
            .iter()
            .all(|word| screen.printed().contains(word))
    );
}

#[test]
fn a_bad_file_leaves_the_scene_and_a_picture_starts_a_morph() {
    let screen = Screen::open(studio(), &[]);
    screen.wait_for_title("sweet (ready)");
    let before = screen.pixels(SCENE);
    assert!(screen.count(SCENE, is_sweet_red) > 5000);
    std::fs::write(screen.folder.path().join("bad.obj"), "v 0 0 0\nf 1 2 3\n").unwrap();
    enter(&screen, OPEN_FIELD, "bad.obj");
    screen.wait_for_title("bad.obj");
    assert!(screen.pixels(SCENE) == before);

    screen.xdotool(&["mousemove", "300", "300", "mousedown", "1", "sleep", "0.5"]);
    screen.xdotool(&["mousemove", "400", "350", "sleep", "0.5", "mouseup", "1"]);
    wait_for("an orbit", || screen.pixels(SCENE) != before);

    screen.click(LOGO);
    screen.wait_for_title("sweet, logo (ready)");
}
