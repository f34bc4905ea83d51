//! Gaussian splats, against covariances and colours that are worked out here.

use proptest::prelude::*;
use twizzle::formats::Format;
use twizzle::nalgebra::{Matrix3, Quaternion, UnitQuaternion};
use twizzle::{Axis, Deform, Deformer, Model, Up};

use crate::common::*;
use crate::deformers::apply;

const CENTER: [f32; 3] = [0.3, 0.8, -0.2];

/// One splat with all three degrees of harmonics, as a training program saves it.
fn splat(seed: u64) -> Model {
    let family =
        |prefix: &'static str, count| (0..count).map(move |number| format!("{prefix}{number}"));
    let names = ["x", "y", "z", "opacity"].map(String::from).into_iter();
    let names = names
        .chain(family("f_dc_", 3))
        .chain(family("f_rest_", 45))
        .chain(family("scale_", 3))
        .chain(family("rot_", 4));
    let header: String = names.map(|name| format!("property float {name}\n")).collect();
    let values = CENTER
        .into_iter()
        .chain([0.0, 1.0, 0.0, -1.0])
        .chain(points(18, seed).into_flattened())
        .take(59);
    let row: String = values.map(|value| format!("{value} ")).collect();
    read_as(
        Format::Ply,
        format!("ply\nformat ascii 1.0\nelement vertex 1\n{header}end_header\n{row}"),
    )
    .unwrap()
    .model
}

fn value(model: &Model, prefix: &str, number: usize) -> f64 {
    let mut attributes = model.parts[0].mesh.attributes().iter();
    attributes.find(|attribute| attribute.name == format!("{prefix}{number}")).unwrap().values[0]
}

fn covariance(model: &Model) -> Matrix3<f64> {
    let [w, x, y, z] = [0, 1, 2, 3].map(|part| value(model, "rot_", part));
    let radii = V::from_fn(|axis, _| value(model, "scale_", axis).exp());
    let axes = UnitQuaternion::from_quaternion(Quaternion::new(w, x, y, z)).to_rotation_matrix()
        * Matrix3::from_diagonal(&radii);
    axes * axes.transpose()
}

/// The view-dependent part of green, by the real spherical harmonics with the Condon-Shortley phase.
fn green(model: &Model, direction: V) -> f64 {
    let [x, y, z]: [f64; 3] = direction.into();
    let scale = |over: f64, under: f64| (over / under / std::f64::consts::PI).sqrt();
    let basis = [
        -scale(3.0, 4.0) * y,
        scale(3.0, 4.0) * z,
        -scale(3.0, 4.0) * x,
        scale(15.0, 4.0) * x * y,
        -scale(15.0, 4.0) * y * z,
        scale(5.0, 16.0) * (3.0 * z * z - 1.0),
        -scale(15.0, 4.0) * x * z,
        scale(15.0, 16.0) * (x * x - y * y),
        -scale(35.0, 32.0) * y * (3.0 * x * x - y * y),
        scale(105.0, 4.0) * x * y * z,
        -scale(21.0, 32.0) * y * (5.0 * z * z - 1.0),
        scale(7.0, 16.0) * z * (5.0 * z * z - 3.0),
        -scale(21.0, 32.0) * x * (5.0 * z * z - 1.0),
        scale(105.0, 16.0) * z * (x * x - y * y),
        -scale(35.0, 32.0) * x * (x * x - 3.0 * y * y),
    ];
    basis.iter().zip(15..).map(|(basis, number)| basis * value(model, "f_rest_", number)).sum()
}

#[test]
fn the_base_colour_is_read_as_colour_and_not_saved_twice() {
    let model = splat(1);
    approx::assert_abs_diff_eq!(
        model.parts[0].mesh.colors().unwrap()[0][..],
        [0.7821, 0.5, 0.2179, 0.5],
        epsilon = 1e-4
    );
    assert!(!String::from_utf8_lossy(&written(Format::Ply, &model).0).contains(" red"));
    assert!(written(Format::Obj, &model).2.contains("splats"));
}

proptest! {
    #![proptest_config(cases(20))]

    #[test]
    fn covariances_follow_the_jacobian_in_ply_and_gltf(seed: u64, amount in -1.0..1_f32, as_gltf: bool) {
        let format = if as_gltf { Format::Glb } else { Format::Ply };
        let stack = [Deformer::twist_rate(amount, Axis::Y).unwrap(), Deformer::bend_rate(amount, Axis::X).unwrap()];
        let column = |axis: usize| {
            let ends = apply(&stack, &[1.0, -1.0].map(|side| (wide(CENTER) + V::ith(axis, side / 128.0)).cast().into()));
            (ends[0] - ends[1]) * 64.0
        };
        let jacobian = Matrix3::from_columns(&[0, 1, 2].map(column));
        let mut model = Shelf::round_trip(format, &splat(seed));
        stack.deform(&mut model).unwrap();
        let expected = jacobian * covariance(&splat(seed)) * jacobian.transpose();
        prop_assert!((covariance(&Shelf::round_trip(format, &model)) - expected).norm() < 1e-3 * expected.norm());
    }

    #[test]
    fn a_turned_splat_looks_the_same_from_the_turned_direction(seed: u64) {
        let before = splat(seed);
        let mut after = before.clone();
        after.convert(Up::Z, 3.0).unwrap();
        // Past its range, a bend only turns.
        Deformer::bend(0.7, Axis::Z.with_range(0.0..1.0).unwrap()).unwrap().deform(&mut after).unwrap();
        let turn = UnitQuaternion::from_scaled_axis(V::y() * 0.7).to_rotation_matrix() * Up::Y.rotation_to(Up::Z).cast();
        let expected = turn * covariance(&before) * turn.transpose() * 9.0;
        prop_assert!((covariance(&after) - expected).norm() < 1e-5 * expected.norm());
        for direction in directions(5, seed).into_iter().map(wide) {
            prop_assert!((green(&after, turn * direction) - green(&before, direction)).abs() < 1e-4);
        }
    }
}
