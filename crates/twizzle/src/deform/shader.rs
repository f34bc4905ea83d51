//! A stack as shader text, and the block of numbers that the text reads.

use std::any::Any;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::Deformer;
use super::step::HEADER;
use crate::Language;
use crate::real::Recorder;

pub(super) fn key(steps: &[Deformer]) -> u64 {
    let mut hasher = DefaultHasher::new();
    for step in steps {
        (step.formula.as_ref() as &dyn Any).type_id().hash(&mut hasher);
    }
    hasher.finish()
}

pub(super) fn parameters(steps: &[Deformer], block: &mut Vec<[f32; 4]>) {
    block.clear();
    for step in steps {
        for floats in step.header().chunks(4).chain(step.parameters.chunks(4)) {
            block.push(std::array::from_fn(|index| floats.get(index).copied().unwrap_or(0.0)));
        }
    }
    if block.is_empty() {
        // No language has empty arrays.
        block.push([0.0; 4]);
    }
}

pub(super) fn text(steps: &[Deformer], language: Language) -> String {
    let recorder = Recorder::new(language);
    let wgsl = language == Language::Wgsl;
    let names = if wgsl { ["vertex.position", "vertex.normal"] } else { ["position", "normal"] };
    let mut vertex = names.map(|name| recorder.input_vector(name));
    let mut floats = 0;
    for step in steps {
        vertex = step
            .formula
            .record(&|index| recorder.input_element("twizzle_parameters", floats + index), vertex);
        floats += HEADER + step.parameters.len().next_multiple_of(4);
    }
    let [position, normal] = vertex.map(|vector| [vector.x, vector.y, vector.z]);
    let rows = (floats / 4).max(1);
    if wgsl {
        let body = recorder.statements(&[("moved.position", &position), ("moved.normal", &normal)]);
        format!(
            "@group(0) @binding(0) var<uniform> twizzle_parameters: array<vec4f, {rows}>;\n\n\
             struct TwizzleVertex {{ position: vec3f, normal: vec3f }}\n\n\
             fn twizzle_deform(vertex: TwizzleVertex) -> TwizzleVertex {{\n    var moved: TwizzleVertex;\n{body}    return moved;\n}}\n"
        )
    } else {
        let body = recorder.statements(&[("position", &position), ("normal", &normal)]);
        format!(
            "layout(std140) uniform Twizzle {{ highp vec4 twizzle_parameters[{rows}]; }};\n\n\
             void twizzle_deform(inout vec3 position, inout vec3 normal) {{\n{body}}}\n"
        )
    }
}
