//! The path of a point, written once for the CPU and for shaders.

use crate::Language;
use crate::real::{Real, Recorder};

/// Lands exactly on both ends, which `from + t * (to - from)` does not.
#[inline(always)]
pub(super) fn between<T: Real>(from: T, to: T, t: T) -> T {
    to.mul_add(t, from * (-t + 1.0))
}

/// Shader code for a function `twizzle_morph(start, end, t)` that gives a point's position.
pub fn shader(language: Language) -> String {
    let recorder = Recorder::new(language);
    let (from, to, t) =
        (recorder.input_vector("start"), recorder.input_vector("end"), recorder.input("t"));
    let position = [between(from.x, to.x, t), between(from.y, to.y, t), between(from.z, to.z, t)];
    let body = recorder.statements(&[("position", &position)]);
    let opening = match language {
        Language::Wgsl => {
            "fn twizzle_morph(start: vec3f, end: vec3f, t: f32) -> vec3f {\n    var position: vec3f;"
        }
        _ => "vec3 twizzle_morph(vec3 start, vec3 end, float t) {\n    vec3 position;",
    };
    format!("{opening}\n{body}    return position;\n}}\n")
}
