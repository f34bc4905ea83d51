use twizzle::model::{Alpha, Filter, Texture};
use twizzle::shapes::{Bar, sphere};
use twizzle::{Axis, Deform, Deformer, Image, Material, Model};
use twizzle_gl::{Backdrop, Error, MeshRenderer, Offscreen, Shading};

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
