use twizzle::shapes::{self, Bar};
use twizzle::{Mesh, Model};

use crate::common::Folder;

fn folder() -> Folder {
    let bar = Bar::new([10.0, 10.0, 40.0]).mesh().unwrap().into();
    let dots = Mesh::cloud(vec![[0.0; 3], [1.0; 3], [1.0, 0.0, 0.0]]).unwrap();
    Folder::with([
        ("bar.stl", bar),
        ("ball.obj", shapes::sphere(0.2, 24, 12).unwrap().into()),
        ("dots.xyz", dots.into()),
    ])
}

fn size(model: &Model) -> [f32; 3] {
    model.bounds().unwrap().size().into()
}

#[test]
fn an_in_between_has_the_first_inputs_size_and_stands_as_its_format_does() {
    let folder = folder();
    const HALF_A_CELL: f32 = 0.5;
    for (name, expected) in [("a.stl", [10.0, 10.0, 40.0]), ("a.glb", [10.0, 40.0, 10.0])] {
        folder.run(&format!("morph bar.stl ball.obj {name} --time 0 --resolution 40"));
        approx::assert_abs_diff_eq!(size(&folder.open(name))[..], expected, epsilon = HALF_A_CELL);
    }
    folder.run("morph bar.stl bar.stl ball.obj b.ply --time 2 --resolution 40 --keep-place");
    approx::assert_abs_diff_eq!(size(&folder.open("b.ply"))[..], [0.4; 3], epsilon = 0.01);
    folder.run("morph ball.obj bar.stl c.obj --time 1 --resolution 40 --ups y,y --turn 0,90");
    let [x, y, z] = size(&folder.open("c.obj"));
    assert!(x > 3.0 * y && x > 3.0 * z);
}

#[test]
fn numbered_frames_run_from_one_shape_to_the_other() {
    let folder = folder();
    folder.run("morph bar.stl ball.obj f-##.ply --resolution 24 --duration 1 --hold 0 --fps 5");
    let widths = [0, 1, 2, 3, 4].map(|frame| size(&folder.open(&format!("f-0{frame}.ply")))[0]);
    assert!(widths.is_sorted() && widths[0] < 11.0 && widths[4] > 41.0, "{widths:?}");
    assert!(!folder.path("f-05.ply").exists());
}

#[test]
fn an_animation_of_points_has_a_clip_that_lands_on_the_second_shape() {
    let folder = folder();
    folder.run("morph ball.obj bar.stl out.glb --points 500 --keep-place --duration 3");
    folder.run("blend out.glb end.ply --clip morph --time 3");
    approx::assert_abs_diff_eq!(
        size(&folder.open("end.ply"))[..],
        [10.0, 10.0, 40.0],
        epsilon = 0.01
    );
}

#[test]
fn mistakes_name_their_cause() {
    let folder = folder();
    for (line, cause) in [
        ("bar.stl ball.obj out.stl", "--time"),
        ("bar.stl ball.obj out.stl --time 1.5", "from 0 to 1"),
        ("bar.stl dots.xyz out.glb --surface", "--points"),
        ("bar.stl ball.obj out.glb --turn 90", "each of the 2 inputs"),
        ("bar.stl ball.obj out.glb --duration 2 --hold 1", "no time to morph"),
        ("bar.stl ball.obj bar.stl --time 0.5", "--force"),
        ("bar.stl dots.xyz out.stl --time 0.5", "--surface"),
    ] {
        let message = folder.exits(1, &format!("morph {line}"));
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_drawn_surface_leaves_its_model_without_a_jump() {
    let folder = folder();
    let pictures = ["0", "0.002", "0.5"].map(|time| {
        folder.run(&format!("render ball.obj bar.stl --resolution 48 --size 64x48 --duration 2 --hold 0 --time {time} -o a.png"));
        twizzle_io::open_image(folder.path("a.png")).unwrap()
    });
    let change = |other: usize| {
        let both =
            pictures[0].pixels().as_flattened().iter().zip(pictures[other].pixels().as_flattened());
        both.map(|(a, b)| u32::from(a.abs_diff(*b))).sum::<u32>()
    };
    assert!(change(1) > 0 && 10 * change(1) < change(2), "{} and {}", change(1), change(2));
}

#[test]
fn a_forgotten_output_costs_no_model_and_an_animation_starts_on_the_real_one() {
    let folder = folder();
    folder.run("convert ball.obj mine.glb");
    let mine = std::fs::read(folder.path("mine.glb")).unwrap();
    assert!(folder.exits(1, "morph bar.stl ball.obj mine.glb").contains("--force"));
    assert!(folder.exits(1, "morph bar.stl ball.obj mine.glb --time 0.5").contains("--force"));
    assert_eq!(std::fs::read(folder.path("mine.glb")).unwrap(), mine);
    for _ in 0..2 {
        folder.run("morph bar.stl ball.obj out.glb --resolution 16 --hold 0");
    }
    let shown = folder.open("out.glb").parts.into_iter().filter(|part| part.mesh.area() > 0.0);
    assert_eq!(Vec::from_iter(shown.map(|part| part.mesh.triangles().len())), [12]);
}
