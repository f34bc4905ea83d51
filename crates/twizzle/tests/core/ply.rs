use twizzle::formats::Format;
use twizzle::{Axis, Deformer, Mesh, Model, Refiner};

use crate::common::*;

const VERTICES: &str = "element vertex 4\nproperty float x\nproperty float y\nproperty float z\n";
const FACE: &str = "element face 1\nproperty list uchar int vertex_indices\n";
const SQUARE: &str = "0 0 0\n1 0 0\n1 1 0\n0 1 0\n";

fn text(elements: &str, body: &str) -> String {
    format!("ply\nformat ascii 1.0\n{elements}end_header\n{body}")
}

fn mesh(bytes: impl AsRef<[u8]>) -> Mesh {
    read_as(Format::Ply, bytes).unwrap().model.parts.remove(0).mesh
}

fn square() -> Mesh {
    mesh(text(&format!("{VERTICES}{FACE}"), &format!("{SQUARE}4 0 1 2 3")))
}

/// Faces of two sizes first, then doubles and shorts out of order. The body starts with a line feed.
fn binary(big_endian: bool, line_end: &str) -> Vec<u8> {
    let header = format!(
        "ply\nformat binary_{}_endian 1.0\nelement face 2\nproperty uchar flag\nproperty list ushort int8 vertex_index\n\
         element vertex 4\nproperty short z\nproperty double x\nproperty uint32 y\nend_header\n",
        if big_endian { "big" } else { "little" }
    );
    let mut bytes = header.replace('\n', line_end).into_bytes();
    let mut put = |little: &[u8]| {
        if big_endian { bytes.extend(little.iter().rev()) } else { bytes.extend(little) }
    };
    for face in [&[0_u8, 1, 2, 3][..], &[]] {
        put(b"\n");
        put(&(face.len() as u16).to_le_bytes());
        for &index in face.iter() {
            put(&[index]);
        }
    }
    for [x, y, _] in square().positions() {
        put(&[0, 0]);
        put(&f64::from(*x).to_le_bytes());
        put(&(*y as u32).to_le_bytes());
    }
    bytes
}

#[test]
fn any_byte_order_types_element_order_and_line_end_reads_the_same() {
    assert_eq!(square().triangles(), [[0, 1, 2], [0, 2, 3]]);
    for (big_endian, line_end) in [(false, "\n"), (true, "\r\n"), (false, "\r")] {
        let flagged = text(
            &format!("{VERTICES}{FACE}property uchar flag\n"),
            &format!("{SQUARE}4 0 1 2 3 10"),
        );
        assert_eq!(mesh(binary(big_endian, line_end)), mesh(flagged));
    }
}

#[test]
fn strips_keep_their_winding_and_restart() {
    let strips = mesh(text(
        &format!("{VERTICES}element tristrips 1\nproperty list int int vertex_indices\n"),
        &format!("{SQUARE}8 0 1 3 2 -1 0 1 2"),
    ));
    assert_eq!(strips.triangles(), [[0, 1, 3], [1, 2, 3], [0, 1, 2]]);
}

#[test]
fn uvs_and_colours_on_faces_split_vertices_after_the_files_own() {
    let faces = "element face 2\nproperty list uchar int vertex_indices\nproperty list uchar float texcoord\n\
                 property uchar red\nproperty uchar green\nproperty uchar blue\n";
    let split = mesh(text(
        &format!("{VERTICES}{faces}"),
        &format!("{SQUARE}3 0 1 2 6 0 0 1 0 1 1 255 0 0\n3 0 2 3 6 .5 .25 1 1 0 1 255 0 0"),
    ));
    assert_eq!(
        (split.triangles(), split.file_indices()),
        (&[[0, 1, 2], [4, 2, 3]][..], Some(&[0, 1, 2, 3, 0][..]))
    );
    assert_eq!(
        (split.uvs().unwrap()[4], split.colors().unwrap()[4]),
        ([0.5, 0.75], [1.0, 0.0, 0.0, 1.0])
    );
}

#[test]
fn further_properties_are_carried_to_the_last_digit() {
    let header = "element vertex 2\nproperty float x\nproperty float y\nproperty float z\nproperty float red\nproperty float green\n\
                  property float blue\nproperty double time\nelement camera 1\nproperty float zoom\n";
    let loaded =
        read_as(Format::Ply, text(header, "0 0 0 1 .2 0 1700000000.125\n1 1 1 0 0 0 nan\n2"))
            .unwrap();
    assert_eq!(loaded.notices, ["left out the element \"camera\""]);
    assert_eq!(loaded.model.parts[0].mesh.colors().unwrap()[0], [1.0, 0.2, 0.0, 1.0]);
    let again: Model = Shelf::round_trip(Format::Ply, &loaded.model);
    assert_eq!(
        (again.parts[0].mesh.attributes()[0].values[0], &again.parts),
        (1_700_000_000.125, &loaded.model.parts)
    );
}

