use twizzle::formats::{Format, Loaded};
use twizzle::model::{Alpha, Wrap};
use twizzle::{Model, shapes};

use crate::common::*;

const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";

fn read(text: &str) -> Model {
    read_as(Format::Obj, text).unwrap().model
}

#[test]
fn every_spelling_of_a_square_reads_the_same() {
    let spellings = [
        format!("{SQUARE}f -4 -3 -2 -1"),
        format!("{}f 1 2 3 4", SQUARE.replace('1', "1,0")),
        format!("f 1 2 3 4 # first\r{}", SQUARE.replace('\n', "\r")),
        format!("\u{feff}{SQUARE}s off\nf 1// \\\r\n 2// 3//\\\n4//\n"),
        "v 0 0 0 1\n  v\t1 0 \\\n0\nv 1e0 +1 0.\nv 0 1 0\nf 1/0/0 2/0/0 3/0/0 4/0/0".to_owned(),
    ];
    let expected = read(&format!("{SQUARE}f 1 2 3\nf 1 3 4"));
    for text in spellings {
        assert_eq!(read(&text).parts, expected.parts, "{text:?}");
    }
}

#[test]
fn a_concave_polygon_is_covered_once_and_keeps_every_corner() {
    let outline = [[0, 0], [2, 0], [4, 0], [4, 3], [3, 3], [3, 1], [1, 1], [1, 3], [0, 3]];
    for (start, reversed) in (0..9).flat_map(|start| [(start, false), (start, true)]) {
        let vertices: String = outline.iter().map(|[x, z]| format!("v {x} 7 {z}\n")).collect();
        let corners: Vec<String> = (0..9)
            .map(|i| (1 + (start + if reversed { 9 - i } else { i }) % 9).to_string())
            .collect();
        let pieces = triangles(&read(&format!("{vertices}f {}", corners.join(" "))));
        let areas: Vec<f64> = pieces
            .iter()
            .map(|[a, b, c]| (b - a).cross(&(c - a)).y / if reversed { 2.0 } else { -2.0 })
            .collect();
        assert!(areas.len() == 7 && areas.iter().all(|&area| area >= 0.0), "{areas:?}");
        assert_eq!(areas.iter().sum::<f64>(), 8.0);
    }
}

#[test]
fn the_files_vertex_order_survives_seams_parts_and_saving() {
    let text = format!(
        "{SQUARE}v 9 9 9\nvt 0 0\nvt 1 0.25\nvn 0 0 1\ng b\nf 4/1 3/1 1/1\ng a\nf 3/2/1 1/2/1 2/1/1\nf 1/1/1 3/2/1 4/2/1"
    );
    let model = read(&text);
    assert_eq!(
        model
            .parts
            .iter()
            .map(|part| (&*part.name, part.mesh.normals().is_some()))
            .collect::<Vec<_>>(),
        [("b", false), ("a", true)]
    );
    let second = &model.parts[1].mesh;
    assert_eq!(
        second.triangles()[0].map(|i| second.uvs().unwrap()[i as usize]),
        [[1.0, 0.75], [1.0, 0.75], [0.0, 1.0]]
    );
    let in_order = read(&format!("{SQUARE}v 9 9 9")).to_cloud();
    assert_eq!(model.to_cloud().positions(), in_order.positions());
    assert_eq!(Shelf::round_trip(Format::Obj, &model).to_cloud().positions(), in_order.positions());
    assert_eq!(
        Shelf::round_trip(Format::Ply, &model).to_cloud().positions()[..5],
        *in_order.positions()
    );
}

#[test]
fn colours_lines_and_points_are_kept() {
    let model = read("v 0 0 0 255 51 0\nv 1 0 0\nv 2 0 0 0 0 255\nl 1 2 3\np 2");
    assert_eq!(
        model.parts[0].mesh.colors().unwrap(),
        [[1.0, 0.2, 0.0, 1.0], [1.0; 4], [0.0, 0.0, 1.0, 1.0]]
    );
    assert_eq!(model.parts[0].mesh.lines(), [[0, 1], [1, 2]]);
    assert_eq!(model.parts[1].mesh.positions(), [[1.0, 0.0, 0.0]]);
}

