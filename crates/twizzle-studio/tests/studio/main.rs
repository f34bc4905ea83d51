//! The studio in a real window, under Xvfb, driven by xdotool.

#[path = "../../../../examples/tests/windows/screen.rs"]
#[expect(dead_code, reason = "the examples' tests use the rest")]
mod screen;

use std::assert_matches;

use tempfile::TempDir;
use twizzle::deform::{Length, Step, Value};
use twizzle::{Model, shapes::Bar};
use twizzle_io::project::Project;

use crate::screen::{Screen, is_sweet_red, wait_for};

type Place = [i32; 2];

const SCENE: [usize; 2] = [755, 670];
const ADD_BEND: Place = [895, 173];
const AMOUNT: [u8; 3] = [255, 130, 0];
const RANGE: [u8; 3] = [255, 235, 0];
const POINT: [u8; 3] = [0, 235, 120];
const REGION: [u8; 3] = [0, 220, 255];

struct Studio {
    screen: Screen,
    /// It holds `a.twizzle`.
    project: TempDir,
}

impl Studio {
    /// On the sweet, seen from the front, with this step.
    fn with_step(step: &str) -> Self {
        let project = TempDir::new().unwrap();
        let path = project.path().join("a.twizzle");
        let camera = "shot = { yaw = 0, pitch = 0, aim = [0, 0, 0], distance = 7 }";
        std::fs::write(
            &path,
            format!("version = 1\nsteps = ['{step}']\ninput = [{{ shape = 'sweet' }}]\n{camera}"),
        )
        .unwrap();
        let screen =
            Screen::start(env!("CARGO_BIN_EXE_twizzle-studio").as_ref(), &[path.to_str().unwrap()]);
        screen.wait_for_title("sweet (ready)");
        Self { screen, project }
    }

    /// The words are xdotool's. Each pause lets a frame pass.
    fn act(&self, words: &str) {
        self.screen.xdotool(&Vec::from_iter(format!("{words} sleep 0.6").split(' ')));
    }

    fn click(&self, [x, y]: Place, button: u8) {
        self.act(&format!("mousemove {x} {y} sleep 0.6 click {button}"));
    }

    fn drag(&self, [x, y]: Place, [right, down]: Place) {
        self.act(&format!("mousemove {x} {y} sleep 0.6 mousedown 1"));
        for part in [2, 1] {
            self.act(&format!("mousemove {} {}", x + right / part, y + down / part));
        }
        self.act("mouseup 1");
    }

    /// The handles of one colour, from the top down.
    fn handles(&self, color: [u8; 3]) -> Vec<Place> {
        let mut found: Vec<Place> = Vec::new();
        wait_for("a handle", || {
            let pixels = self.screen.pixels(SCENE);
            let is_solid = |at: usize| {
                (0..16).all(|it| pixels.get(at + it % 4 + it / 4 * SCENE[0]) == Some(&color))
            };
            for at in (0..pixels.len()).filter(|&at| is_solid(at)) {
                let [x, y] = [at % SCENE[0] + 2, at / SCENE[0] + 4].map(|it| it as i32);
                if found.iter().all(|[a, b]| (a - x).abs().max((b - y).abs()) > 20) {
                    found.push([x, y]);
                }
            }
            !found.is_empty()
        });
        found
    }

    fn saved_step(&self) -> Step {
        self.screen.wait_for_title("unsaved");
        self.act("key ctrl+s");
        self.screen.wait_for_title("(ready) - ");
        Project::open(self.project.path().join("a.twizzle")).unwrap().steps.remove(0)
    }

    fn answer(&self, shortcut: &str, name: &str) {
        self.act(&format!("key {shortcut} sleep 1"));
        self.screen.xdotool(&["type", name]);
        self.act("sleep 0.6 key Return");
    }
}

