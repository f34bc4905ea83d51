use std::fs;
use std::path::Path;

use twizzle::{Image, Model, shapes};
use twizzle_io::{open, open_with_assets, save, save_image};

fn painted(shade: u8) -> Model {
    let mut model = Model::from(shapes::plane([1.0; 2], [1; 2]).unwrap());
    model.parts[0].material.texture = Some(Image::new(1, 1, vec![[shade; 4]]).unwrap().into());
    model
}

fn shade(path: &Path) -> Option<u8> {
    open(path).unwrap().model.parts[0]
        .material
        .texture
        .as_ref()
        .map(|texture| texture.image.pixels()[0][0])
}

fn names(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[test]
fn a_companion_of_another_model_is_shared_or_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let files = [("my #1.obj", 10), ("my #1.GLTF", 20), ("my #1.ply", 10)]
        .map(|(name, shade)| (folder.path().join(name), shade));
    files.iter().for_each(|(path, value)| _ = save(&painted(*value), path).unwrap());
    assert!(files.iter().all(|(path, value)| shade(path) == Some(*value)));
    assert_eq!(names(folder.path()).iter().filter(|name| name.ends_with(".png")).count(), 2);
}

#[test]
fn a_failed_save_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("old.stl");
    fs::write(&path, "old").unwrap();
    let error = save(&shapes::random_cloud(3, 1.0, 1).unwrap().into(), &path).unwrap_err();
    assert!(error.to_string().contains("old.stl: the model has no triangles"));
    assert_eq!(
        (fs::read(&path).unwrap(), names(folder.path())),
        (b"old".to_vec(), vec!["old.stl".to_owned()])
    );
}

#[test]
fn a_model_reaches_only_the_pictures_in_its_own_folder() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("model");
    fs::create_dir_all(folder.join("Maps")).unwrap();
    for (name, value) in [
        ("private.png", 1),
        ("model/Maps/Oak.png", 2),
        ("model/beside.png", 3),
        ("model/.hidden.png", 4),
    ] {
        save_image(&Image::new(1, 1, vec![[value; 4]]).unwrap(), root.path().join(name)).unwrap();
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink("../private.png", folder.join("link.png")).unwrap();
    let path = folder.join("a.obj");
    fs::write(&path, "mtllib a.mtl\nv 0 0 0\nusemtl m\nf 1 1 1").unwrap();
    let absolute = root.path().join("private.png").display().to_string();
    let cases = [
        (".\\maps\\oak.PNG", Some(2)),
        ("C:\\Users\\me\\beside.png", Some(3)),
        (".hidden.png", None),
        ("link.png", None),
        (&absolute, None),
        ("../private.png", None),
    ];
    for (name, expected) in cases {
        fs::write(folder.join("a.mtl"), format!("newmtl m\nmap_Kd {name}")).unwrap();
        assert_eq!(shade(&path), expected, "{name}");
    }
    assert!(
        open_with_assets(&path, Some(root.path())).unwrap().model.parts[0]
            .material
            .texture
            .is_some()
    );
}

#[test]
fn other_files_cannot_be_passed_off_as_buffers_or_pictures() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.gltf");
    let copy = folder.path().join("copy.glb");
    fs::write(folder.path().join("diary.txt"), "secret").unwrap();
    fs::write(
        &path,
        r#"{"asset":{"version":"2.0"},"buffers":[{"uri":"diary.txt","byteLength":6}]}"#,
    )
    .unwrap();
    assert!(open(&path).unwrap_err().to_string().contains("a buffer's name must end in .bin"));
    fs::write(&path, r#"{"asset":{"version":"2.0"},"images":[{"uri":"diary.txt"}]}"#).unwrap();
    save(&open(&path).unwrap().model, &copy).unwrap();
    assert!(!String::from_utf8_lossy(&fs::read(copy).unwrap()).contains("secret"));
}

#[test]
fn one_buffer_cannot_be_loaded_twice_under_two_names() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.bin"), [0; 4]).unwrap();
    let buffers = r#"[{"uri": "0/a.bin", "byteLength": 4}, {"uri": "1/a.bin", "byteLength": 4}]"#;
    let path = folder.path().join("a.gltf");
    fs::write(&path, format!(r#"{{"asset": {{"version": "2.0"}}, "buffers": {buffers}}}"#))
        .unwrap();
    assert!(open(path).unwrap_err().to_string().contains("another buffer has the same file"));
}

#[test]
fn a_picture_found_only_by_its_name_is_mentioned() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.obj");
    save(&painted(7), &path).unwrap();
    assert!(open(&path).unwrap().notices.is_empty());
    let library = fs::read_to_string(path.with_extension("mtl")).unwrap();
    fs::write(path.with_extension("mtl"), library.replace("a.png", r"C:\art\a.png")).unwrap();
    assert!(shade(&path) == Some(7) && open(&path).unwrap().notices[0].contains("in place of"));
}

#[test]
#[cfg(unix)]
fn saving_goes_where_a_link_leads_even_if_nothing_is_there_yet() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let [link, real] = ["link.gltf", "real/m.gltf"].map(|name| folder.path().join(name));
    fs::create_dir(folder.path().join("real")).unwrap();
    symlink("real/m.gltf", &link).unwrap();
    for value in [10, 20] {
        save(&painted(value), &link).unwrap();
        assert_eq!([shade(&link), shade(&real)], [Some(value); 2]);
    }
    assert!(link.is_symlink() && real.metadata().unwrap().permissions().mode() & 0o111 == 0);
    assert_eq!(names(folder.path()), ["link.gltf", "real"]);
}

#[test]
fn a_read_only_file_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("m.glb");
    save(&painted(1), &path).unwrap();
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    assert!(save(&painted(2), &path).unwrap_err().to_string().contains("read-only"));
    assert_eq!(shade(&path), Some(1));
}

#[test]
fn saves_at_once_never_take_one_companion_name() {
    let folder = tempfile::tempdir().unwrap();
    let files = " _+=,;!@"
        .chars()
        .zip(1..)
        .map(|(mark, value)| (folder.path().join(format!("a{mark}b.obj")), value));
    std::thread::scope(|scope| {
        for (path, value) in files.clone() {
            scope.spawn(move || save(&painted(value), path).unwrap());
        }
    });
    assert!(files.into_iter().all(|(path, value)| shade(&path) == Some(value)));
}
