//! The core on glam's types. Slices are cast, not copied, and single vectors convert by themselves.

use bytemuck::{cast_slice, cast_slice_mut};
use glam::{Quat, Vec3};
use twizzle::{Axis, Deform, Deformer};

fn main() -> Result<(), twizzle::Error> {
    let rail: Vec<Vec3> = (0..=4).map(|step| Vec3::X + Vec3::Y * step as f32).collect();
    let axis = Axis::new(Vec3::ZERO, Vec3::Y)?.with_range(0.0..4.0)?;
    let twist = Deformer::twist(std::f32::consts::PI, axis)?;

    let mut twisted = vec![Vec3::ZERO; rail.len()];
    twist.apply(cast_slice(&rail), cast_slice_mut(&mut twisted))?;

    for (before, after) in rail.into_iter().zip(twisted) {
        let by_glam = Quat::from_rotation_y(std::f32::consts::PI * before.y / 4.0) * before;
        println!("{before} goes to {after:.3}");
        assert!(after.abs_diff_eq(by_glam, 1e-5));
    }
    Ok(())
}
