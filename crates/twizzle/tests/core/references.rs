//! What points at a glTF's targets, vertices and nodes by index, through an edit.

use serde_json::{Value, json};
use twizzle::formats::Format;
use twizzle::sample::Sampler;
use twizzle::{Axis, Blend, Deformer, Model, Refiner};

use crate::common::*;
use crate::gltf::Gltf;

fn posed(mut model: Model, target: &str, weight: f32) -> Model {
    let blend = Blend::new(&model);
    let mut weights = blend.weights();
    weights.set(blend.target(target).unwrap(), weight).unwrap();
    blend.pose(&weights, &mut model).unwrap();
    model
}

fn height(model: &Model) -> f32 {
    model.bounds().unwrap().max.y
}

#[test]
fn a_posed_avatar_keeps_its_expressions_and_where_they_end() {
    let old = json!({ "VRM": { "blendShapeMaster": { "blendShapeGroups": [{ "binds": [{ "mesh": 0, "index": 0 }] }] } } });
    let new = json!({ "VRMC_vrm": { "expressions": { "preset": { "happy": { "morphTargetBinds": [{ "node": 0, "index": 0 }] } } } } });
    for extensions in [old, new] {
        let mut gltf = Gltf::lifting();
        gltf.json["extensions"] = extensions.clone();
        assert_eq!(gltf.model().front_yaw() > 3.0, extensions["VRM"].is_object());
        let model = posed(gltf.model(), "0", 0.25);
        assert_eq!(Gltf::saved(&model).0.json["extensions"], extensions);
        let again = Shelf::round_trip(Format::Vrm, &model);
        assert_eq!([height(&again), height(&posed(again, "0", 1.0))], [1.25, 2.0]);
    }
}

#[test]
fn a_clip_that_points_at_weights_gains_a_column_for_a_new_target() {
    let mut gltf = Gltf::lifting();
    let pointer = json!({ "KHR_animation_pointer": { "pointer": "/nodes/0/weights" } });
    gltf.animate(json!({ "path": "pointer", "extensions": pointer }), "SCALAR", &[0.5_f32, 1.0]);
    let mut model = gltf.model();
    assert_eq!(Blend::new(&model).clips().len(), 1);
    model.bake_target("lean", &Deformer::bend_rate(0.1, Axis::Y).unwrap()).unwrap();
    assert_eq!(Gltf::saved(&model).0.keys(), [0.5, 0.0, 1.0, 0.0]);
    assert!(Gltf::saved(&posed(model, "lean", 1.0)).0.json["animations"].is_null());
}

#[test]
fn instances_that_become_nodes_keep_their_weights_and_clip() {
    let mut gltf = Gltf::lifting();
    let places = gltf.floats("VEC3", &[[0_f32; 3], [3.0, 0.0, 0.0]]);
    let instancing =
        json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": places } } });
    gltf.json["nodes"] = json!([{ "mesh": 0, "weights": [1], "extensions": instancing }]);
    gltf.animate(json!({ "node": 0, "path": "weights" }), "SCALAR", &[0_f32, 1.0]);
    let json = Gltf::saved(&deformed(gltf.model(), "twist:30")).0.json;
    let driven =
        [0, 1].map(|channel| &json["animations"][0]["channels"][channel]["target"]["node"]);
    assert_eq!(driven, [1, 2]);
    assert_eq!([&json["nodes"][1]["weights"][0], &json["nodes"][2]["weights"][0]], [1.0; 2]);
}

#[test]
fn what_is_not_shown_deforms_too_and_stays_out_of_other_formats() {
    let hidden = json!({ "KHR_node_visibility": { "visible": false } });
    let variants: [(Value, Value); 3] = [
        (
            json!([{ "mesh": 0, "extensions": { "MSFT_lod": { "ids": [1] } } }, { "mesh": 0 }]),
            json!([{ "nodes": [0] }]),
        ),
        (json!([{ "mesh": 0 }, { "mesh": 0 }]), json!([{ "nodes": [0] }, { "nodes": [1] }])),
        (json!([{ "mesh": 0 }, { "mesh": 0, "extensions": hidden }]), json!([{ "nodes": [0, 1] }])),
    ];
    for (nodes, scenes) in variants {
        let mut gltf = Gltf::new();
        gltf.json["nodes"] = nodes;
        gltf.json["scenes"] = scenes;
        let model = deformed(gltf.model(), "stretch:1,axis=y");
        let (saved, _) = Gltf::saved(&model);
        for mesh in [0, 1] {
            assert_eq!(
                saved
                    .values(&saved.json["meshes"][mesh]["primitives"][0]["attributes"]["POSITION"])
                    [7],
                2.0
            );
        }
        assert_eq!(Shelf::round_trip(Format::Ply, &model).triangle_count(), 1);
        assert!(written(Format::Ply, &model).2.contains("hidden nodes"));
    }
}

