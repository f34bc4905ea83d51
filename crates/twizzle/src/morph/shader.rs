use super::formula::Moment;
use crate::real::tape::{Expr, Purpose, element, record};
use crate::real::{Language, Vec3};

/// The shader's variables, in the order of the tape's inputs. `moment`'s floats follow them.
const INPUTS: [&str; 14] = [
    "start.x", "start.y", "start.z", "end.x", "end.y", "end.z", "launch.x", "launch.y", "launch.z",
    "point.x", "point.y", "point.z", "point.w", "delay",
];

/// Self-contained shader code for `twizzle_morph(start, end, delay, launch, moment)`. It gives a
/// point's position in `xyz`, and in `w` its progress, to mix colours and normals by.
///
/// `delay` and `launch` come from [`Morph::delays`](super::Morph::delays) and
/// [`Morph::launches`](super::Morph::launches), or are zero. `moment` is the three vectors from
/// [`Morph::shader_parameters`](super::Morph::shader_parameters). One text serves every morph.
pub fn shader(language: Language) -> String {
    let travel = assignment(language, "t", |moment| {
        let progress = moment.progress(variable("delay"));
        (
            moment.unswirled(vector("start.x"), vector("end.x"), vector("launch.x"), progress),
            progress,
        )
    });
    let swirl = assignment(language, "s", |moment| {
        let progress = variable("point.w");
        (moment.swirled(vector("point.x"), progress), progress)
    });
    let opening = match language {
        Language::Wgsl => {
            "fn twizzle_morph(start: vec3f, end: vec3f, delay: f32, launch: vec3f, moment: array<vec4f, 3>) -> vec4f {\n    var point: vec4f;"
        }
        Language::Glsl330 | Language::GlslEs300 => {
            "vec4 twizzle_morph(vec3 start, vec3 end, float delay, vec3 launch, vec4 moment[3]) {\n    vec4 point;"
        }
    };
    format!(
        "{opening}\n{travel}    if (moment[0].z == 0.0) {{ return point; }}\n{swirl}    return point;\n}}\n"
    )
}

fn number_of(name: &str) -> usize {
    INPUTS.iter().take_while(|known| **known != name).count()
}

fn variable(name: &str) -> Expr {
    Expr::input(number_of(name))
}

fn vector(x: &str) -> Vec3<Expr> {
    [0, 1, 2].map(|axis| Expr::input(number_of(x) + axis)).into()
}

/// Statements that set `point` to a position and a progress.
fn assignment(
    language: Language,
    prefix: &str,
    value: fn(Moment<Expr>) -> (Vec3<Expr>, Expr),
) -> String {
    let tape = record(Purpose::Printing, &mut || {
        let (Vec3 { x, y, z }, progress) =
            value(Moment::from_block(|index| Expr::input(INPUTS.len() + index)));
        vec![x, y, z, progress]
    });
    let name = |input: usize| {
        INPUTS
            .get(input)
            .map_or_else(|| element("moment", input - INPUTS.len()), |name| name.to_string())
    };
    tape.statements(language, prefix, &name, "", &[("point", 4)])
}
