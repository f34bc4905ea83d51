//! A solid stays a solid, or says where it runs into itself.

use std::f64::consts::PI;

use twizzle::deform::{Extent, Step};
use twizzle::formats::Format;
use twizzle::refine::crossings;
use twizzle::shapes::{self, Bar};
use twizzle::{Axis, Deformer, Mesh, Model, Refiner};

use crate::common::*;

fn bar() -> Model {
    Bar::new([60.0, 2.0, 5.0]).mesh().unwrap().into()
}

/// The deformed model, and where it runs into itself.
fn shaped(mut model: Model, steps: &str) -> (Model, Vec<[f32; 3]>) {
    let steps: Vec<Step> = steps.split(' ').map(|step| step.parse().unwrap()).collect();
    let stack = Step::place_all(&steps, &model, Extent::Surface).unwrap().0;
    let report = Refiner::fit(&model).subdivide(&stack, &mut model).unwrap();
    let crossings = report.crossings(&model).unwrap();
    report.deform(&mut model).unwrap();
    (model, crossings)
}

/// The handles of one closed piece, as a slicer would find it.
fn holes(model: &Model) -> isize {
    let mesh = Shelf::round_trip(Format::Stl, model).parts.remove(0).mesh;
    assert!(is_closed(&mesh));
    let places = std::collections::HashSet::<_>::from_iter(
        mesh.positions().iter().map(|point| point.map(|at| (at + 0.0).to_bits())),
    );
    1 - (places.len() as isize - mesh.triangles().len() as isize / 2) / 2
}

#[test]
fn ends_that_meet_are_welded() {
    let square = "point=0/0/0,point=30/0/0,point=30/9/30,point=0/0/30,point=0/0/0";
    for steps in [
        "bend:360",
        "wrap:25,turns=1",
        "twist:180 bend:360",
        "bend:360 noise:0.3,wavelength=8",
        &format!("path:1,{square}"),
        &format!("path:1,{square},roll=0/180"),
        &format!("path:1,{square},fit=repeat"),
    ] {
        let (ring, crossings) = shaped(bar(), steps);
        assert!(holes(&ring) == 1 && crossings.is_empty(), "{steps}");
    }
    approx::assert_relative_eq!(
        shaped(bar(), "wrap:25,turns=1").0.volume().unwrap(),
        PI * 27.0 * 10.0,
        max_relative = 0.006
    );
    assert_eq!(holes(&shaped(bar(), "bend:359").0), 0);
}

#[test]
fn ends_with_other_vertices_are_welded_too_and_share_them_in_the_file() {
    // Only one end has a vertex in the middle of its lower edge.
    let corners = "v 0 0 0\nv 0 0 4\nv 0 2 0\nv 50 0 0\nv 50 0 4\nv 50 2 0\nv 50 0 1\n";
    let faces = "f 1 2 3\nf 4 6 7\nf 7 6 5\nf 1 4 7\nf 1 7 2\nf 2 7 5\nf 2 5 6 3\nf 1 3 6 4\n";
    let prism = read_as(Format::Obj, format!("{corners}{faces}")).unwrap().model;
    let ring = shaped(prism, "bend:360").0;
    assert_eq!(holes(&ring), 1);
    for format in [Format::Obj, Format::Ply] {
        let mesh = Shelf::round_trip(format, &ring).parts.remove(0).mesh;
        assert_eq!(2 * mesh.positions().len(), mesh.triangles().len());
    }
}

#[test]
fn shells_that_overlap_at_the_ends_are_each_welded() {
    let mut model = bar();
    model.parts.push(Bar::new([60.0, 3.0, 1.3]).mesh().unwrap().into());
    let (rings, crossings) = shaped(model, "path:1,radius=40,pitch=0,turns=1,fit=repeat");
    assert!(
        crossings.is_empty()
            && rings.parts.iter().all(|part| holes(&part.mesh.clone().into()) == 1)
    );
}

#[test]
fn a_ring_that_is_shaped_further_has_flat_sides_that_all_face_out() {
    let ring = shaped(bar(), "wrap:18,turns=1 twist:10,axis=z").0;
    for [a, b, c] in
        triangles(&ring).into_iter().filter(|corners| corners.iter().all(|corner| corner.z == 2.5))
    {
        assert!((b - a).cross(&(c - a)).z > 0.0);
    }
    let ball = Deformer::spherify(1.0, [0.0; 3], 2.0).unwrap();
    assert!(
        twizzle::refine::folds(&ball, &shapes::sphere(1.0, 30, 20).unwrap().into())
            .unwrap()
            .is_empty()
    );
}

