use crate::screen::{SIZE, Screen, is_sweet_red, wait_for};

/// Cargo gives tests no path to an example, and may not have built it.
fn example(name: &str) -> std::path::PathBuf {
    let mut cargo = std::process::Command::new(env!("CARGO"));
    cargo.args(["build", "--quiet", "--message-format=json", "--workspace", "--example", name]);
    cargo.args((!cfg!(debug_assertions)).then_some("--release"));
    let output = cargo.stderr(std::process::Stdio::inherit()).output().unwrap();
    assert!(output.status.success());
    let messages =
        serde_json::Deserializer::from_slice(&output.stdout).into_iter::<serde_json::Value>();
    messages.flatten().find_map(|message| Some(message["executable"].as_str()?.into())).unwrap()
}

#[test]
fn the_candy_moves_follows_a_resize_and_quits_on_escape() {
    let mut screen = Screen::open(&example("candy"), &[]);
    wait_for("the sweet", || screen.count(SIZE, is_sweet_red) > 5000);
    let before = screen.pixels(SIZE);
    wait_for("movement", || screen.pixels(SIZE) != before);

    screen.resize([200, 150]);
    wait_for("a small sweet", || {
        let inside = screen.count([200, 150], is_sweet_red);
        inside > 100 && inside == screen.count(SIZE, is_sweet_red)
    });
    screen.xdotool(&["key", "Escape"]);
    wait_for("the end", || screen.has_quit_cleanly());
}

#[test]
fn the_morph_goes_to_the_shape_of_a_digit_and_moves_with_a_held_key() {
    for arguments in [&["--points", "5000", "--solid"][..], &[]] {
        let screen = Screen::open(&example("morph"), arguments);
        let is_icing =
            |[red, green, blue]: [u8; 3]| red > 170 && green < 130 && blue > 115 && blue < 190;
        let is_petal = |[red, _, blue]: [u8; 3]| blue > 170 && red < 110;
        wait_for("the doughnut", || screen.count(SIZE, is_icing) > 5000);
        screen.xdotool(&["key", "3"]);
        wait_for("the flower", || screen.count(SIZE, is_petal) > 1000);
        screen.xdotool(&["keydown", "d"]);
        wait_for("it leave", || {
            screen.count(SIZE, |pixel| pixel.iter().any(|&value| value > 90)) == 0
        });
    }
}

#[test]
fn with_no_display_an_example_draws_to_a_new_file() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("blend.png"), "mine").unwrap();
    let mut blend = std::process::Command::new(example("blend"));
    blend.current_dir(&folder);
    let output = blend.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("blend-2.png"));
    assert_eq!(std::fs::read(folder.path().join("blend.png")).unwrap(), b"mine");
    let picture = twizzle_io::open_image(folder.path().join("blend-2.png")).unwrap();
    assert!(folder.path().join("blend-2.png").metadata().unwrap().len() < 1_000_000);
    let yellow = picture.pixels().iter().filter(|pixel| pixel[0] > 150 && pixel[2] < 110).count();
    assert!(yellow > picture.pixels().len() / 10);
}

#[test]
fn the_embedded_renderer_shares_a_frame_with_its_host() {
    let screen = Screen::open(&example("embedded"), &[]);
    let is_floor = |[red, green, _]: [u8; 3]| red < 60 && green > 130;
    wait_for("both", || {
        screen.count(SIZE, is_sweet_red) > 1000 && screen.count(SIZE, is_floor) > 5000
    });
}

#[test]
fn the_examples_without_a_window_run() {
    for (name, expected) in
        [("with_glam", "[1, 4, 0] goes to [-1.000"), ("custom_deformer", "fn twizzle_deform")]
    {
        let output = std::process::Command::new(example(name)).output().unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        assert!(output.status.success() && printed.contains(expected), "{printed}");
    }
}
