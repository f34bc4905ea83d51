//! Every command on bad input and in a bad place: a right result or a clear refusal, and nothing lost.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

use twizzle::{Axis, Deformer, Model, shapes};

use crate::common::Folder;

const MEMORY: &str = "ulimit -v 2000000";
/// Writes fail past the first kilobyte, as they do on a full disk.
const FULL_DISK: &str = "trap '' XFSZ; ulimit -f 1";

/// Each command that writes a file, on the input `IN`.
const COMMANDS: [&str; 11] = [
    "convert IN out.obj",
    "convert IN out.gltf",
    "deform IN out.ply twist:90 bend:30 lattice:1",
    "sample IN out.ply --points 500 --fit",
    "match IN IN out.ply",
    "blend IN out.glb",
    "bake IN out.glb lean=bend:20",
    "render IN --size 160x120 -o out.png",
    "render IN twist:90 --size 160x120 --fps 1 -o out.gif",
    "render IN ball.glb --points 300 --size 160x120 --fps 1 -o out.png",
    "render IN --size 160x120 --fps 1 -o out-##.png",
];

fn folder() -> Folder {
    let mut ball = Model::from(shapes::sphere(1.0, 24, 12).unwrap());
    ball.bake_target("wrung", &Deformer::twist_rate(1.0, Axis::Y).unwrap()).unwrap();
    let folder = Folder::with([("ball.glb", ball)]);
    for name in ["out.obj", "out.gltf", "out.ply", "out.glb", "out.png", "out.gif", "out-00.png"] {
        fs::write(folder.path(name), "precious").unwrap();
    }
    folder
}

fn contents(folder: &Folder) -> BTreeMap<std::path::PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder.path("")).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

/// The refusal, after which every file must be as it was, or `None` if it worked.
fn refusal(folder: &Folder, mut command: Command) -> Option<String> {
    let before = contents(folder);
    let output = command.output().unwrap();
    let text = String::from_utf8_lossy(&output.stderr).into_owned();
    if output.status.success() {
        return None;
    }
    let is_clear =
        text.lines().any(|line| line.starts_with("error: ")) && !text.contains("panicked");
    assert!(output.status.code() == Some(1) && is_clear, "{command:?}: {}: {text}", output.status);
    assert!(contents(folder) == before, "{command:?} changed a file");
    Some(text)
}

#[test]
fn empty_and_damaged_files_are_refused() {
    let folder = folder();
    let whole = fs::read(folder.path("ball.glb")).unwrap();
    let lying = "ply\nformat ascii 1.0\nelement vertex 999999999\nproperty float x\n\
        property float y\nproperty float z\nend_header\n1 2 3\n";
    let files: [(&str, &[u8]); 6] = [
        ("empty.obj", b""),
        ("empty.stl", b""),
        ("cut.glb", &whole[..whole.len() / 2]),
        ("lying.ply", lying.as_bytes()),
        ("noise.xyz", &whole[40..]),
        ("stray.obj", b"v 0 0 0\nf 1 2 4000000000"),
    ];
    for (name, bytes) in files {
        fs::write(folder.path(name), bytes).unwrap();
        for line in COMMANDS.into_iter().chain(["info IN"]) {
            let text = refusal(&folder, folder.limited(MEMORY, &line.replace("IN", name)));
            assert!(text.is_some_and(|text| text.contains(name)), "{line} on {name}");
        }
    }
}

