//! The core's per-frame calls, beside the plain loops that one would write without it.

mod deform;
mod morph;

fn main() {
    let mut criterion = twizzle_benches::criterion();
    morph::run(&mut criterion);
    deform::run(&mut criterion);
    criterion.final_summary();
}
