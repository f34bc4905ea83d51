//! A stack as shader text, and the block of numbers that the text reads.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::deformer::Deformer;
use super::frame::Order;
use super::recording::{StepInputs, components, input_vector};
use super::stage::{AMOUNT, FALLOFF, HEADER};
use crate::ShaderOptions;
use crate::real::tape::{Expr, Purpose, element, record};
use crate::real::{Language, Real};

const ATTRIBUTES: [&str; 3] = ["position", "normal", "tangent"];
const COMPONENTS: [&str; 3] = ["x", "y", "z"];

/// The tape's inputs are the attributes' components, a weight for each step, and the block's floats.
const FIRST_WEIGHT: usize = 3 * ATTRIBUTES.len();

/// A header's rows, each a vector and a number. The last two are the falloff.
const HEADER_NAMES: [[&str; 2]; HEADER / 4] = [
    ["origin", "amount"],
    ["toward", "low"],
    ["side", "high"],
    ["direction", "slack"],
    ["falloff_center", "falloff_radius"],
    ["falloff_half_size", "falloff_sharpness"],
];

/// A stack as shader code. Printing it gives all of it. With the name `sway`, it defines:
///
/// | Name | What it is |
/// |---|---|
/// | `SwayParameters` | A struct of all the stack's numbers, with these [`members`](Self::members) |
/// | `sway_position(parameters, position)` | The deformed position |
/// | `sway_normal(parameters, position, normal)` | The deformed unit normal, from the position at rest |
/// | `sway_vertex(parameters, position, normal, tangent)` | All three, each a `vec3`, as a `SwayVertex` |
/// | `sway_parameters` | The uniform block, which [`shader_parameters`](super::Deform::shader_parameters) fills |
/// | `sway_uniform()` | The parameters that are in that block |
/// | `sway_deform` | `sway_vertex` with those. GLSL's changes `inout` arguments, and WGSL's takes a `SwayVertex` |
///
/// Each step that has per-vertex weights adds a float argument at the end of each function.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shader {
    /// Declares the uniform block, as an array of four-component vectors.
    pub block: String,
    /// Defines everything else.
    pub function: String,
    /// Only what takes its parameters as an argument, for use without the block. It is `None` if a
    /// step has a table, as a path, a profile, a bulge, a noise and a lattice do: those are read from the block.
    pub standalone: Option<String>,
    /// The parameter struct's members, in order. The block starts with the same.
    pub members: Vec<Member>,
    /// The struct's size in bytes, which is also its stride in an array.
    pub stride: usize,
}

/// One member of a [`Shader`]'s parameter struct, such as `step0_amount` or `step1_phase`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    /// Its name in the shader.
    pub name: String,
    /// Where it starts, in bytes.
    pub offset: usize,
    /// 3 for a vector, and 1 for a number.
    pub floats: usize,
}

