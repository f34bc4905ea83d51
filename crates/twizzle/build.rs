//! Tells the crate whether it is optimised. If it is not, inlined calls share no stack slots, and
//! forcing the SIMD arithmetic inline would give a kernel a frame of over a megabyte.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(optimised)");
    if std::env::var("OPT_LEVEL").as_deref() != Ok("0") {
        println!("cargo::rustc-cfg=optimised");
    }
}
