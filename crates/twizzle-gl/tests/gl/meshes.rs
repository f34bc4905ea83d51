use twizzle::model::{Alpha, Filter, Texture};
use twizzle::shapes::{Bar, sphere};
use twizzle::show::{Act, Show};
use twizzle::{Axis, Deform, Deformer, Image, Material, Model};
use twizzle_gl::{Backdrop, Error, MeshRenderer, Offscreen, Shading, ShowRenderer, Style};

use crate::common::*;

fn draw(gl: &Gl, model: &Model, stack: &[Deformer], shading: Shading) -> Image {
    let mut renderer = MeshRenderer::new(gl, model).unwrap();
    renderer.shading = shading;
    picture(gl, |view| renderer.draw(view, stack).unwrap())
}

fn cube(material: Material) -> Model {
    let mut model = Model::from(Bar::new([1.0; 3]).mesh().unwrap());
    model.parts[0].material = material;
    model
}

#[test]
fn twisting_in_the_shader_looks_like_twisting_first() {
    let straight =
        Model::from(Bar::new([0.8, 1.6, 0.4]).with_layers(40).with_columns(8).mesh().unwrap());
    let twist = [Deformer::twist_rate(2.0, Axis::Y).unwrap()];
    let mut twisted = straight.clone();
    twist.deform(&mut twisted).unwrap();
    on_both_apis(|gl| {
        let in_shader = draw(gl, &straight, &twist, Shading::default());
        assert!(differences(&in_shader, &draw(gl, &twisted, &[], Shading::default())) <= 2);
        assert!(differences(&in_shader, &draw(gl, &straight, &[], Shading::default())) > 500);
    });
}

#[test]
fn an_unlit_texture_shows_upright_in_its_own_colours() {
    let colors = [[200, 10, 10, 255], [10, 128, 10, 255], [10, 10, 64, 255], [1, 2, 3, 255]];
    let image = Image::from_fn(16, 16, |x, y| colors[(x / 8 + y / 8 * 2) as usize]).unwrap();
    on_both_apis(|gl| {
        for filter in [Filter::Nearest, Filter::Linear, Filter::Mipmapped] {
            let texture = Some(Texture { filter, ..image.clone().into() });
            let drawn =
                draw(gl, &cube(Material { texture, ..Material::default() }), &[], Shading::Unlit);
            for (place, color) in
                [[-0.25, 0.25], [0.25, 0.25], [-0.25, -0.25], [0.25, -0.25]].into_iter().zip(colors)
            {
                assert!(is_near(pixel_at(&drawn, place), color, 1));
            }
            assert_eq!(pixel_at(&drawn, [0.8, 0.0]), BLACK);
        }
    });
}

#[test]
fn a_translucent_solid_shows_both_its_sides() {
    let glass =
        cube(Material { color: [1.0, 0.0, 0.0, 0.5], alpha: Alpha::Blend, ..Material::default() });
    on_both_apis(|gl| {
        assert!(is_near(
            pixel_at(&draw(gl, &glass, &[], Shading::Unlit), [0.1, 0.2]),
            [191, 0, 0, 255],
            2
        ))
    });
}

#[test]
fn light_comes_from_the_upper_left() {
    let ball = Model::from(sphere(0.9, 32, 16).unwrap());
    on_both_apis(|gl| {
        let drawn = draw(gl, &ball, &[], Shading::default());
        assert!(pixel_at(&drawn, [-0.4, 0.5])[0] > pixel_at(&drawn, [0.4, -0.6])[0] + 60);
    });
}

#[test]
fn read_back_has_straight_alpha_and_sizes_have_limits() {
    on_both_apis(|gl| {
        let target = Offscreen::new(gl, [5, 3], 4).unwrap();
        Backdrop::new(gl).unwrap().draw([5, 3], [1.0, 0.4, 0.0, 0.5], [1.0, 0.4, 0.0, 0.5]);
        assert!(target.read().unwrap().pixels().iter().all(|&pixel| is_near(
            pixel,
            [255, 102, 0, 128],
            2
        )));
        assert!(matches!(Offscreen::new(gl, [1 << 20, 1], 1), Err(Error::Limit { .. })));
        assert!(Offscreen::new(gl, [0, 1], 1).is_err());
    });
}

fn tinted_box(size: [f32; 3], z: f32, material: Material) -> twizzle::Part {
    let mesh = Bar::new(size).mesh().unwrap();
    let positions =
        mesh.positions().iter().map(|point| [point[0], point[1], point[2] + z]).collect();
    twizzle::Part { material, ..mesh.with_positions(positions).unwrap().into() }
}

#[test]
fn a_single_sided_face_is_not_seen_from_behind() {
    let backward = twizzle::Mesh::new(
        vec![[-1.0, -1.0, 0.0], [0.0, 1.0, 0.0], [1.0, -1.0, 0.0]],
        vec![[0, 1, 2]],
    );
    let mut model = Model::from(backward.unwrap());
    for (double_sided, expected) in [(true, [255; 4]), (false, BLACK)] {
        model.parts[0].material.double_sided = double_sided;
        on_both_apis(|gl| {
            assert_eq!(pixel_at(&draw(gl, &model, &[], Shading::Unlit), [0.0; 2]), expected)
        });
    }
}

