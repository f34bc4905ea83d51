//! A stack as shader text, and the block of numbers that the text reads.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::deformer::Deformer;
use super::frame::Order;
use super::recording::{StepInputs, components, input_vector};
use super::stage::HEADER;
use crate::real::tape::{Expr, Purpose, element, record};
use crate::real::{Language, Real};

const BLOCK: &str = "twizzle_parameters";
const ATTRIBUTES: [&str; 3] = ["position", "normal", "tangent"];

/// The tape's inputs are the attributes' components, a weight for each step, and the block's floats.
const FIRST_WEIGHT: usize = 3 * ATTRIBUTES.len();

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
        (step.recording.key, step.table.len()).hash(&mut hasher);
        (step.falloff.is_some(), step.weights.is_some(), step.is_beside_previous).hash(&mut hasher);
    }
    hasher.finish()
}

pub(super) fn parameters(steps: &[Deformer], block: &mut Vec<[f32; 4]>) {
    block.clear();
    for step in steps {
        for list in [&step.header.floats[..], &step.parameters, &step.table] {
            let first = block.len();
            block.resize(first + list.len().div_ceil(4), [0.0; 4]);
            block[first..].as_flattened_mut()[..list.len()].copy_from_slice(list);
        }
    }
    if block.is_empty() {
        // No language has empty arrays.
        block.push([0.0; 4]);
    }
}

/// Records the whole stack, and also returns how many floats its block has.
fn record_stack(steps: &[Deformer]) -> (Vec<Expr>, usize) {
    let mut vertex = [0, 3, 6].map(input_vector);
    let mut measured = vertex[0];
    let mut floats = 0;
    let mut weights = 0;
    for step in steps {
        if !step.is_beside_previous {
            measured = vertex[0];
        }
        let table_start = floats + HEADER + step.parameters.len().next_multiple_of(4);
        let look_up = |index: Expr, column: Option<u8>| {
            let width = if column.is_some() { 4 } else { 1 };
            let Some(last) = (step.table.len() / width).checked_sub(1) else {
                return index.constant(0.0);
            };
            let held = index.floor().max(index.constant(0.0)).min(index.constant(last as f32));
            (held + (table_start / width) as f32).table_entry(column)
        };
        let inputs = StepInputs {
            // The axis can change without a new shader.
            order: Order::Tilted,
            has_falloff: step.falloff.is_some(),
            block: &|index| Expr::input(FIRST_WEIGHT + steps.len() + floats + index),
            look_up: &look_up,
            weight: step.weights.as_ref().map(|_| Expr::input(FIRST_WEIGHT + weights)),
            position: vertex[0],
            measured,
        };
        vertex = step.recording.record_for_shader(&inputs, vertex[1], vertex[2]);
        weights += usize::from(step.weights.is_some());
        floats = table_start + step.table.len().next_multiple_of(4);
    }
    (components(&vertex), floats)
}

pub(super) fn text(steps: &[Deformer], language: Language) -> Shader {
    let mut floats = 0;
    let tape = record(Purpose::Printing, &mut || {
        let outputs;
        (outputs, floats) = record_stack(steps);
        outputs
    });
    let (source, target) =
        if language == Language::Wgsl { ("vertex.", "moved.") } else { ("", "") };
    let name = |input: usize| match input.checked_sub(FIRST_WEIGHT) {
        None => format!("{source}{}.{}", ATTRIBUTES[input / 3], ["x", "y", "z"][input % 3]),
        Some(weight) if weight < steps.len() => format!("weight{weight}"),
        Some(later) => element(BLOCK, later - steps.len()),
    };
    let [position, normal, tangent] = ATTRIBUTES.map(|name| format!("{target}{name}"));
    let body = tape.statements(
        language,
        "v",
        &name,
        BLOCK,
        &[(&position, 3), (&normal, 3), (&tangent, 3)],
    );
    let weights = steps.iter().filter(|step| step.weights.is_some()).count();
    let rows = (floats / 4).max(1);
    let each_weight = |before: &str, after: &str| {
        (0..weights).map(|weight| format!(", {before}weight{weight}{after}")).collect::<String>()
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
    let declared = each_weight("float ", "");
    let passed = each_weight("", "");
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
