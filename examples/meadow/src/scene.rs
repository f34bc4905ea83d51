//! What is in the meadow, and how it moves. Nothing here knows of wgpu.

use bytemuck::{Pod, Zeroable};
use twizzle::blend::Weights;
use twizzle::deform::{Falloff, Path};
use twizzle::shapes::{self, Bar};
use twizzle::{Axis, Blend, Deformer, Layout, Mesh, Model};

use crate::Result;

/// Half the meadow's side.
const REACH: f32 = 8.0;
const ROAD_WIDTH: f32 = 1.4;

/// Where the face floats. `scene.wgsl` has the same.
pub const FACE_PLACE: [f32; 3] = [1.5, 2.3, 0.0];

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    pub color: [f32; 3],
}

pub const LAYOUT: Layout = Layout::new(size_of::<Vertex>(), std::mem::offset_of!(Vertex, position))
    .with_normal(std::mem::offset_of!(Vertex, normal));

/// All that differs from one tuft to the next. The rest of the stack's numbers are shared.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Tuft {
    pub place: [f32; 2],
    pub lean: f32,
    pub phase: f32,
}

/// Something to draw. Its number is `ACTOR` in the shader.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Actor {
    Ground,
    Grass,
    Road,
    Face,
}

impl Actor {
    pub const ALL: [Self; 4] = [Self::Ground, Self::Grass, Self::Road, Self::Face];
}

pub struct Scene {
    /// Each actor's vertices and indices, at rest.
    pub meshes: [(Vec<Vertex>, Vec<u32>); 4],
    /// A flutter, and then a lean.
    pub sway: [Deformer; 2],
    pub tufts: Vec<Tuft>,
    pub road: Deformer,
    route: Path,
    pub face: Blend,
    pub weights: Weights,
}

impl Scene {
    pub fn new() -> Result<Self> {
        let blade = Axis::Y.with_range(0.0..0.6)?.with_toward([1.0, 0.0, 0.4])?;
        let route = Path::new(&route_at(0.0))?.upright([0.0, 1.0, 0.0])?;
        let strip = Bar::new([ROAD_WIDTH, 20.0, 0.1]).with_layers(160).with_columns(14).mesh()?;
        let mut strip = Model::from(strip);
        // Calling its length the front lays it down along z.
        strip.convert(twizzle::Up::Z, 1.0)?;
        let face = face()?;
        let blend = Blend::new(&face);
        let ground = shapes::plane([2.0 * REACH; 2], [1; 2])?;
        Ok(Self {
            meshes: [
                painted(ground, |_| [0.1, 0.2, 0.04]),
                painted(tuft()?, |[_, y, _]| [0.08 + 0.5 * y, 0.25 + 0.6 * y, 0.03]),
                painted(strip.into_mesh(), |[x, _, z]| {
                    [if x.abs() < 0.05 && z.rem_euclid(1.0) < 0.5 { 0.9 } else { 0.08 }; 3]
                }),
                painted(face.into_mesh(), face_color),
            ],
            sway: [Deformer::wave(0.015, 0.5, 0.0, blade)?, Deformer::bend(0.0, blade)?],
            tufts: scattered_tufts()?,
            road: Deformer::path(&route, Axis::Z.with_range(-10.0..10.0)?)?,
            route,
            weights: blend.weights(),
            face: blend,
        })
    }

    /// Moves everything to where it is at a time. This allocates nothing.
    pub fn set_time(&mut self, seconds: f32) -> Result {
        for tuft in &mut self.tufts {
            let [x, z] = tuft.place;
            tuft.lean = 0.6 + 0.6 * (0.8 * x + 0.3 * z - 2.0 * seconds).sin();
            tuft.phase = 9.0 * seconds + 5.0 * z;
        }
        self.route.set_points(&route_at(seconds))?;
        self.road.set_path(&self.route)?;
        self.weights.set_all(&[0.5 + 0.5 * seconds.sin(), (0.7 * seconds).sin()])?;
        Ok(())
    }

