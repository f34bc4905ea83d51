//! The generated shaders give the CPU's results.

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
    let morph =
        Morph::new(random_cloud(99, 1.0, 1).unwrap(), random_cloud(99, 7.0, 2).unwrap()).unwrap();
    on_both_apis(|gl| {
        for (t, allowed) in [(0.0, 0.0), (0.37, 1e-6), (1.0, 0.0)] {
            let inputs = [morph.start().positions(), morph.end().positions(), &[[t; 3]; 99]];
            let results = feedback::run(
                gl,
                &twizzle::morph::shader(shader_language(gl)),
                "out0 = twizzle_morph(in0, in1, in2.x);",
                &[],
                &inputs,
            );
            let expected = morph.cloud_at(t).unwrap();
            assert!(
                results
                    .iter()
                    .zip(expected.positions())
                    .all(|(result, &point)| distance(result[0], point) <= allowed)
            );
        }
    });
}
