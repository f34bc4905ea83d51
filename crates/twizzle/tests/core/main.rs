//! The core, through its public API.

mod common;
mod lesson_files;
mod morph;
mod point_lists;
mod shapes;
mod twist;
mod view;
