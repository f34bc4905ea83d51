//! Contexts on EGL's devices.

use glutin::api::egl::{context::PossiblyCurrentContext, device::Device, display::Display};
use glutin::config::{self, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, Version};
use glutin::error::ErrorKind;
use glutin::prelude::*;

use super::Api;
use crate::error::{Error, Result};

pub struct Context(PossiblyCurrentContext);

impl Context {
    /// A current context and its functions. Only with `may_replace` can another be current now.
    pub fn new(api: Api, may_replace: bool) -> Result<(Self, glow::Context)> {
        let no_driver = |error: glutin::error::Error| Error::NoDriver(error.to_string());
        let no_devices = |error| if cfg!(windows) { Error::NeedsWindow } else { no_driver(error) };
        let mut failure = no_devices(ErrorKind::NotSupported("EGL lists no device").into());
        for device in Device::query_devices().map_err(no_devices)? {
            let made = unsafe { Display::with_device(&device, None) }.map(|display| {
                let is_taken =
                    !may_replace && unsafe { !display.egl().GetCurrentContext().is_null() };
                (!is_taken).then(|| Self::on_display(&display, api))
            });
            match made {
                Ok(None) => {
                    return Err(Error::Context("another context is current on this thread"));
                }
                Ok(Some(Ok(made))) => return Ok(made),
                Ok(Some(Err(error))) | Err(error) => failure = no_driver(error),
            }
        }
        Err(failure)
    }

    fn on_display(display: &Display, api: Api) -> glutin::error::Result<(Self, glow::Context)> {
        // Some drivers give exactly the version asked for, so the one with compute shaders goes first.
        let (config_api, context_api, versions): (_, fn(_) -> _, _) = match api {
            Api::Desktop => (config::Api::OPENGL, ContextApi::OpenGl, [(4, 3), (3, 3)]),
            Api::Embedded => (config::Api::GLES3, ContextApi::Gles, [(3, 1), (3, 0)]),
        };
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
        Ok((Self(context), gl))
    }

    pub fn is_current(&self) -> bool {
        self.0.is_current()
    }

    pub fn make_current(&self) {
        // Going on would send the caller's GL calls to some other context.
        self.0.make_current_surfaceless().expect("the driver can make its context current again");
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // EGL would keep a current context alive.
        if self.is_current() {
            _ = self.0.make_not_current_in_place();
        }
    }
}
