//! A tape as statements of a shading language.

use std::fmt::Write;

use super::op::Op;
use super::tape::Tape;
use crate::real::real::LARGEST_EXPONENT;

/// A shading language to generate code in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    /// GLSL 3.30, for OpenGL 3.3 and later.
    Glsl330,
    /// GLSL ES 3.00, for OpenGL ES 3.0 and WebGL 2.
    GlslEs300,
    /// WGSL, for WebGPU, wgpu and Bevy.
    Wgsl,
}

/// Float number `index` of an array of four-component vectors.
pub(crate) fn element(array: &str, index: usize) -> String {
    format!("{array}[{}].{}", index / 4, ["x", "y", "z", "w"][index % 4])
}

struct Printer<'a> {
    tape: &'a Tape,
    is_wgsl: bool,
    table: &'a str,
    /// What each node is called, or its own text if it is an input or a constant.
    names: Vec<String>,
    /// The counter of the innermost loop that each node must be in.
    loops: Vec<Option<usize>>,
    is_printed: Vec<bool>,
    text: String,
}

impl Tape {
    /// Statements that assign the outputs, in turn, to `targets`: vectors with their sizes.
    ///
    /// Temporary values get names that start with `prefix`, and `input` names each input.
    /// Look-ups index the floats of `table`, an array of four-component vectors.
    pub fn statements(
        &self,
        language: Language,
        prefix: &str,
        input: &dyn Fn(usize) -> String,
        table: &str,
        targets: &[(&str, usize)],
    ) -> String {
        let mut printer = Printer {
            tape: self,
            is_wgsl: language == Language::Wgsl,
            table,
            names: Vec::new(),
            loops: Vec::new(),
            is_printed: vec![false; self.nodes.len()],
            text: String::new(),
        };
        for (number, node) in self.nodes.iter().enumerate() {
            let loop_of = |argument: &u32| printer.loops[*argument as usize];
            printer.loops.push(match node.op {
                Op::Counter { .. } => Some(number),
                Op::Sum => loop_of(&self.nodes[node.slots[1] as usize].slots[0]),
                // An inner loop's counter comes after an outer one's.
                _ => node.arguments().iter().filter_map(loop_of).max(),
            });
            printer.names.push(match node.op {
                Op::Input(number) => input(number as usize),
                Op::Constant(bits) => literal(f32::from_bits(bits)),
                _ => format!("{prefix}{number}"),
            });
        }
        printer.print_block(None, 1);
        let mut outputs =
            self.outputs.iter().map(|&output| printer.names[output as usize].as_str());
        for &(target, size) in targets {
            let values = Vec::from_iter(outputs.by_ref().take(size)).join(", ");
            let suffix = if printer.is_wgsl { "f" } else { "" };
            _ = writeln!(printer.text, "    {target} = vec{size}{suffix}({values});");
        }
        printer.text
    }
}

fn literal(value: f32) -> String {
    // Neither language has a literal for infinity.
    let value = value.clamp(-3e38, 3e38);
    if value.is_sign_negative() { format!("({value:?})") } else { format!("{value:?}") }
}

impl Printer<'_> {
    /// Prints the nodes that belong directly in one loop, or in none.
    fn print_block(&mut self, counter: Option<usize>, depth: usize) {
        let indent = "    ".repeat(depth);
        for number in counter.unwrap_or(0)..self.tape.nodes.len() {
            let node = self.tape.nodes[number];
            if self.loops[number] != counter || self.is_printed[number] {
                continue;
            } else if node.op == Op::Sum {
                self.print_loop(node.slots[1] as usize, depth);
            } else if let Some(value) = self.expression(number) {
                let declare = if self.is_wgsl { "let" } else { "float" };
                _ = writeln!(self.text, "{indent}{declare} {} = {value};", self.names[number]);
            }
        }
    }

    /// Prints one loop for all the sums over a counter. Their terms all come before the first.
    fn print_loop(&mut self, counter: usize, depth: usize) {
        let nodes = &self.tape.nodes;
        let Op::Counter { count } = nodes[counter].op else { return };
        let is_sum = |&number: &usize| {
            nodes[number].op == Op::Sum && nodes[number].slots[1] as usize == counter
        };
        let indent = "    ".repeat(depth);
        let declare = if self.is_wgsl { "var" } else { "float" };
        for sum in (counter..nodes.len()).filter(is_sum) {
            self.is_printed[sum] = true;
            _ = writeln!(self.text, "{indent}{declare} {} = 0.0;", self.names[sum]);
        }
        let name = &self.names[counter];
        _ = writeln!(
            self.text,
            "{indent}for ({declare} {name} = 0.0; {name} < {count}.0; {name} += 1.0) {{"
        );
        self.print_block(Some(counter), depth + 1);
        for sum in (counter..nodes.len()).filter(is_sum) {
            _ = writeln!(
                self.text,
                "{indent}    {} += {};",
                self.names[sum], self.names[nodes[sum].slots[0] as usize]
            );
        }
        _ = writeln!(self.text, "{indent}}}");
    }

    /// `None` for a node that needs no statement of its own.
    fn expression(&self, number: usize) -> Option<String> {
        let node = self.tape.nodes[number];
        let [a, b, c, d] = node.slots.map(|argument| &self.names[argument as usize]);
        Some(match node.op {
            Op::Input(_) | Op::Constant(_) | Op::Counter { .. } | Op::Sum => return None,
            Op::Sine | Op::Versine | Op::Atan2 => {
                unreachable!("a tape for printing has these spelt out")
            }
            Op::LookUp(Some(column)) => {
                let cast = if self.is_wgsl { "u32" } else { "int" };
                format!("{}[{cast}({a})][{column}]", self.table)
            }
            Op::LookUp(None) if self.is_wgsl => {
                format!("{}[u32({a}) >> 2u][u32({a}) & 3u]", self.table)
            }
            Op::LookUp(None) => format!("{}[int({a}) >> 2][int({a}) & 3]", self.table),
            Op::Neg => format!("-{a}"),
            Op::Abs => format!("abs({a})"),
            Op::Sqrt => format!("sqrt({a})"),
            Op::Round if self.is_wgsl => format!("round({a})"),
            Op::Round => format!("roundEven({a})"),
            Op::Floor => format!("floor({a})"),
            Op::Exp => format!("exp(clamp({a}, -{LARGEST_EXPONENT:?}, {LARGEST_EXPONENT:?}))"),
            Op::Ln => format!("log(max({a}, {:?}))", f32::MIN_POSITIVE),
            Op::Add => format!("{a} + {b}"),
            Op::Sub => format!("{a} - {b}"),
            Op::Mul => format!("{a} * {b}"),
            Op::Div => format!("{a} / {b}"),
            Op::Min => format!("min({a}, {b})"),
            Op::Max => format!("max({a}, {b})"),
            Op::MulAdd => format!("{a} * {b} + {c}"),
            Op::IfBelow if self.is_wgsl => format!("select({d}, {c}, {a} < {b})"),
            Op::IfBelow => format!("{a} < {b} ? {c} : {d}"),
        })
    }
}