#[test]
fn an_outline_is_refined_with_its_edge() {
    let mut gltf = Gltf::new();
    let edge = gltf.accessor("SCALAR", 5125, &[1_u32, 2]);
    gltf.primitive()["extensions"] = json!({ "CESIUM_primitive_outline": { "indices": edge } });
    let mut model = gltf.model();
    Refiner::new(0.01)
        .unwrap()
        .subdivide(&Deformer::twist_rate(2.0, Axis::Y).unwrap(), &mut model)
        .unwrap();
    let on_edge = model.parts[0]
        .mesh
        .positions()
        .iter()
        .filter(|[x, y, _]| (x + y - 1.0).abs() < 1e-6)
        .count();
    let json = Gltf::saved(&model).0.json;
    let outline =
        json["meshes"][0]["primitives"][0]["extensions"]["CESIUM_primitive_outline"]["indices"]
            .as_u64()
            .unwrap();
    assert!(on_edge > 2);
    assert_eq!(json["accessors"][outline as usize]["count"], 2 * (on_edge - 1));
}

#[test]
fn an_unknown_extension_is_named_only_after_an_edit() {
    let mut gltf = Gltf::new();
    gltf.json["nodes"][0]["extensions"] = json!({ "ACME_collider": { "radius": 1 } });
    assert_eq!(Gltf::saved(&gltf.model()).1, "");
    assert!(Gltf::saved(&deformed(gltf.model(), "twist:30")).1.contains("ACME_collider"));
}

#[test]
fn a_format_without_targets_gets_the_default_pose() {
    let mut gltf = Gltf::lifting();
    gltf.json["meshes"][0]["weights"] = json!([0.5]);
    for format in [Format::Obj, Format::Ply, Format::Stl, Format::Csv] {
        assert_eq!(height(&Shelf::round_trip(format, &gltf.model())), 1.5);
    }
    assert_eq!(height(&Shelf::round_trip(Format::Glb, &gltf.model())), 1.0);
    assert!(height(&Sampler::new(1000).sample(&gltf.model().into()).unwrap()) > 1.4);
}

#[test]
fn a_target_named_on_its_accessor_blends_colours_in_linear_light() {
    let mut gltf = Gltf::lifting();
    gltf.json["accessors"][1]["name"] = "blush".into();
    gltf.primitive()["attributes"]["COLOR_0"] = gltf.floats("VEC3", &[[0_f32; 3]; 3]).into();
    gltf.primitive()["targets"][0]["COLOR_0"] = gltf.floats("VEC3", &[[1_f32, 0.0, 0.0]; 3]).into();
    let model = posed(gltf.model(), "blush", 0.5);
    approx::assert_abs_diff_eq!(
        model.parts[0].mesh.colors().unwrap()[0][..],
        [0.7354, 0.0, 0.0, 1.0],
        epsilon = 1e-4
    );
}

#[test]
fn many_like_notices_become_one() {
    let mut gltf = Gltf::new();
    let each = |item: fn(usize) -> Value| (0..9).map(item).collect::<Value>();
    gltf.json["images"] = each(|number| json!({ "uri": format!("{number}.png") }));
    gltf.json["textures"] = each(|number| json!({ "source": number }));
    gltf.json["materials"] = each(
        |number| json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": number } } }),
    );
    gltf.json["meshes"][0]["primitives"] =
        each(|number| json!({ "attributes": { "POSITION": 0 }, "material": number }));
    assert_eq!(
        gltf.read().unwrap().notices,
        ["left out the texture \"0.png\": missing (and 8 more like it)"]
    );
}
