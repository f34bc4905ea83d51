//! The generated shaders give the CPU's results.

use twizzle::morph::{Easing, Motion};
use twizzle::nalgebra::Vector3;
use twizzle::shapes::{random_cloud, sphere};
use twizzle::{Axis, Deform, Deformer, Morph};
use twizzle_gl::shader_language;

use crate::common::*;
use crate::feedback;

fn distance(a: [f32; 3], b: [f32; 3]) -> f32 {
    (Vector3::from(a) - Vector3::from(b)).norm()
}

#[test]
fn twist() {
    let mesh = sphere(1.0, 17, 13).unwrap();
    let (positions, normals) = (mesh.positions(), mesh.normals().unwrap());
    let tilted =
        Axis::new([0.1, 0.2, 0.3], [1.0, -2.0, 3.0]).unwrap().with_range(-0.5..0.4).unwrap();
    on_both_apis(|gl| {
        for twist in
            [Deformer::twist(7.0, tilted).unwrap(), Deformer::twist_rate(-20.0, Axis::Y).unwrap()]
        {
            let (mut moved, mut turned, mut block) =
                (positions.to_vec(), normals.to_vec(), Vec::new());
            twist.apply_with_normals(positions, normals, &mut moved, &mut turned).unwrap();
            twist.shader_parameters(&mut block);
            let body = "out0 = in0; out1 = in1; twizzle_deform(out0, out1);";
            for (i, result) in feedback::run(
                gl,
                &twist.shader(shader_language(gl)),
                body,
                &block,
                &[positions, normals],
            )
            .iter()
            .enumerate()
            {
                assert!(
                    distance(result[0], moved[i]) < 1e-5 && distance(result[1], turned[i]) < 1e-4
                );
            }
        }
    });
}

#[test]
fn morph() {
    let [a, b, c] = [1, 2, 3].map(|seed| random_cloud(99, 1.0, seed).unwrap());
    let plain = Morph::new(a, b).unwrap();
    let fluid =
        plain.clone().with_motion(Motion { easing: Easing::Overshoot, ..Motion::FLUID }).unwrap();
    let redirected = fluid.redirect(0.4, c, 1.0).unwrap();
    on_both_apis(|gl| {
        let block = "layout(std140) uniform Block { vec4 moment[3]; };";
        let code = twizzle::morph::shader(shader_language(gl)) + block;
        for (morph, (t, allowed)) in [&plain, &fluid, &redirected]
            .into_iter()
            .flat_map(|morph| [(0.0, 0.0), (0.37, 1e-5), (1.0, 0.0)].map(|t| (morph, t)))
        {
            let delays: Vec<_> =
                (0..99).map(|i| [morph.delays().map_or(0.0, |delays| delays[i]); 3]).collect();
            let launches = morph.launches().map_or(&[[0.0; 3]; 99][..], |launches| launches);
            let inputs = [morph.start().positions(), morph.end().positions(), &delays, launches];
            let body = "out0 = twizzle_morph(in0, in1, in2.x, in3, moment).xyz;";
            let results =
                feedback::run(gl, &code, body, &morph.shader_parameters(t).unwrap(), &inputs);
            let expected = morph.cloud_at(t).unwrap();
            assert!(
                results
                    .iter()
                    .zip(expected.positions())
                    .all(|(result, &point)| distance(result[0], point) <= allowed),
                "{t}"
            );
        }
    });
}
