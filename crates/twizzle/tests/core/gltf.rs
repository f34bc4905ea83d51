use serde_json::{Value, json};
use twizzle::formats::{Format, Loaded, ReadError};
use twizzle::{Axis, Deform, Deformer, Model, Up};

use crate::common::*;

const TRIANGLE: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];

/// A document under construction, with one triangle in one node to begin with.
#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    bin: Vec<u8>,
}

impl Gltf {
    pub fn new() -> Self {
        let json = json!({
            "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }], "accessors": [], "bufferViews": [],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        });
        let mut gltf = Self { json, bin: Vec::new() };
        gltf.floats("VEC3", &TRIANGLE);
        gltf
    }

    fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let start = self.bin.len().next_multiple_of(4);
        self.bin.resize(start, 0);
        self.bin.extend(bytes);
        self.json["buffers"] = json!([{ "uri": "a%20b.bin", "byteLength": self.bin.len() }]);
        self.push(
            "bufferViews",
            json!({ "buffer": 0, "byteOffset": start, "byteLength": bytes.len() }),
        )
    }

    pub fn accessor<T: bytemuck::Pod>(&mut self, kind: &str, component: u32, items: &[T]) -> usize {
        let view = self.view(bytemuck::cast_slice(items));
        self.push("accessors", json!({ "bufferView": view, "type": kind, "componentType": component, "count": items.len() }))
    }

    pub fn floats<T: bytemuck::Pod>(&mut self, kind: &str, items: &[T]) -> usize {
        self.accessor(kind, 5126, items)
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    /// The triangle with a target that lifts its apex by 1.
    pub fn lifting() -> Self {
        let mut gltf = Self::new();
        let lift = gltf.floats("VEC3", &[[0_f32; 3], [0.0; 3], [0.0, 1.0, 0.0]]);
        gltf.primitive()["targets"] = json!([{ "POSITION": lift }]);
        gltf
    }

    /// Adds a clip of one channel, with keys at 0 and 1 seconds.
    pub fn animate<T: bytemuck::Pod>(&mut self, target: Value, kind: &str, keys: &[T]) {
        let sampler = json!({ "input": self.floats("SCALAR", &[0_f32, 1.0]), "output": self.floats(kind, keys) });
        self.json["animations"] =
            json!([{ "samplers": [sampler], "channels": [{ "sampler": 0, "target": target }] }]);
    }

    /// A model as it is saved, and the notices.
    pub fn saved(model: &Model) -> (Self, String) {
        let (bytes, shelf, notices) = written(Format::Gltf, model);
        let mut json: Value = serde_json::from_slice(&bytes).unwrap();
        let file = std::mem::replace(&mut json["buffers"][0]["uri"], "a%20b.bin".into());
        (Self { bin: shelf.0[file.as_str().unwrap()].clone(), json }, notices)
    }

    /// The floats of an accessor that is tightly packed.
    pub fn values(&self, accessor: &Value) -> Vec<f32> {
        let number = |value: &Value| value.as_u64().unwrap() as usize;
        let view = &self.json["bufferViews"]
            [number(&self.json["accessors"][number(accessor)]["bufferView"])];
        bytemuck::pod_collect_to_vec(
            &self.bin[number(&view["byteOffset"])..][..number(&view["byteLength"])],
        )
    }

    /// The keys of the first clip's first channel.
    pub fn keys(&self) -> Vec<f32> {
        let clip = &self.json["animations"][0];
        self.values(
            &clip["samplers"][clip["channels"][0]["sampler"].as_u64().unwrap() as usize]["output"],
        )
    }

    pub fn read(&self) -> Result<Loaded, ReadError> {
        Format::Gltf.read(
            self.json.to_string().as_bytes(),
            &mut Shelf::with(&[("a b.bin", &self.bin), ("a.png", PICTURE)]),
        )
    }

    pub fn model(&self) -> Model {
        self.read().unwrap().model
    }

    /// Vertex 0 follows a joint that has moved, and vertex 1 half follows it.
    pub fn skinned() -> Self {
        let mut gltf = Self::new();
        gltf.primitive()["attributes"]["JOINTS_0"] =
            gltf.accessor("VEC4", 5121, &[[1_u8, 0, 0, 0]; 3]).into();
        // The second vertex's weights add up to 2, as careless exporters leave them.
        let weights = [[1_f32, 0.0, 0.0, 0.0], [1.0, 1.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0]];
        gltf.primitive()["attributes"]["WEIGHTS_0"] = gltf.floats("VEC4", &weights).into();
        let binds = [0_f32, -1.0]
            .map(|z| twizzle::nalgebra::Matrix4::new_translation(&[0.0, 0.0, z].into()).data.0);
        gltf.json["skins"] =
            json!([{ "joints": [1, 2], "inverseBindMatrices": gltf.floats("MAT4", &binds) }]);
        gltf.json["nodes"] = json!([{ "mesh": 0, "skin": 0, "translation": [50, 0, 0] }, { "children": [2] }, { "translation": [0, 0, 5] }]);
        gltf.json["scenes"][0]["nodes"] = json!([0, 1]);
        gltf
    }
}

pub fn written_json(model: &Model) -> Value {
    let mut bytes = Vec::new();
    Format::Gltf.write(model, &mut bytes, &mut Shelf::default()).unwrap();
    serde_json::from_slice(&bytes).unwrap()
}

fn positions(model: &Model) -> &[[f32; 3]] {
    model.parts[0].mesh.positions()
}

#[test]
fn a_mirrored_node_keeps_its_faces_and_normals_outward() {
    let mut gltf = Gltf::new();
    gltf.primitive()["attributes"]["NORMAL"] = gltf.floats("VEC3", &[[0_f32, 0.0, 1.0]; 3]).into();
    gltf.json["nodes"] =
        json!([{ "children": [1], "translation": [0, 0, 7] }, { "mesh": 0, "scale": [-2, 1, 3] }]);
    let model = gltf.model();
    assert_eq!(positions(&model), [[0.0, 0.0, 7.0], [-2.0, 0.0, 7.0], [0.0, 1.0, 7.0]]);
    assert_eq!(
        (model.parts[0].mesh.triangles(), model.parts[0].mesh.normals().unwrap()[0]),
        (&[[0, 2, 1]][..], [0.0, 0.0, 1.0])
    );
}

#[test]
fn all_seven_modes_are_read() {
    let mut gltf = Gltf::new();
    gltf.primitive()["attributes"]["POSITION"] = gltf.floats("VEC3", &points(4, 1)).into();
    let expected: [(&[u32], &[u32]); 7] = [
        (&[], &[]),
        (&[0, 1, 2, 3], &[]),
        (&[0, 1, 1, 2, 2, 3, 3, 0], &[]),
        (&[0, 1, 1, 2, 2, 3], &[]),
        (&[], &[0, 1, 2]),
        (&[], &[0, 1, 2, 1, 3, 2]),
        (&[], &[1, 2, 0, 2, 3, 0]),
    ];
    for (mode, expected) in expected.into_iter().enumerate() {
        gltf.primitive()["mode"] = mode.into();
        let mesh = gltf.model().parts.remove(0).mesh;
        assert_eq!((mesh.lines().as_flattened(), mesh.triangles().as_flattened()), expected);
    }
}

#[test]
fn quantized_interleaved_sparse_and_viewless_accessors_are_read() {
    let mut gltf = Gltf::new();
    let quantized =
        gltf.accessor("VEC3", 5122, &[[0_i16, 0, 0, 9], [32767, 0, 0, 9], [0, -32768, 0, 9]]);
    gltf.json["bufferViews"][1]["byteStride"] = 8.into();
    gltf.json["accessors"][quantized]["normalized"] = true.into();
    let indices = gltf.view(&[2]);
    let values = gltf.view(bytemuck::bytes_of(&[4_f32, 5.0, 6.0]));
    let sparse = json!({ "count": 1, "indices": { "bufferView": indices, "componentType": 5121 }, "values": { "bufferView": values } });
    let viewless = gltf.push(
        "accessors",
        json!({ "type": "VEC3", "componentType": 5126, "count": 3, "sparse": sparse }),
    );
    *gltf.primitive() =
        json!({ "attributes": { "POSITION": quantized }, "targets": [{ "POSITION": viewless }] });
    let model = gltf.model();
    assert_eq!(positions(&model), [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, -1.0, 0.0]]);
    assert_eq!(
        model.parts[0].mesh.targets()[0].deltas().collect::<Vec<_>>(),
        [(2, [4.0, 5.0, 6.0])]
    );
}

#[test]
fn a_skin_is_posed_by_its_joints_and_not_by_its_node() {
    assert_eq!(
        positions(&Gltf::skinned().model()),
        [[0.0, 0.0, 4.0], [1.0, 0.0, 2.0], [0.0, 1.0, 0.0]]
    );
}

#[test]
fn compressed_files_give_the_shape_that_they_were_made_from() {
    let files: [&[u8]; 2] = [
        include_bytes!("../../../../testdata/torus-draco.glb"),
        include_bytes!("../../../../testdata/torus-meshopt.glb"),
    ];
    let torus = twizzle::shapes::torus(2.0, 1.0, 8, 6).unwrap();
    for file in files {
        let mut model = read_as(Format::Glb, file).unwrap().model;
        approx::assert_relative_eq!(
            volume(&model.parts[0].mesh),
            volume(&torus),
            max_relative = 1e-3
        );
        assert_same_surface(&model, &Shelf::round_trip(Format::Gltf, &model), 0.0);
        Deformer::twist_rate(0.3, Axis::X).unwrap().deform(&mut model).unwrap();
        assert_same_surface(&model, &Shelf::round_trip(Format::Glb, &model), 1e-5);
    }
}

#[test]
fn a_missing_texture_costs_only_itself_and_uvs_follow_their_transform() {
    let mut gltf = Gltf::new();
    gltf.primitive()["attributes"]["TEXCOORD_0"] = gltf.floats("VEC2", &[[1_f32, 0.0]; 3]).into();
    gltf.primitive()["material"] = 0.into();
    let transform = json!({ "KHR_texture_transform": { "offset": [0, 3], "scale": [2, 1], "rotation": std::f64::consts::FRAC_PI_2 } });
    gltf.json["materials"] = json!([{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0, "extensions": transform } } }]);
    gltf.json["textures"] = json!([{ "source": 0 }]);
    for (uri, found) in [("a.png", true), ("b.png", false)] {
        gltf.json["images"] = json!([{ "uri": uri }]);
        let Loaded { model, notices } = gltf.read().unwrap();
        assert_eq!((model.parts[0].material.texture.is_some(), notices.is_empty()), (found, found));
        approx::assert_abs_diff_eq!(
            model.parts[0].mesh.uvs().unwrap()[0][..],
            [0.0, 1.0],
            epsilon = 1e-6
        );
    }
}

