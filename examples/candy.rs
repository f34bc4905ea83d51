//! A sweet that twists in the vertex shader.

use std::f64::consts::TAU;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;
use twizzle::model::{Alpha, Filter, Texture, Wrap};
use twizzle::nalgebra::{Isometry3, UnitQuaternion, Vector3};
use twizzle::shapes::Bar;
use twizzle::show::{Act, Show};
use twizzle::view::{Camera, Orbit, Projection};
use twizzle::{Axis, Deformer, Image, Material, Model, Part, Up};
use twizzle_examples::{Demo, Gl, KeyCode, Launch, Output, Result, gallery};
use twizzle_gl::{Backdrop, MeshRenderer, Shading, View};

/// A sweet that twists in the vertex shader.
#[derive(Parser)]
#[command(name = "candy")]
struct Options {
    /// A PNG or JPEG to wrap it in, or a model to twist in its place
    file: Option<PathBuf>,
    /// The original exercise: an open, unlit bar that never stops twisting
    #[arg(long)]
    classic: bool,
    #[command(flatten)]
    output: Output,
}

/// Everything that differs between the two looks.
struct Recipe {
    window: [u32; 2],
    bar: Bar,
    filter: Filter,
    shading: Shading,
    backdrop: [[f32; 4]; 2],
    camera: Camera,
    twist: Deformer,
    /// The twist's amount after some seconds.
    amount: fn(f64) -> f64,
    loop_length: Duration,
}

impl Recipe {
    fn sweet() -> Result<Self> {
        const SECONDS: u64 = 4;
        let orbit =
            Orbit { center: [0.0; 3], radius: 0.9, up: Up::Y, yaw: 0.6, pitch: 0.17, zoom: 1.0 };
        let mut camera = orbit.camera();
        camera.view.append_rotation_mut(&UnitQuaternion::from_euler_angles(0.0, 0.0, -0.95));
        Ok(Self {
            window: [800, 600],
            bar: gallery::sweet_bar(),
            filter: Filter::Mipmapped,
            shading: Shading::Lit { gloss: 0.95 },
            backdrop: [[0.2, 0.52, 0.58, 1.0], [0.04, 0.15, 0.24, 1.0]],
            camera,
            twist: Deformer::twist(0.0, Axis::Y.with_range(-1.0..1.0)?)?,
            amount: |seconds| 1.15 * TAU * (TAU * seconds / SECONDS as f64).sin(),
            loop_length: Duration::from_secs(SECONDS),
        })
    }

    fn classic() -> Result<Self> {
        const Y_START: f32 = -0.6;
        const Y_SPAN: f64 = 6.0;
        let view = Isometry3::rotation(Vector3::x() * 0.5);
        Ok(Self {
            window: [320, 240],
            bar: Bar::new([0.5, 1.5, 0.5])
                .with_layers(6)
                .with_caps(false)
                .with_texture_per_layer(true),
            filter: Filter::Linear,
            shading: Shading::Unlit,
            backdrop: [[0.0, 0.0, 1.0, 1.0]; 2],
            camera: Camera {
                view,
                projection: Projection::Orthographic { half_extent: 1.0 },
                near: -1.0,
                far: 1.0,
            },
            twist: Deformer::twist_rate(
                0.0,
                Axis::Y.with_origin([0.0, Y_START, 0.0])?.with_range(0.0..)?,
            )?,
            // The original turns left-handed.
            amount: |seconds| -seconds / Y_SPAN,
            loop_length: Duration::from_secs(12),
        })
    }
}

struct Candy {
    recipe: Recipe,
    backdrop: Backdrop,
    renderer: MeshRenderer,
    time: Duration,
    paused: bool,
}

impl Recipe {
    fn wrap(&self, image: Image) -> Result<Model> {
        let alpha = if image.is_opaque() { Alpha::Opaque } else { Alpha::Blend };
        let texture = Texture { image: image.into(), wrap: [Wrap::Clamp; 2], filter: self.filter };
        let material = Material { texture: Some(texture), alpha, ..Material::default() };
        Ok(Model::new(vec![Part { material, ..self.bar.mesh()?.into() }]))
    }

    /// Fits the twist and the camera to a model, and refines the model for it.
    fn adopt(&mut self, model: Model) -> Result<Model> {
        self.twist = Deformer::twist(2.5, Axis::fit(&model)?)?;
        self.amount = |seconds| 2.5 * (TAU * seconds / 4.0).sin();
        self.loop_length = Duration::from_secs(4);
        let act = Act::new(model, vec![self.twist.clone()])?;
        let model = act.model().clone();
        self.camera = Orbit { zoom: 0.9, ..Show::from(act).framing()? }.camera();
        Ok(model)
    }
}

impl Candy {
    fn new(gl: &Gl, recipe: Recipe, model: &Model) -> Result<Self> {
        let mut renderer = MeshRenderer::new(gl, model)?;
        renderer.shading = recipe.shading;
        Ok(Self {
            recipe,
            backdrop: Backdrop::new(gl)?,
            renderer,
            time: Duration::ZERO,
            paused: false,
        })
    }
}

impl Demo for Candy {
    fn advance(&mut self, elapsed: Duration) -> Result {
        if !self.paused {
            self.time = self.time.saturating_add(elapsed);
        }
        Ok(())
    }

    fn draw(&mut self, size: [u32; 2]) -> Result {
        let Recipe { twist, amount, camera, backdrop: [middle, edge], .. } = &mut self.recipe;
        twist.set_amount(amount(self.time.as_secs_f64()) as f32)?;
        self.backdrop.draw(size, *middle, *edge);
        Ok(self.renderer.draw(&View::new(*camera, size), twist)?)
    }

    fn key(&mut self, key: KeyCode, pressed: bool) -> Result {
        self.paused ^= key == KeyCode::Space && pressed;
        Ok(())
    }

    fn loop_length(&self) -> Duration {
        self.recipe.loop_length
    }
}

fn run(options: Options) -> Result {
    let mut recipe = if options.classic { Recipe::classic() } else { Recipe::sweet() }?;
    let model = match options.file {
        Some(path) if twizzle_io::format_of(&path).is_ok() => {
            recipe.adopt(twizzle_examples::open_model(&path)?)?
        }
        Some(path) => recipe.wrap(twizzle_io::open_image(path)?)?,
        None => recipe.wrap(gallery::stripes()?)?,
    };
    let keys = "Space            pause\nEsc              quit\n";
    let launch = Launch {
        name: "candy",
        size: recipe.window,
        multisample: !options.classic,
        keys,
        output: options.output,
    };
    launch.run(|gl, _| Candy::new(gl, recipe, &model))
}

fn main() -> ExitCode {
    twizzle_examples::exit(run(Options::parse()))
}