#[test]
fn degenerate_models_give_a_readable_result_or_a_refusal() {
    let files = [
        ("none.txt", "Vertices: 0"),
        ("point.xyz", "1 2 3"),
        ("collapsed.obj", "v 1 1 1\nv 1 1 1\nv 1 1 1\nf 1 2 3"),
        ("sliver.obj", "v 0 0 0\nv 0 1 0\nv 0 2 0\nf 1 2 3"),
        ("flat.obj", "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3"),
        ("vast.obj", "v -3e38 0 0\nv 3e38 0 0\nv 0 3e38 1\nf 1 2 3"),
        ("minute.obj", "v 0 0 0\nv 1e-42 0 0\nv 0 1e-42 0\nf 1 2 3"),
    ];
    let folder = folder();
    for (name, text) in files {
        fs::write(folder.path(name), text).unwrap();
        folder.run(&format!("info {name} --json"));
        for line in COMMANDS {
            let command = folder.limited(MEMORY, &line.replace("IN", name));
            let output = line.split(' ').find(|word| word.starts_with("out")).unwrap();
            let output = output.replace("##", "00");
            match refusal(&folder, command) {
                Some(text) => {
                    assert!(!line.starts_with("convert") || name == "none.txt", "{name}: {text}")
                }
                None if output.ends_with("gif") => {
                    assert!(fs::read(folder.path(&output)).unwrap().starts_with(b"GIF89a"))
                }
                None if output.ends_with("png") => {
                    assert_eq!(twizzle_io::open_image(folder.path(&output)).unwrap().width(), 160)
                }
                None => {
                    let is_empty = folder.open(&output).vertex_count() == 0;
                    assert_eq!(is_empty, name == "none.txt", "{line} on {name}")
                }
            }
        }
    }
}

#[test]
fn huge_jobs_are_refused() {
    let folder = folder();
    for (line, cause) in [
        ("sample ball.glb out.ply --points 100000000", "out of memory"),
        ("sample ball.glb out.ply --points 100000001", "limit"),
        ("render ball.glb ball.glb --points 99000000 -o out.gif", "out of memory"),
        ("deform ball.glb out.ply twist:1e9", "limit"),
        ("render ball.glb --duration 1e9 -o out.gif", "limit"),
        ("render ball.glb --size 16000x16000 -o out.png", "limit"),
        ("convert ball.glb out.ply --scale 1e-50", "the scale"),
    ] {
        let text = refusal(&folder, folder.limited("ulimit -v 900000", line)).expect(line);
        assert!(text.contains(cause), "{line}: {text}");
    }
}

#[test]
fn a_full_disk_leaves_every_file_as_it_was() {
    let folder = folder();
    for line in COMMANDS {
        let command = folder.limited(FULL_DISK, &line.replace("IN", "ball.glb"));
        let text = refusal(&folder, command).expect(line);
        assert!(text.contains("error: out") && text.contains("too large"), "{line}: {text}");
    }
    for line in ["info ball.glb", "shader twist:1", "render ball.glb --size 8x8 -o -"] {
        let text =
            refusal(&folder, folder.limited(":", &format!("{line} >/dev/full"))).expect(line);
        assert!(text.contains("No space left"), "{line}: {text}");
    }
}

#[test]
fn a_closed_pipe_ends_printing_quietly_and_does_not_stop_saving() {
    let folder = folder();
    let lines = ["info ball.glb", "shader twist:1", "render ball.glb --duration 9000 -o -"];
    for line in lines.into_iter().chain(["deform ball.glb out.ply twist:90"]) {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = folder.limited(":", line);
        let status = command.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
        assert!(status.success(), "{line}: {status}");
    }
    assert!(folder.open("out.ply").triangle_count() > 500);
}

#[test]
fn an_interrupt_leaves_every_file_as_it_was() {
    let folder = folder();
    let before = contents(&folder);
    for line in [
        "render ball.glb --duration 9000 -o out.gif",
        "render ball.glb --duration 9000 -o out.png",
        "sample ball.glb out.ply --points 20000000",
    ] {
        // A shell that starts tests in the background has them ignore interrupts.
        let mut command = Command::new("env");
        command.args(["--default-signal=INT", env!("CARGO_BIN_EXE_twizzle")]).args(line.split(' '));
        let mut child = command.current_dir(folder.path("")).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(std::time::Duration::from_millis(700));
        Command::new("bash").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(2), "{line}");
        assert!(contents(&folder) == before, "{line}");
    }
}
