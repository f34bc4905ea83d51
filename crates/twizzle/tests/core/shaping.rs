//! Paths, wraps, profiles and noise, against shapes worked out by hand.

use std::f64::consts::{PI, TAU};

use proptest::prelude::*;
use twizzle::deform::{Fit, Noise, Path, Step, Value};
use twizzle::formats::Format;
use twizzle::shapes::Bar;
use twizzle::{Axis, Deform, Deformer, Model};

use crate::common::*;
use crate::deformers::apply;

fn unit_axis() -> Axis {
    Axis::Z.with_range(0.0..1.0).unwrap()
}

/// The middle, and the model's x and y, at evenly spaced cross-sections from z = 0 to `length`.
fn sections(path: &Deformer, length: f32, count: usize) -> Vec<[V; 3]> {
    let heights = (0..=count).map(|step| length * step as f32 / count as f32);
    let rod = Vec::from_iter(heights.flat_map(|z| [[0.0, 0.0, z], [1.0, 0.0, z], [0.0, 1.0, z]]));
    apply(path, &rod).chunks(3).map(|at| [at[0], at[1] - at[0], at[2] - at[0]]).collect()
}

#[test]
fn a_helix_is_followed_by_arc_length_without_rolling() {
    let helix = Path::helix(Axis::Z, 3.0, 2.0, 2.5).unwrap();
    let speed = (TAU * 3.0).hypot(2.0);
    approx::assert_relative_eq!(f64::from(helix.length()), 2.5 * speed, max_relative = 1e-4);
    let path = Deformer::path(&helix.with_fit(Fit::Keep), Axis::Z).unwrap();
    let found = sections(&path, 40.0, 400);
    for (step, [middle, side, _]) in found.iter().enumerate() {
        let turns = 0.1 * step as f64 / speed;
        let expected = V::new(3.0 * (TAU * turns).cos(), 3.0 * (TAU * turns).sin(), 2.0 * turns);
        assert!((middle - expected).norm() < 2e-3 && (side.norm() - 1.0).abs() < 1e-5);
    }
    let roll: f64 = found
        .windows(2)
        .map(|pair| pair[1][1].dot(&pair[0][2]) - pair[0][1].dot(&pair[1][2]))
        .sum();
    assert!(roll.abs() < 0.01, "{roll}");
}

#[test]
fn a_road_stays_level_uphill_and_never_flips_in_a_loop() {
    let up = [1.0, 0.0, 0.0];
    let ramp = Path::helix(Axis::X, 5.0, 9.0, 2.0).unwrap().upright(up).unwrap();
    for [_, top, across] in sections(&Deformer::path(&ramp, unit_axis()).unwrap(), 1.0, 300) {
        assert!(top.x > 0.9 && across.x.abs() < 2e-3);
    }
    let points =
        [[0.0, 0.0, -9.0], [0.0, 0.0, 0.0], [4.0, 0.0, 4.0], [8.0, 0.0, 0.0], [8.0, 0.0, -9.0]];
    let half_loop = Path::new(&points).unwrap().upright(up).unwrap();
    let found = sections(&Deformer::path(&half_loop, unit_axis()).unwrap(), 1.0, 300);
    let least = found.windows(2).map(|pair| pair[0][1].dot(&pair[1][1])).fold(1.0, f64::min);
    assert!(
        least > 0.98 && found[300][1].x > 0.9 && found[300][2].x.abs() < 1e-3,
        "{least} {:?}",
        found[300]
    );
}

#[test]
fn roll_and_scale_run_along_the_path_and_the_model_runs_on_past_its_end() {
    let straight = Path::new(&[[0.0; 3], [0.0, 0.0, 4.0]]).unwrap();
    let shaped = straight.with_roll(&[0.0, PI as f32]).unwrap().with_scales(&[1.0, 3.0]).unwrap();
    let path = Deformer::path(&shaped.with_fit(Fit::Keep), Axis::Z).unwrap();
    let moved = apply(&path, &[[1.0, 0.0, 2.0], [1.0, 0.0, 6.0], [1.0, 0.0, -1.0]]);
    for (got, expected) in moved.iter().zip([[0.0, 2.0, 2.0], [-3.0, 0.0, 6.0], [1.0, 0.0, -1.0]]) {
        assert!((got - V::from(expected)).norm() < 1e-4, "{got:?}");
    }
}

