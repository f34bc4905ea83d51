//! A formula's tapes, and the programs that have been compiled from them.

use std::any::TypeId;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::formula::{Formula, Site};
use super::frame::Order;
use super::stage::{FALLOFF, HEADER, Moved, Stage};
use crate::error::{Error, Result, require};
use crate::real::tape::{
    Expr, Outside, Program, Purpose, Tape, VARYING_INPUTS, record, record_at_most,
};
use crate::real::{Dual, Real, Sparse, Vec3, each};

/// The most operations in a formula. The largest lattice has about 5,000.
const OPERATION_LIMIT: usize = 100_000;

/// A formula's inputs are its site's numbers, and then its parameters.
const SITE_INPUTS: usize = 7;

/// The numbers of a whole step's inputs. The header's floats and then the parameters follow them.
pub(super) mod input {
    pub const POSITION: usize = 0;
    pub const NORMAL: usize = 3;
    pub const TANGENT: usize = 6;
    /// The point that the range is measured on.
    pub const MEASURED: usize = 9;
    pub const WEIGHT: usize = 12;
}

/// What a step is asked for. Each has the position's three numbers first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outputs {
    Position,
    Normal,
    NormalAndTangent,
    /// The Jacobian's three columns.
    Jacobian,
}

/// Everything about a step that changes its code, and not just its numbers.
#[derive(Clone, Copy)]
pub(super) struct Variant {
    pub order: Order,
    pub has_falloff: bool,
    pub has_weights: bool,
    pub is_measured_elsewhere: bool,
    pub outputs: Outputs,
}

/// A whole step, from the model's coordinates back to them.
pub(super) struct Compiled {
    pub tape: Tape,
    pub program: Program,
}

pub(super) struct Recording {
    pub name: &'static str,
    pub parameter_names: &'static [&'static str],
    /// The formula's type.
    pub formula: TypeId,
    /// A hash of the tape and the parameters' names, so equal for formulas that compute the same thing.
    pub key: u64,
    unrolled: Tape,
    looped: Tape,
    /// The compiled form of each variant that has been asked for, at its [`Variant::number`].
    variants: Vec<OnceLock<Box<Compiled>>>,
}

type Offset<'a> = &'a dyn Fn(Site<Expr>, &dyn Fn(usize) -> Expr) -> Vec3<Expr>;

impl Recording {
    /// This is all that is compiled for a formula in its author's crate.
    pub fn of<F: Formula>(formula: &F) -> Result<Arc<Self>> {
        Self::shared(
            TypeId::of::<F>(),
            size_of::<F>() == 0,
            F::NAME,
            F::PARAMETERS,
            &|site, parameter| formula.offset(site, parameter),
        )
    }

    /// All formulas of a type that has no fields are the same, and are recorded once.
    fn shared(
        formula: TypeId,
        is_shared: bool,
        name: &'static str,
        parameter_names: &'static [&'static str],
        offset: Offset<'_>,
    ) -> Result<Arc<Self>> {
        static KNOWN: Mutex<Vec<Arc<Recording>>> = Mutex::new(Vec::new());
        let known = || KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(recording) = known().iter().find(|known| known.formula == formula) {
            return Ok(recording.clone());
        }
        let unrolled = record_formula(Purpose::Processor, parameter_names.len(), offset)?;
        let looped = record_formula(Purpose::Looped, parameter_names.len(), offset)?;
        let mut hasher = DefaultHasher::new();
        (&looped, parameter_names).hash(&mut hasher);
        let variants = std::iter::repeat_with(OnceLock::new).take(Variant::COUNT).collect();
        let recording = Arc::new(Self {
            name,
            parameter_names,
            formula,
            key: hasher.finish(),
            unrolled,
            looped,
            variants,
        });
        known().extend(is_shared.then(|| recording.clone()));
        Ok(recording)
    }

    /// How many operations the formula has.
    pub fn len(&self) -> usize {
        self.unrolled.len()
    }

    /// Compiles a variant when it is first asked for.
    pub fn compiled(&self, variant: Variant) -> &Compiled {
        self.variants[variant.number()].get_or_init(|| {
            let tape = record(Purpose::Processor, &mut || self.record_step(variant));
            Box::new(Compiled { program: Program::new(&tape), tape })
        })
    }

    fn record_step(&self, variant: Variant) -> Vec<Expr> {
        let block = |index: usize| Expr::input(VARYING_INPUTS + index);
        let position = input_vector(input::POSITION);
        let step = StepInputs {
            order: variant.order,
            has_falloff: variant.has_falloff,
            block: &block,
            look_up: &Expr::table_entry,
            weight: variant.has_weights.then(|| Expr::input(input::WEIGHT)),
            position,
            measured: if variant.is_measured_elsewhere {
                input_vector(input::MEASURED)
            } else {
                position
            },
        };
        let moved = step.replay(&self.unrolled);
        let mut vectors = vec![moved.position];
        if variant.outputs == Outputs::Jacobian {
            for unit in [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]] {
                vectors.push(carry_tangent(&moved, Vec3::constant(position.x, unit)));
            }
        } else if variant.outputs != Outputs::Position {
            vectors.push(carry_normal(&moved, input_vector(input::NORMAL)));
        }
        if variant.outputs == Outputs::NormalAndTangent {
            vectors.push(carry_tangent(&moved, input_vector(input::TANGENT)));
        }
        components(&vectors)
    }

    /// Adds one step to a shader's recording, and returns the new position, normal and tangent.
    pub fn record_for_shader(
        &self,
        step: &StepInputs<'_>,
        normal: Vec3<Expr>,
        tangent: Vec3<Expr>,
    ) -> [Vec3<Expr>; 3] {
        let moved = step.replay(&self.looped);
        [
            moved.position,
            carry_normal(&moved, normal).normalized(),
            carry_tangent(&moved, tangent).normalized(),
        ]
    }
}

