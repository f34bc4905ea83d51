use proptest::prelude::*;
use twizzle::nalgebra::{Orthographic3, Perspective3, Point3};
use twizzle::view::{Camera, Orbit, Projection};
use twizzle::{Bounds, Up};

use crate::common::*;

#[test]
fn projections_match_the_usual_ones() {
    let camera =
        |projection| Camera { view: Default::default(), projection, near: 0.1, far: 100.0 };
    let perspective =
        camera(Projection::Perspective { field_of_view: 0.8 }).projection_matrix([640, 480]);
    approx::assert_relative_eq!(
        perspective,
        Perspective3::new(4.0 / 3.0, 0.8, 0.1, 100.0).into_inner(),
        epsilon = 1e-6
    );
    let orthographic =
        camera(Projection::Orthographic { half_extent: 2.0 }).projection_matrix([100, 300]);
    approx::assert_relative_eq!(
        orthographic,
        Orthographic3::new(-2.0, 2.0, -6.0, 6.0, 0.1, 100.0).into_inner(),
        epsilon = 1e-6
    );
}

proptest! {
    #![proptest_config(cases(100))]

    #[test]
    fn framing_shows_everything_upright(scale in -6..9, yaw in -7.0..7_f32, size in [1..999_u32, 1..999_u32], z_up: bool) {
        let cloud: Vec<_> = points(20, 3).iter().map(|point| point.map(|value| (value + 3.0) * 10_f32.powi(scale))).collect();
        let (up, above) = if z_up { (Up::Z, [0.0, 0.0, 1.0]) } else { (Up::Y, [0.0, 1.0, 0.0]) };
        let camera = Orbit { yaw, ..Orbit::framing(Bounds::of(&cloud).unwrap(), up) }.camera();
        for point in cloud {
            prop_assert!(camera.projection_matrix(size).transform_point(&(camera.view * Point3::from(point))).coords.amax() <= 1.0);
        }
        prop_assert!((camera.view * Point3::from(above).coords).y > 0.9);
    }
}

#[test]
fn a_bare_cloud_is_shown_with_normals_that_follow_its_surface() {
    let ball = twizzle::sample::Sampler::new(2000)
        .sample(&twizzle::shapes::sphere(1.0, 64, 32).unwrap().into())
        .unwrap();
    let bare = twizzle::Mesh::cloud(ball.to_cloud().positions().to_vec()).unwrap();
    let act = twizzle::show::Act::new(bare.into(), Vec::new()).unwrap();
    let cloud = &act.model().parts[0].mesh;
    assert_eq!(cloud.normals().unwrap().len(), 2000);
    for (&point, &normal) in cloud.positions().iter().zip(cloud.normals().unwrap()) {
        assert!(Point3::from(point).coords.dot(&Point3::from(normal).coords) > 0.98);
    }
}
