use proptest::prelude::*;
use serde_json::json;
use twizzle::blend::Blend;
use twizzle::deform::VerticesMut;
use twizzle::formats::Format;
use twizzle::model::Target;
use twizzle::{Axis, Bounds, Deform, Deformer, Mesh, Model, shapes};

use crate::common::*;
use crate::gltf::Gltf;

fn positions(blend: &Blend, values: &[f32]) -> Vec<[f32; 3]> {
    let mut weights = blend.weights();
    let mut out = vec![[f32::NAN; 3]; blend.vertex_count()];
    weights.set_all(values).unwrap();
    blend.apply(&weights, &mut out).unwrap();
    out
}

fn runs(count: usize, run: usize, seed: u64) -> Vec<[f32; 3]> {
    let lots = points(count, seed);
    let moves = points(count, !seed);
    (0..count)
        .map(|vertex| if lots[vertex / run][0].abs() < 0.18 { moves[vertex] } else { [0.0; 3] })
        .collect()
}

fn with_targets(count: usize, targets: &[(&str, &[[f32; 3]])]) -> Mesh {
    targets.iter().fold(Mesh::cloud(points(count, 7)).unwrap(), |mesh, (name, deltas)| {
        mesh.with_target(Target::new(*name, deltas, &[], &[]).unwrap()).unwrap()
    })
}

/// A triangle whose one target lifts it by 1, in two nodes, with a clip that drives the second.
fn animated(interpolation: &str, values: &[f32]) -> Gltf {
    let mut gltf = Gltf::new();
    gltf.primitive()["targets"] =
        json!([{ "POSITION": gltf.floats("VEC3", &[[0_f32, 0.0, 1.0]; 3]) }]);
    gltf.json["meshes"][0]["weights"] = json!([0.25]);
    (gltf.json["nodes"], gltf.json["scenes"][0]["nodes"]) =
        (json!([{ "mesh": 0 }, { "mesh": 0 }]), json!([0, 1]));
    let sampler = json!({ "input": gltf.floats("SCALAR", &[1_f32, 3.0]), "output": gltf.floats("SCALAR", values), "interpolation": interpolation });
    gltf.json["animations"] = json!([{ "name": "rise", "samplers": [sampler], "channels": [{ "sampler": 0, "target": { "node": 1, "path": "weights" } }] }]);
    gltf
}

fn heights(model: &Model, seconds: f32) -> [f32; 2] {
    let blend = Blend::new(model);
    let mut weights = blend.weights();
    let mut out = [[0.0; 3]; 6];
    blend.clip("rise").unwrap().sample(seconds, &mut weights).unwrap();
    blend.apply(&weights, &mut out).unwrap();
    [out[0][2], out[3][2]]
}

#[test]
fn clips_interpolate_as_the_specification_says_and_drive_only_their_node() {
    // Hermite at a quarter: 27/32 of 2, 9/64 of 2 s times 3, 5/32 of 4, and -3/64 of 2 s times -1.
    let cases = [
        ("STEP", &[2.0, 4.0][..], 2.0),
        ("LINEAR", &[2.0, 4.0], 2.5),
        ("CUBICSPLINE", &[9.0, 2.0, 3.0, -1.0, 4.0, 9.0], 3.25),
    ];
    for (interpolation, values, expected) in cases {
        let model = animated(interpolation, values).model();
        assert_eq!(
            [-5.0, 1.0, 1.5, 3.0, 99.0].map(|seconds| heights(&model, seconds)),
            [2.0, 2.0, expected, 4.0, 4.0].map(|height| [0.25, height])
        );
    }
}

#[test]
fn weights_cross_fade() {
    let blend = Blend::new(&animated("LINEAR", &[2.0, 4.0]).model());
    let mut early = blend.weights();
    let mut late = blend.weights();
    blend.clips()[0].sample(0.0, &mut early).unwrap();
    blend.clips()[0].sample(blend.clips()[0].duration(), &mut late).unwrap();
    early.fade_to(&late, 0.25).unwrap();
    assert_eq!(early.slots(), [0.25, 2.5]);
}

