//! Morph targets carried onto other meshes.

use std::assert_matches;

use approx::assert_abs_diff_eq;
use proptest::prelude::*;
use serde_json::json;
use twizzle::model::Target;
use twizzle::nalgebra::{Rotation3, Vector3};
use twizzle::transfer::{Options, Transfer};
use twizzle::{Blend, Error, Mesh, Model, shapes};

use crate::common::*;
use crate::expressions::{face, moved, new_vrm, old_vrm, reloaded};
use crate::gltf::Gltf;

type P = Vector3<f32>;

fn with_target(mesh: Mesh, delta: impl Fn(usize, P) -> P) -> Mesh {
    let deltas =
        mesh.positions().iter().enumerate().map(|(vertex, &p)| delta(vertex, p.into()).into());
    let target = Target::new("move", &Vec::from_iter(deltas), &[], &[]).unwrap();
    mesh.with_target(target).unwrap()
}

fn placed(mesh: Mesh, place: impl Fn(P) -> P) -> Mesh {
    let positions = mesh.positions().iter().map(|&p| place(p.into()).into()).collect();
    mesh.with_positions(positions).unwrap()
}

fn joined(a: &Mesh, b: &Mesh) -> Mesh {
    let shifted =
        b.triangles().iter().map(|it| it.map(|vertex| vertex + a.positions().len() as u32));
    Mesh::new(
        [a.positions(), b.positions()].concat(),
        a.triangles().iter().copied().chain(shifted).collect(),
    )
    .unwrap()
}

fn transferred(from: &Model, mut onto: Model, options: &Options) -> Model {
    Transfer::bind(from, &onto, options).unwrap().apply(&mut onto).unwrap();
    onto
}

/// Each vertex, and how far the target moves it.
fn carried(from: Mesh, onto: Mesh, options: &Options) -> Vec<(P, P)> {
    let mesh = transferred(&from.into(), onto.into(), options).into_mesh();
    let mut all = Vec::from_iter(mesh.positions().iter().map(|&p| (P::from(p), P::zeros())));
    for (vertex, delta) in mesh.targets()[0].deltas() {
        all[vertex as usize].1 = delta.into();
    }
    all
}

fn ball(radius: f32, around: u32) -> Mesh {
    shapes::sphere(radius, around, around / 2).unwrap()
}

fn bump(p: P) -> P {
    p * 0.3 * (p.x - 0.4).max(0.0).powi(2)
}

proptest! {
    #![proptest_config(cases(12))]

    #[test]
    fn a_rigid_motion_is_exact_at_any_height(turn in [-2_f32..2.0, -2.0..2.0, -2.0..2.0], radius in 0.8_f32..1.3, around in 9_u32..50) {
        let delta = |p: P| Rotation3::new(turn.into()) * p - p + P::new(0.3, 0.0, -1.0);
        for (p, got) in carried(with_target(ball(1.0, 30), |_, p| delta(p)), ball(radius, around), &Options::default()) {
            prop_assert!((got - delta(p)).norm() < 1e-4);
        }
    }

    #[test]
    fn lips_that_sit_a_little_off_follow_their_own_side(drop in -0.024_f32..0.024, around in 40_u32..90) {
        let lips = |around: u32, drop: f32| {
            let [upper, lower] = [0.21, -0.21].map(|y| {
                // A rounded slab, so that the two face each other over a wide area.
                placed(ball(1.0, around), |p| P::new(p.x, (0.6 * p.y).clamp(-0.2, 0.2) + y - drop, 0.5 * p.z))
            });
            (joined(&upper, &lower), upper.positions().len())
        };
        let (from, first_lower) = lips(50, 0.0);
        let from = with_target(from, |vertex, _| -P::y() * f32::from(vertex >= first_lower));
        let (onto, first_lower) = lips(around, drop);
        for (vertex, (_, got)) in carried(from, onto, &Options::default()).into_iter().enumerate() {
            prop_assert!((got.y + f32::from(vertex >= first_lower)).abs() < 1e-4, "{vertex}");
        }
    }
}

