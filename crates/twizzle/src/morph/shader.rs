use super::formula::Moment;
use crate::Language;
use crate::real::Recorder;

/// Self-contained shader code for `twizzle_morph(start, end, delay, launch, moment)`. It gives a
/// point's position in `xyz`, and in `w` its progress, to mix colours and normals by.
///
/// `delay` and `launch` come from [`Morph::delays`](super::Morph::delays) and
/// [`Morph::launches`](super::Morph::launches), or are zero. `moment` is the three vectors from
/// [`Morph::shader_parameters`](super::Morph::shader_parameters). One text serves every morph.
pub fn shader(language: Language) -> String {
    let recorder = Recorder::new(language);
    let moment = Moment::from_block(|index| recorder.input_element("moment", index));
    let [start, end, launch, point] =
        ["start", "end", "launch", "point"].map(|name| recorder.input_vector(name));
    let progress = moment.progress(recorder.input("delay"));
    let p = moment.unswirled(start, end, launch, progress);
    let travel = recorder.statements(&[("point", &[p.x, p.y, p.z, progress])]);
    let progress = recorder.input("point.w");
    let p = moment.swirled(point, progress);
    let swirl = recorder.statements(&[("point", &[p.x, p.y, p.z, progress])]);
    let opening = match language {
        Language::Wgsl => {
            "fn twizzle_morph(start: vec3f, end: vec3f, delay: f32, launch: vec3f, moment: array<vec4f, 3>) -> vec4f {\n    var point: vec4f;"
        }
        _ => {
            "vec4 twizzle_morph(vec3 start, vec3 end, float delay, vec3 launch, vec4 moment[3]) {\n    vec4 point;"
        }
    };
    format!(
        "{opening}\n{travel}    if (moment[0].z == 0.0) {{ return point; }}\n{swirl}    return point;\n}}\n"
    )
}
