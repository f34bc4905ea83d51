//! From a [`Tape`] to a [`Program`]: hoisting, ordering, and giving values their rows.

use super::op::{Node, Op};
use super::program::{Action, Instruction, NO_ROW, Operand, Program, SPARE_ROW, VARYING_INPUTS};
use super::tape::Tape;

struct Compiler<'a> {
    nodes: &'a [Node],
    /// Where each node's value is, apart from the accumulator.
    places: Vec<Option<Operand>>,
    /// How many more times each node is needed.
    uses: Vec<u32>,
    /// For each node, those that one instruction makes from it: its sine and versine, and then the
    /// columns of the table's row that it picks.
    siblings: Vec<[Option<usize>; 6]>,
    /// The node whose value the last instruction has left in the accumulator.
    held: Option<usize>,
    free_rows: Vec<u32>,
    row_count: u32,
    instructions: Vec<Instruction>,
}

impl Program {
    /// Compiles a tape that has no loops.
    pub fn new(tape: &Tape) -> Self {
        let count = tape.nodes.len();
        let mut compiler = Compiler {
            nodes: &tape.nodes,
            places: Vec::new(),
            uses: vec![0; count],
            siblings: vec![[None; 6]; count],
            held: None,
            free_rows: Vec::new(),
            row_count: SPARE_ROW + 1,
            instructions: Vec::new(),
        };
        let prologue = compiler.hoist();
        compiler.count_uses(&tape.outputs);
        let mut outputs = Vec::new();
        for &output in &tape.outputs {
            compiler.compute(output as usize);
            outputs.push(compiler.row_of_output(output as usize) as usize);
        }
        Self {
            prologue,
            instructions: compiler.instructions,
            rows: compiler.row_count as usize,
            outputs,
        }
    }
}

