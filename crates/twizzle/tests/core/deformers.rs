use proptest::prelude::*;
use twizzle::deform::{Falloff, Fit, Lattice, Noise, Path, Vertices, VerticesMut};
use twizzle::model::Target;
use twizzle::shapes::{self, Bar};
use twizzle::{Axis, Bounds, Deform, Deformer, Model};

use crate::common::*;

/// Every kind, for a model about `size` across.
pub fn every_kind(amount: f32, size: f32, axis: Axis) -> Vec<Deformer> {
    let cube = |half: f32| Bounds::of(&[[-half * size; 3], [half * size; 3]]).unwrap();
    let mut lattice = Lattice::new(cube(1.2), [2, 3, 4]).unwrap();
    lattice.set_offset([1, 1, 2], [amount * size, -amount * size, 0.5 * amount * size]).unwrap();
    let along = |ahead: f32, aside: f32| {
        <[f32; 3]>::from(axis.origin() + (axis.direction() * ahead + axis.toward() * aside) * size)
    };
    let arc = Path::new(&[along(-0.8, 0.0), along(0.0, 0.1), along(0.8, 0.0)]).unwrap();
    let hub = Axis::new(along(0.0, -4.0), axis.toward().cross(&axis.direction())).unwrap();
    let ring = Path::helix(hub.with_toward(axis.toward()).unwrap(), 4.0 * size, 0.0, 1.0).unwrap();
    let at_amount = |made: Result<Deformer, _>, amount: f32| {
        made.and_then(|mut step| step.set_amount(amount).map(|()| step))
    };
    let kinds = [
        Deformer::twist(5.0 * amount, axis),
        Deformer::bend(amount, axis),
        Deformer::taper(amount, axis),
        Deformer::stretch(amount, axis),
        Deformer::wave(0.2 * amount * size, size, 1.0, axis),
        Deformer::ripple(0.2 * amount * size, size, 1.0, axis),
        Deformer::lattice(&lattice),
        Deformer::twist(amount, axis).and_then(|twist| {
            Ok(twist.with_falloff(Falloff::sphere([0.3 * size; 3], 0.2 * size, size)?))
        }),
        Deformer::bend(0.5 * amount, axis)
            .and_then(|bend| Ok(bend.with_falloff(Falloff::cuboid(cube(0.3), 2.0 * size)?))),
        at_amount(
            Deformer::path(
                &arc.with_roll(&[0.0, 1.0]).unwrap().with_scales(&[1.0, 0.7, 0.9]).unwrap(),
                axis,
            ),
            amount / 2.0,
        ),
        at_amount(Deformer::path(&ring.with_fit(Fit::Keep), axis), amount / 2.0),
        at_amount(Deformer::wrap(3.0 * size, Some(0.2), axis), amount),
        at_amount(Deformer::profile(&[1.0, 1.5, 0.6, 0.9], axis), amount),
        Deformer::noise(0.1 * amount * size, Noise { octaves: 2, ..Noise::new(size) }),
        Deformer::shear(amount * size, axis),
        Deformer::spherify(0.5 * amount, [0.1 * size; 3], 0.5 * size),
    ];
    kinds.map(Result::unwrap).into()
}

pub fn apply(stack: &(impl Deform + ?Sized), points: &[[f32; 3]]) -> Vec<V> {
    let mut out = points.to_vec();
    stack.apply(points, &mut out).unwrap();
    out.into_iter().map(wide).collect()
}

fn tilted(size: f32) -> Axis {
    Axis::new([0.1 * size; 3], [1.0, 2.0, -2.0])
        .unwrap()
        .with_range(-0.8 * size..0.7 * size)
        .unwrap()
}

fn fine_bar() -> Model {
    Bar::new([1.0, 2.0, 0.6]).with_layers(200).with_columns(4).mesh().unwrap().into()
}

#[test]
fn zero_strength_changes_nothing() {
    let cloud = points(100, 1);
    let stack = every_kind(0.0, 1.0, tilted(1.0));
    assert_eq!(apply(&stack, &cloud), apply(&[], &cloud));
    let unweighted: Vec<_> = every_kind(0.5, 1.0, tilted(1.0))
        .into_iter()
        .map(|step| step.with_weights(vec![0.0; 100]).unwrap())
        .collect();
    assert_eq!(apply(&unweighted, &cloud), cloud.into_iter().map(wide).collect::<Vec<_>>());
}

