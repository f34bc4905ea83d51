//! The studio: try twizzle on your own models, and take the result away.

mod command;
mod document;
mod export;
mod panel;
mod scene;
mod session;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use clap::Parser;
use egui_glow::EguiGlow;
use session::Session;
use twizzle_examples::{Demo, Launch, Result};
use winit::event::WindowEvent;
use winit::keyboard::KeyCode;
use winit::window::Window;

/// Twist, bend and morph models in a window.
#[derive(Parser)]
#[command(name = "twizzle-studio", version)]
struct Options {
    /// A model to deform, or several models and pictures to morph between
    files: Vec<PathBuf>,
}

struct Studio {
    session: Session,
    panel: panel::Panel,
    egui: EguiGlow,
    window: Arc<Window>,
    /// Something has happened since the last frame.
    stale: bool,
}

impl Demo for Studio {
    fn advance(&mut self, elapsed: Duration) -> Result {
        self.session.advance(elapsed);
        Ok(())
    }

    fn draw(&mut self, size: [u32; 2]) -> Result {
        let mut scene_size = size;
        self.egui.run(&self.window, |ui| {
            self.panel.show(ui, &mut self.session);
            scene_size = scene::interact(ui, &mut self.session);
        });
        self.session.draw(scene_size);
        self.egui.paint(&self.window);
        self.stale = false;
        Ok(())
    }

    fn event(&mut self, event: &WindowEvent) -> bool {
        if let WindowEvent::DroppedFile(path) = event {
            self.session.open(path.clone());
        }
        self.stale |= *event != WindowEvent::RedrawRequested
            && self.egui.on_window_event(&self.window, event).repaint;
        // Esc leaves a text field here; it must not throw the session away.
        matches!(event, WindowEvent::KeyboardInput { event, .. } if event.physical_key != KeyCode::F1)
    }

    fn next_frame(&self) -> Option<Duration> {
        let is_moving =
            self.stale || self.session.playing || self.egui.egui_ctx.has_requested_repaint();
        is_moving
            .then_some(Duration::from_millis(10))
            .or(self.session.activity().map(|_| Duration::from_millis(40)))
    }

    fn status(&self) -> Option<String> {
        Some(self.session.status())
    }

    fn loop_length(&self) -> Duration {
        Duration::ZERO
    }
}

impl Drop for Studio {
    fn drop(&mut self) {
        self.egui.destroy();
    }
}

fn main() -> ExitCode {
    let Options { files } = Options::parse();
    let keys = "Drag             orbit\nRight-drag       pan\nWheel            zoom\n";
    let launch = Launch {
        name: "studio",
        size: [1100, 720],
        multisample: true,
        keys,
        output: Default::default(),
    };
    twizzle_examples::exit(launch.run_in_window(|gl, desktop| {
        let egui = EguiGlow::new(
            desktop.event_loop,
            gl.clone(),
            None,
            Some(desktop.window.scale_factor() as f32),
            false,
        );
        egui.egui_ctx.set_theme(egui::Theme::Dark);
        // A blinking cursor would keep an idle window drawing.
        egui.egui_ctx.all_styles_mut(|style| style.visuals.text_cursor.blink = false);
        Ok(Studio {
            session: Session::new(gl, files)?,
            panel: panel::Panel::default(),
            egui,
            window: desktop.window.clone(),
            stale: true,
        })
    }))
}
