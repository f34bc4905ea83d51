//! Solid morphs, against the volumes and distances of shapes that are known exactly.

use std::collections::HashMap;
use std::f64::consts::PI;
use std::ops::ControlFlow;

use proptest::prelude::*;
use twizzle::formats::Format;
use twizzle::sample::{Sampler, Shape};
use twizzle::shapes::{self, Bar};
use twizzle::solid::{SolidFrame, SolidSequence};
use twizzle::{Choreography, Error, Image, Mesh, Model, Sequence};

use crate::common::*;

fn plan() -> Choreography {
    Choreography::default()
        .with_resolution(40)
        .with_fit(false)
        .with_paint(false)
        .with_looping(false)
}

fn moved(mesh: Mesh, by: [f32; 3]) -> Mesh {
    let positions =
        mesh.positions().iter().map(|point| [0, 1, 2].map(|axis| point[axis] + by[axis])).collect();
    mesh.with_positions(positions).unwrap()
}

fn ball(radius: f32, at: [f32; 3]) -> Mesh {
    moved(shapes::sphere(radius, 48, 24).unwrap(), at)
}

fn block(size: [f32; 3], at: [f32; 3]) -> Mesh {
    moved(Bar::new(size).mesh().unwrap(), at)
}

fn all(meshes: impl IntoIterator<Item = Mesh>) -> Shape {
    Model::new(meshes.into_iter().flat_map(|mesh| Model::from(mesh).parts).collect()).into()
}

/// The in-between, which must be closed and manifold by its indices, with no two vertices in one place.
fn between(from: impl Into<Shape>, to: impl Into<Shape>, t: f32) -> Mesh {
    let sequence = SolidSequence::new(&[from.into(), to.into()], &plan()).unwrap();
    let mesh = sequence.morphs()[0].mesh_at(t, &mut SolidFrame::default()).unwrap().clone();
    assert_manifold(&mesh);
    mesh
}

fn solid(shape: impl Into<Shape>) -> Mesh {
    between(shape, ball(1.0, [0.0; 3]), 0.0)
}

fn assert_manifold(mesh: &Mesh) {
    // For each vertex, where each of its triangles leads round it.
    let mut rings = vec![HashMap::new(); mesh.positions().len()];
    for &[a, b, c] in mesh.triangles() {
        for [vertex, from, to] in [[a, b, c], [b, c, a], [c, a, b]] {
            assert_eq!(
                rings[vertex as usize].insert(from, to),
                None,
                "an edge is used twice one way"
            );
        }
    }
    for ring in rings {
        let first = *ring.keys().next().expect("every vertex is used");
        let walk = std::iter::successors(Some(ring[&first]), |at| (*at != first).then(|| ring[at]));
        assert_eq!(walk.count(), ring.len(), "a vertex has one closed fan");
    }
    let places = std::collections::HashSet::<[u32; 3]>::from_iter(
        mesh.positions().iter().map(|point| point.map(f32::to_bits)),
    );
    assert_eq!(places.len(), mesh.positions().len());
}

/// Twice the pieces, less twice the holes.
fn euler(mesh: &Mesh) -> isize {
    mesh.positions().len() as isize - mesh.triangles().len() as isize / 2
}

fn assert_near(found: f64, expected: f64, share: f64) {
    assert!((found / expected - 1.0).abs() < share, "{found} is not {expected}");
}

#[test]
fn a_ball_travels_and_keeps_its_volume_and_its_normals() {
    let mesh = between(ball(0.5, [-3.0, 0.0, 0.0]), ball(0.5, [5.0, 0.0, 0.0]), 0.25);
    assert_near(volume(&mesh), PI / 6.0, 0.03);
    for (&point, &normal) in mesh.positions().iter().zip(mesh.normals().unwrap()) {
        let offset = wide(point) + V::x();
        assert_near(offset.norm(), 0.5, 0.03);
        assert!(offset.normalize().dot(&wide(normal)) > 0.98);
    }
}

#[test]
fn holes_open_and_pieces_split() {
    let ring = || shapes::torus(1.0, 0.35, 48, 24).unwrap();
    assert_eq!([0.02, 0.98].map(|t| euler(&between(ball(1.0, [0.0; 3]), ring(), t))), [2, 0]);
    let pair = || all([ball(0.5, [-0.9, 0.0, 0.0]), ball(0.5, [0.9, 0.0, 0.0])]);
    assert_eq!([0.02, 0.98].map(|t| euler(&between(ball(0.6, [0.0; 3]), pair(), t))), [2, 4]);
}

