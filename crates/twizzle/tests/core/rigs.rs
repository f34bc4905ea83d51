//! A glTF's nodes, and what hangs on them, through an edit.

use approx::assert_abs_diff_eq;
use proptest::prelude::*;
use serde_json::{Value, json};
use twizzle::Up;
use twizzle::formats::Format;

use crate::common::*;
use crate::gltf::Gltf;

/// Scales x and z by `1 + y / 4`.
const FLARE: &str = "taper:1,axis=y,origin=0/0/0,range=0..4";

fn numbers(list: &Value) -> Vec<f32> {
    list.as_array().unwrap().iter().map(|number| number.as_f64().unwrap() as f32).collect()
}

#[test]
fn a_pivot_and_its_keys_go_where_the_stack_takes_them() {
    let mut gltf = Gltf::new();
    let turn = json!([0, 0, 1, 0]);
    gltf.json["nodes"] = json!([{ "children": [1], "translation": [2, 0, 0], "rotation": turn }, { "mesh": 0, "translation": [1, -2, 0] }]);
    gltf.animate(
        json!({ "node": 1, "path": "translation" }),
        "VEC3",
        &[[1_f32, -2.0, 0.0], [0.0, -4.0, 1.0]],
    );
    let model = deformed(gltf.model(), FLARE);
    let (saved, _) = Gltf::saved(&model);
    // In the world, (1, 2, 0) goes to (1.5, 2, 0), and (2, 4, 1) to (4, 4, 2).
    assert_abs_diff_eq!(
        numbers(&saved.json["nodes"][1]["translation"])[..],
        [0.5, -2.0, 0.0],
        epsilon = 1e-6
    );
    assert_abs_diff_eq!(saved.keys()[..], [0.5, -2.0, 0.0, -2.0, -4.0, 2.0], epsilon = 1e-6);
    assert_eq!(saved.json["nodes"][0]["rotation"], turn);
    assert_same_surface(&Shelf::round_trip(Format::Glb, &model), &model, 1e-6);
}

#[test]
fn joints_move_and_bind_matrices_make_up_for_it() {
    let (saved, _) =
        Gltf::saved(&deformed(Gltf::skinned().model(), "taper:1,axis=z,origin=-1/0/0,range=0..5"));
    assert_eq!(numbers(&saved.json["nodes"][2]["translation"]), [1.0, 0.0, 5.0]);
    // It was bound at z = 1, where the taper does a fifth as much.
    assert_abs_diff_eq!(
        saved.values(&saved.json["skins"][0]["inverseBindMatrices"])[28..31],
        [-0.2, 0.0, -1.0]
    );
}

#[test]
fn an_avatars_colliders_follow_and_its_root_is_never_scaled() {
    let mut gltf = Gltf::new();
    gltf.json["nodes"][0]["translation"] = json!([0, 2, 0]);
    let collider =
        json!({ "node": 0, "shape": { "sphere": { "offset": [1, 0, 0], "radius": 0.5 } } });
    gltf.json["extensions"] =
        json!({ "VRMC_vrm": {}, "VRMC_springBone": { "colliders": [collider] } });
    let sphere = |saved: &Gltf| {
        saved.json["extensions"]["VRMC_springBone"]["colliders"][0]["shape"]["sphere"].clone()
    };
    assert_eq!(
        numbers(&sphere(&Gltf::saved(&deformed(gltf.model(), FLARE)).0)["offset"]),
        [1.5, 0.0, 0.0]
    );

    let mut model = gltf.model();
    model.convert(Up::Y, 2.0).unwrap();
    let (saved, _) = Gltf::saved(&model);
    assert_eq!(sphere(&saved), json!({ "offset": [2.0, 0.0, 0.0], "radius": 1.0 }));
    assert_eq!(saved.json["nodes"].as_array().unwrap().len(), 1);
    assert_same_surface(&Shelf::round_trip(Format::Vrm, &model), &model, 0.0);
}

#[test]
fn a_cameras_lengths_follow_a_change_of_unit() {
    let mut gltf = Gltf::new();
    gltf.json["cameras"] =
        json!([{ "type": "perspective", "perspective": { "yfov": 1, "znear": 0.5, "zfar": 8 } }]);
    let mut model = gltf.model();
    model.convert(Up::Y, 10.0).unwrap();
    assert_eq!(
        Gltf::saved(&model).0.json["cameras"][0]["perspective"],
        json!({ "yfov": 1, "znear": 5.0, "zfar": 80.0 })
    );
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn any_mix_of_edits_saves_the_shape_that_it_made(skinned: bool, edits in prop::collection::vec((0..3, 0.5..2.0), 1..4)) {
        let mut gltf = if skinned { Gltf::skinned() } else { Gltf::new() };
        gltf.json["nodes"][0]["scale"] = json!([2, -1, 3]);
        gltf.json["nodes"][0]["translation"] = json!([1, 2, 3]);
        let mut model = gltf.model();
        for (edit, amount) in edits {
            match edit {
                0 => model.convert(if model.up == Up::Y { Up::Z } else { Up::Y }, amount).unwrap(),
                1 => model = deformed(model, &format!("twist:{},axis=1/1/1", 40.0 * amount)),
                _ => model = deformed(model, &format!("bend:{},axis=x", 20.0 * amount)),
            }
        }
        assert_same_surface(&Shelf::round_trip(Format::Glb, &model), &model, 1e-4);
    }
}

#[test]
fn a_skin_that_rests_in_another_pose_than_it_was_bound_in_still_poses_right() {
    let mut gltf = Gltf::skinned();
    gltf.json["nodes"][2]["rotation"] = json!([0.6, 0, 0, 0.8]);
    let straightened = |mut gltf: Gltf| {
        gltf.json["nodes"][2]["rotation"] = json!([0, 0, 0, 1]);
        triangles(&gltf.model())[0]
    };
    let lifted = deformed(gltf.model(), "stretch:1,axis=y,origin=0/-12/0,range=-12..-8");
    gltf.json["extensions"] = json!({ "VRMC_vrm": {} });
    let mut scaled = gltf.model();
    scaled.convert(Up::Y, 2.5).unwrap();
    for (model, scale, lift) in [(lifted, 1.0, 4.0), (scaled, 2.5, 0.0)] {
        for (got, was) in straightened(Gltf::saved(&model).0).iter().zip(straightened(gltf.clone()))
        {
            assert_abs_diff_eq!(*got, was * scale + V::y() * lift, epsilon = 1e-5);
        }
    }
}