impl Compiler<'_> {
    /// Places the inputs, and moves what is the same for every vertex into a tape of its own.
    fn hoist(&mut self) -> Tape {
        let mut prologue = Tape::default();
        let mut numbers = vec![0; self.nodes.len()];
        for (number, node) in self.nodes.iter().enumerate() {
            let is_uniform = |argument: &u32| {
                matches!(self.places[*argument as usize], Some(Operand::Uniform(_)))
            };
            let place = match node.op {
                Op::Input(input) if (input as usize) < VARYING_INPUTS => Some(Operand::Row(input)),
                _ if node.arguments().iter().all(is_uniform) => {
                    numbers[number] = prologue.nodes.len() as u32;
                    prologue.nodes.push(node.renumbered(&numbers));
                    Some(Operand::Uniform(numbers[number]))
                }
                _ => None,
            };
            self.places.push(place);
        }
        prologue
    }

    fn count_uses(&mut self, outputs: &[u32]) {
        for (number, node) in self.nodes.iter().enumerate() {
            let family = match node.op {
                Op::Sine => Some((0..2, 0)),
                Op::Versine => Some((0..2, 1)),
                Op::LookUp(Some(column)) => Some((2..6, usize::from(column))),
                _ => None,
            };
            if let Some((family, place)) = family {
                let siblings = &mut self.siblings[node.slots[0] as usize][family];
                siblings[place] = Some(number);
                // One instruction makes them all, and so uses the argument once.
                if siblings.iter().flatten().count() > 1 {
                    continue;
                }
            }
            for &argument in node.arguments() {
                self.uses[argument as usize] += 1;
            }
        }
        for &output in outputs {
            self.uses[output as usize] += 1;
        }
    }

    fn is_computed(&self, node: usize) -> bool {
        self.places[node].is_some() || self.held == Some(node)
    }

    /// Depth first, so that an argument is still in the accumulator when its user's turn comes.
    fn compute(&mut self, goal: usize) {
        let mut waiting = vec![goal];
        while let Some(&node) = waiting.last() {
            if self.is_computed(node) {
                waiting.pop();
                continue;
            }
            // The argument that is computed last should be one that can stay in the accumulator,
            // and that needs no row afterwards.
            let arguments =
                self.nodes[node].arguments().iter().map(|&argument| argument as usize).enumerate();
            let missing = arguments.filter(|&(_, argument)| !self.is_computed(argument));
            let can_stay =
                |place| place == 0 || !matches!(self.nodes[node].op, Op::IfBelow | Op::Atan2);
            match missing
                .min_by_key(|&(place, argument)| (can_stay(place), self.uses[argument] == 1))
            {
                Some((_, argument)) => waiting.push(argument),
                None => self.emit(node),
            }
        }
    }

    fn emit(&mut self, number: usize) {
        let node = self.nodes[number];
        let arguments = node.arguments();
        let is_held = |&argument: &u32| self.held == Some(argument as usize);
        let is_in_row =
            |&argument: &u32| matches!(self.places[argument as usize], Some(Operand::Row(_)));
        let choices =
            if matches!(node.op, Op::IfBelow | Op::Atan2) { &arguments[..1] } else { arguments };
        let chained = choices.iter().position(is_held);
        let own = chained.or_else(|| choices.iter().position(is_in_row)).unwrap_or(0);
        self.keep_held_unless_used_only(u32::from(chained.is_some()));

        let operand = |place: usize| {
            self.places[arguments[place] as usize]
                .expect("an argument that is not chained has a place")
        };
        let mut load = NO_ROW;
        let mut splat = None;
        match chained.is_none().then(|| operand(own)) {
            Some(Operand::Row(row)) => load = row,
            uniform => splat = uniform,
        }
        let mut action = match (node.op, own) {
            (Op::Neg, _) => Action::Neg,
            (Op::Abs, _) => Action::Abs,
            (Op::Sqrt, _) => Action::Sqrt,
            (Op::Round, _) => Action::Round,
            (Op::Floor, _) => Action::Floor,
            (Op::Exp, _) => Action::Exp,
            (Op::Ln, _) => Action::Ln,
            (Op::LookUp(None), _) => Action::LookUp,
            (Op::LookUp(Some(_)), _) => Action::LookUpRow([NO_ROW; 4]),
            (Op::Sine | Op::Versine, _) => Action::SineVersine(NO_ROW),
            (Op::Add, _) => Action::Add(operand(1 - own)),
            (Op::Mul, _) => Action::Mul(operand(1 - own)),
            (Op::Min, _) => Action::Min(operand(1 - own)),
            (Op::Max, _) => Action::Max(operand(1 - own)),
            (Op::Sub, 0) => Action::Sub(operand(1)),
            (Op::Sub, _) => Action::SubFrom(operand(0)),
            (Op::Div, 0) => Action::Div(operand(1)),
            (Op::Div, _) => Action::DivInto(operand(0)),
            (Op::Atan2, _) => Action::Atan2(operand(1)),
            (Op::MulAdd, 2) => Action::AddProduct(operand(0), operand(1)),
            (Op::MulAdd, _) => Action::MulAdd(operand(1 - own), operand(2)),
            (Op::IfBelow, _) => Action::IfBelow(operand(1), operand(2), operand(3)),
            (Op::Input(_) | Op::Constant(_) | Op::Counter { .. } | Op::Sum, _) => {
                unreachable!("inputs and constants have places, and only shaders have loops")
            }
        };
        self.held = Some(number);
        let [sine, versine, columns @ ..] = self.siblings[arguments[0] as usize];
        if let Action::SineVersine(row) = &mut action {
            self.held = sine;
            *row = versine.map_or(SPARE_ROW, |versine| self.give_row(versine));
        } else if let Action::LookUpRow(rows) = &mut action {
            self.held = None;
            for (row, column) in rows.iter_mut().zip(columns) {
                *row = column.map_or(SPARE_ROW, |column| self.give_row(column));
            }
        }
        self.instructions.extend(splat.map(|uniform| Instruction {
            load: NO_ROW,
            action: Action::Load(uniform),
            store: NO_ROW,
        }));
        self.instructions.push(Instruction { load, action, store: NO_ROW });
        for &argument in arguments {
            self.uses[argument as usize] -= 1;
            if let (0, Some(Operand::Row(row))) =
                (self.uses[argument as usize], self.places[argument as usize])
            {
                self.free_rows.push(row);
            }
        }
    }

    /// Has the last instruction store its result, if that is needed more than this many times.
    fn keep_held_unless_used_only(&mut self, times: u32) {
        if let Some(held) =
            self.held.filter(|&held| self.uses[held] > times && self.places[held].is_none())
        {
            let row = self.give_row(held);
            self.instructions.last_mut().expect("an instruction has made what is held").store = row;
        }
    }

    fn give_row(&mut self, node: usize) -> u32 {
        let row = self.free_rows.pop().unwrap_or(self.row_count);
        self.row_count = self.row_count.max(row + 1);
        self.places[node] = Some(Operand::Row(row));
        row
    }

    fn row_of_output(&mut self, node: usize) -> u32 {
        self.keep_held_unless_used_only(0);
        match self.places[node].expect("an output has been computed and kept") {
            Operand::Row(row) => row,
            uniform => {
                self.held = None;
                self.row_count += 1;
                self.instructions.push(Instruction {
                    load: NO_ROW,
                    action: Action::Load(uniform),
                    store: self.row_count - 1,
                });
                self.row_count - 1
            }
        }
    }
}