#[test]
fn materials_may_have_spaces_backslashes_and_options() {
    let library = b"newmtl old wood\r\nKd 0.5 0.25 1\r\nd 0.5\r\nmap_Kd -s 1 1 1 -clamp on maps\\oak bark.png\r\nnewmtl lost\nmap_Kd gone.png";
    let mut shelf =
        Shelf::with(&[("my things/a b.mtl", library), ("my things/maps\\oak bark.png", PICTURE)]);
    let text =
        format!("mtllib my things/a b.mtl\n{SQUARE}usemtl old wood\nf 1 2 3\nusemtl lost\nf 1 3 4");
    let loaded = Format::Obj.read(text.as_bytes(), &mut shelf).unwrap();
    let wood = &loaded.model.parts[0].material;
    assert_eq!((wood.color, wood.alpha), ([0.5, 0.25, 1.0, 0.5], Alpha::Blend));
    assert_eq!(
        wood.texture.as_ref().map(|texture| (texture.image.pixels()[0], texture.wrap)),
        Some(([1, 2, 3, 255], [Wrap::Clamp; 2]))
    );
    assert_eq!(loaded.notices, ["left out the texture \"my things/gone.png\": missing"]);
    assert_eq!(Shelf::round_trip(Format::Obj, &loaded.model).parts[0].material, *wood);
}

#[test]
fn a_name_cannot_add_statements() {
    let mut model = read(&format!("{SQUARE}f 1 2 3"));
    model.parts[0].name = "a\nv 5 5 5\\".to_owned();
    model.parts[0].material.name = "b\rf 1 2 4".to_owned();
    let again = Shelf::round_trip(Format::Obj, &model);
    assert_eq!((again.vertex_count(), again.triangle_count()), (4, 1));
}

#[test]
fn faults_name_their_line_and_cause() {
    let faults = [
        ("f 1 2 5", "line 5: there is no vertex 5 in the file"),
        ("f 1 2 999999999999", "line 5: there is no vertex 999999999999"),
        ("f 1 2 -5", "line 5: a negative index reaches back past the first vertex"),
        ("f 1 2 0", "line 5: \"0\" is not a corner"),
        ("vt 0 0\nf 1/1 2/1 3/2", "line 6: there is no UV 2"),
        ("f 1 2", "line 5: expected at least 3 corners, but found 2"),
        ("v 1 2", "line 5: a number is missing"),
        ("v 1 2 1e39", "line 5: \"1e39\" is too large"),
        ("v 1,5,2 2 3", "line 5: \"1,5,2\" is not a number"),
        ("v-1 2 3", "line 5: \"v-1\" is not a statement"),
    ];
    for (tail, expected) in faults {
        let message = refusal(Format::Obj, format!("{SQUARE}{tail}"));
        assert!(message.starts_with(expected), "{tail:?} gave {message:?}");
    }
}

#[test]
fn a_file_of_many_chunks_agrees_with_another_reader() {
    let mut text = String::new();
    for [a, b, c] in triangles(&shapes::torus(2.0, 1.0, 100, 100).unwrap().into()) {
        text.extend([a, b, c].map(|p| format!("v {:.4} {:.4} {:.4}\n", p.x, p.y, p.z)));
        text += "f -3 -2 \\\n-1\n";
    }
    let scene = mesh_loader::obj::from_slice(text.replace("\\\n", "").as_bytes(), None, |_| {
        Ok::<&[u8], _>(&[])
    })
    .unwrap();
    let theirs =
        twizzle::Mesh::new(scene.meshes[0].vertices.clone(), scene.meshes[0].faces.clone())
            .unwrap();
    assert_same_surface(&read(&text), &theirs.into(), 0.0);
}

