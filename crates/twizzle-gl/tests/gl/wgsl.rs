//! The WGSL is validated by naga, translated by it, and run.

use naga::back::glsl;
use naga::valid::{Capabilities, ValidationFlags, Validator};
use twizzle::deform::{Vertices, VerticesMut};
use twizzle::morph::Motion;
use twizzle::shapes::{random_cloud, sphere};
use twizzle::{Deform, Language, Morph};
use twizzle_gl::{Api, Headless};

use crate::common::Gl;
use crate::feedback;
use crate::parity::{assert_agree, expected, stacks};

/// `call` sees `in0` to `in3`, and gives the three outputs.
fn run(
    gl: &Gl,
    code: &str,
    call: &str,
    block: &[[f32; 4]],
    inputs: [&[[f32; 3]]; 4],
) -> Vec<[[f32; 3]; 3]> {
    let source = format!(
        "{code}\nstruct Out {{ @builtin(position) clip: vec4f, @location(0) a: vec3f, @location(1) b: vec3f, @location(2) c: vec3f }}\n\
         @vertex fn main(@location(0) in0: vec3f, @location(1) in1: vec3f, @location(2) in2: vec3f, @location(3) in3: vec3f) -> Out {{ {call} }}"
    );
    let module = naga::front::wgsl::parse_str(&source)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source)));
    let info =
        Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).unwrap();
    let options = glsl::Options { version: glsl::Version::new_gles(300), ..Default::default() };
    let stage = glsl::PipelineOptions {
        shader_stage: naga::ShaderStage::Vertex,
        entry_point: "main".to_owned(),
        multiview: None,
    };
    let mut translated = String::new();
    glsl::Writer::new(&mut translated, &module, &info, &options, &stage, Default::default())
        .unwrap()
        .write()
        .unwrap();
    let outputs = ["_vs2fs_location0", "_vs2fs_location1", "_vs2fs_location2"];
    feedback::run_whole(
        gl,
        "300 es",
        translated.split_once('\n').unwrap().1,
        outputs,
        block,
        &inputs,
    )
}

#[test]
fn every_deformer() {
    let context = Headless::with_api(Api::Embedded).unwrap();
    let mesh = sphere(1.0, 17, 13).unwrap();
    let positions = mesh.positions();
    let normals = mesh.normals().unwrap();
    let directions: Vec<_> = normals.iter().map(|&[x, y, z]| [y, z, x]).collect();
    for stack in stacks(positions.len()) {
        let weighted: Vec<_> = stack.iter().filter_map(|step| step.weights()).collect();
        let weights: Vec<_> = (0..positions.len())
            .map(|vertex| [weighted.first().map_or(0.0, |weights| weights[vertex]); 3])
            .collect();
        let call = format!(
            "let v = twizzle_deform(TwizzleVertex(in0, in1, in2){}); return Out(vec4f(0.0), v.position, v.normal, v.tangent);",
            ", in3.x".repeat(weighted.len())
        );
        let mut block = Vec::new();
        stack.shader_parameters(&mut block);
        let got = run(
            context.gl(),
            &stack.shader(Language::Wgsl).to_string(),
            &call,
            &block,
            [positions, normals, &directions, &weights],
        );
        assert_agree(
            got.iter().map(|got| [got[0], got[1]]),
            &expected(&stack, positions, normals),
            &stack,
        );

        let tangents: Vec<_> = directions.iter().map(|&[x, y, z]| [x, y, z, 1.0]).collect();
        let mut out = (positions.to_vec(), normals.to_vec(), tangents.clone());
        let buffers =
            VerticesMut { positions: &mut out.0, normals: &mut out.1, tangents: &mut out.2 };
        stack
            .apply_to_vertices(Vertices { positions, normals, tangents: &tangents }, buffers)
            .unwrap();
        let carried: Vec<_> = out
            .0
            .into_iter()
            .zip(out.2)
            .map(|(position, [x, y, z, _])| [position, [x, y, z]])
            .collect();
        assert_agree(got.iter().map(|got| [got[0], got[2]]), &carried, &stack);
    }
}

#[test]
fn a_fluid_morph() {
    let context = Headless::with_api(Api::Embedded).unwrap();
    let morph = Morph::new(random_cloud(50, 1.0, 1).unwrap(), random_cloud(50, 1.0, 2).unwrap())
        .unwrap()
        .with_motion(Motion::FLUID)
        .unwrap();
    let code = twizzle::morph::shader(Language::Wgsl)
        + "@group(0) @binding(0) var<uniform> now: array<vec4f, 3>;";
    let call = "return Out(vec4f(0.0), twizzle_morph(in0, in1, in2.x, in3, now).xyz, in3, in3);";
    let delays: Vec<_> = morph.delays().unwrap().iter().map(|&delay| [delay; 3]).collect();
    let got = run(
        context.gl(),
        &code,
        call,
        &morph.shader_parameters(0.4).unwrap(),
        [morph.start().positions(), morph.end().positions(), &delays, &[[0.0; 3]; 50]],
    );
    let expected: Vec<_> =
        morph.cloud_at(0.4).unwrap().positions().iter().map(|&point| [point, [0.0; 3]]).collect();
    assert_agree(got.iter().map(|got| [got[0], got[1]]), &expected, &[]);
}