#[test]
fn bend_follows_its_arc_smoothly_through_zero() {
    let cloud = points(200, 1);
    let axis = Axis::Z.with_range(-0.5..0.8).unwrap();
    for k in [-2.0, -0.3, -1e-3, 1e-30, 1e-7, 0.19, 0.31, 5.0_f64] {
        for (&point, got) in
            cloud.iter().zip(apply(&Deformer::bend_rate(k as f32, axis).unwrap(), &cloud))
        {
            let p = wide(point);
            let c = f64::from(point[2]).clamp(-0.5, 0.8);
            let sin = (k * c).sin();
            let cos = (k * c).cos();
            let past = p.z - c;
            let expected = V::new(
                p.x * cos + 2.0 * (k * c / 2.0).sin().powi(2) / k + past * sin,
                p.y,
                sin / k - p.x * sin + past * cos,
            );
            assert!((got - expected).norm() < 2e-6, "{k}");
        }
    }
}

#[test]
fn stretch_keeps_the_volume_and_taper_makes_a_pyramid() {
    for (make, amount, length, volume_share) in [
        (Deformer::stretch as fn(_, _) -> _, 0.8, 3.6, 1.0),
        (Deformer::stretch, -0.5, 1.0, 1.0),
        (Deformer::taper, -1.0, 2.0, 1.0 / 3.0),
    ] {
        let mut model = fine_bar();
        make(amount, Axis::fit(&model).unwrap()).unwrap().deform(&mut model).unwrap();
        let mesh = &model.parts[0].mesh;
        let bounds = model.bounds().unwrap();
        approx::assert_relative_eq!(volume(mesh), 1.2 * volume_share, max_relative = 1e-3);
        assert!(bounds.min.y == -1.0 && (bounds.size().y - length).abs() < 1e-5);
        assert!(
            mesh.normals().unwrap().iter().all(|&normal| (wide(normal).norm() - 1.0).abs() < 1e-5)
        );
    }
}

#[test]
fn waves_travel_with_their_phase() {
    let mut wave = Deformer::wave(0.5, 4.0, 0.0, Axis::Y).unwrap();
    assert!((apply(&wave, &[[0.0, 1.0, 7.0]])[0] - V::new(0.5, 1.0, 7.0)).norm() < 1e-6);
    wave.set_parameter("phase", std::f32::consts::FRAC_PI_2).unwrap();
    assert!((apply(&wave, &[[0.0, 2.0, 7.0]])[0] - V::new(0.5, 2.0, 7.0)).norm() < 1e-6);
    let ripple = Deformer::ripple(0.5, 4.0, 0.0, Axis::Y).unwrap();
    assert!((apply(&ripple, &[[3.0, 9.0, 4.0]])[0] - V::new(3.0, 9.5, 4.0)).norm() < 1e-6);
    assert!(
        wave.set_parameter("speed", 1.0).is_err()
            && Deformer::wave(1.0, 0.0, 0.0, Axis::Y).is_err()
    );
}

#[test]
fn a_lattice_weighs_its_points_as_a_bezier_curve_does() {
    let mut lattice =
        Lattice::new(Bounds::of(&[[0.0; 3], [1.0, 2.0, 4.0]]).unwrap(), [2, 3, 4]).unwrap();
    lattice.set_offset([1, 1, 2], [1.0, 0.0, 0.0]).unwrap();
    let moved = apply(&Deformer::lattice(&lattice).unwrap(), &[[0.25, 1.0, 1.0], [9.0, 1.0, 1.0]]);
    let share = 0.5 * (3.0 * 0.25 * 0.25 * 0.75);
    assert!(
        (moved[0].x - 0.25 - 0.25 * share).abs() < 1e-6 && (moved[1].x - 9.0 - share).abs() < 1e-5
    );
    assert!(lattice.set_offset([2, 0, 0], [0.0; 3]).is_err());
}

#[test]
fn weights_scale_the_amount_and_shading_then_follows_the_faces() {
    let ball = Model::from(shapes::sphere(1.0, 96, 64).unwrap());
    let positions = ball.parts[0].mesh.positions();
    let smooth =
        |point: &[f32; 3]| (1.0 - wide(*point).metric_distance(&V::z()) / 1.5).clamp(0.0, 1.0);
    let weights: Vec<f32> =
        positions.iter().map(smooth).map(|s| (s * s * (3.0 - 2.0 * s)) as f32).collect();
    let taper = Deformer::taper_rate(0.8, Axis::Y).unwrap();
    let [by_weights, by_falloff] = [
        taper.clone().with_weights(weights).unwrap(),
        taper.with_falloff(Falloff::sphere([0.0, 0.0, 1.0], 0.0, 1.5).unwrap()),
    ]
    .map(|step| {
        let mut model = ball.clone();
        step.deform(&mut model).unwrap();
        model.parts.remove(0).mesh
    });
    approx::assert_abs_diff_eq!(
        by_weights.positions().as_flattened(),
        by_falloff.positions().as_flattened(),
        epsilon = 1e-5
    );
    approx::assert_abs_diff_eq!(
        by_weights.normals().unwrap().as_flattened(),
        by_falloff.normals().unwrap().as_flattened(),
        epsilon = 0.02
    );
    // The two ends of each ring are copies of one vertex.
    assert!(by_weights.normals().unwrap().chunks(97).all(|ring| ring[0] == ring[96]));
}