#[test]
fn another_topology_gets_a_sparse_target_with_shut_seams_on_any_threads() {
    let run =
        || carried(with_target(ball(1.0, 80), |_, p| bump(p)), ball(1.0, 147), &Options::default());
    let all = with_threads(1, run);
    assert_eq!(all, with_threads(3, run));
    let mut by_place = std::collections::HashMap::new();
    for (p, got) in all {
        assert!((got - bump(p)).norm() < 0.002);
        assert!(p.x > 0.2 || got == P::zeros());
        assert_eq!(*by_place.entry(p.map(f32::to_bits)).or_insert(got), got);
    }
}

#[test]
fn lips_that_touch_exactly_still_part() {
    let slit = |columns: u32| {
        let [upper, lower] = [0.0, -1.0].map(|y| {
            let positions = (0..=columns)
                .flat_map(|x| [y, y + 1.0].map(|y| [x as f32 / columns as f32, y, 0.0]));
            let triangles = (0..columns)
                .flat_map(|x| [[0, 2, 1], [1, 2, 3]].map(|it| it.map(|corner| 2 * x + corner)));
            Mesh::new(positions.collect(), triangles.collect()).unwrap()
        });
        joined(&upper, &lower)
    };
    let from = with_target(slit(4), |vertex, _| -P::y() * f32::from(vertex >= 10));
    for (vertex, (_, got)) in carried(from, slit(7), &Options::default()).into_iter().enumerate() {
        assert_abs_diff_eq!(got.y, -f32::from(vertex >= 16), epsilon = 1e-5);
    }
}

#[test]
fn what_is_far_stays_still_or_is_refused_or_fitted() {
    let egg = |around| placed(ball(1.0, around), |p| P::new(p.x, 1.5 * p.y, p.z));
    let from = with_target(egg(60), |_, p| bump(p));
    let far = placed(egg(31), |p| 100.0 * p + P::new(500.0, 0.0, 0.0));
    let error =
        Transfer::bind(&from.clone().into(), &far.clone().into(), &Options::default()).err();
    assert_matches!(error, Some(Error::Apart { distance: 398.0..402.0, .. }), "{error:?}");

    let mut options = Options::default();
    for (p, got) in carried(from.clone(), joined(&egg(20), &far), &options) {
        assert!(p.x < 2.0 || got == P::zeros());
    }
    options.fit = true;
    for (p, got) in carried(from, far, &options) {
        assert!((got - 100.0 * bump((p - P::new(500.0, 0.0, 0.0)) / 100.0)).norm() < 0.3);
    }
}

#[test]
fn clips_and_expressions_go_along_between_any_kinds_of_file() {
    let sources = [old_vrm(), new_vrm(json!({ "overrideBlink": "block" }), json!({}))];
    for from in sources.map(|extensions| face(extensions).model()) {
        let loose = Mesh::new(from.parts[0].mesh.positions().to_vec(), vec![[0, 1, 2]]).unwrap();
        let mut ontos = vec![Model::from(loose), Gltf::new().model()];
        for (name, is_old) in [("VRM", true), ("VRMC_vrm", false)] {
            let mut avatar = Gltf::new();
            avatar.json["extensions"] = json!({ name: {} });
            if is_old != (from.front_yaw() != 0.0) {
                avatar.json["nodes"][0]["rotation"] = json!([0, 1, 0, 0]);
            }
            ontos.push(avatar.model());
        }
        for onto in ontos {
            let is_turned = onto.parts[0].mesh.positions() != from.parts[0].mesh.positions();
            let onto = transferred(&from, onto, &Options::default());
            for onto in [reloaded(&onto), onto] {
                for pose in [("happy", 1.0), ("Talk", 0.5), ("gape", 2.0)] {
                    let [x, y, z] = moved(&from, &[pose]);
                    let expected = if is_turned { [-x, y, -z] } else { [x, y, z] };
                    assert_abs_diff_eq!(moved(&onto, &[pose])[..], expected, epsilon = 1e-5);
                }
            }
        }
    }
}