#[test]
fn a_limb_travels_and_stays_attached() {
    let mast = |x| {
        all([block([1.6, 0.8, 0.8], [0.0, -0.6, 0.0]), block([0.15, 1.3, 0.15], [x, 0.35, 0.0])])
    };
    let mesh = between(mast(-0.5), mast(0.5), 0.5);
    let tip = mesh.positions().iter().max_by(|a, b| a[1].total_cmp(&b[1])).unwrap();
    assert!(tip[1] > 0.8 && tip[0].abs() < 0.2, "{tip:?}");
    let mut is_reached = Vec::from_iter(mesh.positions().iter().map(|point| point == tip));
    let is_frontier = |is_reached: &[bool], [a, b, c]: [u32; 3]| {
        [b, c].iter().any(|&other| is_reached[other as usize] != is_reached[a as usize])
    };
    while mesh.triangles().iter().any(|&triangle| is_frontier(&is_reached, triangle)) {
        for &triangle in mesh.triangles() {
            if is_frontier(&is_reached, triangle) {
                for vertex in triangle {
                    is_reached[vertex as usize] = true;
                }
            }
        }
    }
    assert!(!is_reached.contains(&false), "it is in one piece");
}

#[test]
fn broken_meshes_become_the_solids_that_they_look_like() {
    let whole = ball(1.0, [0.0; 3]);
    let with = |triangles: Vec<[u32; 3]>| Mesh::new(whole.positions().to_vec(), triangles).unwrap();
    let reversed = Vec::from_iter(whole.triangles().iter().map(|&[a, b, c]| [a, c, b]));
    let is_kept = |triangle: &[u32; 3]| whole.positions()[triangle[0] as usize][0] < 0.9;
    let hollow = Mesh::new(ball(0.8, [0.0; 3]).positions().to_vec(), reversed.clone()).unwrap();
    let cases = [
        ("inside out", all([with(reversed.clone())])),
        ("with a hole", all([with(whole.triangles().iter().copied().filter(is_kept).collect())])),
        ("two-sided", all([whole.clone(), with(reversed)])),
        ("round another", all([whole.clone(), block([1.0; 3], [0.0; 3])])),
        ("hollow, with a core", all([whole.clone(), hollow, ball(0.4, [0.0; 3])])),
        ("a scan", Sampler::new(4000).sample(&whole.clone().into()).unwrap().into()),
    ];
    for (name, shape) in cases {
        let mesh = between(shape, whole.clone(), 0.3);
        assert_eq!(euler(&mesh), 2, "{name}");
        let worst = mesh
            .positions()
            .iter()
            .map(|&point| (wide(point).norm() - 1.0).abs())
            .fold(0.0, f64::max);
        assert!(worst < 0.1, "{name}: {worst}");
    }
}

#[test]
fn a_sheet_gets_a_thickness_and_a_block_gets_none() {
    let sheet = solid(shapes::plane([2.0, 1.0], [1, 1]).unwrap());
    assert_eq!(euler(&sheet), 2);
    assert_near(sheet.bounds().unwrap().size().min().into(), 2.2 * 2.0 / 40.0, 0.1);
    assert_near(volume(&solid(block([2.0, 1.0, 1.5], [0.0; 3]))), 3.0, 0.01);
}

#[test]
fn a_picture_becomes_a_slab_of_its_figure_in_its_colours() {
    let is_ring = |x: u32, y: u32| (20.0..45.0).contains(&(x as f32 - 60.0).hypot(y as f32 - 50.0));
    let picture =
        Image::from_fn(200, 100, |x, y| if is_ring(x, y) { [255, 0, 0, 255] } else { [255; 4] });
    let mesh = solid(picture.unwrap());
    let bounds = mesh.bounds().unwrap();
    assert_eq!(euler(&mesh), 0);
    assert!((wide(bounds.center()) - V::new(60.5, 49.5, 0.0)).norm() < 1.0, "{bounds:?}");
    assert_near(bounds.size().x.into(), 90.0, 0.03);
    assert!(mesh.colors().unwrap().iter().all(|color| color[0] > 0.95 && color[1] < 0.2));
}

#[test]
fn colours_of_materials_and_vertices_mix() {
    let mut red = Model::from(ball(1.0, [0.0; 3]));
    red.parts[0].material.color = [1.0, 0.0, 0.0, 1.0];
    let blue = block([1.0; 3], [0.0; 3]);
    let blue =
        blue.clone().with_colors(vec![[0.0, 0.0, 1.0, 1.0]; blue.positions().len()]).unwrap();
    for color in between(red, blue, 0.25).colors().unwrap() {
        approx::assert_abs_diff_eq!(color[..], [0.75, 0.0, 0.25, 1.0], epsilon = 0.01);
    }
}