// The stage's methods are always inlined, for the SIMD loops' sake. These two keep that to one copy.
#[inline(never)]
fn carry_normal(moved: &Moved<Expr>, normal: Vec3<Expr>) -> Vec3<Expr> {
    moved.normal(normal)
}

#[inline(never)]
fn carry_tangent(moved: &Moved<Expr>, tangent: Vec3<Expr>) -> Vec3<Expr> {
    moved.tangent(tangent)
}

fn record_formula(purpose: Purpose, parameter_count: usize, offset: Offset<'_>) -> Result<Tape> {
    let is_within = std::cell::Cell::new(true);
    let tape = record_at_most(OPERATION_LIMIT, purpose, &mut || {
        let [along, low, high, amount] = [3, 4, 5, 6].map(Expr::input);
        let parameter = |index: usize| {
            is_within.set(is_within.get() && index < parameter_count);
            Expr::input(SITE_INPUTS + index)
        };
        components(&[offset(
            Site { p: input_vector(0), along, range: [low, high], amount },
            &parameter,
        )])
    });
    let tape = tape.ok_or(Error::Limit {
        what: "operations in a formula",
        limit: OPERATION_LIMIT,
        found: OPERATION_LIMIT + 1,
    })?;
    require(is_within.get(), "each parameter that a formula reads", "one of its PARAMETERS")?;
    require(!tape.has_nan(), "each constant in a formula", "a number")?;
    Ok(tape)
}

pub(super) fn input_vector(first: usize) -> Vec3<Expr> {
    Vec3 { x: Expr::input(first), y: Expr::input(first + 1), z: Expr::input(first + 2) }
}

pub(super) fn components(vectors: &[Vec3<Expr>]) -> Vec<Expr> {
    let mut all = Vec::new();
    for vector in vectors {
        all.extend([vector.x, vector.y, vector.z]);
    }
    all
}

/// What one step is recorded on.
pub(super) struct StepInputs<'a> {
    pub order: Order,
    pub has_falloff: bool,
    /// The header's floats, and then the parameters.
    pub block: &'a dyn Fn(usize) -> Expr,
    pub look_up: &'a dyn Fn(Expr, Option<u8>) -> Expr,
    pub weight: Option<Expr>,
    pub position: Vec3<Expr>,
    pub measured: Vec3<Expr>,
}

impl StepInputs<'_> {
    /// Runs a formula's tape on dual numbers, inside its stage. Derivatives that no output needs
    /// are pruned from the recording later.
    fn replay(&self, formula: &Tape) -> Moved<Expr> {
        let stage = Stage::new(self.order, self.block);
        let stage = self.weight.map_or(stage, |weight| stage.weighted(weight));
        let fixed = |value: Expr| Dual::fixed(Sparse::new(value));
        stage.moved(
            stage.locate_as(self.position, self.measured),
            |Site { p, along, range, mut amount }| {
                if self.has_falloff {
                    amount = amount
                        * stage.strength(
                            std::array::from_fn(|index| (self.block)(FALLOFF + index)),
                            self.position,
                        );
                }
                let site = [p.x, p.y, p.z, along, range[0], range[1], amount];
                let mut values: Vec<Dual<Sparse<Expr>>> = Vec::new();
                formula.replay(&mut values, &mut |outside| match outside {
                    Outside::Input(number @ ..SITE_INPUTS) => site[number],
                    Outside::Input(number) => fixed((self.block)(HEADER + number - SITE_INPUTS)),
                    Outside::Constant(value) => fixed(Expr::literal(value)),
                    Outside::LookUp(index, column) => {
                        fixed((self.look_up)(index.value.value, column))
                    }
                    Outside::Counter { count, enclosing } => {
                        fixed(Expr::counter(count, enclosing.value.value))
                    }
                    Outside::Sum { term, counter } => {
                        let sum = |part: Sparse<Expr>| {
                            Sparse::new(part.value.summed_over(counter.value.value))
                        };
                        Dual {
                            value: sum(term.value),
                            gradient: each!(term.gradient, |slope| sum(slope)),
                        }
                    }
                });
                Vec3 {
                    x: formula.output(&values, 0),
                    y: formula.output(&values, 1),
                    z: formula.output(&values, 2),
                }
            },
        )
    }
}

impl Variant {
    const COUNT: usize = (Order::Tilted as usize + 1) << 5;

    fn number(self) -> usize {
        (self.order as usize) << 5
            | usize::from(self.has_falloff) << 4
            | usize::from(self.has_weights) << 3
            | usize::from(self.is_measured_elsewhere) << 2
            | self.outputs as usize
    }
}
