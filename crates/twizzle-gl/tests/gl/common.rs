use std::sync::Arc;

use twizzle::Image;
use twizzle::view::{Camera, Projection};
use twizzle_gl::glow::{self, HasContext};
use twizzle_gl::{Api, Backdrop, Headless, Offscreen, View};

pub type Gl = Arc<glow::Context>;

pub const SIDE: u32 = 64;
pub const BLACK: [u8; 4] = [0, 0, 0, 255];

pub fn on_both_apis(test: impl Fn(&Gl)) {
    for api in [Api::Desktop, Api::Embedded] {
        let context = Headless::with_api(api).unwrap();
        assert_eq!(context.gl().version().is_embedded, api == Api::Embedded);
        test(context.gl());
        assert_eq!(unsafe { context.gl().get_error() }, glow::NO_ERROR);
    }
}

/// Looks along -Z at the square from -1 to 1.
pub fn front_view() -> View {
    let projection = Projection::Orthographic { half_extent: 1.0 };
    View::new(Camera { view: Default::default(), projection, near: -2.0, far: 2.0 }, [SIDE; 2])
}

/// What `draw` draws on black.
pub fn picture(gl: &Gl, draw: impl FnOnce(&View)) -> Image {
    let target = Offscreen::new(gl, [SIDE; 2], 1).unwrap();
    Backdrop::new(gl).unwrap().draw([SIDE; 2], [0.0, 0.0, 0.0, 1.0], [0.0, 0.0, 0.0, 1.0]);
    draw(&front_view());
    target.read().unwrap()
}

/// The pixel that the [`front_view`] puts a point on.
pub fn pixel_at(image: &Image, [x, y]: [f32; 2]) -> [u8; 4] {
    let [column, row] = [x, -y].map(|value| ((value + 1.0) / 2.0 * SIDE as f32) as u32);
    image.pixels()[(row * SIDE + column) as usize]
}

pub fn is_near(a: [u8; 4], b: [u8; 4], allowed: u8) -> bool {
    a.iter().zip(b).all(|(a, b)| a.abs_diff(b) <= allowed)
}

/// How many pixels differ by more than rounding.
pub fn differences(a: &Image, b: &Image) -> usize {
    a.pixels().iter().zip(b.pixels()).filter(|(a, b)| !is_near(**a, **b, 3)).count()
}
