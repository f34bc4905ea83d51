use twizzle::formats::{Format, NoCompanions};
use twizzle::shapes::Bar;
use twizzle::{Model, Up};

use crate::common::*;

const FACET: &str = "facet normal -1.#IND 0 nan\n outer loop\n  vertex 0 0 0\n  vertex 1e0 0 0\n  vertex 0 1 0\n endloop\nendfacet\n";

fn cube() -> (Model, Vec<u8>) {
    let model = Bar::new([1.0; 3]).mesh().unwrap().into();
    let mut bytes = Vec::new();
    Format::Stl.write(&model, &mut bytes, &mut NoCompanions).unwrap();
    (model, bytes)
}

#[test]
fn a_binary_file_may_start_with_solid_and_end_in_stray_bytes() {
    let (model, mut bytes) = cube();
    bytes[..10].copy_from_slice(b"solid cube");
    for stray in [0, 1, 50, 128] {
        let loaded = read_as(Format::Stl, [&bytes[..], &vec![0; stray]].concat()).unwrap();
        assert_same_surface(&loaded.model, &model, 0.0);
        assert_eq!((loaded.model.up, loaded.notices.len()), (Up::Z, usize::from(stray > 0)));
    }
}

#[test]
fn another_reader_finds_what_was_written() {
    let theirs = mesh_loader::stl::from_slice(&cube().1).unwrap().meshes.remove(0);
    assert_eq!(theirs.normals[0], [0.0, 0.0, 1.0]);
    assert_same_surface(
        &twizzle::Mesh::new(theirs.vertices, theirs.faces).unwrap().into(),
        &cube().0,
        0.0,
    );
}

#[test]
fn each_solid_of_a_text_file_is_a_part() {
    let on_one_line = FACET.replace('\n', " ").to_uppercase();
    let model = read_as(
        Format::Stl,
        format!(" solid 月 one\r\n{FACET}endsolid\nSOLID\n{on_one_line}{on_one_line}\nENDSOLID x"),
    )
    .unwrap()
    .model;
    assert_eq!(
        model.parts.iter().map(|part| (&*part.name, part.mesh.area())).collect::<Vec<_>>(),
        [("月 one", 0.5), ("", 1.0)]
    );
}

#[test]
fn faults_name_their_place_and_cause() {
    let whole = cube().1;
    let changed = |at: usize, new: [u8; 4]| [&whole[..at], &new, &whole[at + 4..]].concat();
    let faults: [(Vec<u8>, &str); 4] = [
        (whole[..600].to_vec(), "byte 600: the file ends after 10 of the 12 triangles"),
        (
            changed(150, f32::NAN.to_le_bytes()),
            "byte 134: triangle 1 has a corner that is not finite",
        ),
        (format!("solid\n{FACET}").into(), "line 8: the file is cut off"),
        (
            format!("solid\n{}endsolid", FACET.replace("vertex 0 1 0", "")).into(),
            "line 7: expected 3 vertices",
        ),
    ];
    for (bytes, expected) in faults {
        let message = refusal(Format::Stl, bytes);
        assert!(message.starts_with(expected), "{message:?} is not {expected:?}");
    }
}

#[test]
fn control_bytes_in_a_normal_are_no_cause_for_panic() {
    assert!(refusal(Format::Stl, "solid a\nfacet normal \x1a\x1ao").contains("not a word of STL"));
}

#[test]
fn a_wrong_count_over_whole_triangles_is_read_with_a_notice() {
    let (model, mut bytes) = cube();
    for count in [0, 5, 36, u32::MAX] {
        bytes[80..84].copy_from_slice(&count.to_le_bytes());
        let loaded = read_as(Format::Stl, &bytes).unwrap();
        assert_same_surface(&loaded.model, &model, 0.0);
        assert_eq!(
            loaded.notices,
            [format!("read the 12 triangles that the file has, though it declares {count}")]
        );
    }
}

#[test]
fn split_keywords_and_decimal_commas_read_alike() {
    let facet = FACET.replace("end", "end ").replace("1e0", "1,5");
    assert_eq!(
        read_as(Format::Stl, format!("solid\n{facet}{facet}end solid a")).unwrap().model.area(),
        1.5
    );
}

#[test]
fn both_kinds_of_triangle_colour_are_read() {
    for (header, bits) in [(&b"VisCAM"[..], 0xFC00_u16), (b"COLOR=\0\0\xFF\xFF", 0x001F)] {
        let mut bytes = cube().1;
        bytes[..header.len()].copy_from_slice(header);
        bytes[132..134].copy_from_slice(&bits.to_le_bytes());
        let model = read_as(Format::Stl, bytes).unwrap().model;
        assert_eq!(model.parts[0].mesh.colors().unwrap()[2], [1.0, 0.0, 0.0, 1.0]);
    }
}
