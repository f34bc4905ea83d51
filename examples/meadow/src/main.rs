//! Plays the meadow in a window or, given a PNG's name, saves one picture of it.

use std::sync::Arc;
use std::time::Instant;

use meadow::Result;
use meadow::gpu::Gpu;
use meadow::renderer::Renderer;
use meadow::scene::Scene;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

fn main() -> Result {
    let mut scene = Scene::new()?;
    let Some(path) = std::env::args_os().nth(1) else {
        let mut app = App { scene, start: Instant::now(), shown: None, result: Ok(()) };
        EventLoop::new()?.run_app(&mut app)?;
        return app.result;
    };
    let [width, height] = [960, 540];
    scene.set_time(1.2)?;
    let gpu = Gpu::new(&wgpu::Instance::default(), None)?;
    let pixels =
        Renderer::new(&gpu, &scene, Renderer::PICTURE)?.picture(&gpu, &scene, [width, height])?;
    let mut encoder = png::Encoder::new(std::fs::File::create(path)?, width, height);
    encoder.set_color(png::ColorType::Rgba);
    Ok(encoder.write_header()?.write_image_data(&pixels)?)
}

struct App {
    scene: Scene,
    start: Instant,
    shown: Option<Shown>,
    result: Result,
}

struct Shown {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    gpu: Gpu,
    renderer: Renderer,
}

impl App {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result {
        let window =
            Arc::new(event_loop.create_window(Window::default_attributes().with_title("meadow"))?);
        let instance = wgpu::Instance::default();
        let surface = instance.create_surface(window.clone())?;
        let gpu = Gpu::new(&instance, Some(&surface))?;
        let config = surface
            .get_default_config(&gpu.adapter, 1, 1)
            .ok_or("the GPU cannot draw in this window")?;
        surface.configure(&gpu.device, &config);
        let renderer = Renderer::new(&gpu, &self.scene, config.format)?;
        self.shown = Some(Shown { window, surface, config, gpu, renderer });
        Ok(())
    }

    fn draw(&mut self) -> Result {
        let Some(Shown { window, surface, config, gpu, renderer }) = &mut self.shown else {
            return Ok(());
        };
        window.request_redraw();
        let size = window.inner_size();
        if [config.width, config.height] != [size.width.max(1), size.height.max(1)] {
            [config.width, config.height] = [size.width.max(1), size.height.max(1)];
            surface.configure(&gpu.device, config);
        }
        let (wgpu::CurrentSurfaceTexture::Success(frame)
        | wgpu::CurrentSurfaceTexture::Suboptimal(frame)) = surface.get_current_texture()
        else {
            surface.configure(&gpu.device, config);
            return Ok(());
        };
        self.scene.set_time(self.start.elapsed().as_secs_f32())?;
        renderer.update(gpu, &self.scene);
        renderer.draw(gpu, &self.scene, &frame.texture);
        gpu.queue.present(frame);
        Ok(())
    }
}

impl winit::application::ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.result = self.open(event_loop);
        if self.result.is_err() {
            event_loop.exit();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if event == WindowEvent::RedrawRequested && self.result.is_ok() {
            self.result = self.draw();
        }
        if event == WindowEvent::CloseRequested || self.result.is_err() {
            event_loop.exit();
        }
    }
}
