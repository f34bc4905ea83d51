//! The core, through its public API.

mod common;
mod gltf;
mod lesson_files;
mod morph;
mod obj;
mod ply;
mod point_lists;
mod round_trips;
mod shapes;
mod stl;
mod twist;
mod view;
