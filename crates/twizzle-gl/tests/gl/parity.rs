//! The generated shaders give the CPU's results.

use twizzle::blend::Blend;
use twizzle::deform::{Falloff, Fit, Lattice, Noise, Path, VerticesMut};
use twizzle::model::Target;
use twizzle::morph::{Easing, Motion};
use twizzle::nalgebra::Vector3;
use twizzle::shapes::{random_cloud, sphere};
use twizzle::{Axis, Bounds, Deform, Deformer, Model, Morph};
use twizzle_gl::{MeshRenderer, Offscreen, shader_language};

use crate::common::*;
use crate::feedback;

fn distance(a: [f32; 3], b: [f32; 3]) -> f32 {
    (Vector3::from(a) - Vector3::from(b)).norm()
}

twizzle::formula! {
    /// Uses every function, a loop and a table.
    struct Medley(site) {
        let twizzle::real::Vec3 { x, y, z } = site.p;
        let bump = (-x * x).exp() + (y * y + 1.0).ln() + (z.abs() + 1.0).pow(x) * 0.2;
        let steps = site.look_up(z * 2.3 + 1.1) + (x * 1.7 + 0.3).floor();
        let spiral = site.sum(3, |turn| site.p * (y + turn).atan2(x + 2.0));
        (twizzle::real::Vec3::new(bump, steps, bump) + spiral) * site.amount
    }
}

/// Each deformer alone, then limited ones and a stack, for a model of this many vertices.
pub fn stacks(vertices: usize) -> Vec<Vec<Deformer>> {
    let axis = Axis::new([0.1, 0.2, 0.3], [1.0, -2.0, 3.0]).unwrap().with_range(-0.5..0.4).unwrap();
    let mut lattice = Lattice::new(Bounds::of(&[[-0.9; 3], [1.1; 3]]).unwrap(), [2, 4, 3]).unwrap();
    lattice.set_offset([1, 2, 0], [0.5, -0.4, 0.3]).unwrap();
    let weights: Vec<f32> = (0..vertices).map(|vertex| (vertex % 7) as f32 / 6.0).collect();
    let deformers = [
        Deformer::twist(7.0, axis),
        Deformer::bend(0.5, axis),
        Deformer::bend(1e-6, axis),
        Deformer::taper(0.6, axis),
        Deformer::stretch(-0.3, axis),
        Deformer::wave(0.1, 0.7, 2.0, axis),
        Deformer::ripple(0.1, 0.7, 2.0, axis),
        Deformer::lattice(&lattice),
        Deformer::twist_rate(0.8, Axis::Y)
            .map(|twist| twist.with_falloff(Falloff::sphere([0.5; 3], 0.2, 1.0).unwrap())),
        Deformer::taper(0.3, axis).and_then(|taper| taper.with_weights(weights)),
        Deformer::new(Medley, 0.1, axis, &[])
            .and_then(|medley| medley.with_table(&[0.5, -1.0, 2.0])),
        Path::new(&[[0.0; 3], [0.2, -0.9, 1.3], [0.0, -1.5, 2.9]])
            .and_then(|path| Deformer::path(&path.with_roll(&[0.0, 0.5])?, axis)),
        Path::helix(axis, 2.0, 0.0, 1.0)
            .and_then(|ring| Deformer::path(&ring.with_fit(Fit::Keep), axis)),
        Deformer::wrap(5.0, Some(0.1), axis),
        Deformer::profile(&[1.0, 1.5, 0.6, 0.9], axis),
        Deformer::noise(0.1, Noise { octaves: 3, seed: 5, ..Noise::new(0.9) }),
        Deformer::shear(0.4, axis),
        Deformer::spherify(0.5, [0.2; 3], 0.8),
    ]
    .map(Result::unwrap);
    deformers
        .iter()
        .map(|one| vec![one.clone()])
        .chain([[9, 1, 7, 8, 10, 9].map(|step| deformers[step].clone()).to_vec()])
        .collect()
}