#[test]
fn a_part_of_the_same_file_follows_and_keeps_its_own_animation() {
    let mut gltf = face(new_vrm(json!({}), json!({})));
    let own = gltf.floats("VEC3", &[[0_f32, 0.0, 8.0]; 3]);
    let beard = json!({ "primitives": [{ "attributes": { "POSITION": 0 }, "targets": [{ "POSITION": own }] }] });
    gltf.json["meshes"].as_array_mut().unwrap().push(beard);
    gltf.json["nodes"] = json!([{ "mesh": 0 }, { "mesh": 1, "name": "Beard" }]);
    gltf.json["scenes"][0]["nodes"] = json!([1, 0]);
    let sampler = json!({ "input": gltf.floats("SCALAR", &[0_f32, 0.5]), "output": gltf.floats("SCALAR", &[0_f32, 1.0]), "interpolation": "STEP" });
    let clip = &mut gltf.json["animations"][0];
    clip["samplers"].as_array_mut().unwrap().push(sampler);
    clip["channels"]
        .as_array_mut()
        .unwrap()
        .push(json!({ "sampler": 1, "target": { "node": 1, "path": "weights" } }));

    let from = gltf.model();
    let mut options = Options::default();
    options.onto_parts = vec!["Berd".into()];
    assert!(
        Transfer::bind(&from, &from, &options).err().unwrap().to_string().contains("\"Beard\"")
    );
    options.onto_parts = vec!["Beard".into()];
    let model = reloaded(&transferred(&from, from.clone(), &options));
    assert_eq!(Blend::new(&model).clips().len(), 1);
    assert_eq!(model.parts[1].mesh, from.parts[1].mesh);
    assert_eq!(moved(&model, &[("happy", 1.0)]), [1.0, 0.0, 0.0]);
    assert_abs_diff_eq!(moved(&model, &[("Talk", 0.4)])[..], [0.2, 0.4, 0.1], epsilon = 1e-5);
    assert_abs_diff_eq!(moved(&model, &[("Talk", 1.0)])[..], [0.5, 1.0, 8.25], epsilon = 1e-5);
}

#[test]
fn a_lash_follows_its_root() {
    let from = with_target(ball(1.0, 80), |_, p| P::z() * 0.2 * f32::from(p.y < 0.05));
    let stations = (0..5).map(|step| P::new(0.0, 0.05 * step as f32, 1.0 + 0.03 * step as f32));
    let positions = stations.flat_map(|p| [p, p + 0.02 * P::x()]).map(Into::into).collect();
    let triangles =
        (0..4).flat_map(|step| [[0, 1, 2], [1, 3, 2]].map(|it| it.map(|corner| 2 * step + corner)));
    let all =
        carried(from, Mesh::new(positions, triangles.collect()).unwrap(), &Options::default());
    let length = |end: fn(&(P, P)) -> P| (end(&all[8]) - end(&all[0])).norm();
    assert!(all[0].1.z > 0.19);
    assert_abs_diff_eq!(length(|(p, delta)| p + delta), length(|it| it.0), epsilon = 0.01);
}

#[test]
fn an_avatar_that_has_its_own_motions_does_not_get_them_twice() {
    let gltf = face(old_vrm());
    let mut own = gltf.clone();
    own.json["meshes"][0]["extras"]["targetNames"] = json!(["a", "b", "c"]);
    let from = gltf.model();
    for names in [&[][..], &["happy"], &["shut"]] {
        let mut onto = own.model();
        Transfer::bind(&from, &onto, &Options::default())
            .unwrap()
            .apply_named(names, &mut onto)
            .unwrap();
        for pose in [("happy", 1.0), ("Talk", 0.5)] {
            assert_eq!(moved(&reloaded(&onto), &[pose]), moved(&from, &[pose]));
        }
    }
}
