//! Every reader and writer, in memory, beside other crates' readers.

use std::fmt::Write;

use criterion::Criterion;
use ply_rs_bw::parser::{Parser, Reader};
use ply_rs_bw::ply::{Property, PropertyAccess, PropertyAccessResult};
use twizzle::formats::{Format, NoCompanions};
use twizzle::{Mesh, Model, shapes};
use twizzle_benches::time;

const TRIANGLES: usize = 1_310_720;
const POINTS: usize = 1_000_000;

fn torus() -> Mesh {
    shapes::torus(0.7, 0.3, 1024, 640).unwrap()
}

fn bare() -> Model {
    let torus = torus();
    Mesh::new(torus.positions().to_vec(), torus.triangles().to_vec()).unwrap().into()
}

fn scan() -> Model {
    let colors = twizzle_benches::points(POINTS, 2)
        .iter()
        .map(|&[r, g, b]| [r.abs(), g.abs(), b.abs(), 1.0])
        .collect();
    shapes::random_cloud(POINTS, 50.0, 1).unwrap().with_colors(colors).unwrap().into()
}

fn written(format: Format, model: &Model) -> Vec<u8> {
    let mut bytes = Vec::new();
    format.write(model, &mut bytes, &mut NoCompanions).unwrap();
    bytes
}

/// Text with six decimals, as exporters write it.
fn indexed_text(header: String, vertex: &str, face: &str, first: u32) -> Vec<u8> {
    let mesh = torus();
    let mut text = header;
    for [x, y, z] in mesh.positions().iter() {
        writeln!(text, "{vertex}{x:.6} {y:.6} {z:.6}").unwrap();
    }
    for [a, b, c] in mesh.triangles().iter().map(|triangle| triangle.map(|i| i + first)) {
        writeln!(text, "{face}{a} {b} {c}").unwrap();
    }
    text.into()
}

fn text_ply() -> Vec<u8> {
    let header = format!(
        "ply\nformat ascii 1.0\nelement vertex {}\nproperty float x\nproperty float y\nproperty float z\n\
         element face {TRIANGLES}\nproperty list uchar int vertex_indices\nend_header\n",
        torus().positions().len()
    );
    indexed_text(header, "", "3 ", 0)
}

fn text_stl() -> Vec<u8> {
    let mesh = torus();
    let mut text = "solid torus\n".to_owned();
    for triangle in mesh.triangles() {
        text += "facet normal 0.000000e0 0.000000e0 1.000000e0\n outer loop\n";
        for [x, y, z] in triangle.map(|i| mesh.positions()[i as usize]).iter() {
            writeln!(text, "  vertex {x:.6e} {y:.6e} {z:.6e}").unwrap();
        }
        text += " endloop\nendfacet\n";
    }
    (text + "endsolid torus\n").into()
}

/// A vertex or a triangle as ply-rs-bw reads it fastest: straight into fields.
#[derive(Default)]
struct TypedElement {
    position: [f32; 3],
    color: [u8; 3],
    corners: [i32; 3],
}

impl PropertyAccess for TypedElement {
    fn new() -> Self {
        Self::default()
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        match (name, property) {
            ("x", Property::Float(value)) => self.position[0] = value,
            ("y", Property::Float(value)) => self.position[1] = value,
            ("z", Property::Float(value)) => self.position[2] = value,
            ("red", Property::UChar(value)) => self.color[0] = value,
            ("green", Property::UChar(value)) => self.color[1] = value,
            ("blue", Property::UChar(value)) => self.color[2] = value,
            (_, Property::ListInt(corners)) => self.corners.copy_from_slice(&corners),
            _ => return PropertyAccessResult::Ignored,
        }
        PropertyAccessResult::Set
    }
}

fn read_typed_ply(bytes: &[u8]) {
    let parser = Parser::<TypedElement>::new();
    let mut reader = Reader::new(bytes);
    let header = parser.read_header(&mut reader).unwrap();
    for element in header.elements.values() {
        std::hint::black_box(
            parser.read_payload_for_element(&mut reader, element, &header).unwrap(),
        );
    }
}

type Peer = Option<(&'static str, fn(&[u8]))>;

fn read(
    criterion: &mut Criterion,
    group: &str,
    size: usize,
    format: Format,
    bytes: fn() -> Vec<u8>,
    peer: Peer,
) {
    time(criterion, (group, "twizzle", size), || {
        let bytes = bytes();
        move || format.read(&bytes, &mut NoCompanions).unwrap()
    });
    if let Some((name, peer)) = peer {
        time(criterion, (group, name, size), || {
            let bytes = bytes();
            move || peer(&bytes)
        });
    }
}

fn main() {
    let criterion = &mut twizzle_benches::criterion().sample_size(10);
    let obj: Peer = Some(("mesh_loader", |bytes| {
        drop(mesh_loader::obj::from_slice(bytes, None, |_| Ok::<&[u8], _>(&[])).unwrap());
    }));
    let stl: Peer =
        Some(("mesh_loader", |bytes| drop(mesh_loader::stl::from_slice(bytes).unwrap())));
    let ply: Peer = Some(("ply_rs_bw", read_typed_ply));
    read(
        criterion,
        "read_obj",
        TRIANGLES,
        Format::Obj,
        || indexed_text(String::new(), "v ", "f ", 1),
        obj,
    );
    read(
        criterion,
        "read_obj_textured",
        TRIANGLES,
        Format::Obj,
        || written(Format::Obj, &torus().into()),
        obj,
    );
    read(criterion, "read_ply", TRIANGLES, Format::Ply, || written(Format::Ply, &bare()), ply);
    read(criterion, "read_ply_text", TRIANGLES, Format::Ply, text_ply, ply);
    read(criterion, "read_ply_scan", POINTS, Format::Ply, || written(Format::Ply, &scan()), ply);
    read(criterion, "read_stl", TRIANGLES, Format::Stl, || written(Format::Stl, &bare()), stl);
    read(criterion, "read_stl_text", TRIANGLES, Format::Stl, text_stl, stl);
    read(criterion, "read_xyz", POINTS, Format::Xyz, || written(Format::Xyz, &scan()), None);
    read(
        criterion,
        "read_glb",
        TRIANGLES,
        Format::Glb,
        || written(Format::Glb, &torus().into()),
        None,
    );

    let writers: [(_, _, _, fn() -> Model); 5] = [
        ("write_obj", TRIANGLES, Format::Obj, bare),
        ("write_ply", TRIANGLES, Format::Ply, bare),
        ("write_stl", TRIANGLES, Format::Stl, bare),
        ("write_xyz", POINTS, Format::Xyz, scan),
        ("write_glb", TRIANGLES, Format::Glb, || torus().into()),
    ];
    for (group, size, format, model) in writers {
        time(criterion, (group, "twizzle", size), || {
            let model = model();
            let mut bytes = Vec::new();
            move || {
                bytes.clear();
                format.write(&model, &mut bytes, &mut NoCompanions).unwrap()
            }
        });
    }
    criterion.final_summary();
}
