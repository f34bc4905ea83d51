//! Runs a formula on numbers that only remember how they were made, then prints that as shader code.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt::Write;

use super::{Real, Vec3, operators};

/// A shading language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    /// GLSL 3.30, for OpenGL 3.3 and later.
    Glsl330,
    /// GLSL ES 3.00, for OpenGL ES 3.0 and WebGL 2.
    GlslEs300,
    /// WGSL, for WebGPU, wgpu and Bevy.
    Wgsl,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Node {
    /// A variable or a literal, printed in place.
    Leaf(String),
    /// Text with `$` where each of the earlier nodes goes.
    Operation(&'static str, Vec<usize>),
}

pub(crate) struct Recorder {
    language: Language,
    nodes: RefCell<Vec<Node>>,
    /// Finds repeats, so that each value is computed once.
    known: RefCell<HashMap<Node, usize>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Expr<'a> {
    recorder: &'a Recorder,
    node: usize,
}

impl Recorder {
    pub fn new(language: Language) -> Self {
        Self { language, nodes: RefCell::default(), known: RefCell::default() }
    }

    /// A float that the surrounding shader can name.
    pub fn input(&self, name: impl Into<String>) -> Expr<'_> {
        self.record(Node::Leaf(name.into()))
    }

    pub fn input_vector(&self, name: &str) -> Vec3<Expr<'_>> {
        let [x, y, z] = ["x", "y", "z"].map(|component| self.input(format!("{name}.{component}")));
        Vec3 { x, y, z }
    }

    /// Float number `index` of an array of four-component vectors.
    #[inline(never)]
    pub fn input_element(&self, array: &str, index: usize) -> Expr<'_> {
        self.input(format!("{array}[{}].{}", index / 4, ["x", "y", "z", "w"][index % 4]))
    }

    /// Statements that assign each output, a float or a vector, and compute nothing else.
    /// An output may overwrite an input of the same name.
    pub fn statements(&self, outputs: &[(&str, &[Expr<'_>])]) -> String {
        let nodes = self.nodes.borrow();
        let mut needed = vec![false; nodes.len()];
        for expr in outputs.iter().flat_map(|(_, components)| *components) {
            needed[expr.node] = true;
        }
        for (index, node) in nodes.iter().enumerate().rev() {
            if let (true, Node::Operation(_, arguments)) = (needed[index], node) {
                arguments.iter().for_each(|&argument| needed[argument] = true);
            }
        }

        let name = |index: usize| match &nodes[index] {
            Node::Leaf(text) => text.clone(),
            Node::Operation(..) => format!("v{index}"),
        };
        let (declare, suffix) =
            if self.language == Language::Wgsl { ("let", "f") } else { ("float", "") };
        let mut text = String::new();
        for (index, node) in nodes.iter().enumerate() {
            if let (true, Node::Operation(pattern, arguments)) = (needed[index], node) {
                let fill = |text: String, &argument| text.replacen('$', &name(argument), 1);
                let value = arguments.iter().fold((*pattern).to_owned(), fill);
                _ = writeln!(text, "    {declare} v{index} = {value};");
            }
        }
        for (output, components) in outputs {
            let values =
                components.iter().map(|expr| name(expr.node)).collect::<Vec<_>>().join(", ");
            _ = match components.len() {
                1 => writeln!(text, "    {output} = {values};"),
                count => writeln!(text, "    {output} = vec{count}{suffix}({values});"),
            };
        }
        text
    }

    fn record(&self, node: Node) -> Expr<'_> {
        let mut known = self.known.borrow_mut();
        let node = *known.entry(node).or_insert_with_key(|node| {
            let mut nodes = self.nodes.borrow_mut();
            nodes.push(node.clone());
            nodes.len() - 1
        });
        Expr { recorder: self, node }
    }
}

impl Expr<'_> {
    // Recording is no hot path, and inlining it into every formula would take long to build.
    #[inline(never)]
    fn operation(pattern: &'static str, arguments: &[Self]) -> Self {
        arguments[0]
            .recorder
            .record(Node::Operation(pattern, arguments.iter().map(|expr| expr.node).collect()))
    }

    fn is_wgsl(self) -> bool {
        self.recorder.language == Language::Wgsl
    }

    #[inline(never)]
    fn is_one(self) -> bool {
        self.node == self.constant(1.0).node
    }
}

operators!(impl['a] Expr<'a>; |a, b| {
    neg: Self::operation("-$", &[a]),
    add: Self::operation("$ + $", &[a, b]),
    sub: Self::operation("$ - $", &[a, b]),
    mul: if a.is_one() { b } else if b.is_one() { a } else { Self::operation("$ * $", &[a, b]) },
    div: Self::operation("$ / $", &[a, b]),
});

impl Real for Expr<'_> {
    #[inline(never)]
    fn constant(self, value: f32) -> Self {
        // Neither language has a literal for infinity.
        let value = value.clamp(-3e38, 3e38);
        self.recorder.input(if value.is_sign_negative() {
            format!("({value:?})")
        } else {
            format!("{value:?}")
        })
    }

    fn sqrt(self) -> Self {
        Self::operation("sqrt($)", &[self])
    }

    fn round_even(self) -> Self {
        Self::operation(if self.is_wgsl() { "round($)" } else { "roundEven($)" }, &[self])
    }

    fn if_below(self, limit: Self, then: Self, otherwise: Self) -> Self {
        if self.is_wgsl() {
            Self::operation("select($, $, $ < $)", &[otherwise, then, self, limit])
        } else {
            Self::operation("$ < $ ? $ : $", &[self, limit, then, otherwise])
        }
    }

    fn min(self, other: Self) -> Self {
        Self::operation("min($, $)", &[self, other])
    }

    fn max(self, other: Self) -> Self {
        Self::operation("max($, $)", &[self, other])
    }

    fn abs(self) -> Self {
        Self::operation("abs($)", &[self])
    }
}
