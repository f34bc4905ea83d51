//! A stack as shader text, and the block of numbers that the text reads.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::Deformer;
use super::frame::Order;
use super::stage::{HEADER, Stage};
use crate::Language;
use crate::real::Recorder;

/// A stack as shader code. Printing it gives both pieces.
///
/// In GLSL the function is `void twizzle_deform(inout vec3 position, inout vec3 normal, inout vec3
/// tangent)`, and the tangent may be left out. In WGSL it takes and returns a `TwizzleVertex` with
/// those three members. Each step that has per-vertex weights adds a float argument at the end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shader {
    /// Declares `twizzle_parameters`, an array of four-component vectors, as a uniform block: in
    /// WGSL at group 0 and binding 0. Write your own instead to put it elsewhere.
    pub block: String,
    /// Defines `twizzle_deform`.
    pub function: String,
}

impl fmt::Display for Shader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}", self.block, self.function)
    }
}

pub(super) fn key(steps: &[Deformer]) -> u64 {
    let mut hasher = DefaultHasher::new();
    for step in steps {
        step.formula.identify(&mut hasher);
        (step.falloff.is_some(), step.weights.is_some(), step.is_beside_previous).hash(&mut hasher);
    }
    hasher.finish()
}

pub(super) fn parameters(steps: &[Deformer], block: &mut Vec<[f32; 4]>) {
    block.clear();
    for step in steps {
        for floats in step.header.floats.chunks(4).chain(step.parameters.chunks(4)) {
            block.push(std::array::from_fn(|index| floats.get(index).copied().unwrap_or(0.0)));
        }
    }
    if block.is_empty() {
        // No language has empty arrays.
        block.push([0.0; 4]);
    }
}

pub(super) fn text(steps: &[Deformer], language: Language) -> Shader {
    let recorder = Recorder::new(language);
    let (source, target) =
        if language == Language::Wgsl { ("vertex.", "moved.") } else { ("", "") };
    let attributes = ["position", "normal", "tangent"];
    let mut vertex = attributes.map(|name| recorder.input_vector(&format!("{source}{name}")));
    let (mut floats, mut weights) = (0, Vec::new());
    let mut measured = vertex[0];
    for step in steps {
        if !step.is_beside_previous {
            measured = vertex[0];
        }
        let block = |index| recorder.input_element("twizzle_parameters", floats + index);
        let mut stage = Stage::new(Order::Tilted, step.falloff.is_some(), block);
        if step.weights.is_some() {
            weights.push(format!("weight{}", weights.len()));
            stage = stage.weighted(recorder.input(&weights[weights.len() - 1]));
        }
        vertex = step.formula.record(stage, &block, vertex, measured);
        floats += HEADER + step.parameters.len().next_multiple_of(4);
    }
    let (names, results) = (
        attributes.map(|name| format!("{target}{name}")),
        vertex.map(|vector| [vector.x, vector.y, vector.z]),
    );
    let body = recorder.statements(&[0, 1, 2].map(|i| (names[i].as_str(), &results[i][..])));
    let rows = (floats / 4).max(1);
    let each_weight = |before: &str, after: &str| {
        weights.iter().map(|name| format!(", {before}{name}{after}")).collect::<String>()
    };
    if language == Language::Wgsl {
        return Shader {
            block: format!(
                "@group(0) @binding(0) var<uniform> twizzle_parameters: array<vec4f, {rows}>;\n"
            ),
            function: format!(
                "struct TwizzleVertex {{ position: vec3f, normal: vec3f, tangent: vec3f }}\n\n\
                 fn twizzle_deform(vertex: TwizzleVertex{}) -> TwizzleVertex {{\n    var moved: TwizzleVertex;\n{body}    return moved;\n}}\n",
                each_weight("", ": f32")
            ),
        };
    }
    let (declared, passed) = (each_weight("float ", ""), each_weight("", ""));
    Shader {
        block: format!(
            "layout(std140) uniform Twizzle {{ highp vec4 twizzle_parameters[{rows}]; }};\n"
        ),
        function: format!(
            "void twizzle_deform(inout vec3 position, inout vec3 normal, inout vec3 tangent{declared}) {{\n{body}}}\n\n\
             void twizzle_deform(inout vec3 position, inout vec3 normal{declared}) {{\n    \
             vec3 tangent = vec3(0.0);\n    twizzle_deform(position, normal, tangent{passed});\n}}\n"
        ),
    }
}
