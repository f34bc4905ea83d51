//! The core's calls, beside the plain loops that one would write without it.

mod blend;
mod deform;
mod matching;
mod models;
mod morph;
mod refine;
mod solid;
mod transfer;

fn main() {
    if std::env::var_os("TWIZZLE_BENCH_IN_POOL").is_some() {
        rayon::scope(|_| run());
    } else {
        run();
    }
}

fn run() {
    let mut criterion = twizzle_benches::criterion();
    morph::run(&mut criterion);
    deform::run(&mut criterion);
    deform::interleaved(&mut criterion);
    deform::culling(&mut criterion);
    blend::run(&mut criterion);
    solid::frames(&mut criterion);
    let mut criterion = criterion.sample_size(10);
    solid::preparing(&mut criterion);
    transfer::run(&mut criterion);
    refine::run(&mut criterion);
    matching::run(&mut criterion);
    models::run(&mut criterion);
    criterion.final_summary();
}
