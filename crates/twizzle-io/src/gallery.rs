//! Shapes of our own, for when no file is given.

use std::f32::consts::{PI, TAU};

use twizzle::deform::{Falloff, Lattice};
use twizzle::sample::Shape;
use twizzle::shapes::{self, Bar};
use twizzle::{Axis, Bounds, Deform, Deformer, Image, Material, Mesh, Model, Part};

type Result<T> = std::result::Result<T, twizzle::Error>;

/// What [`shape`] knows.
pub const NAMES: [&str; 6] = ["box", "sweet", "doughnut", "ball", "face", "flower"];

/// The shape with one of the [`NAMES`].
pub fn shape(name: &str) -> Result<Shape> {
    match name {
        "box" => Bar::new([1.0, 2.0, 1.0]).mesh().map(Shape::from),
        "sweet" => sweet().map(Shape::from),
        "doughnut" => doughnut().map(Shape::from),
        "ball" => ball().map(Shape::from),
        "face" => face().map(Shape::from),
        "flower" => logo().map(Shape::from),
        _ => Err(twizzle::Error::UnknownName {
            what: "built-in shape",
            name: name.to_owned(),
            close: NAMES.map(str::to_owned).into(),
        }),
    }
}

/// Stripes along a bar, which a twist winds into a spiral.
pub fn stripes() -> Result<Image> {
    const WIDTH: u32 = 512;
    Image::from_fn(WIDTH, 1, |x, _| match x.abs_diff(WIDTH / 2) * 200 / WIDTH {
        0..30 | 44..50 => [222, 16, 48, 255],
        90.. => [255, 120, 150, 255],
        _ => [255, 248, 240, 255],
    })
}

/// A rounded bar, 2 long, fine enough to twist.
pub fn sweet_bar() -> Bar {
    Bar::new([0.52, 2.0, 0.52]).with_layers(160).with_columns(12).with_rounding(0.12)
}

fn textured(mesh: Mesh, image: Image) -> Model {
    Model::new(vec![Part {
        material: Material { texture: Some(image.into()), ..Material::default() },
        ..mesh.into()
    }])
}

/// The straight, striped sweet.
pub fn sweet() -> Result<Model> {
    Ok(textured(sweet_bar().mesh()?, stripes()?))
}

/// A beach ball.
pub fn ball() -> Result<Model> {
    let colors = [
        [240, 60, 60, 255],
        [255, 250, 240, 255],
        [40, 120, 240, 255],
        [255, 205, 40, 255],
        [255, 250, 240, 255],
        [30, 190, 130, 255],
    ];
    let panels = Image::from_fn(600, 100, |x, y| {
        if y.abs_diff(50) > 43 { colors[1] } else { colors[x as usize / 50 % 6] }
    })?;
    Ok(textured(shapes::sphere(1.0, 96, 48)?, panels))
}

/// An iced doughnut, standing on its edge.
pub fn doughnut() -> Result<Model> {
    let sprinkles =
        [[255, 255, 255, 255], [80, 200, 255, 255], [255, 230, 70, 255], [120, 230, 120, 255]];
    let icing = Image::from_fn(1024, 384, |x, y| {
        let around = x as f32 / 1024.0 * TAU;
        let across = y as f32 / 384.0 * TAU;
        let cell = (x / 24 * 31 + y / 24 * 17).wrapping_mul(2_654_435_769) >> 20;
        let (sin, cos) = (cell as f32).sin_cos();
        let dx = (x % 24) as f32 - 12.0;
        let dy = (y % 24) as f32 - 12.0;
        match -across.sin() + 0.13 * (9.0 * around).sin() {
            0.35..
                if cell % 3 != 0
                    && (dx * cos + dy * sin).abs() < 8.0
                    && (dx * sin - dy * cos).abs() < 2.5 =>
            {
                sprinkles[cell as usize / 3 % 4]
            }
            0.0.. => [255, 110, 175, 255],
            _ => [225, 165, 90, 255],
        }
    })?;
    let mut model = textured(shapes::torus(0.68, 0.34, 96, 48)?, icing);
    // Calling its top the front stands it up.
    model.convert(twizzle::Up::Z, 1.0)?;
    model.up = twizzle::Up::Y;
    Ok(model)
}