#[test]
fn translucent_parts_are_drawn_from_far_to_near_in_any_order() {
    let glass = |color| Material { color, alpha: Alpha::Blend, ..Material::default() };
    let outer = tinted_box([1.0; 3], 0.0, glass([1.0, 0.0, 0.0, 0.5]));
    let inner = tinted_box([0.5; 3], 0.1, glass([0.0, 1.0, 0.0, 0.5]));
    for parts in [vec![outer.clone(), inner.clone()], vec![inner, outer]] {
        let model = Model::new(parts);
        // Red, green, green and red again, each covering half of what is behind it.
        on_both_apis(|gl| {
            assert!(is_near(
                pixel_at(&draw(gl, &model, &[], Shading::Unlit), [0.1, 0.05]),
                [143, 96, 0, 255],
                2
            ))
        });
    }
}

#[test]
fn a_texture_past_the_drivers_limit_is_averaged_down() {
    let stripes =
        Image::from_fn(1 << 17, 1, |x, _| [if x % 2 == 0 { 200 } else { 0 }, 0, 0, 255]).unwrap();
    let model = cube(Material {
        texture: Some(Texture { filter: Filter::Nearest, ..stripes.into() }),
        ..Material::default()
    });
    on_both_apis(|gl| {
        assert!(is_near(
            pixel_at(&draw(gl, &model, &[], Shading::Unlit), [0.1; 2]),
            [100, 0, 0, 255],
            1
        ))
    });
}

#[test]
fn what_a_headless_context_made_finds_it_again_or_is_refused() {
    let filled = |color| {
        let context = twizzle_gl::Headless::new().unwrap();
        let target = Offscreen::new(context.gl(), [2; 2], 1).unwrap();
        Backdrop::new(context.gl()).unwrap().draw([2; 2], color, color);
        (target, context.gl().clone())
    };
    let (red, gl) = filled([1.0, 0.0, 0.0, 1.0]);
    let (green, _) = filled([0.0, 1.0, 0.0, 1.0]);
    assert_eq!(
        [&red, &green].map(|target| target.read().unwrap().pixels()[0]),
        [[255, 0, 0, 255], [0, 255, 0, 255]]
    );
    let is_refused = || matches!(Backdrop::new(&gl), Err(Error::Context(_)));
    assert!(!is_refused() && std::thread::scope(|scope| scope.spawn(is_refused).join().unwrap()));
    drop(red);
    assert!(is_refused());
}

#[test]
fn a_finish_glows_mirrors_and_bumps() {
    let finished = |color: [f32; 4], change: &dyn Fn(&mut twizzle::model::Finish)| {
        let mut finish = twizzle::model::Finish::default();
        change(&mut finish);
        let corners = [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [-1.0, 1.0, 0.0]];
        let mesh = twizzle::Mesh::new(corners.into(), vec![[0, 1, 2], [0, 2, 3]]).unwrap();
        let mut model = Model::from(
            mesh.with_uvs(corners.map(|[x, y, _]| [0.5 + x / 2.0, 0.5 - y / 2.0]).into()).unwrap(),
        );
        model.parts[0].material = Material { color, finish: Some(finish), ..Material::default() };
        model
    };
    let map = |texel: [u8; 4]| Some(Texture::from(Image::new(1, 1, vec![texel]).unwrap()));
    on_both_apis(|gl| {
        let middle =
            |model: Model| pixel_at(&draw(gl, &model, &[], Shading::default()), [0.1, 0.2]);
        let black = [0.0, 0.0, 0.0, 1.0];
        let [red, green, ..] = middle(finished(black, &|it| {
            (it.glow, it.glow_map) = ([0.5; 3], map([255, 0, 0, 255]))
        }));
        assert!(red > 180 && green < 70);

        // The key light is up and to the left.
        let grey = [0.6, 0.6, 0.6, 1.0];
        let tilted = |x, y| middle(finished(grey, &|it| it.normal_map = map([x, y, 220, 255])))[0];
        assert!(tilted(128, 215) > tilted(128, 40) + 30 && tilted(40, 128) > tilted(215, 128) + 20);

        let paint = middle(finished(grey, &|it| it.roughness = 0.0));
        let metal = |blue| {
            middle(finished(grey, &|it| {
                (it.metal, it.metal_roughness_map) = (1.0, map([0, 0, blue, 255]))
            }))
        };
        assert!(is_near(metal(0), paint, 1) && !is_near(metal(255), paint, 10));
    });
}

#[test]
fn a_draft_covers_what_the_whole_model_does() {
    let ball = twizzle::shapes::sphere(0.8, 600, 300).unwrap();
    let cloud = twizzle::Mesh::cloud(ball.positions().to_vec()).unwrap();
    let shows = [ball, cloud].map(|mesh| Show::from(Act::new(mesh.into(), Vec::new()).unwrap()));
    on_both_apis(|gl| {
        for show in &shows {
            let mut renderer = ShowRenderer::new(gl, show).unwrap();
            let [whole, draft] = [false, true].map(|is_draft| {
                renderer.is_draft = is_draft;
                picture(gl, |view| renderer.draw(view, show, 0.5, Style::Solid).unwrap())
            });
            assert_ne!(whole.pixels(), draft.pixels());
            let covered = draft.pixels().iter().filter(|&&pixel| pixel != BLACK).count() as f32;
            let disc = std::f32::consts::PI * (0.4 * SIDE as f32).powi(2);
            assert!((covered / disc - 1.0).abs() < 0.08, "{covered} of {disc}");
        }
    });
}
