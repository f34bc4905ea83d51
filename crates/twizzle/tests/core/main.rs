//! The core, through its public API.

mod common;
mod gltf;
mod lesson_files;
mod matching;
mod morph;
mod obj;
mod playing;
mod ply;
mod point_lists;
mod round_trips;
mod sampling;
mod shapes;
mod stl;
mod twist;
mod view;