#[test]
fn moving_the_points_keeps_the_shader() {
    let mut path = Path::new(&[[0.0; 3], [0.0, 0.0, 1.0], [0.0, 0.0, 2.0]]).unwrap();
    let mut deformer = Deformer::path(&path, unit_axis()).unwrap();
    let key = deformer.shader_key();
    path.set_points(&[[0.0; 3], [5.0, 0.0, 1.0], [0.0, 3.0, 2.0], [1.0; 3]]).unwrap();
    deformer.set_path(&path).unwrap();
    assert!(
        deformer.shader_key() == key
            && (apply(&deformer, &[[0.0, 0.0, 1.0]])[0] - V::repeat(1.0)).norm() < 1e-5
    );
    assert!(Deformer::twist_rate(1.0, Axis::Y).unwrap().set_path(&path).is_err());
    assert!(Path::new(&[[1.0; 3]; 4]).is_err() && Path::new(&[]).is_err());
}

#[test]
fn a_curve_comes_from_an_objs_segments_in_any_order() {
    let curve = |text: &str| {
        let mut step: Step = "path:1,file=\"a, b.obj\"".parse().unwrap();
        let model = read_as(Format::Obj, format!("v 0 0 0\nv 1 0 0\nv 2 0 0\nv 3 0 0\n{text}"))
            .unwrap()
            .model;
        step.set_curve(&model).map_err(|error| error.to_string())?;
        assert_eq!(step.to_string(), "path:1,file=\"a, b.obj\"");
        let Some(Value::Points(points)) = step.get("point") else { panic!() };
        Ok::<_, String>(Vec::from_iter(points.iter().map(|point| point[0])))
    };
    assert_eq!(curve("l 3 2\nl 1 3\nl 4 2\n").unwrap(), [0.0, 2.0, 1.0, 3.0]);
    assert_eq!(curve("l 1 2 3 4 1\n").unwrap(), [0.0, 1.0, 2.0, 3.0, 0.0]);
    assert!(curve("l 1 2\nl 3 4\n").unwrap_err().contains("not several"));
    assert!(curve("l 1 2 3\nl 2 4\n").unwrap_err().contains("branches"));
    assert!(curve("f 1 2 3\n").unwrap_err().contains("not a surface"));
}

#[test]
fn a_wrap_finds_the_back_of_a_plate() {
    for side in [1.0, -1.0] {
        let stud = Bar::new([1.0; 3]).mesh().unwrap();
        let raised = stud.positions().iter().map(|&[x, y, z]| [x, y + side, z]).collect();
        let plate = Model::new(vec![
            Bar::new([30.0, 1.0, 4.0]).mesh().unwrap().into(),
            stud.with_positions(raised).unwrap().into(),
        ]);
        let wrap = "wrap:10,turns=1".parse::<Step>().unwrap().place(&plate).unwrap().0;
        // The back is at a radius of 5, and a quarter of the way round is a quarter turn.
        let moved = apply(&wrap, &[[7.5, 1.5 * side, 2.0]])[0];
        assert!((moved - V::new(7.0, -5.5 * f64::from(side), 2.0)).norm() < 1e-4, "{moved:?}");
    }
}

#[test]
fn a_profile_passes_through_its_scales_and_never_beyond() {
    let scales = [1.0, 1.5, 1.5, 0.2, 0.9];
    let found = sections(&Deformer::profile(&scales, unit_axis()).unwrap(), 1.0, 400);
    for (step, [_, side, _]) in found.iter().enumerate() {
        let [a, b] = [step / 100, step.div_ceil(100)].map(|knot| f64::from(scales[knot]));
        assert!((a.min(b) - 1e-5..a.max(b) + 1e-5).contains(&side.x));
    }
    let bulge = Deformer::bulge(0.8, unit_axis()).unwrap();
    assert!((apply(&bulge, &[[1.0, 0.0, 0.25]])[0].x - 1.6).abs() < 1e-6);
}

#[test]
fn a_shear_leans_and_a_spherify_rounds() {
    let leant =
        apply(&Deformer::shear(2.0, unit_axis()).unwrap(), &[[0.0, 1.0, 0.25], [0.0, 1.0, 3.0]]);
    assert_eq!(leant, [V::new(0.5, 1.0, 0.25), V::new(2.0, 1.0, 3.0)]);
    let ball = Deformer::spherify(1.0, [2.0; 3], 0.5).unwrap();
    assert!(
        apply(&ball, &points(50, 1))
            .iter()
            .all(|point| ((point - V::repeat(2.0)).norm() - 0.5).abs() < 1e-5)
    );
}