#[test]
fn a_target_added_to_a_gltf_leaves_its_animation_playing() {
    let mut model = animated("CUBICSPLINE", &[9.0, 2.0, 3.0, -1.0, 4.0, 9.0]).model();
    model
        .bake_target(
            "wide",
            &Deformer::taper_rate(1.0, Axis::X)
                .unwrap()
                .with_falloff(twizzle::deform::Falloff::sphere([0.0; 3], 9.0, 1.0).unwrap()),
        )
        .unwrap();
    let mut again = Shelf::round_trip(Format::Glb, &model);
    assert_eq!((again.target_names(), heights(&again, 1.5)), (vec!["0", "wide"], [0.25, 3.25]));
    let blend = Blend::new(&again);
    blend.pose(&blend.weights(), &mut again).unwrap();
    assert!(crate::gltf::written_json(&again)["animations"].is_null());
    assert_eq!(Shelf::round_trip(Format::Glb, &again).bounds().unwrap().min.z, 0.25);
}

#[test]
fn one_name_drives_every_part_and_mistakes_are_named() {
    let up = [[0.0, 1.0, 0.0]; 2];
    let model = Model::new(vec![
        with_targets(2, &[("jawOpen", &up), ("blink", &up)]).into(),
        with_targets(2, &[]).into(),
        with_targets(2, &[("jawOpen", &up)]).into(),
    ]);
    let blend = Blend::new(&model);
    let lifted: Vec<bool> = positions(&blend, &[1.0, 0.0])
        .iter()
        .zip(positions(&blend, &[0.0; 2]))
        .map(|(a, b)| *a != b)
        .collect();
    assert_eq!(lifted, [true, true, false, false, true, true]);
    assert_eq!(blend.target("1"), blend.target("blink"));

    let message = |error: Result<_, twizzle::Error>| error.unwrap_err().to_string();
    assert_eq!(
        message(blend.target("JawOpn").map(drop)),
        "there is no morph target called \"JawOpn\"; the closest are \"jawOpen\", \"blink\""
    );
    assert_eq!(message(blend.weights().set_all(&[1.0])), "expected 2 weights, but got 1");
    assert_eq!(message(blend.weights().set_all(&[1.0, f32::NAN])), "weight 1 is not finite");
    assert_eq!(
        message(model.clone().add_target("x", &with_targets(5, &[]).into())),
        "expected 6 vertices in the target's shape, but got 5"
    );
}

#[test]
fn a_target_from_a_file_pairs_by_file_order_despite_seams() {
    let read = |text: &str| read_as(Format::Obj, text).unwrap().model;
    let mut base = read(
        "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 1\ng a\nf 3/1 4/1 1/1\ng b\nf 1/2 2/2 3/2",
    );
    base.add_target("raised", &read("v 0 0 0\nv 1 0 0\nv 1 1 5\nv 0 1 0\nf 1 2 3 4")).unwrap();
    let raised = positions(&Blend::new(&base), &[1.0]);
    assert_eq!(
        raised.iter().filter(|point| point[2] != 0.0).collect::<Vec<_>>(),
        [&[1.0, 1.0, 5.0]; 2]
    );
}

#[test]
fn without_normal_deltas_shading_follows_the_shape_with_no_seam() {
    let ball = shapes::sphere(1.0, 64, 48).unwrap();
    let mut shape = Model::from(ball.clone());
    Deformer::bend_rate(0.5, Axis::Y).unwrap().deform(&mut shape).unwrap();
    let shape = shape.parts.remove(0).mesh;
    let deltas: Vec<_> = shape
        .positions()
        .iter()
        .zip(ball.positions())
        .map(|(a, b)| [0, 1, 2].map(|i| a[i] - b[i]))
        .collect();
    let blend = Blend::new(
        &ball.clone().with_target(Target::new("bent", &deltas, &[], &[]).unwrap()).unwrap().into(),
    );
    let mut weights = blend.weights();
    let mut positions = deltas.clone();
    let mut normals = deltas;
    for (weight, expected, allowed) in [(0.0, &ball, 0.0), (1.0, &shape, 0.03)] {
        weights.set_all(&[weight]).unwrap();
        blend
            .apply_to_vertices(
                &weights,
                VerticesMut { positions: &mut positions, normals: &mut normals, tangents: &mut [] },
            )
            .unwrap();
        approx::assert_abs_diff_eq!(
            normals.as_flattened(),
            expected.normals().unwrap().as_flattened(),
            epsilon = allowed
        );
        assert!(normals.chunks(65).all(|ring| ring[0] == ring[64]));
    }
}