#[test]
fn a_material_keeps_all_its_statements_and_maps() {
    let library = "newmtl Material #2\nKd 1 0 0\nNs 900\nmap_Kd -s 2 2 a.png\nmap_d b.png\nbump -bm 0.5 c.bmp\nmap_Ks notes.txt\n";
    let files = [
        ("a.mtl", library.as_bytes()),
        ("a.png", PICTURE),
        ("b.png", b"\x89PNG\x40\x40\x40\xFF"),
        ("c.bmp", b"BM.."),
        ("notes.txt", b"private"),
    ];
    let text = format!("mtllib a.mtl\nusemtl Material #2\n{SQUARE}vt 0.25 0.25\nf 1/1 2/1 3/1");
    let Loaded { mut model, notices } =
        Format::Obj.read(text.as_bytes(), &mut Shelf::with(&files)).unwrap();
    assert_eq!(notices, ["left out the texture \"notes.txt\": not a picture"]);
    assert_eq!(model.parts[0].material.texture.as_ref().unwrap().image.pixels(), [[1, 2, 3, 0x40]]);
    assert_eq!(model.parts[0].mesh.uvs().unwrap()[0], [0.5, 0.5]);
    assert!(written(Format::Ply, &model).2.contains("the tint on a texture, material properties"));

    model.parts[0].material.color = [0.0, 1.0, 0.0, 1.0];
    let (file, shelf, _) = written(Format::Obj, &model);
    assert!(String::from_utf8(file).unwrap().contains("vt 0.25 0.25\n"));
    assert_eq!(
        String::from_utf8_lossy(&shelf.0["file3.mtl"]),
        "newmtl Material #2\nKd 0 1 0\nd 1\nNs 900\nmap_Kd -s 2 2 file0.png\nmap_d file1.png\nbump -bm 0.5 file2.bmp\n"
    );
    assert_eq!(shelf.0["file2.bmp"], b"BM..");
}

#[test]
fn objects_groups_and_smoothing_groups_come_back() {
    let tail = "o lamp\ng shade\ns 2\nf 1 2 3\ns 0\nf 1 3 4\ng foot\ns 1\nf 1 2 4\n";
    let text = format!("# CC BY 4.0\n{SQUARE}{tail}");
    assert_eq!(String::from_utf8(written(Format::Obj, &read(&text)).0).unwrap(), text);
    // A right angle, which only its group makes smooth.
    let fold = read("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\ns 1\nf 1 2 3\nf 1 4 2");
    let normal = Shelf::round_trip(Format::Glb, &fold).parts[0].mesh.normals().unwrap()[0];
    approx::assert_abs_diff_eq!(normal[..], [0.0, 0.5_f32.sqrt(), 0.5_f32.sqrt()]);
}

#[test]
fn zbrush_colours_are_read_and_unknown_statements_named() {
    let loaded = read_as(
        Format::Obj,
        format!("{SQUARE}#MRGB ffff0000ff00ff00\n#MRGB ff0000ffff333333\nlod 3"),
    )
    .unwrap();
    assert_eq!(
        loaded.model.parts[0].mesh.colors().unwrap()[2..],
        [[0.0, 0.0, 1.0, 1.0], [0.2, 0.2, 0.2, 1.0]]
    );
    assert_eq!(loaded.notices, ["left out the statements \"lod\""]);
}

#[test]
fn a_vertex_with_no_position_goes_with_its_faces() {
    for gap in ["nan nan nan", "1 2 -1.#INF"] {
        let loaded =
            read_as(Format::Obj, format!("v {gap}\n{SQUARE}f 1 2 3 4\ng b\nf 2 3 4 5")).unwrap();
        assert_eq!(
            loaded.notices,
            ["left out 1 point whose position is missing or not finite, and 2 triangles with them"]
        );
        assert_eq!(loaded.model.area(), 1.0);
        assert_eq!(loaded.model.to_cloud(), read(SQUARE).to_cloud());
    }
}

#[test]
fn an_endless_name_is_refused_and_never_written() {
    let name = "n".repeat(5000);
    assert!(refusal(Format::Obj, format!("o {name}\n{SQUARE}")).contains("limit of 4096 bytes"));
    let mut model = read(&format!("{SQUARE}f 1 2 3"));
    model.parts[0].name = name;
    assert_eq!(Shelf::round_trip(Format::Obj, &model).parts[0].name.len(), 4096);
    assert!(written(Format::Obj, &model).2.contains("cut to 4096 bytes"));
}