#[test]
fn repeats_join_into_one_piece_that_fills_the_path() {
    let (rail, crossings) = shaped(bar(), "bulge:0.5 path:1,point=0/0/0,point=250/0/0,fit=repeat");
    assert!(holes(&rail) == 0 && crossings.is_empty());
    // A parabolic bulge of a half has a mean square of 1.8.
    approx::assert_relative_eq!(rail.volume().unwrap(), 250.0 * 10.0 * 1.8, max_relative = 0.006);
    let waists =
        rail.parts[0].mesh.positions().iter().filter(|point| (point[0] % 62.5).abs() < 1e-3);
    assert!(waists.clone().count() >= 16 && waists.clone().all(|point| point[2].abs() < 2.501));
}

#[test]
fn an_end_that_comes_to_a_point_has_one_tip() {
    for steps in ["taper:-1", "taper:-1 twist:200", "profile:1,scales=0/2/0", "path:1,scales=1/0"] {
        let (spike, crossings) = shaped(bar(), steps);
        assert!(holes(&spike) == 0 && crossings.is_empty(), "{steps}");
    }
}

#[test]
fn a_solid_that_runs_into_itself_is_found_where_it_does() {
    let (_, found) = shaped(bar(), "bend:400,toward=y");
    // The overlap is the first 40° of a ring whose radius is 8.6, from x = -30.
    assert!(
        !found.is_empty()
            && found.iter().all(|point| (-30.1..-23.0).contains(&point[0]) && point[1] < 3.0)
    );
    for steps in [
        "path:1,radius=4,pitch=1.5",
        "wrap:10",
        "path:1,radius=30,pitch=1,turns=2,fit=repeat",
        "twist:90 bend:450",
    ] {
        assert!(!shaped(bar(), steps).1.is_empty(), "{steps}");
    }
    for steps in ["bend:340", "twist:2000", "path:1,radius=6,pitch=3"] {
        assert!(shaped(bar(), steps).1.is_empty(), "{steps}");
    }
    let layered = Model::from(Bar::new([1.0, 30.0, 1.0]).with_layers(50).mesh().unwrap());
    let coil = Deformer::bend(7.0, Axis::fit(&layered).unwrap()).unwrap();
    assert!(!crossings(&coil, &layered).unwrap().is_empty());
    // A dense mesh gets a quick look first, which must miss nothing.
    let dense = Model::from(Bar::new([1.0, 30.0, 1.0]).with_layers(2000).mesh().unwrap());
    for (angle, meets) in [(0.5, false), (6.27, false), (6.3, true)] {
        let coil = Deformer::bend(angle, Axis::fit(&dense).unwrap()).unwrap();
        assert_eq!(!crossings(&coil, &dense).unwrap().is_empty(), meets, "{angle}");
    }
}

#[test]
fn crossings_that_the_input_had_are_not_blamed() {
    let mut model = bar();
    model.parts.push(shapes::sphere(3.0, 9, 7).unwrap().into());
    model.parts.push(Bar::new([20.0, 2.0, 8.0]).mesh().unwrap().into());
    assert!(model.is_closed() && shaped(model.clone(), "bend:200").1.is_empty());
    model.parts.push(Bar::new([60.0, 3.0, 1.0]).mesh().unwrap().into());
    assert!(shaped(model, "path:1,radius=40,pitch=0,turns=1,fit=repeat").1.is_empty());
}

#[test]
fn a_model_with_a_hole_or_a_turned_face_is_not_closed() {
    let cube = Bar::new([1.0, 2.0, 3.0]).mesh().unwrap();
    let with = |edit: fn(&mut Vec<[u32; 3]>)| {
        let mut triangles = cube.triangles().to_vec();
        edit(&mut triangles);
        Model::from(Mesh::new(cube.positions().to_vec(), triangles).unwrap()).volume()
    };
    assert_eq!(with(|_| ()), Some(6.0));
    assert_eq!(
        [with(|all| all.truncate(11)), with(|all| all[0].reverse()), with(Vec::clear)],
        [None; 3]
    );
}