#[test]
fn the_colour_under_what_alpha_cuts_away_is_never_shown() {
    use twizzle::model::{Alpha, Filter, Texture, Wrap};
    let image =
        Image::from_fn(8, 8, |x, _| if x % 4 == 0 { [0; 4] } else { [0, 255, 0, 255] }).unwrap();
    let mut model = Model::from(ball(1.0, [0.0; 3]));
    let material = &mut model.parts[0].material;
    material.texture =
        Some(Texture { image: image.into(), wrap: [Wrap::Repeat; 2], filter: Filter::Nearest });
    material.alpha = Alpha::Mask(0.5);
    assert!(solid(model).colors().unwrap().iter().all(|color| color[1] > 0.99 && color[0] < 0.01));
}

#[test]
fn shapes_are_turned_to_agree_unless_told_otherwise() {
    let along_x = all([block([3.0, 1.0, 1.0], [0.0; 3]), ball(0.7, [1.5, 1.0, 0.0])]);
    let along_z = all([block([1.0, 1.0, 3.0], [0.0; 3]), ball(0.7, [0.0, 1.0, 1.5])]);
    let shapes = [along_x, along_z, ball(1.0, [0.0; 3]).into()];
    let plan = plan().with_fit(true).with_points(500);
    let solid = SolidSequence::new(&shapes, &plan).unwrap();
    assert_eq!(solid.turns(), [0.0, std::f32::consts::FRAC_PI_2, 0.0]);
    let [start, end] =
        [solid.morphs()[0].start(), solid.morphs()[0].end()].map(|model| model.bounds().unwrap());
    assert!((start.max - end.max).norm() < 1e-3);
    assert_eq!(Sequence::new(&shapes, &plan).unwrap().turns(), solid.turns());
    assert_eq!(
        Sequence::new(&shapes, &plan.with_turns([None, Some(0.0)])).unwrap().turns(),
        [0.0; 3]
    );
}

#[test]
fn what_cannot_be_solid_is_refused_and_a_job_can_be_cancelled() {
    let shapes = [ball(1.0, [0.0; 3]).into(), Mesh::cloud(points(100, 1)).unwrap().into()];
    let message = SolidSequence::new(&shapes, &plan()).unwrap_err().to_string();
    assert!(message.contains("point morph") && message.contains("shape 2"), "{message}");
    let shapes = [shapes[0].clone(), shapes[0].clone()];
    assert!(
        SolidSequence::new(&shapes, &plan().with_resolution(513))
            .unwrap_err()
            .to_string()
            .contains("513")
    );
    let stop = |share| if share > 0.5 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    assert_eq!(SolidSequence::with_progress(&shapes, &plan(), stop).unwrap_err(), Error::Cancelled);
}

#[test]
fn the_result_is_the_same_at_any_thread_count() {
    let make =
        || between(shapes::torus(1.0, 0.3, 32, 16).unwrap(), block([1.0, 2.0, 1.0], [0.0; 3]), 0.4);
    assert!(with_threads(1, make) == with_threads(3, make));
}

#[test]
fn a_flipbook_shows_one_closed_mesh_at_a_time_that_lies_on_the_in_between() {
    let shapes = [ball(1.0, [0.0; 3]).into(), ball(1.0, [4.0, 0.0, 0.0]).into()];
    let sequence =
        SolidSequence::new(&shapes, &plan().with_looping(true).with_resolution(64)).unwrap();
    let book = sequence.flipbook(|_| ControlFlow::Continue(())).unwrap();
    let pages = Vec::from_iter(
        book.models().map(|model| &model.parts[0].mesh).filter(|mesh| !mesh.targets().is_empty()),
    );
    for (number, mesh) in pages.iter().enumerate() {
        assert_manifold(mesh);
        for (target, share) in mesh.targets().iter().zip([0.0, 1.0]) {
            let center = V::x() * 4.0 * (number as f64 + share) / pages.len() as f64;
            for (vertex, delta) in target.deltas() {
                assert_near(
                    (wide(mesh.positions()[vertex as usize]) + wide(delta) - center).norm(),
                    1.0,
                    0.03,
                );
            }
        }
    }
    let mut bytes = Vec::new();
    Format::Glb.write_flipbook(&book, &mut bytes, &mut Shelf::default()).unwrap();
    assert!(pages.len() > 8 && bytes.len() < 10_000_000);
    // At rest, only the first model has any size.
    assert_near(read_as(Format::Glb, &bytes).unwrap().model.area(), 4.0 * PI, 0.01);
}

proptest! {
    #![proptest_config(cases(6))]

    #[test]
    fn any_triangles_give_manifold_in_betweens(seed: u64, t in 0.0..1.0_f32, count in 1..40_u32) {
        let soup = |seed| {
            let triangles = (0..count).map(|triangle| [0, 1, 2].map(|corner| 3 * triangle + corner)).collect();
            Mesh::new(points(3 * count as usize, seed), triangles).unwrap()
        };
        prop_assert!(volume(&between(soup(seed), soup(!seed), t)) > 0.0);
    }
}
