use std::assert_matches;
use std::f64::consts::PI;

use approx::assert_relative_eq;
use twizzle::shapes::{self, Bar};
use twizzle::{Error, Mesh};

use crate::common::*;

#[test]
fn solids_are_closed_and_have_their_textbook_volume() {
    let rounded = 0.8 * 1.8 * 2.8
        + 0.2 * (0.8 * 1.8 + 1.8 * 2.8 + 2.8 * 0.8)
        + PI * 0.01 * 5.4
        + 4.0 / 3.0 * PI * 0.001;
    let solids = [
        (shapes::sphere(2.0, 200, 100), 4.0 / 3.0 * PI * 8.0),
        (shapes::torus(2.0, 0.5, 200, 100), 2.0 * PI * PI * 2.0 * 0.25),
        (shapes::tube(2.0, 1.5, 3.0, 200, 3), PI * (4.0 - 2.25) * 3.0),
        (Bar::new([1.0, 2.0, 3.0]).with_layers(7).with_columns(3).mesh(), 6.0),
        (
            Bar::new([1.0, 2.0, 3.0]).with_layers(7).with_columns(3).with_rounding(0.1).mesh(),
            rounded,
        ),
    ];
    for (solid, expected) in solids {
        let solid = solid.unwrap();
        assert!(is_closed(&solid));
        assert_relative_eq!(volume(&solid), expected, max_relative = 1e-3);
        assert_normals_face_the_front(&solid);
    }
}

fn assert_normals_face_the_front(mesh: &Mesh) {
    for triangle in mesh.triangles() {
        let [a, b, c] = triangle.map(|i| wide(mesh.positions()[i as usize]));
        let front = (b - a).cross(&(c - a)).normalize();
        assert!(
            triangle.iter().all(|&i| wide(mesh.normals().unwrap()[i as usize]).dot(&front) > 0.98)
        );
    }
}

#[test]
fn a_plane_faces_up() {
    let plane = shapes::plane([2.0, 3.0], [4, 5]).unwrap();
    assert_eq!(plane.triangles().len(), 40);
    assert_relative_eq!(plane.area(), 6.0, epsilon = 1e-6);
    assert_normals_face_the_front(&plane);
}

#[test]
fn each_quad_of_the_classic_bar_shows_the_whole_texture() {
    let bar = Bar::new([0.5, 1.5, 0.5])
        .with_layers(6)
        .with_caps(false)
        .with_texture_per_layer(true)
        .mesh()
        .unwrap();
    assert_eq!(bar.triangles().len(), 48);
    assert_eq!(
        bar.positions()[..4],
        [[-0.25, 0.75, 0.25], [0.25, 0.75, 0.25], [-0.25, 0.5, 0.25], [0.25, 0.5, 0.25]]
    );
    assert!(
        bar.uvs()
            .unwrap()
            .chunks(4)
            .all(|quad| quad == [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]])
    );
}

#[test]
fn a_random_cloud_follows_its_seed_and_fills_its_cube() {
    let cloud = shapes::random_cloud(8000, 7.0, 1).unwrap();
    assert_eq!(cloud, shapes::random_cloud(8000, 7.0, 1).unwrap());
    assert_ne!(cloud, shapes::random_cloud(8000, 7.0, 2).unwrap());
    assert!(cloud.positions().as_flattened().iter().all(|value| (-7.0..7.0).contains(value)));
    let in_one_corner =
        cloud.positions().iter().filter(|point| point.iter().all(|&value| value > 0.0)).count();
    assert!((900..1100).contains(&in_one_corner));
}

#[test]
fn impossible_shapes_and_meshes_are_refused() {
    assert!(shapes::sphere(f32::NAN, 8, 8).is_err());
    assert!(shapes::torus(1.0, 0.1, 2, 8).is_err());
    assert!(shapes::tube(1.0, 1.0, 1.0, 8, 1).is_err());
    assert!(Bar::new([1.0; 3]).with_layers(0).mesh().is_err());
    assert_matches!(shapes::plane([1.0; 2], [u32::MAX; 2]), Err(Error::Limit { .. }));
    assert_eq!(
        Mesh::new(points(3, 1), vec![[0, 1, 3]]),
        Err(Error::Index { index: 3, vertices: 3 })
    );
    assert_eq!(
        Mesh::cloud(vec![[0.0; 3], [0.0, f32::NAN, 0.0]]),
        Err(Error::NotFinite { what: "position", index: 1 })
    );
    assert!(Mesh::cloud(points(3, 1)).unwrap().with_normals(points(2, 1)).is_err());
}
