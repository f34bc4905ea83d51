use std::f32::consts::FRAC_PI_2;

use proptest::prelude::*;
use twizzle::nalgebra::Rotation3;
use twizzle::shapes::Bar;
use twizzle::{Axis, Deform, Deformer, Model};

use crate::common::*;

fn apply(deformer: &Deformer, points: &[[f32; 3]]) -> Vec<[f32; 3]> {
    let mut out = vec![[f32::NAN; 3]; points.len()];
    deformer.apply(points, &mut out).unwrap();
    out
}

#[test]
fn a_positive_angle_is_right_handed() {
    let twist = Deformer::twist(FRAC_PI_2, Axis::Z.with_range(0.0..1.0).unwrap()).unwrap();
    let moved = apply(&twist, &[[1.0, 0.0, -1.0], [1.0, 0.0, 1.0], [1.0, 0.0, 5.0]]);
    let expected = [[1.0, 0.0, -1.0], [0.0, 1.0, 1.0], [0.0, 1.0, 5.0]];
    approx::assert_abs_diff_eq!(moved.as_flattened(), expected.as_flattened(), epsilon = 1e-6);
}

#[test]
fn the_classic_candy_is_a_negative_open_ended_twist() {
    let y_start = -0.6;
    let y_span = 6.0;
    let angle_span = 17.0;
    let axis = Axis::Y.with_origin([0.0, y_start, 0.0]).unwrap().with_range(0.0..).unwrap();
    let cloud = points(500, 1);
    for (&[x, y, z], moved) in
        cloud.iter().zip(apply(&Deformer::twist_rate(-angle_span / y_span, axis).unwrap(), &cloud))
    {
        let a: f32 = if y > y_start { angle_span * (y - y_start) / y_span } else { 0.0 };
        assert!(
            (wide(moved) - wide([x * a.cos() - z * a.sin(), y, x * a.sin() + z * a.cos()])).norm()
                < 3e-6
        );
    }
}

#[test]
fn normals_on_the_ends_of_the_range_are_those_just_inside() {
    let mut model =
        Model::from(Bar::new([0.3, 0.7, 0.3]).with_layers(4).with_caps(false).mesh().unwrap());
    let axis = Axis::Y.with_origin([0.0, -0.35, 0.0]).unwrap().with_range(0.0..0.7).unwrap();
    Deformer::twist(3.0, axis).unwrap().deform(&mut model).unwrap();
    let tilts: Vec<f32> =
        model.parts[0].mesh.normals().unwrap().iter().map(|normal| normal[1].abs()).collect();
    assert!(tilts.iter().all(|tilt| tilt > &0.5 && (tilt - tilts[0]).abs() < 1e-5), "{tilts:?}");
}

#[test]
fn any_length_alignment_and_thread_count_gives_the_same_bits() {
    let twist = Deformer::twist_rate(2.0, Axis::new([0.1; 3], [1.0, 2.0, 3.0]).unwrap()).unwrap();
    let cloud = points(200_003, 1);
    let whole = with_threads(1, || apply(&twist, &cloud));
    assert_eq!(whole, with_threads(5, || apply(&twist, &cloud)));
    for length in (0..70).chain([600, 1111]) {
        assert_eq!(apply(&twist, &cloud[length..2 * length]), whole[length..2 * length]);
    }
}

#[test]
fn faulty_parameters_are_refused() {
    assert!(Axis::new([0.0; 3], [0.0; 3]).is_err());
    assert!(Axis::new([f32::NAN; 3], [1.0; 3]).is_err());
    assert!(Axis::Y.with_range(1.0..1.0).is_err());
    assert!(Axis::Y.with_range(f32::NAN..).is_err());
    assert!(Axis::Y.with_toward([0.0, -2.0, 0.0]).is_err());
    assert!(Deformer::twist(1.0, Axis::Y).is_err());
    assert!(Deformer::twist_rate(f32::INFINITY, Axis::Y).is_err());
    let short = Deformer::twist_rate(1.0, Axis::Y).unwrap().apply(&points(3, 1), &mut points(2, 1));
    assert_eq!(short.unwrap_err().to_string(), "expected 3 output positions, but got 2");
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn twist_is_a_rotation_about_the_axis(
        direction in prop_oneof![[-1..=1, -1..=1, -1..=1].prop_map(|d| d.map(|v| v as f32)), [-1.0..1_f32, -1.0..1_f32, -1.0..1_f32]],
        origin in [-1.0..1_f32, -1.0..1_f32, -1.0..1_f32],
        (low, length, angle) in (-1.5..1_f32, 0.3..2_f32, -9.0..9_f32),
    ) {
        prop_assume!(direction != [0.0; 3]);
        let twist = Deformer::twist(angle, Axis::new(origin, direction).unwrap().with_range(low..low + length).unwrap()).unwrap();
        let (axis, origin, low, high) = (wide(direction).normalize(), wide(origin), f64::from(low), f64::from(low + length));
        let exact = |p: V| {
            let along = (p - origin).dot(&axis).clamp(low, high) - 0_f64.clamp(low, high);
            origin + Rotation3::new(axis * (f64::from(angle / length) * along)) * (p - origin)
        };
        let (cloud, normals) = (points(50, 1), directions(50, 2));
        let (mut moved, mut turned) = (cloud.clone(), cloud.clone());
        twist.apply_with_normals(&cloud, &normals, &mut moved, &mut turned).unwrap();
        prop_assert_eq!(&moved, &apply(&twist, &cloud));
        for i in 0..cloud.len() {
            let (p, n) = (wide(cloud[i]), wide(normals[i]));
            prop_assert!((wide(moved[i]) - exact(p)).norm() < 3e-5);
            let u = n.cross(&V::new(0.3, 0.5, 0.8)).normalize();
            let slope = |d: V| exact(p + d * 1e-7) - exact(p - d * 1e-7);
            prop_assert!((wide(turned[i]) - slope(u).cross(&slope(n.cross(&u))).normalize()).norm() < 1e-4);
        }
    }
}
