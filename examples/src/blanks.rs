//! Plain, coarse models for the manual's recipes to shape.

use twizzle::shapes::{self, Bar};
use twizzle::{Material, Mesh, Model, Part, Up};

use crate::Result;

/// A mesh with its vertices moved, and without normals that would no longer fit.
fn moved(mesh: &Mesh, place: impl Fn([f32; 3]) -> [f32; 3]) -> Result<Mesh> {
    let positions = mesh.positions().iter().copied().map(place).collect();
    Ok(Mesh::new(positions, mesh.triangles().to_vec())?)
}

fn block(middle: [f32; 3], size: [f32; 3]) -> Result<Mesh> {
    let bar = Bar::new(size).mesh()?;
    moved(&bar, |point| [0, 1, 2].map(|axis| point[axis] + middle[axis]))
}

fn on_bed(meshes: Vec<Mesh>) -> Model {
    let mut model = Model::new(meshes.into_iter().map(Part::from).collect());
    model.up = Up::Z;
    model
}

/// A square prism, 120 high.
pub fn prism() -> Result<Model> {
    Ok(on_bed(vec![block([0.0, 0.0, 60.0], [50.0, 50.0, 120.0])?]))
}

/// A plate 60 long that stands on its edge, with a name raised on its front.
pub fn name_plate() -> Result<Model> {
    const NAME: [&str; 5] = [
        "### #   # # ### ### #   ###",
        " #  #   # #   #   # #   #  ",
        " #  # # # #  #   #  #   ## ",
        " #  # # # # #   #   #   #  ",
        " #   # #  # ### ### ### ###",
    ];
    let mut meshes = vec![block([0.0, 0.0, 3.5], [60.0, 1.2, 7.0])?];
    for (line, row) in NAME.into_iter().zip(0..) {
        for (column, _) in line.match_indices('#') {
            let middle = [0.8 * (column as f32 - 13.0), -0.8, 5.1 - 0.8 * row as f32];
            meshes.push(block(middle, [0.85, 0.6, 0.85])?);
        }
    }
    Ok(on_bed(meshes))
}

/// Eight metres of road along x, with kerbs and one dash.
pub fn road_tile() -> Result<Model> {
    let painted = |mesh: Mesh, grey: f32| Part {
        material: Material { color: [grey, grey, grey, 1.0], ..Material::default() },
        ..mesh.into()
    };
    Ok(Model::new(vec![
        painted(block([0.0; 3], [8.0, 0.4, 7.0])?, 0.35),
        painted(block([0.0, 0.2, 0.0], [4.0, 0.1, 0.4])?, 1.0),
        painted(block([0.0, 0.3, 3.7], [8.0, 1.0, 0.5])?, 0.8),
        painted(block([0.0, 0.3, -3.7], [8.0, 1.0, 0.5])?, 0.8),
    ]))
}

/// A figure of eight that passes over itself.
pub fn route() -> Result<Model> {
    let points = vec![
        [0.0, 0.0, 0.0],
        [22.0, 2.0, 16.0],
        [38.0, 5.0, 0.0],
        [22.0, 8.0, -16.0],
        [0.0, 10.0, 0.0],
        [-22.0, 8.0, 16.0],
        [-38.0, 5.0, 0.0],
        [-22.0, 2.0, -16.0],
        [0.0, 0.0, 0.0],
    ];
    Ok(Mesh::cloud(points)?.into())
}

/// Two links of a chain along x, which repeats every 12.
pub fn links() -> Result<Model> {
    let ring = shapes::torus(2.2, 0.7, 24, 10)?;
    let longer = |x: f32| x + 1.7 * (x / 1.5).clamp(-1.0, 1.0);
    Ok(on_bed(vec![
        moved(&ring, |[x, y, z]| [longer(x) + 3.0, y, z])?,
        moved(&ring, |[x, y, z]| [longer(x) + 9.0, -z, y])?,
    ]))
}