impl Shader {
    /// The byte offset of a member, to upload it alone.
    pub fn offset(&self, member: &str) -> Option<usize> {
        self.members.iter().find(|known| known.name == member).map(|known| known.offset)
    }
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

fn header_floats(step: &Deformer) -> usize {
    if step.falloff.is_some() { HEADER } else { FALLOFF }
}

/// A step's share of the struct: its header, what scales its amount, and its formula's parameters.
fn step_floats(step: &Deformer) -> usize {
    (header_floats(step) + 1 + step.parameters.len()).next_multiple_of(4)
}

/// Adds rows of zeros for this many floats.
fn push_room(rows: &mut Vec<[f32; 4]>, floats: usize) -> &mut [f32] {
    let first = rows.len();
    rows.resize(first + floats.div_ceil(4), [0.0; 4]);
    rows[first..].as_flattened_mut()
}

pub(super) fn push_parameters(steps: &[Deformer], rows: &mut Vec<[f32; 4]>) {
    for step in steps {
        let (header, rest) = push_room(rows, step_floats(step)).split_at_mut(header_floats(step));
        header.copy_from_slice(&step.header.floats[..header.len()]);
        header[AMOUNT] = step.amount;
        rest[0] = step.amount_scale;
        rest[1..][..step.parameters.len()].copy_from_slice(&step.parameters);
    }
    if steps.is_empty() {
        // No language has empty structs or arrays.
        rows.push([0.0; 4]);
    }
}

pub(super) fn push_tables(steps: &[Deformer], rows: &mut Vec<[f32; 4]>) {
    for step in steps {
        push_room(rows, step.table.len())[..step.table.len()].copy_from_slice(&step.table);
    }
}

fn members(steps: &[Deformer]) -> Vec<Member> {
    let mut members = Vec::<Member>::new();
    let mut add = |name: String, floats: usize| {
        // A formula's parameter may have any name, even a header's.
        let words =
            name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let mut name = Vec::from_iter(words).join("_");
        while members.iter().any(|known| known.name == name) {
            name += "2";
        }
        let offset = members.last().map_or(0, |last| last.offset + 4 * last.floats);
        members.push(Member { name, offset, floats });
    };
    for (number, step) in steps.iter().enumerate() {
        for [vector, last] in &HEADER_NAMES[..header_floats(step) / 4] {
            add(format!("step{number}_{vector}"), 3);
            add(format!("step{number}_{last}"), 1);
        }
        let names =
            ["amount_scale"].iter().chain(step.recording.parameter_names).chain(&["unused"; 3]);
        for name in names.take(step_floats(step) - header_floats(step)) {
            add(format!("step{number}_{name}"), 1);
        }
    }
    if steps.is_empty() {
        add("unused".to_owned(), 3);
        add("unused".to_owned(), 1);
    }
    members
}

/// Records the whole stack. Its tables start at this float of the block.
fn record_stack(steps: &[Deformer], mut table_start: usize) -> Vec<Expr> {
    let mut vertex = [0, 3, 6].map(input_vector);
    let mut measured = vertex[0];
    let mut first = FIRST_WEIGHT + steps.len();
    let mut weights = 0;
    for step in steps {
        if !step.is_beside_previous {
            measured = vertex[0];
        }
        let look_up = |index: Expr, column: Option<u8>| {
            let width = if column.is_some() { 4 } else { 1 };
            let Some(last) = (step.table.len() / width).checked_sub(1) else {
                return index.constant(0.0);
            };
            let held = index.floor().max(index.constant(0.0)).min(index.constant(last as f32));
            (held + (table_start / width) as f32).table_entry(column)
        };
        let scale = first + header_floats(step);
        let inputs = StepInputs {
            // The axis can change without a new shader.
            order: Order::Tilted,
            has_falloff: step.falloff.is_some(),
            block: &|index| match index {
                AMOUNT => Expr::input(first + AMOUNT) * Expr::input(scale),
                HEADER.. => Expr::input(scale + 1 + index - HEADER),
                _ => Expr::input(first + index),
            },
            look_up: &look_up,
            weight: step.weights.as_ref().map(|_| Expr::input(FIRST_WEIGHT + weights)),
            position: vertex[0],
            measured,
        };
        vertex = step.recording.record_for_shader(&inputs, vertex[1], vertex[2]);
        weights += usize::from(step.weights.is_some());
        first += step_floats(step);
        table_start += step.table.len().next_multiple_of(4);
    }
    components(&vertex)
}

pub(super) fn text(steps: &[Deformer], options: &ShaderOptions) -> Shader {
    let is_wgsl = options.language == Language::Wgsl;
    let array = format!("{}_parameters", options.name);
    let declare = |name: &str, floats: usize| match (is_wgsl, floats) {
        (true, 1) => format!("{name}: f32"),
        (true, _) => format!("{name}: vec3f"),
        (false, 1) => format!("float {name}"),
        (false, _) => format!("vec3 {name}"),
    };
    let members = members(steps);
    let mut declarations = String::new();
    let mut loads = Vec::new();
    let mut floats = Vec::new();
    for Member { name, floats: count, .. } in &members {
        declarations +=
            &format!("    {}{}\n", declare(name, *count), if is_wgsl { "," } else { ";" });
        loads.push(element(&array, floats.len()) + if *count == 3 { "yz" } else { "" });
        for component in if *count == 3 { &[".x", ".y", ".z"][..] } else { &[""] } {
            floats.push(format!("parameters.{name}{component}"));
        }
    }
    let name = |input: usize| match input.checked_sub(FIRST_WEIGHT) {
        None => format!("{}.{}", ATTRIBUTES[input / 3], COMPONENTS[input % 3]),
        Some(weight) if weight < steps.len() => format!("weight{weight}"),
        Some(later) => floats[later - steps.len()].clone(),
    };
    let body = |attributes: usize| {
        let tape = record(Purpose::Printing, &mut || {
            record_stack(steps, floats.len())[..3 * attributes].to_vec()
        });
        let targets = [("moved.position", 3), ("moved.normal", 3), ("moved.tangent", 3)];
        tape.statements(options.language, "v", &name, &array, &targets[..attributes])
    };
    let mut declared = String::new();
    let mut passed = String::new();
    for weight in 0..steps.iter().filter(|step| step.weights.is_some()).count() {
        declared += &format!(", {}", declare(&format!("weight{weight}"), 1));
        passed += &format!(", weight{weight}");
    }
    let code = options.fill(
        if is_wgsl { include_str!("stack.wgsl") } else { include_str!("stack.glsl") },
        &[
            ("MEMBERS", &declarations),
            ("LOADS", &loads.join(", ")),
            ("DECLARED", &declared),
            ("PASSED", &passed),
            ("POSITION", &body(1)),
            ("VERTEX", &body(3)),
        ],
    );
    let (standalone, with_block) = code.split_once("$WITH_BLOCK").unwrap_or_default();
    let table_rows: usize = steps.iter().map(|step| step.table.len().div_ceil(4)).sum();
    let block = match (is_wgsl, options.is_plain_uniform) {
        (true, _) => {
            "@group($GROUP) @binding($BINDING) var<uniform> $name_parameters: array<vec4f, $ROWS>;\n"
        }
        (false, false) => "layout(std140) uniform $Name { highp vec4 $name_parameters[$ROWS]; };\n",
        (false, true) => "uniform highp vec4 $name_parameters[$ROWS];\n",
    };
    Shader {
        block: options.fill(block, &[("ROWS", &(floats.len() / 4 + table_rows).to_string())]),
        function: format!("{standalone}{with_block}"),
        standalone: (table_rows == 0).then(|| standalone.to_owned()),
        members,
        stride: 4 * floats.len(),
    }
}