#[test]
fn morph_targets_are_deformed_with_their_base() {
    let base = shapes::sphere(1.0, 8, 6).unwrap();
    let deltas = points(base.positions().len(), 1);
    let shape: Vec<[f32; 3]> =
        base.positions().iter().zip(&deltas).map(|(p, d)| [0, 1, 2].map(|i| p[i] + d[i])).collect();
    let mut model =
        Model::from(base.with_target(Target::new("a", &deltas, &[], &[]).unwrap()).unwrap());
    let stack = &every_kind(0.4, 1.0, tilted(1.0))[..2];
    stack.deform(&mut model).unwrap();
    let mesh = &model.parts[0].mesh;
    for ((vertex, delta), expected) in mesh.targets()[0].deltas().zip(apply(stack, &shape)) {
        assert!((wide(mesh.positions()[vertex as usize]) + wide(delta) - expected).norm() < 1e-5);
    }
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn normals_and_tangents_match_finite_differences_at_any_size(amount in -0.5..0.5_f32, scale in -3..4, upright: bool, seed: u64) {
        let size = 10_f32.powi(scale);
        let axis = if upright { Axis::Y.with_range(-0.8 * size..0.7 * size).unwrap() } else { tilted(size) };
        let kinds = every_kind(amount, size, axis);
        let (positions, normals): (Vec<_>, _) = (points(40, seed).iter().map(|point| point.map(|value| value * size)).collect(), directions(40, !seed));
        let across: Vec<V> = normals.iter().map(|&normal| wide(normal).cross(&V::new(0.6, 0.0, 0.8)).normalize()).collect();
        let tangents: Vec<_> = across.iter().map(|u| [u.x as f32, u.y as f32, u.z as f32, -1.0]).collect();
        for stack in kinds.chunks(1).chain([&kinds[..3]]) {
            let mut out = (positions.clone(), normals.clone(), tangents.clone());
            let buffers = VerticesMut { positions: &mut out.0, normals: &mut out.1, tangents: &mut out.2 };
            stack.apply_to_vertices(Vertices { positions: &positions, normals: &normals, tangents: &tangents }, buffers).unwrap();
            let agrees = |i: usize| {
                let slope = |direction: V| {
                    let ends = apply(stack, &[1e-3, -1e-3].map(|step| (wide(positions[i]) + direction * step * f64::from(size)).cast().into()));
                    ends[0] - ends[1]
                };
                let (u, v, [x, y, z, side]) = (slope(across[i]), slope(wide(normals[i]).cross(&across[i])), out.2[i]);
                (wide(out.1[i]) - u.cross(&v).normalize()).norm() < 5e-3 && (wide([x, y, z]) - u.normalize()).norm() < 5e-3 && side == -1.0
            };
            // A difference that straddles the range's end measures neither side.
            prop_assert!((0..40).filter(|&i| agrees(i)).count() >= 38, "{stack:?}");
        }
    }

    #[test]
    fn bounds_hold_every_point_and_not_much_more(amount in -0.6..0.6_f32, upright: bool, seed: u64) {
        let kinds = every_kind(amount, 1.0, if upright { Axis::Z.with_range(-1.0..1.0).unwrap() } else { tilted(1.0) });
        let cloud: Vec<_> = points(400, seed).iter().map(|point| point.map(|value| (1.5 * value).clamp(-1.0, 1.0))).collect();
        for stack in kinds.chunks(1).chain([&kinds[..3]]) {
            let moved: Vec<[f32; 3]> = apply(stack, &cloud).iter().map(|point| point.cast().into()).collect();
            let (found, actual) = (stack.bounds(Bounds::of(&cloud).unwrap()), Bounds::of(&moved).unwrap());
            prop_assert_eq!(found.union(actual), found);
            let is_quick = upright && stack[0].falloff().is_none();
            let most = match stack.len() { 1 if is_quick => 1.25, 1 => 2.0, _ => 6.0 };
            prop_assert!(found.radius() < most * actual.radius(), "{stack:?} {found:?}");
        }
    }
}

#[test]
fn formulas_that_differ_only_in_a_field_get_their_own_shaders() {
    let lattice = |size| {
        let bounds = twizzle::Bounds::of(&[[0.0; 3], [1.0; 3]]).unwrap();
        Deformer::lattice(&twizzle::deform::Lattice::new(bounds, size).unwrap())
            .unwrap()
            .shader_key()
    };
    assert!(lattice([2, 3, 4]) == lattice([2, 3, 4]) && lattice([2, 3, 4]) != lattice([4, 3, 2]));
}
