//! glTF 2.0. The whole document is kept beside the model, so that writing it back changes only
//! what was edited.

mod accessor;
mod animation;
mod builder;
mod channels;
mod clips;
mod compression;
mod container;
mod document;
mod edit;
mod encode;
mod expressions;
mod extensions;
mod flipbook;
mod instances;
mod json;
mod lengths;
mod material;
mod mesh_editor;
mod pack;
mod pose;
mod primitive;
mod read;
mod rig;
mod scene;
mod splats;
mod vrm;
mod write;

pub(super) use container::Container;
pub(super) use document::structure;
pub(super) use flipbook::write_flipbook;
pub(super) use read::read;
pub(super) use write::write;