#[test]
fn faults_name_their_place_and_cause() {
    let both = format!("{VERTICES}{FACE}");
    let whole = binary(false, "\n");
    let faults: [(Vec<u8>, &str); 8] = [
        (text(&both, &format!("{SQUARE}3 0 1 4")).into(), "face 0: there is no vertex 4"),
        (text(&both, &format!("{SQUARE}3 0 1")).into(), "line 14: a number is missing"),
        (text(&both, SQUARE).into(), "line 13: the file ends after 0 of the 1 \"face\" rows"),
        (
            text(&VERTICES.replace('4', "4000000000000"), SQUARE).into(),
            "line 11: the file ends after 4 of the 4000000000000",
        ),
        (
            text(&VERTICES.replace('4', "3"), SQUARE).into(),
            "line 11: there are more rows than the header declares",
        ),
        (text(VERTICES, &SQUARE.replace("1 1", "1 1e39")).into(), "vertex 2: y is 1e39"),
        (whole[..whole.len() - 1].to_vec(), "the file ends after 3 of the 4 \"vertex\" rows"),
        (whole[..50].to_vec(), "the header is cut off"),
    ];
    for (bytes, expected) in faults {
        let message = refusal(Format::Ply, bytes);
        assert!(message.contains(expected), "{message:?} lacks {expected:?}");
    }
}

#[test]
fn a_vertex_that_no_coloured_face_uses_is_white() {
    let text = "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n\
        element face 1\nproperty list uchar int vertex_indices\nproperty uchar red\nproperty uchar green\n\
        property uchar blue\nend_header\n0 0 0\n1 0 0\n0 1 0\n5 5 5\n3 0 1 2 255 0 0";
    let mesh = read_as(Format::Ply, text).unwrap().model.parts.remove(0).mesh;
    assert_eq!(mesh.colors().unwrap()[2..], [[1.0, 0.0, 0.0, 1.0], [1.0; 4]]);
}

#[test]
fn names_types_order_and_comments_come_back() {
    let elements = "comment crs EPSG:25832\nobj_info scanner 7\nelement vertex 3\nproperty short class\nproperty double x\n\
        property double y\nproperty double z\nproperty ushort r\nproperty ushort g\nproperty ushort b\n\
        element face 1\nproperty list uchar int vertex_indices\nproperty int segment\n";
    let file = text(elements, "-1 0 0 0 65535 300 1\n-1 1 0 0 0 0 0\n9 0 1 0 0 0 0\n3 0 1 2 77");
    let mut model = read_as(Format::Ply, file).unwrap().model;
    Refiner::fit(&model).deform(&Deformer::twist_rate(2.0, Axis::Y).unwrap(), &mut model).unwrap();
    let bytes = written(Format::Ply, &model).0;
    let counts = elements.replace("vertex 3", &format!("vertex {}", model.vertex_count()));
    let counts = counts.replace("face 1", &format!("face {}", model.triangle_count()));
    let header = format!("ply\nformat binary_little_endian 1.0\n{counts}end_header\n");
    assert!(bytes.starts_with(header.as_bytes()) && model.triangle_count() > 1);
    assert_eq!(bytes[header.len() + 26..][..6], [255, 255, 44, 1, 1, 0]);
    let again = mesh(bytes);
    assert!(again.attributes()[0].values.iter().all(|class| [-1.0, 9.0].contains(class)));
    assert!(again.face_attributes()[0].values.iter().all(|&segment| segment == 77.0));
    assert!(written(Format::Glb, &model).2.contains("further face values, comments"));
}

#[test]
fn points_with_no_depth_do_not_hide_that_the_rest_lie_far_off() {
    let rows = "nan nan nan\n".repeat(900) + "5000000.01 0 0\n0 inf 0\n5000000.02 1 0\n";
    let loaded = read_as(Format::Ply, text(&VERTICES.replace('4', "903"), &rows)).unwrap();
    assert_eq!(loaded.notices, ["left out 901 points whose position is missing or not finite"]);
    let x = |vertex: usize| {
        loaded.model.file_coordinates(loaded.model.parts[0].mesh.positions()[vertex])[0]
    };
    assert_eq!([x(0), x(1)], [5_000_000.01, 5_000_000.02]);
}
