//! A deformer of your own: one formula gives SIMD, normals, stacking, refinement and shaders.

use twizzle::{Axis, Deform, Deformer, Language, Model, real::Vec3, refine::Refiner, shapes};

twizzle::formula! {
    /// Swells and pinches along the axis, like a string of beads.
    struct Beads(site, frequency) {
        let swell = site.amount * (site.along * frequency).sin_cos().0;
        Vec3::new(site.p.x * swell, site.p.y * swell, swell.constant(0.0))
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut model = Model::from(shapes::Bar::new([1.0, 4.0, 1.0]).mesh()?);
    let axis = Axis::fit(&model)?;
    let stack = [Deformer::new(Beads, 0.3, axis, &[6.0])?, Deformer::twist(2.0, axis)?];
    let report = Refiner::fit(&model).deform(&stack, &mut model)?;
    println!("{}", stack.shader(Language::Wgsl));
    println!(
        "// The bar now has {} triangles, within {} of the true shape.",
        model.triangle_count(),
        report.error
    );
    Ok(())
}
