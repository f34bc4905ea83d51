use std::sync::Arc;

use crate::error::{Error, Result};

/// Which OpenGL to ask for. A driver may give a later version.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Api {
    /// Desktop OpenGL 3.3 core or later.
    Desktop,
    /// OpenGL ES 3.0 or later.
    Embedded,
}

/// A context that needs no window or display, current on the thread that made it.
///
/// It has no framebuffer of its own: draw into an [`Offscreen`](crate::Offscreen). Drop whatever
/// uses the context first. It comes from EGL, which Apple's systems don't have.
pub struct Headless {
    gl: Arc<glow::Context>,
    _context: glutin::context::PossiblyCurrentContext,
}

impl Headless {
    /// Desktop OpenGL if there is any, or else OpenGL ES.
    pub fn new() -> Result<Self> {
        Self::with_api(Api::Desktop).or_else(|error| Self::with_api(Api::Embedded).or(Err(error)))
    }

    /// One of the two kinds, from the first device that has it.
    pub fn with_api(api: Api) -> Result<Self> {
        egl::create(api).map_err(|error| Error::NoDriver(error.to_string()))
    }

    /// The context.
    pub fn gl(&self) -> &Arc<glow::Context> {
        &self.gl
    }
}

#[cfg(target_vendor = "apple")]
mod egl {
    pub fn create(_: super::Api) -> Result<super::Headless, &'static str> {
        Err("this system has no EGL, so only a window can have a context")
    }
}

#[cfg(not(target_vendor = "apple"))]
mod egl {
    use glutin::api::egl::{device::Device, display::Display};
    use glutin::config::{self, ConfigSurfaceTypes, ConfigTemplateBuilder};
    use glutin::context::{ContextApi, ContextAttributesBuilder, PossiblyCurrentContext, Version};
    use glutin::error::{ErrorKind, Result};
    use glutin::prelude::*;

    use super::{Api, Headless};

    pub fn create(api: Api) -> Result<Headless> {
        let mut result = Err(ErrorKind::NotSupported("EGL lists no device").into());
        for device in Device::query_devices()? {
            result = result.or_else(|_| on_device(&device, api));
        }
        result
    }

    fn on_device(device: &Device, api: Api) -> Result<Headless> {
        // Some drivers give exactly the version asked for, so the one with compute shaders goes first.
        let (config_api, context_api, versions): (_, fn(_) -> _, _) = match api {
            Api::Desktop => (config::Api::OPENGL, ContextApi::OpenGl, [(4, 3), (3, 3)]),
            Api::Embedded => (config::Api::GLES3, ContextApi::Gles, [(3, 1), (3, 0)]),
        };
        let display = unsafe { Display::with_device(device, None) }?;
        let template = ConfigTemplateBuilder::new()
            .with_api(config_api)
            .with_surface_type(ConfigSurfaceTypes::empty());
        let config = unsafe { display.find_configs(template.build()) }?
            .next()
            .ok_or(ErrorKind::BadConfig)?;
        let create = |(major, minor)| {
            let attributes = ContextAttributesBuilder::new()
                .with_context_api(context_api(Some(Version::new(major, minor))));
            unsafe { display.create_context(&config, &attributes.build(None)) }
        };
        let context =
            create(versions[0]).or_else(|_| create(versions[1]))?.make_current_surfaceless()?;
        let gl = unsafe {
            glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name))
        };
        Ok(Headless { gl: gl.into(), _context: PossiblyCurrentContext::Egl(context) })
    }
}
