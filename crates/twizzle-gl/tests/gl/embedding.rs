//! The renderers as guests in someone else's context.

use std::num::NonZeroU32;

use twizzle::nalgebra::{Matrix4, Vector3};
use twizzle::shapes::{sphere, torus};
use twizzle::show::{Act, Show};
use twizzle::{Axis, Choreography, Deformer, Image, Model, Sequence};
use twizzle_gl::glow::{self, HasContext};
use twizzle_gl::{
    Backdrop, Film, MeshRenderer, Method, MorphRenderer, Offscreen, Shot, Style, View,
};

use crate::common::*;

/// A textured model with a morph target and a weighted step, and a morph big enough to splat.
fn shows() -> [Show; 2] {
    let mut model = Model::from(sphere(1.0, 16, 8).unwrap());
    model.parts[0].material.texture = Some(Image::from_fn(2, 2, |_, _| [200; 4]).unwrap().into());
    let twist = Deformer::twist_rate(0.1, Axis::Y).unwrap();
    model.bake_target("turned", &twist).unwrap();
    let weighted = twist.with_weights(vec![0.5; model.vertex_count()]).unwrap();
    [Act::new(model, vec![weighted]).unwrap().into(), Show::Morph(sequence(20_000))]
}

fn sequence(points: usize) -> Sequence {
    let shapes = [sphere(1.0, 16, 8), torus(2.0, 1.0, 16, 8)].map(|shape| shape.unwrap().into());
    Sequence::new(&shapes, &Choreography::default().with_points(points)).unwrap()
}

fn film(gl: &Gl, show: &Show) -> Image {
    Film::new(gl, show, Shot::new([SIDE; 2], show.framing().unwrap())).unwrap().frame(0.3).unwrap()
}

/// How many objects of each kind the driver has, among more names than these tests can use up.
fn objects(gl: &Gl) -> [usize; 6] {
    let count = |exists: &dyn Fn(NonZeroU32) -> bool| {
        (1..2000).filter_map(NonZeroU32::new).filter(|&name| exists(name)).count()
    };
    unsafe {
        [
            count(&|name| gl.is_buffer(glow::NativeBuffer(name))),
            count(&|name| gl.is_texture(glow::NativeTexture(name))),
            count(&|name| gl.is_program(glow::NativeProgram(name))),
            count(&|name| gl.is_shader(glow::NativeShader(name))),
            count(&|name| gl.is_framebuffer(glow::NativeFramebuffer(name))),
            count(&|name| gl.is_renderbuffer(glow::NativeRenderbuffer(name))),
        ]
    }
}

#[test]
fn dropping_renderers_frees_every_object() {
    let shows = shows();
    on_both_apis(|gl| {
        for show in &shows {
            let mut film =
                Film::new(gl, show, Shot::new([SIDE; 2], show.framing().unwrap())).unwrap();
            film.frame(0.3).unwrap();
            let held = objects(gl);
            (0..20).for_each(|frame| _ = film.frame(0.3 + f64::from(frame) / 999.0).unwrap());
            assert!(objects(gl) == held && held[0] > 0 && held[2] > 0, "{held:?}");
            drop(film);
            // glow cannot ask after vertex arrays, but each object holds the context.
            assert_eq!((objects(gl), std::sync::Arc::strong_count(gl)), ([0; 6], 1));
        }
    });
}

#[test]
fn the_hosts_masks_do_not_reach_a_film() {
    let [show, _] = shows();
    on_both_apis(|gl| {
        let clean = film(gl, &show);
        unsafe {
            gl.enable(glow::SCISSOR_TEST);
            gl.scissor(0, 0, 5, 5);
            gl.color_mask(false, true, false, true);
        }
        assert_eq!(film(gl, &show), clean);
    });
}

#[test]
fn a_model_matrix_may_scale_unevenly() {
    let ball = sphere(1.0, 48, 24).unwrap();
    let scale = Vector3::new(0.9, 0.3, 0.6);
    let positions = ball.positions().iter().map(|&p| Vector3::from(p).component_mul(&scale).into());
    // An ellipsoid's gradient.
    let normal = |&p: &[f32; 3]| Vector3::from(p).component_div(&scale).normalize().into();
    let egg = twizzle::Mesh::new(positions.collect(), ball.triangles().to_vec()).unwrap();
    let egg = egg.with_normals(ball.positions().iter().map(normal).collect()).unwrap();
    on_both_apis(|gl| {
        let draw = |mesh: &twizzle::Mesh, matrix: Matrix4<f32>| {
            let mut renderer = MeshRenderer::new(gl, &mesh.clone().into()).unwrap();
            let columns: [[f32; 4]; 4] = matrix.into();
            picture(gl, |view| {
                let view = View::from_matrices(columns, view.projection, view.size);
                renderer.draw(&view, &[]).unwrap()
            })
        };
        let scaled = draw(&ball, Matrix4::new_nonuniform_scaling(&scale));
        assert!(differences(&scaled, &draw(&egg, Matrix4::identity())) < 40);
        assert!(differences(&scaled, &draw(&ball, Matrix4::identity())) > 2000);
    });
}

#[test]
fn points_follow_a_viewport_that_is_off_the_corner() {
    let sequence = sequence(800);
    let (morph, t) = sequence.at_phase(0.3);
    on_both_apis(|gl| {
        let mut renderer = MorphRenderer::new(gl).unwrap();
        for method in [Method::Points, Method::Compute] {
            renderer.method = method;
            let alone = picture(gl, |view| renderer.draw(view, morph, t, Style::Solid).unwrap());
            let wide = Offscreen::new(gl, [2 * SIDE, SIDE], 1).unwrap();
            let black = [0.0, 0.0, 0.0, 1.0];
            Backdrop::new(gl).unwrap().draw(wide.size(), black, black);
            let view = front_view().with_corner([SIDE as i32, 0]);
            renderer.draw(&view, morph, t, Style::Solid).unwrap();
            let wide = wide.read().unwrap();
            let right = |x, y| wide.pixels()[(y * 2 * SIDE + SIDE + x) as usize];
            assert!(differences(&Image::from_fn(SIDE, SIDE, right).unwrap(), &alone) < 10);
            assert!(alone.pixels().iter().filter(|&&pixel| pixel != BLACK).count() > 500);
        }
    });
}

#[test]
fn a_flipped_projection_only_flips_the_picture() {
    let mut glass = Model::from(sphere(0.8, 32, 16).unwrap());
    glass.parts[0].material.color = [1.0, 0.5, 0.2, 0.5];
    glass.parts[0].material.alpha = twizzle::model::Alpha::Blend;
    let sequence = sequence(800);
    on_both_apis(|gl| {
        let mut mesh = MeshRenderer::new(gl, &glass).unwrap();
        let mut points = MorphRenderer::new(gl).unwrap();
        let draws: [&mut dyn FnMut(&View); 2] =
            [&mut |view| mesh.draw(view, &[]).unwrap(), &mut |view| {
                points.draw(view, sequence.at_phase(0.0).0, 0.0, Style::Solid).unwrap()
            }];
        for draw in draws {
            let mut view = front_view();
            view.projection[(1, 1)] *= -1.0;
            let flipped = picture(gl, |_| draw(&view));
            let back = |x, y| flipped.pixels()[((SIDE - 1 - y) * SIDE + x) as usize];
            assert!(
                differences(&Image::from_fn(SIDE, SIDE, back).unwrap(), &picture(gl, draw)) < 40
            );
        }
    });
}