#[test]
fn handles_set_the_amount_the_range_and_the_region_and_undo_takes_a_drag_back() {
    let studio = Studio::with_step("taper:0,sphere=0/0/0/0.5");
    studio.drag(studio.handles(AMOUNT)[0], [40, 0]);
    assert_matches!(studio.saved_step().amount, Length::Plain(0.4..0.9));

    // The sweet is 2 long, and about 330 pixels.
    studio.drag(studio.handles(RANGE)[0], [0, 82]);
    let step = studio.saved_step();
    assert_matches!(
        step.get("range"),
        Some(Value::Range([_, Length::Percent(70.0..80.0)])),
        "{step}"
    );
    studio.act("key ctrl+z");
    assert_eq!(studio.saved_step().get("range"), None);
    studio.act("key ctrl+shift+z");
    assert_eq!(studio.saved_step(), step);

    let center = studio.handles(REGION).into_iter().min().unwrap();
    studio.drag(center, [0, -82]);
    let step = studio.saved_step();
    let Some(Value::Numbers(sphere)) = step.get("sphere") else { panic!("{step} has no sphere") };
    assert_matches!(sphere[1], 0.45..0.55);
}

#[test]
fn lattice_points_are_boxed_and_dragged_together() {
    let studio = Studio::with_step("lattice:1,size=2/2/2");
    let [x, y] = studio.handles(POINT)[0];
    studio.act("keydown shift");
    studio.drag([200, y - 40], [360, 90]);
    studio.act("keyup shift");
    studio.drag([x, y], [60, 0]);
    let Some(Value::Moves(moves)) = studio.saved_step().get("move").cloned() else {
        panic!("no point has moved")
    };
    assert_eq!(moves.len(), 4);
    assert!(
        moves.iter().all(|(point, offset)| point[1] == 1 && offset[0] > 0.3 && offset[1] == 0.0)
    );
}

#[test]
fn path_points_are_added_and_removed_by_clicking() {
    let studio = Studio::with_step("path:1,point=0/-1/0,point=0/1/0");
    let count = |step: Step| {
        if let Some(Value::Points(points)) = step.get("point") { points.len() } else { 0 }
    };
    let [[x, top], [_, bottom]] = studio.handles(POINT)[..] else { panic!("expected two points") };
    let middle = [x, top.midpoint(bottom)];
    studio.click(middle, 1);
    assert_eq!(count(studio.saved_step()), 3);
    studio.click(middle, 3);
    assert_eq!(count(studio.saved_step()), 2);
}

#[test]
fn a_file_is_opened_bent_and_exported_and_a_bad_one_changes_nothing() {
    let mut studio = Studio::with_step("twist:90");
    let folder = studio.screen.folder.path().to_owned();
    twizzle_io::save(
        &Model::from(Bar::new([1.0, 1.0, 4.0]).mesh().unwrap()),
        folder.join("bar.stl"),
    )
    .unwrap();
    std::fs::write(folder.join("bad.obj"), "v 0 0 0\nf 1 2 3\n").unwrap();
    studio.answer("ctrl+o", folder.join("bad.obj").to_str().unwrap());
    wait_for("the refusal", || {
        studio.screen.title().starts_with("sweet (") && studio.screen.title().contains("bad.obj")
    });
    assert!(studio.screen.count(SCENE, is_sweet_red) > 3000);

    studio.answer("ctrl+o", folder.join("bar.stl").to_str().unwrap());
    studio.screen.wait_for_title("bar.stl (ready)");
    studio.click(ADD_BEND, 1);
    studio.screen.wait_for_title("unsaved");
    studio.answer("ctrl+e sleep 1 key Return", "bent");
    wait_for("the exported file", || folder.join("bent.stl").exists());
    // Bent by 60°, the end of an axis 4 long moves aside by 4 (1 - cos 60°) / (π / 3) = 1.91.
    let bent = twizzle_io::open(folder.join("bent.stl")).unwrap().model;
    assert!(bent.triangle_count() > 50 && bent.volume().is_some());
    assert!((2.1..2.4).contains(&bent.bounds().unwrap().max.x));

    // The Enter that opens a file must not also answer the question that follows.
    studio.answer("ctrl+o", "bent.stl");
    studio.act("sleep 0.6 key Escape");

    // Quitting asks first, and Enter answers that it should save.
    studio.answer("ctrl+q sleep 1 key Return", "kept");
    wait_for("the end", || studio.screen.has_quit_cleanly());
    assert!(
        std::fs::read_to_string(folder.join("kept.twizzle"))
            .unwrap()
            .contains("file = \"bar.stl\"")
    );
}
