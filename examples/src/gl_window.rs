//! A window with a current OpenGL context.

#![allow(unsafe_code, reason = "making a context is unsafe")]

use std::num::NonZeroU32;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use glutin::config::{Config, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, PossiblyCurrentContext, Version};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use glutin::surface::{Surface, SurfaceAttributesBuilder, SwapInterval, WindowSurface};
use glutin_winit::{DisplayBuilder, GlWindow as _};
use twizzle_gl::glow;
use winit::dpi::LogicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::raw_window_handle::HasWindowHandle;
use winit::window::Window;

use crate::{Gl, Launch, Result};

pub struct GlWindow {
    pub gl: Gl,
    surface: Surface<WindowSurface>,
    context: PossiblyCurrentContext,
    pub window: std::sync::Arc<Window>,
    title: String,
    status: Option<String>,
}

impl GlWindow {
    pub fn open(event_loop: &ActiveEventLoop, launch: &Launch) -> Result<Self> {
        Self::create(event_loop, launch)
            .map_err(|error| twizzle_gl::Error::NoDriver(error.to_string()).into())
    }

    fn create(
        event_loop: &ActiveEventLoop,
        launch: &Launch,
    ) -> Result<Self, Box<dyn std::error::Error>> {
        let title = format!("twizzle {}", launch.name);
        let size = LogicalSize::<u32>::from(launch.size);
        let attributes = Window::default_attributes().with_title(&title).with_inner_size(size);
        let wanted_samples = if launch.multisample { 4 } else { 0 };
        let template = ConfigTemplateBuilder::new().with_depth_size(24);
        // glutin-winit's picker has no way to say that it was offered nothing, except to unwind.
        let pick = |configs: Box<dyn Iterator<Item = Config> + '_>| {
            let best = configs.min_by_key(|config| config.num_samples().abs_diff(wanted_samples));
            best.unwrap_or_else(|| resume_unwind(Box::new(())))
        };
        let builder = DisplayBuilder::new().with_window_attributes(Some(attributes));
        let (window, config) =
            catch_unwind(AssertUnwindSafe(|| builder.build(event_loop, template, pick)))
                .map_err(|_| "it offers no pixel format with a depth buffer")??;
        let window = window.ok_or("no window")?;
        let display = config.display();
        let handle = window.window_handle()?.as_raw();

        // The versions with compute shaders go first.
        let version = |major, minor| Some(Version::new(major, minor));
        let apis = [
            ContextApi::OpenGl(version(4, 3)),
            ContextApi::OpenGl(version(3, 3)),
            ContextApi::Gles(version(3, 1)),
            ContextApi::Gles(version(3, 0)),
        ];
        let context = apis.into_iter().find_map(|api| {
            let attributes =
                ContextAttributesBuilder::new().with_context_api(api).build(Some(handle));
            // SAFETY: the window outlives the context, by the order of this struct's fields.
            unsafe { display.create_context(&config, &attributes) }.ok()
        });
        let context = context.ok_or("none has OpenGL 3.3 or OpenGL ES 3.0")?;
        let attributes = window
            .build_surface_attributes(SurfaceAttributesBuilder::new().with_srgb(Some(false)))?;
        // SAFETY: likewise, the window outlives the surface.
        let surface = unsafe { display.create_window_surface(&config, &attributes) }?;
        let context = context.make_current(&surface)?;
        // Not every driver can wait for the display, and the shell copes without.
        _ = surface.set_swap_interval(&context, SwapInterval::Wait(NonZeroU32::MIN));
        // SAFETY: the context has just been made current.
        let gl = unsafe {
            glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name))
        };
        Ok(Self { gl: gl.into(), surface, context, window: window.into(), title, status: None })
    }

    pub fn show_status(&mut self, status: Option<String>) {
        if status != self.status {
            self.window.set_title(
                &status
                    .iter()
                    .fold(self.title.clone(), |title, status| format!("{title}: {status}")),
            );
            self.status = status;
        }
    }

    /// In physical pixels. Some systems shrink a minimised window to nothing.
    pub fn size(&self) -> Option<[NonZeroU32; 2]> {
        let size = self.window.inner_size();
        Some([NonZeroU32::new(size.width)?, NonZeroU32::new(size.height)?])
    }

    /// Shows what `draw(size)` draws.
    pub fn present(&self, draw: impl FnOnce([u32; 2]) -> Result) -> Result {
        let Some([width, height]) = self.size() else { return Ok(()) };
        self.surface.resize(&self.context, width, height);
        draw([width.get(), height.get()])?;
        self.window.pre_present_notify();
        Ok(self.surface.swap_buffers(&self.context)?)
    }
}