    pub fn instances(&self, actor: Actor) -> u32 {
        if actor == Actor::Grass { self.tufts.len() as u32 } else { 1 }
    }
}

/// Its middle rises and falls, like a bridge.
fn route_at(seconds: f32) -> [[f32; 3]; 5] {
    let height = 0.7 + 0.6 * seconds.sin();
    [
        [-2.0, 0.1, -REACH],
        [-4.5, 0.1, -4.0],
        [-2.5, height, 0.0],
        [0.5, 0.1, 4.0],
        [-1.0, 0.1, REACH],
    ]
}

/// Anywhere but on the road.
fn scattered_tufts() -> Result<Vec<Tuft>> {
    let road = Deformer::path(&Path::new(&route_at(0.0))?, Axis::Z.with_range(-10.0..10.0)?)?;
    let is_clear = |&&[x, _, z]: &&[f32; 3]| {
        use twizzle::Deform;
        road.invert([x, 0.1, z]).map_or(true, |[across, ..]| across.abs() > 0.7 * ROAD_WIDTH)
    };
    let places = shapes::random_cloud(2500, REACH - 0.3, 1)?;
    let tuft = |&[x, _, z]: &[f32; 3]| Tuft { place: [x, z], lean: 0.0, phase: 0.0 };
    Ok(places.positions().iter().filter(is_clear).map(tuft).collect())
}

/// Five blades that fan out from one root.
fn tuft() -> Result<Mesh> {
    const LEVELS: u16 = 6;
    let mut positions = Vec::new();
    let mut normals = Vec::new();
    let mut indices = Vec::new();
    for blade in 0..5 {
        let (sin, cos) = (1.3 * blade as f32).sin_cos();
        for level in 0..=LEVELS {
            let share = f32::from(level) / f32::from(LEVELS);
            let out = 0.04 + 0.14 * share * share;
            let first = positions.len() as u16;
            for side in [-0.025 * (1.0 - share), 0.025 * (1.0 - share)] {
                positions.push([out * cos - side * sin, 0.6 * share, out * sin + side * cos]);
                normals.push([0.6 * cos, 0.8, 0.6 * sin]);
            }
            if level < LEVELS {
                indices.extend([0, 1, 2, 2, 1, 3].map(|corner| first + corner));
            }
        }
    }
    Ok(Mesh::from_indices(positions, &indices)?.with_normals(normals)?)
}

fn face() -> Result<Model> {
    let mut face = Model::from(shapes::sphere(1.0, 160, 96)?);
    let mouth = Axis::X.with_origin([0.0, -0.35, 0.9])?;
    let smile = Deformer::bend_rate(2.0, mouth)?.with_falloff(Falloff::sphere(
        [0.0, -0.35, 0.9],
        0.35,
        0.45,
    )?);
    face.bake_target("smile", &smile)?;
    face.bake_target("tilt", &Deformer::bend_rate(0.3, Axis::Y)?)?;
    Ok(face)
}

fn face_color([x, y, z]: [f32; 3]) -> [f32; 3] {
    let is_eye = ((x.abs() - 0.3) / 0.09).hypot((y - 0.25) / 0.15) < 1.0;
    let is_mouth = (x / 0.4).hypot((y + 0.35) / 0.06) < 1.0;
    if z > 0.0 && (is_eye || is_mouth) { [0.05, 0.01, 0.01] } else { [1.0, 0.6, 0.05] }
}

fn painted(mesh: Mesh, color: fn([f32; 3]) -> [f32; 3]) -> (Vec<Vertex>, Vec<u32>) {
    let buffers = mesh.into_buffers();
    let vertex = |(position, normal)| Vertex { position, normal, color: color(position) };
    (buffers.positions.into_iter().zip(buffers.normals).map(vertex).collect(), buffers.indices)
}
