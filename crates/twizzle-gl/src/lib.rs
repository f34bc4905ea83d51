//! Draws twizzle's deformed meshes and morphing points with OpenGL 3.3 core or OpenGL ES 3.0.
//!
//! Geometry is uploaded once and moved in the shader, so a frame uploads only uniforms.
//!
//! ```
//! use twizzle::{Axis, Deformer, Model, shapes::Bar, view::Orbit};
//! use twizzle_gl::{MeshRenderer, View};
//!
//! # let context = twizzle_gl::Headless::new()?;
//! # let gl = context.gl();
//! # let _target = twizzle_gl::Offscreen::new(gl, [640, 480], 1)?;
//! let model = Model::from(Bar::new([1.0, 4.0, 1.0]).with_layers(64).mesh()?);
//! let mut renderer = MeshRenderer::new(gl, &model)?;
//! let camera = Orbit::framing(model.bounds().unwrap(), model.up).camera();
//! let twist = Deformer::twist(3.0, Axis::fit(&model)?)?;
//! renderer.draw(&View::new(camera, [640, 480]), &twist)?; // every frame
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Your context
//!
//! Everything here shares your [`glow::Context`], which must be current whenever you call or drop
//! it. A `Headless` one sees to that itself. Objects are freed on drop. Drawing goes to the bound
//! framebuffer, which should not convert to sRGB, since the shaders write sRGB with premultiplied alpha.
//!
//! Nothing is restored afterwards, so set again whatever of this your own drawing relies on:
//!
//! | Call | Changes |
//! |---|---|
//! | Any | The bound program and vertex array, which are left unbound; buffer bindings; the active texture unit, and the textures and samplers on units 0 to 5; the `UNPACK_*` settings; the error flag, which is cleared |
//! | A draw | The viewport; the depth test, function and mask; blending; culling and the front face; program point size; the current values of attributes; uniform-buffer binding 0 |
//! | A wireframe draw | Also the polygon mode and offset |
//! | A [`MorphRenderer`]'s draw | Also storage-buffer bindings 0 to 6, where there are compute shaders |
//! | [`Backdrop`] | The clear colour. It clears the whole framebuffer |
//! | [`Offscreen`] and [`Film`] | The framebuffer and renderbuffer bindings, and the `PACK_*` settings. They turn off the scissor test, the stencil test and the colour mask, which other draws respect |

#![allow(unsafe_code, reason = "every GL call is unsafe")]
#![allow(
    clippy::undocumented_unsafe_blocks,
    reason = "they all rest on the current context, as documented above"
)]

mod backdrop;
mod context;
mod error;
mod film;
mod ground;
#[cfg(feature = "headless")]
mod headless;
mod mesh;
mod objects;
mod offscreen;
mod points;
mod show;
mod solid;
mod state;
mod view;

pub use backdrop::Backdrop;
pub use error::Error;
pub use film::{Film, Shot};
pub use glow;
pub use ground::Ground;
#[cfg(feature = "headless")]
pub use headless::{Api, Headless};
pub use mesh::{MeshRenderer, Shading};
pub use offscreen::Offscreen;
pub use points::{Layer, Look, Method, MorphRenderer, Style};
pub use show::ShowRenderer;
pub use solid::SolidRenderer;
pub use state::shader_language;
pub use view::View;
