//! The project file.

use std::path::{Path, PathBuf};

use twizzle::nalgebra::Vector3;
use twizzle::sample::Shape;
use twizzle_io::Inputs;
use twizzle_io::project::{Aim, Color, Edit, Input, Product, Project, Quiet};

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../testdata").join(name)
}

#[test]
fn version_1_still_opens_and_runs() {
    let mut project = Project::open(sample("version-1.twizzle")).unwrap();
    assert_eq!(project.shot.background, Some(Color([0x33, 0x66, 0x99, 255])));
    assert_eq!((project.morph.looping, project.weights["beam"]), (false, 0.75));
    let shapes = project.open_inputs(&mut Inputs::default(), &mut Quiet).unwrap();
    let Shape::Model(face) = &shapes[0] else { panic!("the face is a model") };
    assert_eq!(
        face.target_names(),
        ["smile", "gape", "puff", "tilt", "lean", "beam", "frownL", "frownR"]
    );
    let mut saved = Vec::new();
    let mut save = |_: &Path, product: Product<'_>| {
        if let Product::Model(model) = product {
            saved.push((
                model.vertex_count(),
                model.up,
                model.bounds().unwrap().size().max() > 10.0,
            ));
        }
        Ok(())
    };
    project.export(shapes, "out.ply".as_ref(), &mut Quiet, &mut save).unwrap();
    assert_eq!(saved, [(500, twizzle::Up::Z, true)]);

    let other = Project::open(sample("version-1-targets.twizzle")).unwrap();
    assert_eq!(
        (other.clip.as_deref(), &other.shot.aim),
        (Some("Talk"), &Some(Aim::Part("Beard".into())))
    );
    let Edit::Transfer { from: Some(from), fit: true, reach: Some(0.25), .. } = &other.edits[1]
    else {
        panic!("the second edit is {:?}", other.edits[1])
    };
    assert!(from.ends_with("testdata/../face.vrm"));
}

#[test]
fn a_project_round_trips_and_moves_with_its_files() {
    for name in ["version-1.twizzle", "version-1-targets.twizzle"] {
        let project = Project::from_bytes(&std::fs::read(sample(name)).unwrap()).unwrap();
        assert_eq!(project.to_text().unwrap().parse::<Project>().unwrap(), project);
    }
    let root = tempfile::tempdir().unwrap();
    let [old, new] = ["old", "new"].map(|name| root.path().join(name));
    std::fs::create_dir_all(old.join("projects")).unwrap();
    let model = old.join("a \"b\", ü.stl");
    twizzle_io::save(&twizzle_io::gallery::ball().unwrap(), &model).unwrap();
    std::fs::copy(sample("route.csv"), old.join("route.csv")).unwrap();
    let mut project = Project::new([Input::file(model)]);
    project.steps.push(format!("path:1,file={}", old.join("route.csv").display()).parse().unwrap());
    project.save(old.join("projects/a.twizzle")).unwrap();
    assert!(project.save(old.join("route.csv")).is_err());

    std::fs::rename(&old, &new).unwrap();
    let mut moved = Project::open(new.join("projects/a.twizzle")).unwrap();
    assert_eq!(moved.open_inputs(&mut Inputs::default(), &mut Quiet).unwrap().len(), 1);
    assert!(moved.steps[0].get("point").is_some());
}

#[test]
fn a_fault_is_named_with_its_line() {
    for (text, expected) in [
        ("version = 2\nnew_key = 1", "of version 2"),
        ("steps = []", "must start with its version"),
        ("version = 1\n\n[shot]\nzom = 2", "line 4: unknown field `zom`, expected one of `size`"),
        ("version = 1\nsteps = ['twizt:90']", "line 2: "),
        ("version = 1\n[shot]\nbackground = 'mauve'", "six hexadecimal digits"),
        ("version = 1\n[[edit]]\nkind = 'drop'\ntraget = 'a'", "traget"),
    ] {
        let message = text.parse::<Project>().unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
    let mut project = Project::new([Input::file("nowhere.stl")]);
    assert!(
        project
            .open_inputs(&mut Inputs::default(), &mut Quiet)
            .unwrap_err()
            .to_string()
            .starts_with("nowhere.stl: ")
    );
}

#[test]
fn it_reads_as_windows_saves_it() {
    let text = "\u{feff}version = 1\r\nsteps = ['twist:90']\r\n";
    let wide = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in [text.as_bytes(), &wide] {
        assert_eq!(Project::from_bytes(bytes).unwrap().steps.len(), 1);
    }
}

/// The points that a project of built-in shapes saves, with these keys in `[export]`.
fn points(shapes: &[&str], export: &str) -> Vec<[f32; 3]> {
    let mut project: Project = format!("version = 1\n[export]\n{export}").parse().unwrap();
    project.inputs.extend(shapes.iter().map(|name| Input::shape(name)));
    let shapes = project.open_inputs(&mut Inputs::default(), &mut Quiet).unwrap();
    let mut points = Vec::new();
    let mut save = |_: &Path, product: Product<'_>| {
        if let Product::Model(model) = product {
            points = model.to_cloud().positions().to_vec();
        }
        Ok(())
    };
    project.export(shapes, "out.ply".as_ref(), &mut Quiet, &mut save).unwrap();
    points
}

#[test]
fn a_match_reorders_the_samples_that_each_shape_gives_alone() {
    let keys = "points = 400\nfit = true\nseed = 7";
    let [first, mut second] = ["box", "doughnut"].map(|shape| points(&[shape], keys));
    assert_ne!(first, points(&["box"], "points = 400\nfit = true"));
    let reach = first.iter().map(|&point| Vector3::from(point).norm()).fold(0.0, f32::max);
    assert!((0.9..1.001).contains(&reach), "{reach}");

    let mut matched = points(&["box", "doughnut"], &format!("{keys}\nmatch = 'best'"));
    let cost = |ends: &[[f32; 3]]| -> f32 {
        let squared = |(&a, &b)| (Vector3::<f32>::from(a) - Vector3::from(b)).norm_squared();
        first.iter().zip(ends).map(squared).sum()
    };
    assert!(cost(&matched) < 0.8 * cost(&second));
    for cloud in [&mut matched, &mut second] {
        cloud.sort_by_key(|point| point.map(f32::to_bits));
    }
    assert_eq!(matched, second);
}