#[test]
fn what_was_not_edited_is_written_back_as_it_was() {
    let mut gltf = Gltf::skinned();
    gltf.json["extras"] = json!({ "note": [1, 0.1, "x"] });
    gltf.json["nodes"][2]["extensions"] = json!({ "ACME_spring": { "stiffness": 3 } });
    gltf.json["animations"] = json!([{ "samplers": [{ "input": 0, "output": 0 }], "channels": [{ "sampler": 0, "target": { "node": 2, "path": "scale" } }] }]);
    let mut model = gltf.model();
    let mut untouched = written_json(&model);
    untouched["buffers"][0]["uri"] = "a%20b.bin".into();
    assert_eq!(untouched, gltf.json);

    Deformer::twist_rate(0.3, Axis::X).unwrap().deform(&mut model).unwrap();
    let edited = written_json(&model);
    assert!(
        ["extras", "nodes", "animations", "skins"].iter().all(|key| edited[key] == gltf.json[key])
    );
    assert_same_surface(&model, &Shelf::round_trip(Format::Glb, &model), 1e-6);
}

#[test]
fn instances_get_their_own_copies_only_when_edited() {
    let mut gltf = Gltf::new();
    let moves = gltf.floats("VEC3", &[[0_f32, 0.0, 1.0], [0.0, 0.0, 2.0]]);
    let instancing =
        json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": moves } } });
    gltf.json["nodes"] = json!([{ "mesh": 0, "scale": [1, -1, 1], "children": [1] }, { "mesh": 0, "extensions": instancing }]);
    let mut model = gltf.model();
    assert_eq!((model.parts.len(), &written_json(&model)["nodes"]), (3, &gltf.json["nodes"]));
    Deformer::twist_rate(1.0, Axis::new([0.3; 3], [0.0, 0.0, 1.0]).unwrap())
        .unwrap()
        .deform(&mut model)
        .unwrap();
    assert_same_surface(&model, &Shelf::round_trip(Format::Glb, &model), 1e-6);
    assert_eq!(written_json(&model)["meshes"].as_array().unwrap().len(), 3);
}

