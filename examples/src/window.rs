//! Runs a demo in a window.

use std::time::{Duration, Instant};

use winit::application::ApplicationHandler;
use winit::event::{KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::{Fullscreen, WindowId};

use crate::gl_window::GlWindow;
use crate::{Demo, Gl, Launch, Result};

/// Where the driver doesn't wait for the display, this keeps a demo from using a whole core.
const SHORTEST_FRAME: Duration = Duration::from_millis(4);

pub fn run<D: Demo>(
    event_loop: EventLoop<()>,
    launch: &Launch,
    create: impl FnOnce(&Gl) -> Result<D>,
) -> Result {
    let mut app = App { launch, create: Some(create), running: None, result: Ok(()) };
    event_loop.run_app(&mut app)?;
    app.result
}

struct App<'a, D, F> {
    launch: &'a Launch,
    create: Option<F>,
    running: Option<Running<D>>,
    result: Result,
}

struct Running<D> {
    // Declared first, so that it is dropped while its context is alive.
    demo: D,
    window: GlWindow,
    clock: Instant,
    last_frame: Instant,
    hidden: bool,
}

impl<D: Demo, F: FnOnce(&Gl) -> Result<D>> App<'_, D, F> {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result {
        let Some(create) = self.create.take() else { return Ok(()) };
        let window = GlWindow::open(event_loop, self.launch)?;
        let mut demo = create(&window.gl)?;
        demo.advance(self.launch.output.time.unwrap_or_default())?;
        println!("{}F1               full screen", self.launch.keys);
        self.running = Some(Running {
            demo,
            window,
            clock: Instant::now(),
            last_frame: Instant::now(),
            hidden: false,
        });
        Ok(())
    }

    fn stop_on_error(&mut self, event_loop: &ActiveEventLoop, result: Result) {
        if result.is_err() {
            self.result = result;
            event_loop.exit();
        }
    }
}

impl<D: Demo, F: FnOnce(&Gl) -> Result<D>> ApplicationHandler for App<'_, D, F> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let result = self.open(event_loop);
        self.stop_on_error(event_loop, result);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let result =
            self.running.as_mut().map_or(Ok(()), |running| running.handle(event_loop, &event));
        self.stop_on_error(event_loop, result);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        event_loop.set_control_flow(ControlFlow::Wait);
        let Some(running) = self.running.as_ref().filter(|running| running.is_visible()) else {
            return;
        };
        let due = running.last_frame + SHORTEST_FRAME;
        if Instant::now() >= due {
            running.window.window.request_redraw();
        } else {
            event_loop.set_control_flow(ControlFlow::WaitUntil(due));
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // A surface must go before its display connection does.
        self.running = None;
    }
}

impl<D: Demo> Running<D> {
    fn is_visible(&self) -> bool {
        !self.hidden
            && self.window.size().is_some()
            && self.window.window.is_minimized() != Some(true)
    }

    fn catch_up(&mut self) -> Result {
        let then = std::mem::replace(&mut self.clock, Instant::now());
        self.demo.advance(self.clock - then)
    }

    fn handle(&mut self, event_loop: &ActiveEventLoop, event: &WindowEvent) -> Result {
        match *event {
            WindowEvent::CloseRequested => event_loop.exit(),
            WindowEvent::Occluded(hidden) => self.hidden = hidden,
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(key), state, repeat: false, .. },
                is_synthetic,
                ..
            } if !(is_synthetic && state.is_pressed()) => match (key, state.is_pressed()) {
                (KeyCode::Escape, true) => event_loop.exit(),
                (KeyCode::F1, true) => {
                    let window = &self.window.window;
                    window.set_fullscreen(
                        window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)),
                    );
                }
                (key, pressed) => {
                    // A held key counts from this moment, not from the last frame.
                    self.catch_up()?;
                    self.demo.key(key, pressed)?;
                }
            },
            WindowEvent::RedrawRequested => {
                self.last_frame = Instant::now();
                self.catch_up()?;
                self.window.present(|size| self.demo.draw(size))?;
                self.window.show_status(self.demo.status());
            }
            _ => {}
        }
        Ok(())
    }
}
