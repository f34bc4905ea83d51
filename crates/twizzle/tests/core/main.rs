//! The core, through its public API.

mod blending;
mod common;
mod deformers;
mod formulas;
mod gltf;
mod lesson_files;
mod matching;
mod morph;
mod obj;
mod playing;
mod ply;
mod point_lists;
mod printing;
mod references;
mod refinement;
mod rigs;
mod round_trips;
mod sampling;
mod shapes;
mod shaping;
mod solids;
mod splats;
mod steps;
mod stl;
mod twist;
mod view;