#[test]
fn editing_again_and_again_does_not_grow_the_file() {
    let mut model = Gltf::new().model();
    for _ in 0..3 {
        Deformer::twist_rate(0.3, Axis::X).unwrap().deform(&mut model).unwrap();
        Deformer::twist_rate(0.3, Axis::new([1.0; 3], [1.0; 3]).unwrap())
            .unwrap()
            .deform(&mut model)
            .unwrap();
        model = Shelf::round_trip(Format::Glb, &model);
    }
    let json = written_json(&model);
    assert_eq!(
        (json["accessors"].as_array().unwrap().len(), &json["buffers"][0]["byteLength"]),
        (1, &36.into())
    );
}

#[test]
fn converting_adds_a_root_and_leaves_the_data_alone() {
    let gltf = Gltf::skinned();
    let mut model = gltf.model();
    model.convert(Up::Z, 1000.0).unwrap();
    assert_eq!(
        positions(&model),
        [[0.0, -4000.0, 0.0], [1000.0, -2000.0, 0.0], [0.0, 0.0, 1000.0]]
    );
    assert_eq!(written_json(&model)["accessors"], gltf.json["accessors"]);
    assert_same_surface(&model, &Shelf::round_trip(Format::Glb, &model), 1e-3);
}

#[test]
fn faults_name_their_place_and_cause() {
    type Fault = (fn(&mut Gltf), &'static str);
    let faults: [Fault; 9] = [
        (
            |gltf| gltf.json["nodes"][0]["children"] = json!([0]),
            "nodes[0]: it is in, or under, a cycle",
        ),
        (|gltf| gltf.json["nodes"][0]["mesh"] = 4.into(), "nodes[0].mesh: there is no meshes[4]"),
        (
            |gltf| gltf.json["accessors"][0]["count"] = 4.into(),
            "accessors[0]: its 4 items reach past its buffer view",
        ),
        (|gltf| gltf.bin.truncate(30), "buffers[0]: it is cut off after 30 of its 36 bytes"),
        (|gltf| gltf.bin[12..16].fill(255), "accessors[0]: item 1 is not finite"),
        (
            |gltf| {
                gltf.primitive()["indices"] = gltf.accessor("SCALAR", 5121, &[0_u8, 1, 3]).into()
            },
            "indices: vertex 3 is used",
        ),
        (
            |gltf| {
                gltf.json["accessors"][0] =
                    json!({ "type": "VEC3", "componentType": 5126, "count": 9e8 })
            },
            "would expand past 256 MiB",
        ),
        (
            |gltf| gltf.json["extensionsRequired"] = json!(["ACME_voxels"]),
            "without the extension \"ACME_voxels\"",
        ),
        (|gltf| gltf.json["asset"]["version"] = "1.0".into(), "only glTF 2"),
    ];
    for (spoil, expected) in faults {
        let mut gltf = Gltf::new();
        spoil(&mut gltf);
        let message = gltf.read().unwrap_err().to_string();
        assert!(message.contains(expected), "{message:?} lacks {expected:?}");
    }
    assert!(refusal(Format::Gltf, "[".repeat(100_000)).contains("recursion limit"));
}

#[test]
fn a_file_without_scenes_is_converted_and_added_to_like_any_other() {
    let mut gltf = Gltf::new();
    gltf.json.as_object_mut().unwrap().remove("scenes");
    let mut scaled = gltf.model();
    scaled.convert(Up::Y, 10.0).unwrap();
    assert_eq!(positions(&Shelf::round_trip(Format::Glb, &scaled))[1], [10.0, 0.0, 0.0]);
    let mut grown = gltf.model();
    grown.parts.extend(Model::from(twizzle::shapes::plane([1.0; 2], [1; 2]).unwrap()).parts);
    assert_eq!(Shelf::round_trip(Format::Glb, &grown).triangle_count(), 3);
}

#[test]
fn indices_that_are_not_scalars_are_refused() {
    let mut gltf = Gltf::new();
    gltf.primitive()["indices"] = gltf.accessor("VEC3", 5125, &[[0_u32, 1, 2]]).into();
    assert!(gltf.read().unwrap_err().to_string().contains("SCALAR"));
}

#[test]
fn a_finish_is_read_and_goes_into_a_new_file() {
    let mut gltf = Gltf::new();
    gltf.primitive()["attributes"]["TEXCOORD_0"] = gltf.floats("VEC2", &[[0_f32; 2]; 3]).into();
    gltf.primitive()["material"] = 0.into();
    gltf.json["images"] = json!([{ "uri": "a.png" }]);
    gltf.json["textures"] = json!([{ "source": 0 }]);
    gltf.json["materials"] = json!([{
        "pbrMetallicRoughness": { "roughnessFactor": 0.25 },
        "normalTexture": { "index": 0, "scale": 2 },
        "emissiveFactor": [1, 0.5, 0],
    }]);
    let read = gltf.model();
    for model in [Shelf::round_trip(Format::Glb, &Model::new(read.parts.clone())), read] {
        let finish = model.parts[0].material.finish.clone().unwrap();
        assert_eq!((finish.metal, finish.roughness, finish.normal_scale), (1.0, 0.25, 2.0));
        assert_eq!(
            (finish.glow, finish.maps().map(|map| map.is_some())),
            ([1.0, 0.5, 0.0], [false, false, true])
        );
    }
}
