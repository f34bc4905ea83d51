//! Whole frames at 1080p, from clearing to the driver's finishing.

#![allow(unsafe_code, reason = "waiting for the driver is a GL call")]

use criterion::Criterion;
use twizzle::view::Orbit;
use twizzle::{Axis, Blend, Deformer, Mesh, Morph, Up};
use twizzle_benches::{normals, points, ring, time, with_targets};
use twizzle_gl::glow::HasContext;
use twizzle_gl::{
    Backdrop, Headless, Layer, Look, MeshRenderer, Method, MorphRenderer, Offscreen, View,
};

const SIZE: [u32; 2] = [1920, 1080];
const BLACK: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

/// Times `draw` on what `prepare` makes.
fn frames<T>(
    criterion: &mut Criterion,
    id: (&str, &str, usize),
    prepare: impl Fn(&Headless) -> T,
    draw: impl Fn(&mut T, &View),
) {
    time(criterion, id, || {
        let context = Headless::new().unwrap();
        let target = Offscreen::new(context.gl(), SIZE, 1).unwrap();
        let backdrop = Backdrop::new(context.gl()).unwrap();
        let camera =
            Orbit { center: [0.0; 3], radius: 1.3, up: Up::Y, yaw: 0.5, pitch: 0.3, zoom: 1.0 }
                .camera();
        // The context goes last, so that it is dropped last.
        let mut scene = (prepare(&context), target, backdrop, context);
        let draw = &draw;
        move || {
            let (subject, _, backdrop, context) = &mut scene;
            backdrop.draw(SIZE, BLACK, BLACK);
            draw(subject, &View::new(camera, SIZE));
            // SAFETY: the context is current.
            unsafe { context.gl().finish() }
        }
    });
}

fn main() {
    let criterion = &mut twizzle_benches::criterion().sample_size(10);
    meshes(criterion);
    clouds(criterion);
    criterion.final_summary();
}

/// `still` is the same model with nothing to move it.
fn meshes(criterion: &mut Criterion) {
    for size in [1_000, 100_000, 1_000_000] {
        for function in ["still", "twist", "blend52"] {
            let prepare = |context: &Headless| {
                let mut model = ring(size, 1);
                let mut stack = Vec::new();
                match function {
                    "twist" => stack.push(Deformer::twist_rate(0.3, Axis::Y).unwrap()),
                    "blend52" => model = with_targets(model),
                    _ => {}
                }
                let mut weights = Blend::new(&model).weights();
                weights.set_all(&vec![0.5; weights.slots().len()]).unwrap();
                (MeshRenderer::new(context.gl(), &model).unwrap(), weights, stack)
            };
            frames(
                criterion,
                ("draw_mesh", function, size),
                prepare,
                |(renderer, weights, stack), view| {
                    renderer.set_weights(weights).and_then(|()| renderer.draw(view, stack)).unwrap()
                },
            );
        }
    }
}

fn clouds(criterion: &mut Criterion) {
    let looks = [
        ("draw_pixels", Look::Glow { size: 1.0 }),
        ("draw_glow", Look::Glow { size: 3.0 }),
        ("draw_discs", Look::Discs { radius: 0.004 }),
    ];
    for (group, look) in looks {
        for count in [100_000, 1_000_000, 10_000_000]
            .into_iter()
            .filter(|&count| count < 10_000_000 || group == "draw_pixels")
        {
            for (function, method) in [("compute", Method::Compute), ("gl_points", Method::Points)]
            {
                let prepare = |context: &Headless| {
                    let cloud = |positions| {
                        Mesh::cloud(positions)
                            .unwrap()
                            .with_colors(vec![[0.3, 0.6, 1.0, 1.0]; count])
                            .unwrap()
                    };
                    let mut renderer = MorphRenderer::new(context.gl()).unwrap();
                    renderer.method = method;
                    (renderer, Morph::new(cloud(points(count, 1)), cloud(normals(count))).unwrap())
                };
                let layer = Layer { t: 0.3, tint: [(300_000.0 / count as f32).min(1.0); 3] };
                frames(criterion, (group, function, count), prepare, |(renderer, morph), view| {
                    renderer.draw_layers(view, morph, &[layer], look).unwrap()
                });
            }
        }
    }
}
