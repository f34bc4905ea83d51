//! A VRM's expressions, and edits of targets that must keep them and clips true.

use serde_json::{Value, json};
use twizzle::blend::Split;
use twizzle::{Blend, Model};

use crate::gltf::Gltf;

/// A triangle whose targets `grin`, `shut` and `gape` move its apex along X, Y and Z.
pub fn face(extensions: Value) -> Gltf {
    let mut gltf = Gltf::new();
    let targets = [0, 1, 2].map(|axis| {
        let mut deltas = [[0_f32; 3]; 3];
        deltas[2][axis] = 1.0;
        json!({ "POSITION": gltf.floats("VEC3", &deltas) })
    });
    gltf.primitive()["targets"] = targets.to_vec().into();
    gltf.json["meshes"][0]["extras"] = json!({ "targetNames": ["grin", "shut", "gape"] });
    gltf.animate(
        json!({ "node": 0, "path": "weights" }),
        "SCALAR",
        &[0_f32, 0.0, 0.0, 0.5, 1.0, 0.25],
    );
    gltf.json["animations"][0]["name"] = "Talk".into();
    gltf.json["extensions"] = extensions;
    gltf
}

pub fn new_vrm(happy: Value, blink: Value) -> Value {
    let mut presets = json!({ "happy": happy, "blink": blink, "aa": { "overrideMouth": "block" } });
    for (index, name) in ["happy", "blink", "aa"].into_iter().enumerate() {
        presets[name]["morphTargetBinds"] = json!([{ "node": 0, "index": index, "weight": 1 }]);
    }
    json!({ "VRMC_vrm": { "expressions": { "preset": presets } } })
}

pub fn old_vrm() -> Value {
    json!({ "VRM": { "blendShapeMaster": { "blendShapeGroups": [
        { "name": "Joy", "presetName": "joy", "binds": [{ "mesh": 0, "index": 0, "weight": 100 }, { "mesh": 0, "index": 1, "weight": 50 }] },
        { "name": "Yawn", "presetName": "unknown", "isBinary": true, "binds": [{ "mesh": 0, "index": 2, "weight": 100 }] },
    ] } } })
}

/// How far the third vertex moves, under weights or at a clip's end.
pub fn moved(model: &Model, pose: &[(&str, f32)]) -> [f32; 3] {
    let blend = Blend::new(model);
    let mut weights = blend.weights();
    for &(name, weight) in pose {
        match blend.clip(name) {
            Ok(clip) => clip.sample(weight, &mut weights).unwrap(),
            Err(_) => weights.set(blend.target(name).unwrap(), weight).unwrap(),
        }
    }
    let mut out = vec![[0.0; 3]; blend.vertex_count()];
    blend.apply(&weights, &mut out).unwrap();
    [0, 1, 2].map(|axis| out[2][axis] - model.parts[0].mesh.positions()[2][axis])
}

pub fn reloaded(model: &Model) -> Model {
    let (saved, notices) = Gltf::saved(model);
    assert!(!notices.contains("left out"), "{notices}");
    saved.model()
}

#[test]
fn overrides_and_binary_expressions_follow_the_specification() {
    let cases = [
        (json!({}), json!({}), [2.0, 0.75], [1.0, 0.75]),
        (json!({ "overrideBlink": "block" }), json!({}), [0.25, 1.0], [0.25, 0.0]),
        (json!({ "overrideBlink": "block" }), json!({}), [0.0, 1.0], [0.0, 1.0]),
        (json!({ "overrideBlink": "blend" }), json!({}), [0.25, 0.5], [0.25, 0.375]),
        (json!({ "overrideBlink": "blend", "isBinary": true }), json!({}), [0.5, 1.0], [0.0, 1.0]),
        (json!({ "overrideBlink": "blend", "isBinary": true }), json!({}), [0.75, 1.0], [1.0, 0.0]),
        (
            json!({ "overrideBlink": "blend" }),
            json!({ "isBinary": true }),
            [0.25, 1.0],
            [0.25, 0.0],
        ),
    ];
    for (happy, blink, [smile, shut], [x, y]) in cases {
        let model = face(new_vrm(happy, blink)).model();
        // An expression does not override its own group.
        assert_eq!(moved(&model, &[("happy", smile), ("blink", shut), ("aa", 0.5)]), [x, y, 0.5]);
    }
}

#[test]
fn an_old_vrm_answers_to_both_versions_names() {
    let model = face(old_vrm()).model();
    assert_eq!(model.expression_names(), ["happy", "Yawn"]);
    for name in ["happy", "joy", "Joy"] {
        assert_eq!(moved(&model, &[(name, 0.5), ("Yawn", 0.6), ("grin", 0.25)]), [0.75, 0.25, 1.0]);
    }
    assert!(Blend::new(&model).target("hapy").unwrap_err().to_string().contains("\"happy\""));
}

#[test]
fn edits_keep_clips_and_expressions_true() {
    for extensions in [old_vrm(), new_vrm(json!({}), json!({}))] {
        let before = face(extensions).model();
        let mut model = before.clone();
        model.mix_target("beam", &[("happy", 1.0), ("gape", -2.0)]).unwrap();
        model.split_target("shut", &Split::of("shut")).unwrap();
        model.remove_target("shut", &["shutLeft", "shutRight"]).unwrap();
        model.rename_target("grin", "smile").unwrap();
        assert!(model.rename_target("smile", "beam").is_err());
        for model in [reloaded(&model), model] {
            assert_eq!(model.target_names(), ["smile", "gape", "beam", "shutLeft", "shutRight"]);
            for pose in [("happy", 1.0), ("Talk", 0.5)] {
                assert_eq!(moved(&model, &[pose]), moved(&before, &[pose]));
            }
            assert_eq!(
                moved(&model, &[("beam", 1.0)]),
                moved(&before, &[("happy", 1.0), ("gape", -2.0)])
            );
        }
    }
}

#[test]
fn a_new_target_does_not_inherit_from_a_dropped_one() {
    let mut model = face(old_vrm()).model();
    model.mix_target("other", &[("grin", 1.0)]).unwrap();
    assert_eq!(model.remove_target("gape", &[]).unwrap(), ["Talk", "Yawn"]);
    let model = reloaded(&model);
    assert_eq!(moved(&model, &[("Talk", 1.0), ("Yawn", 1.0)]), [0.5, 1.0, 0.0]);
}

#[test]
fn left_is_the_characters_own() {
    let mut ball = Model::from(twizzle::shapes::sphere(1.0, 32, 16).unwrap());
    let lift =
        twizzle::model::Target::new("lift", &vec![[0.0, 1.0, 0.0]; ball.vertex_count()], &[], &[]);
    ball.parts[0].mesh = ball.parts[0].mesh.clone().with_target(lift.unwrap()).unwrap();
    ball.split_target("lift", &Split::of("lift")).unwrap();
    let mesh = &ball.parts[0].mesh;
    for (vertex, [_, share, _]) in mesh.targets()[1].deltas() {
        match mesh.positions()[vertex as usize][0] {
            0.2.. => assert_eq!(share, 1.0),
            x if x.abs() < 1e-6 => assert!((share - 0.5).abs() < 1e-4),
            x => assert!(x > -0.2),
        }
    }
}