#[test]
fn noise_is_even_seeded_seamless_and_loops() {
    let offsets = |seed, phase: f64, cloud: &[[f32; 3]]| {
        let mut noise = Deformer::noise(1.0, Noise { seed, ..Noise::new(0.1) }).unwrap();
        noise.set_parameter("phase", phase as f32).unwrap();
        Vec::from_iter(
            apply(&noise, cloud).iter().zip(cloud).map(|(moved, &point)| moved - wide(point)),
        )
    };
    let cloud = points(20_000, 1);
    let first = offsets(1, 0.3, &cloud);
    let product = |other: &[V]| {
        first.iter().zip(other).map(|(a, b)| a.component_mul(b)).sum::<V>() / 20_000.0
    };
    let spread = product(&first);
    assert!(spread.min() > 0.05 && spread.max() < 1.3 * spread.min(), "{spread:?}");
    assert!(
        first.iter().all(|offset| offset.amax() < 1.0)
            && (first.iter().sum::<V>() / 20_000.0).amax() < 0.02
    );
    for unlike in [offsets(2, 0.3, &cloud), offsets(1, 0.3 + PI / 2.0, &cloud)] {
        assert!(product(&unlike).amax() < 0.15 * spread.min());
    }
    assert!(first.iter().zip(offsets(1, 0.3 + TAU, &cloud)).all(|(a, b)| (a - b).norm() < 1e-4));
    let line = Vec::from_iter(
        (-20_000..20_000).map(|step| [1.0, 0.7, -0.4].map(|way| way * step as f32 * 1e-4)),
    );
    assert!(offsets(1, 0.3, &line).windows(2).all(|pair| (pair[0] - pair[1]).norm() < 0.01));
}

#[test]
fn the_new_steps_read_back_as_they_were_placed() {
    let bar = Model::from(Bar::new([1.0, 9.0, 2.0]).mesh().unwrap());
    let corners = bar.parts[0].mesh.positions();
    for text in [
        "path:1",
        "path:0.5,point=0/0/0,point=1/4/0,point=0/9/3,fit=Keep,roll=0/90,upright=z",
        "wrap:5",
        "profile:1",
        "bulge:0.3",
        "noise:3%,seed=4,octaves=2,phase=20",
        "shear:10%",
        "spherify:0.5",
    ] {
        let (placed, chosen) = text.parse::<Step>().unwrap().place(&bar).unwrap();
        let again = chosen.to_string().parse::<Step>().unwrap().place(&bar).unwrap().0;
        assert!(
            apply(&placed, corners)
                .iter()
                .zip(apply(&again, corners))
                .all(|(a, b)| (a - b).norm() < 1e-5),
            "{chosen}"
        );
    }
    for text in [
        "path:1,fit=loop",
        "noise:1,seed=1.5",
        "profile:1,scales=1/x",
        "path:1,file=a.csv,point=0/0/0",
    ] {
        assert!(text.parse::<Step>().is_err(), "{text}");
    }
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn any_path_passes_through_its_points_and_a_closed_one_meets_itself(count in 3..9_usize, is_closed: bool, seed: u64) {
        let mut through = Vec::from_iter(points(count, seed).iter().map(|point| point.map(|at| 9.0 * at)));
        through.extend(is_closed.then_some(through[0]));
        let path = Path::new(&through).unwrap();
        let found = sections(&Deformer::path(&path, unit_axis()).unwrap(), 1.0, 4000);
        let spacing = f64::from(path.length()) / 4000.0;
        for &point in &through {
            prop_assert!(found.iter().any(|section| (section[0] - wide(point)).norm() < spacing));
        }
        let even = found.windows(2).filter(|pair| ((pair[1][0] - pair[0][0]).norm() / spacing - 1.0).abs() < 0.02);
        let even = even.count();
        prop_assert!(even > 3950, "{even}");
        prop_assert!(!is_closed || (0..3).all(|part| (found[0][part] - found[4000][part]).norm() < 1e-4));
    }
}
