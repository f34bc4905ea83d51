use serde_json::{Value, json};
use twizzle::shapes::Bar;

use crate::common::Folder;

fn folder() -> Folder {
    Folder::with([("bar.obj", Bar::new([1.0, 2.0, 3.0]).mesh().unwrap().into())])
}

#[test]
fn convert_turns_and_scales_only_when_asked() {
    let folder = folder();
    let info =
        |name| serde_json::from_str::<Value>(&folder.run(&format!("info {name} --json"))).unwrap();
    assert!(
        folder
            .run("convert bar.obj same.stl")
            .contains("left out what STL cannot hold: normals, UVs")
    );
    assert_eq!(
        (&info("same.stl")["bounds"], &info("same.stl")["area"]),
        (&info("bar.obj")["bounds"], &json!(22.0))
    );
    folder.run("convert bar.obj print.stl --up z --scale 1000");
    assert_eq!(info("print.stl")["bounds"]["max"], json!([500.0, 1500.0, 1000.0]));
    folder.run("convert print.stl back.glb --up y --scale 0.001");
    assert_eq!(folder.open("back.glb").bounds(), folder.open("bar.obj").bounds());
}

#[test]
fn an_input_is_replaced_only_with_force() {
    let folder = folder();
    assert!(folder.exits(1, "convert bar.obj ./bar.obj --scale 2").contains("this is an input"));
    assert_eq!(folder.open("bar.obj").area(), 22.0);
    folder.run("convert bar.obj bar.obj --scale 2 --force");
    assert_eq!(folder.open("bar.obj").area(), 88.0);
}

#[test]
fn refusals_name_the_file_and_names_stay_text() {
    let folder = folder();
    std::fs::write(folder.path("bad.obj"), "v 1 2 x").unwrap();
    assert_eq!(folder.exits(1, "info bad.obj"), "error: bad.obj: line 1: \"x\" is not a number\n");
    assert!(folder.exits(1, "convert bar.obj bar.fbx").contains("must end in one of .obj, .ply"));
    assert!(folder.exits(1, "convert bar.obj b.obj --scale 0").contains("the scale must be"));
    folder.exits(2, "convert bar.obj");
    std::fs::write(folder.path("sly.obj"), "o a\x1b[2Jb\nv 0 0 0\nf 1 1 1").unwrap();
    assert!(!folder.run("info sly.obj").contains('\x1b'));
}
