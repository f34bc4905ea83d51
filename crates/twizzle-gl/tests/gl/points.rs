use twizzle::{Mesh, Morph};
use twizzle_gl::{Layer, Look, MorphRenderer};

use crate::common::*;

#[test]
fn a_point_and_its_trail_are_drawn_where_the_cpu_puts_them() {
    let morph = Morph::new(
        Mesh::cloud(vec![[-0.8, -0.61, 0.0]]).unwrap(),
        Mesh::cloud(vec![[0.83, 0.7, 0.5]]).unwrap(),
    )
    .unwrap();
    let layers = [Layer { t: 0.3, tint: [0.0, 1.0, 1.0] }, Layer { t: 0.6, tint: [0.0, 0.0, 1.0] }];
    on_both_apis(|gl| {
        let drawn = picture(gl, |view| {
            MorphRenderer::new(gl)
                .unwrap()
                .draw(view, &morph, &layers, Look::Flat { size: 1.0 })
                .unwrap()
        });
        for (layer, color) in layers.iter().zip([[0, 255, 255, 255], [0, 0, 255, 255]]) {
            let [x, y, _] = morph.cloud_at(layer.t).unwrap().positions()[0];
            assert_eq!(pixel_at(&drawn, [x, y]), color);
        }
        assert_eq!(drawn.pixels().iter().filter(|&&pixel| pixel != BLACK).count(), 2);
    });
}
