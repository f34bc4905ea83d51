use twizzle::morph::{Choreography, Sequence};
use twizzle::shapes::{sphere, torus};
use twizzle::{Image, Mesh, Morph};
use twizzle_gl::glow::HasContext;
use twizzle_gl::{Layer, Look, Method, MorphRenderer, Style};

use crate::common::*;

fn draw(gl: &Gl, method: Method, morph: &Morph, layers: &[Layer], look: Look) -> Image {
    let mut renderer = MorphRenderer::new(gl).unwrap();
    renderer.method = method;
    // The first picture must leave nothing behind in the second.
    picture(gl, |view| {
        renderer.draw_layers(view, morph, &[Layer { t: 0.0, tint: [1.0; 3] }], look).unwrap()
    });
    picture(gl, |view| renderer.draw_layers(view, morph, layers, look).unwrap())
}

fn ball_to_ring(points: usize) -> Morph {
    let shapes = [sphere(1.0, 32, 16), torus(2.0, 1.0, 32, 16)].map(|shape| shape.unwrap().into());
    Sequence::new(&shapes, &Choreography::default().with_points(points))
        .unwrap()
        .at(Default::default())
        .0
        .clone()
}

fn brightness(image: &Image) -> f64 {
    image.pixels().iter().map(|pixel| f64::from(pixel[1])).sum()
}

#[test]
fn a_point_and_its_trail_are_drawn_where_the_cpu_puts_them() {
    let morph = Morph::new(
        Mesh::cloud(vec![[-0.8, -0.61, 0.0]]).unwrap(),
        Mesh::cloud(vec![[0.83, 0.7, 0.5]]).unwrap(),
    )
    .unwrap();
    let layers = [Layer { t: 0.3, tint: [0.0, 1.0, 1.0] }, Layer { t: 0.6, tint: [0.0, 0.0, 1.0] }];
    on_both_apis(|gl| {
        for method in [Method::Points, Method::Compute] {
            let drawn = draw(gl, method, &morph, &layers, Look::Flat { size: 1.0 });
            for (layer, color) in layers.iter().zip([[0, 255, 255, 255], [0, 0, 255, 255]]) {
                let [x, y, _] = morph.cloud_at(layer.t).unwrap().positions()[0];
                assert_eq!(pixel_at(&drawn, [x, y]), color);
            }
            assert_eq!(drawn.pixels().iter().filter(|&&pixel| pixel != BLACK).count(), 2);
        }
    });
}

#[test]
fn compute_shaders_and_gl_points_draw_the_same_picture() {
    let morph = ball_to_ring(6000);
    let morph = morph.redirect(0.3, morph.end().clone(), 1.0).unwrap();
    let looks = [
        (Look::Glow { size: 1.0 }, 0.3),
        (Look::Glow { size: 4.5 }, 0.2),
        (Look::Discs { radius: 0.06 }, 1.0),
        (Look::Flat { size: 2.0 }, 1.0),
    ];
    on_both_apis(|gl| {
        let version = (gl.version().major, gl.version().minor);
        assert!(
            MorphRenderer::new(gl).unwrap().can_splat()
                || version < if gl.version().is_embedded { (3, 2) } else { (4, 3) }
        );
        for (look, tint) in looks {
            let layers = [0.3, 0.2].map(|t| Layer { t, tint: [tint; 3] });
            let [points, compute] = [Method::Points, Method::Compute]
                .map(|method| draw(gl, method, &morph, &layers, look));
            // A rasteriser snaps positions to 1/256 of a pixel, which moves a few points to the next one.
            assert!(
                differences(&points, &compute) < 100,
                "{look:?}: {}",
                differences(&points, &compute)
            );
            assert!(
                brightness(&points) > 1e5
                    && (brightness(&points) / brightness(&compute) - 1.0).abs() < 0.005
            );
        }
    });
}

#[test]
fn faint_points_add_up_and_bright_ones_stop_at_white() {
    let heap = Mesh::cloud(vec![[0.01; 3]; 5000]).unwrap();
    let morph = Morph::new(heap.clone(), heap).unwrap();
    on_both_apis(|gl| {
        for method in [Method::Points, Method::Compute] {
            let drawn = draw(
                gl,
                method,
                &morph,
                &[Layer { t: 0.5, tint: [0.9, 1e-4, 0.0] }],
                Look::Glow { size: 1.0 },
            );
            assert!(
                is_near(pixel_at(&drawn, [0.01; 2]), [255, 128, 0, 255], 15),
                "{:?}",
                pixel_at(&drawn, [0.01; 2])
            );
        }
    });
}

#[test]
fn styles_look_alike_at_any_density_and_a_solid_has_no_holes() {
    on_both_apis(|gl| {
        for style in [Style::Glow, Style::Solid] {
            let [sparse, dense] = [3000, 30_000].map(|points| {
                picture(gl, |view| {
                    MorphRenderer::new(gl)
                        .unwrap()
                        .draw(view, &ball_to_ring(points), 0.0, style)
                        .unwrap()
                })
            });
            assert!((0.75..1.33).contains(&(brightness(&sparse) / brightness(&dense))));
            let across = (-25..25).map(|x| pixel_at(&sparse, [x as f32 / 32.0, 0.1]));
            assert!(across.into_iter().all(|pixel| pixel != BLACK));
        }
    });
}