#[test]
fn runs_take_a_fraction_of_dense_storage_and_threads_change_nothing() {
    let deltas: Vec<_> = (0..10).map(|seed| (seed.to_string(), runs(100_000, 20, seed))).collect();
    let blend = Blend::new(
        &with_targets(
            100_000,
            &deltas.iter().map(|(name, deltas)| (name.as_str(), &deltas[..])).collect::<Vec<_>>(),
        )
        .into(),
    );
    assert!(blend.delta_bytes() < 10 * 100_000 * 12 / 4);
    assert!(
        with_threads(1, || positions(&blend, &[0.3; 10]))
            == with_threads(3, || positions(&blend, &[0.3; 10]))
    );
}

proptest! {
    #![proptest_config(cases(50))]

    #[test]
    fn blending_matches_the_dense_sum_and_stays_in_its_bounds(
        counts in [1..1500_usize, 1..1500_usize],
        (run, seed) in (1..40_usize, any::<u32>()),
        values in prop::array::uniform3(prop_oneof![Just(0.0), -2.0..2_f32]),
    ) {
        let deltas = counts.map(|count| [0, 1, 2].map(|target| runs(count, run, u64::from(seed) + target)));
        let part = |i: usize| with_targets(counts[i], &[("a", &deltas[i][0]), ("b", &deltas[i][1]), ("c", &deltas[i][2])]).into();
        let model = Model::new(vec![part(0), part(1)]);
        let (blend, base) = (Blend::new(&model), model.to_cloud());
        prop_assert_eq!(positions(&blend, &[0.0; 3]), base.positions());
        let (got, dense) = (positions(&blend, &values), [0, 1, 2].map(|target| [&deltas[0][target][..], &deltas[1][target]].concat()));
        for (vertex, &point) in got.iter().enumerate() {
            let sum: V = (0..3).map(|target| wide(dense[target][vertex]) * f64::from(values[target])).sum();
            prop_assert!((wide(point) - wide(base.positions()[vertex]) - sum).norm() < 2e-6);
        }
        let mut weights = blend.weights();
        weights.set_all(&values).unwrap();
        let bounds = blend.bounds(&weights).unwrap().unwrap();
        prop_assert_eq!(bounds.union(Bounds::of(&got).unwrap()), bounds);
    }
}

#[test]
fn derived_normals_depend_on_the_shape_and_not_on_how_many_targets_made_it() {
    let ball = shapes::sphere(1.0, 48, 32).unwrap();
    for count in [1, 8] {
        let deltas: Vec<_> =
            ball.positions().iter().map(|point| [point[0] / count as f32, 0.0, 0.0]).collect();
        let target = |number: usize| {
            Target::new(number.to_string(), &deltas, &[], &[]).unwrap().with_weight(1.0).unwrap()
        };
        let model =
            Model::from((0..count).map(target).try_fold(ball.clone(), Mesh::with_target).unwrap());
        let posed = model.in_default_pose();
        for (&normal, &[x, y, z]) in
            posed.parts[0].mesh.normals().unwrap().iter().zip(ball.positions())
        {
            assert!((wide(normal) - wide([x / 2.0, y, z]).normalize()).norm() < 0.03);
        }
    }
}

#[test]
fn a_target_whose_vertices_were_renumbered_is_matched_by_its_faces() {
    let corners = [[0.0; 3], [2.0, 0.0, 0.0], [0.0, 3.0, 0.0], [0.0, 0.0, 4.0]];
    let faces = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];
    let mut model = Model::from(Mesh::new(corners.into(), faces.into()).unwrap());
    let moved = [2, 0, 3, 1].map(|old: usize| corners[old].map(|value| 2.0 * value));
    let renumbered = faces.map(|face| face.map(|old| [1, 3, 0, 2][old as usize]));
    model.add_target("big", &Mesh::new(moved.into(), renumbered.into()).unwrap().into()).unwrap();
    assert_eq!(
        positions(&Blend::new(&model), &[0.5]),
        corners.map(|corner| corner.map(|value| 1.5 * value))
    );
}