/// A flat flower on a clear ground, as a logo would be.
pub fn logo() -> Result<Image> {
    Image::from_fn(512, 512, |x, y| {
        let x = x as f32 / 256.0 - 1.0;
        let y = y as f32 / 256.0 - 1.0;
        let radius = x.hypot(y);
        let angle = y.atan2(x) + PI / 2.0;
        let petal = (3.5 * (angle - 1.1 * radius)).cos().abs().powf(0.6);
        match radius {
            ..0.2 => [255, 215, 60, 255],
            0.26.. if radius < 0.3 + 0.68 * petal => {
                [(60.0 + 190.0 * radius) as u8, (220.0 - 140.0 * radius) as u8, 255, 255]
            }
            _ => [0; 4],
        }
    })
}

/// What the morph plays by default.
pub fn morph_shapes() -> Result<Vec<Shape>> {
    let mut twisted = sweet()?;
    Deformer::twist(1.1 * TAU, Axis::Y.with_range(-1.0..1.0)?)?.deform(&mut twisted)?;
    Ok(vec![doughnut()?.into(), twisted.into(), logo()?.into(), ball()?.into()])
}

/// A round face, with a morph target for each expression.
pub fn face() -> Result<Model> {
    let head = Image::from_fn(2048, 1024, |x, y| {
        // The front is at the picture's left and right edges.
        let x = (x as f32 / 2048.0 - 0.5).abs().mul_add(-TAU, PI);
        let y = (0.5 - y as f32 / 1024.0) * PI;
        let within =
            |[cx, cy, width, height]: [f32; 4]| ((x - cx) / width).hypot((y - cy) / height) < 1.0;
        let spots = [
            ([0.3, 0.3, 0.03, 0.035], [255, 255, 255, 255]),
            ([0.33, 0.24, 0.1, 0.15], [50, 30, 30, 255]),
            ([0.35, 0.55, 0.15, 0.025], [110, 60, 25, 255]),
            ([0.0, -0.33, 0.36, 0.05], [140, 25, 40, 255]),
            ([0.62, -0.1, 0.13, 0.09], [255, 150, 90, 255]),
        ];
        spots.into_iter().find(|spot| within(spot.0)).map_or([255, 200, 60, 255], |spot| spot.1)
    })?;
    let mut model = textured(shapes::sphere(1.0, 160, 96)?, head);
    // A lattice whose points all move alike is a plain shift, which a falloff makes local.
    let nudge = |center: [f32; 3], softness, shift: [f32; 3]| -> Result<Deformer> {
        let mut lattice =
            Lattice::new(Bounds { min: [-2.0; 3].into(), max: [2.0; 3].into() }, [2; 3])?;
        (0..8).try_for_each(|corner| {
            lattice.set_offset([corner & 1, corner >> 1 & 1, corner >> 2], shift)
        })?;
        Ok(Deformer::lattice(&lattice)?.with_falloff(Falloff::sphere(center, 0.0, softness)?))
    };
    let both_sides = |[x, y, z]: [f32; 3], softness, [a, b, c]: [f32; 3]| -> Result<_> {
        Ok([nudge([x, y, z], softness, [a, b, c])?, nudge([-x, y, z], softness, [-a, b, c])?])
    };
    let upright = Axis::fit(&model)?;
    model.bake_target("smile", &both_sides([0.38, -0.32, 0.87], 0.5, [0.07, 0.17, 0.02])?)?;
    model.bake_target(
        "gasp",
        &nudge([0.0, -0.52, 0.86], 0.3, [0.0, -0.16, -0.1])
            .and_then(|chin| Ok([chin, Deformer::stretch(0.12, upright)?]))?,
    )?;
    model.bake_target("frown", &both_sides([0.18, 0.52, 0.83], 0.33, [-0.01, -0.12, 0.07])?)?;
    model.bake_target("puff", &both_sides([0.62, -0.18, 0.76], 0.6, [0.16, 0.0, 0.1])?)?;
    model.bake_target("tilt", &Deformer::bend(0.5, upright)?)?;
    Ok(model)
}
