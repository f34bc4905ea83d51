//! The whole studio without a window, under seeded random input.

use eframe::egui::{self, Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use twizzle::deform::Kind;
use twizzle_gl::Headless;
use twizzle_io::project::{Input, Project};

use super::{Command, Document, Files, Purpose, Studio, Tab};

const SCREEN: Rect = Rect::from_min_max(Pos2::ZERO, Pos2::new(1100.0, 720.0));

struct Desk {
    studio: Studio,
    egui: egui::Context,
    time: f64,
    _context: Headless,
}

impl Desk {
    fn with(project: &str) -> Self {
        let context = Headless::new().unwrap();
        let egui = egui::Context::default();
        let mut studio = Studio::new(&egui, Some(context.gl().clone()), Vec::new()).unwrap();
        let project =
            format!("version = 1\nmorph = {{ resolution = 16, points = 1000 }}\n{project}");
        studio.state.document = Document::new(project.parse().unwrap(), None);
        let mut desk = Self { studio, egui, time: 0.0, _context: context };
        desk.catch_up();
        assert_eq!(desk.studio.state.stage.fault, None);
        desk
    }

    fn project(&self) -> &Project {
        &self.studio.state.document.project
    }

    fn frame(&mut self, events: Vec<Event>) {
        self.time += 0.1;
        let input = RawInput {
            screen_rect: Some(SCREEN),
            time: Some(self.time),
            events,
            ..RawInput::default()
        };
        self.egui.run_ui(input, |ui| self.studio.frame(ui)).textures_delta.clear();
        // No file is to be read or written.
        self.studio.state.files = Files::default();
    }

    fn catch_up(&mut self) {
        self.frame(Vec::new());
        while self.studio.state.stage.is_behind(self.project()) {
            std::thread::sleep(std::time::Duration::from_millis(2));
            self.frame(Vec::new());
        }
    }

    fn drag(&mut self, from: Pos2, to: Pos2) {
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        for event in [
            Event::PointerMoved(from),
            button(from, true),
            Event::PointerMoved(to),
            button(to, false),
        ] {
            self.frame(vec![event]);
        }
    }

    fn press(&mut self, key: Key) {
        self.press_with(key, Modifiers::NONE);
    }

    fn press_with(&mut self, key: Key, modifiers: Modifiers) {
        let event =
            |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.frame(vec![event(true)]);
        self.frame(vec![event(false)]);
    }
}

impl Drop for Desk {
    fn drop(&mut self) {
        eframe::App::on_exit(&mut self.studio, None);
    }
}

fn projects() -> Vec<String> {
    let step = |kind: Kind| {
        let keys = if kind == Kind::Profile { ",scales=1/2" } else { "" };
        format!("input = [{{ shape = 'box' }}]\nsteps = ['{}:1{keys}']", kind.name())
    };
    let face = |edit| format!("input = [{{ shape = 'face' }}]\nedit = [{{ {edit} }}]");
    let edits = [
        "kind = 'rename', target = 'smile', name = 'grin'",
        "kind = 'split', target = 'smile'",
        "kind = 'bake', name = 'lean', steps = ['bend:20']",
    ];
    let morph = "input = [{ shape = 'box' }, { shape = 'doughnut' }]".to_owned();
    Kind::ALL.map(step).into_iter().chain(edits.map(face)).chain([morph]).collect()
}

#[test]
fn showing_every_control_changes_nothing() {
    for project in projects() {
        let mut desk = Desk::with(&project);
        let before = desk.project().clone();
        desk.egui.memory_mut(|memory| memory.set_everything_is_visible(true));
        for tab in [Tab::Shape, Tab::Targets, Tab::Picture] {
            desk.studio.panel.tab = tab;
            desk.studio.panel.export.is_open = true;
            desk.studio.panel.shader.is_open = true;
            desk.frame(Vec::new());
            desk.frame(Vec::new());
        }
        assert_eq!(desk.project(), &before);
    }
}

#[test]
fn any_clicking_leaves_a_project_that_saves_and_can_be_undone() {
    let mut changed = 0;
    for (project, seed) in projects().iter().zip(0..) {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut desk = Desk::with(project);
        let first = desk.project().steps.clone();
        for _ in 0..120 {
            let from =
                Pos2::new(random.random_range(770.0..1090.0), random.random_range(45.0..560.0));
            match random.random_range(0..10) {
                0 => desk.press([Key::Escape, Key::Enter, Key::Tab][random.random_range(0..3)]),
                1 => desk.frame(vec![Event::Text(
                    ["0", "-", "7", "x,"][random.random_range(0..4)].to_owned(),
                )]),
                2 => desk.drag(from, from - egui::vec2(25.0, 0.0)),
                3 => desk.drag(from - egui::vec2(550.0, 0.0), from),
                _ => desk.drag(from, from),
            }
            let text = desk.project().to_text().unwrap();
            assert_eq!(&text.parse::<Project>().unwrap(), desk.project(), "{text}");
        }
        let document = &mut desk.studio.state.document;
        changed += usize::from(document.can_undo());
        while document.can_undo() {
            document.undo();
        }
        assert_eq!(document.project.steps, first);
        assert!(!document.is_unsaved());
    }
    assert!(changed > projects().len() / 2, "the clicks must reach the controls");
}

#[test]
fn a_renamed_file_is_found_and_textures_are_no_shapes() {
    let folder = tempfile::tempdir().unwrap();
    let [lost, model, textures] =
        ["lost.obj", "ball.obj", "textures"].map(|name| folder.path().join(name));
    twizzle_io::save(&twizzle_io::gallery::ball().unwrap(), &model).unwrap();
    std::fs::create_dir(&textures).unwrap();
    std::fs::rename(model.with_extension("png"), folder.path().join("ball.txt")).unwrap();
    let mut desk = Desk::with("input = [{ shape = 'box' }]\nsteps = ['twist:20']");
    desk.studio.state.document.project.inputs = vec![Input::file(&lost)];
    desk.catch_up();
    assert_eq!(desk.studio.state.stage.faulty_file, Some(lost));

    let egui = desk.egui.clone();
    desk.studio.take_files(Purpose::Find, vec![model.clone()], &egui);
    desk.catch_up();
    assert!(desk.studio.state.stage.notes.iter().any(|note| note.contains("ball.png")));
    std::fs::rename(folder.path().join("ball.txt"), textures.join("ball.png")).unwrap();
    desk.studio.take_files(Purpose::Drop, vec![textures.join("ball.png")], &egui);
    desk.catch_up();
    assert_eq!(desk.studio.state.stage.notes, [""; 0]);
    assert_eq!(
        (&desk.project().inputs[..], desk.project().steps.len()),
        (&[Input::file(model)][..], 1)
    );
}

#[test]
fn enter_answers_with_the_button_that_has_the_focus() {
    let folder = tempfile::tempdir().unwrap();
    // Save, Save again, Don't save and Cancel.
    for (tabs, saves, leaves) in
        [(0, true, true), (1, true, true), (2, false, true), (3, false, false)]
    {
        let path = folder.path().join(format!("{tabs}.twizzle"));
        let mut desk = Desk::with("input = [{ shape = 'box' }]\nsteps = ['twist:20']");
        desk.studio.state.document.path = Some(path.clone());
        desk.studio.state.document.project.steps.clear();
        desk.studio.state.commands.push(Command::New);
        (0..4).for_each(|_| desk.frame(Vec::new()));
        (0..tabs).for_each(|_| desk.press(Key::Tab));
        desk.press(Key::Enter);
        assert_eq!((path.exists(), desk.studio.state.document.is_demo), (saves, leaves), "{tabs}");
    }
}

#[test]
fn saving_takes_what_is_being_typed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.twizzle");
    let mut desk = Desk::with(
        "input = [{ shape = 'face' }]\nedit = [{ kind = 'rename', target = 'smile', name = 'grin' }]",
    );
    desk.studio.state.document.path = Some(path.clone());
    desk.studio.panel.tab = Tab::Targets;
    for _ in 0..30 {
        if !desk.egui.text_edit_focused() {
            desk.press(Key::Tab);
        }
    }
    desk.frame(vec![Event::Text("ning".to_owned())]);
    desk.press_with(Key::S, Modifiers::COMMAND);
    assert!(std::fs::read_to_string(path).unwrap().contains("grinning"));
}