/// The CPU's positions and normals.
pub fn expected(
    stack: &[Deformer],
    positions: &[[f32; 3]],
    normals: &[[f32; 3]],
) -> Vec<[[f32; 3]; 2]> {
    let mut moved = positions.to_vec();
    let mut turned = normals.to_vec();
    stack.apply_with_normals(positions, normals, &mut moved, &mut turned).unwrap();
    moved.into_iter().zip(turned).map(Into::into).collect()
}

pub fn assert_agree(
    got: impl ExactSizeIterator<Item = [[f32; 3]; 2]>,
    expected: &[[[f32; 3]; 2]],
    stack: &[Deformer],
) {
    assert_eq!(got.len(), expected.len());
    for (got, expected) in got.zip(expected) {
        assert!(
            distance(got[0], expected[0]) < 1e-5 && distance(got[1], expected[1]) < 1e-4,
            "{stack:?}: {got:?} is not {expected:?}"
        );
    }
}

#[test]
fn every_deformer_through_the_renderer() {
    let mesh = sphere(1.0, 17, 13).unwrap();
    let model = Model::new(vec![mesh.clone().into(), mesh.clone().into()]);
    let positions = mesh.positions().repeat(2);
    let normals = mesh.normals().unwrap().repeat(2);
    on_both_apis(|gl| {
        let mut renderer = MeshRenderer::new(gl, &model).unwrap();
        let _target = Offscreen::new(gl, [1, 1], 1).unwrap();
        for mut stack in stacks(positions.len()) {
            for _ in 0..2 {
                assert_agree(
                    renderer.read_back(&stack).unwrap().into_iter(),
                    &expected(&stack, &positions, &normals),
                    &stack,
                );
                // The second time, the same program gets other values.
                let key = stack.shader_key();
                let amount = stack[0].amount();
                stack[0].set_amount(-0.7 * amount).unwrap();
                assert_eq!(stack.shader_key(), key);
            }
        }
    });
}

#[test]
fn three_hundred_targets_under_a_twist() {
    let mut mesh = sphere(1.0, 40, 30).unwrap();
    let count = mesh.positions().len();
    for target in 0..300 {
        let noise = random_cloud(count, 0.01, target as u64).unwrap();
        let deltas: Vec<_> =
            (0..count)
                .map(|vertex| {
                    if (vertex / 9 + target) % 11 == 0 {
                        noise.positions()[vertex]
                    } else {
                        [0.0; 3]
                    }
                })
                .collect();
        mesh = mesh
            .with_target(
                Target::new(
                    target.to_string(),
                    &deltas,
                    if target % 2 == 0 { &deltas } else { &[] },
                    &[],
                )
                .unwrap(),
            )
            .unwrap();
    }
    let model = Model::new(vec![sphere(0.5, 5, 5).unwrap().into(), mesh.into()]);
    let blend = Blend::new(&model);
    let twist = [Deformer::twist_rate(1.0, Axis::X).unwrap()];
    let mut weights = blend.weights();
    let mut positions = vec![[0.0; 3]; blend.vertex_count()];
    let mut normals = positions.clone();
    weights
        .set_all(&(0..300).map(|target| (target as f32).sin() * 1.2).collect::<Vec<_>>())
        .unwrap();
    blend
        .apply_to_vertices(
            &weights,
            VerticesMut { positions: &mut positions, normals: &mut normals, tangents: &mut [] },
        )
        .unwrap();
    on_both_apis(|gl| {
        let mut renderer = MeshRenderer::new(gl, &model).unwrap();
        let _target = Offscreen::new(gl, [1, 1], 1).unwrap();
        renderer.set_weights(&weights).unwrap();
        assert_agree(
            renderer.read_back(&twist).unwrap().into_iter(),
            &expected(&twist, &positions, &normals),
            &twist,
        );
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