#[test]
fn a_model_is_never_exported_as_the_points_that_were_asked_for_earlier() {
    let mut desk = Desk::with("input = [{ shape = 'box' }]\nexport.points = 500");
    for (is_model, expected) in [(false, Some(500)), (true, None)] {
        desk.studio.state.commands.push(Command::Export);
        desk.frame(Vec::new());
        if is_model {
            desk.studio.panel.export.choose_a_model();
        }
        desk.frame(Vec::new());
        desk.press(Key::Enter);
        assert!(!desk.studio.panel.export.is_open);
        assert_eq!(desk.project().export.points, expected);
    }
}

#[test]
fn a_bend_keeps_its_direction_while_an_earlier_step_is_adjusted() {
    // A quarter turn of the doughnut's upper end changes which side is the shorter.
    let mut desk = Desk::with("input = [{ shape = 'doughnut' }]\nsteps = ['twist:0', 'bend:40']");
    let bend = |desk: &Desk| {
        let shown = desk.studio.state.stage.shown.as_ref().unwrap().borrow();
        ["axis", "toward"].map(|key| shown.prepared.chosen[1].get(key).cloned())
    };
    let first = bend(&desk);
    for twist in ["twist:90", "twist:170", "twist:200"] {
        let before = desk.project().steps.clone();
        desk.studio.state.document.project.steps[0] = twist.parse().unwrap();
        crate::scene::keep_directions(&mut desk.studio.state, &before);
        desk.catch_up();
        assert_eq!((bend(&desk), &desk.studio.state.stage.fault), (first.clone(), &None));
    }
}
