//! Runs one task at a time, on a thread.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use eframe::egui;
use twizzle::Image;
use twizzle_gl::{Headless, glow};
use twizzle_io::project::Product;
use twizzle_io::{Inputs, Timing};

use crate::Result;
use crate::task::{Cache, Report, Task, Workplace};

type Progress = Mutex<(&'static str, f32)>;
type Outcome = Receiver<(Report, Cache)>;

pub struct Runner {
    /// Dropping the progress tells the thread to stop.
    running: Option<(Outcome, Arc<Progress>)>,
    cache: Cache,
    egui: egui::Context,
}

impl Runner {
    pub fn new(egui: &egui::Context) -> Self {
        Self { running: None, cache: Cache::default(), egui: egui.clone() }
    }

    /// Any task under way is cancelled.
    pub fn start(&mut self, task: Task) {
        let progress = Arc::new(Mutex::new(("opening", 0.0)));
        let watched = Arc::downgrade(&progress);
        let mut cache = std::mem::take(&mut self.cache);
        let egui = self.egui.clone();
        let (sender, result) = mpsc::channel();
        std::thread::spawn(move || {
            let report = task.run(&mut cache, Disk { progress: watched, context: None });
            // Nobody waits for a task that was cancelled.
            _ = sender.send((report, cache));
            egui.request_repaint();
        });
        self.running = Some((result, progress));
    }

    pub fn cancel(&mut self) {
        self.running = None;
    }

    /// What is under way, and its share done.
    pub fn progress(&self) -> Option<(String, f32)> {
        let (work, share) =
            *self.running.as_ref()?.1.lock().unwrap_or_else(PoisonError::into_inner);
        Some((work.to_owned(), share))
    }

    pub fn poll(&mut self) -> Option<Report> {
        let (report, cache) = match self.running.as_ref()?.0.try_recv() {
            Ok(done) => done,
            Err(TryRecvError::Empty) => return None,
            Err(TryRecvError::Disconnected) => (Report::stopped(), Cache::default()),
        };
        self.running = None;
        self.cache = cache;
        Some(report)
    }
}

struct Disk {
    progress: Weak<Progress>,
    context: Option<Headless>,
}

impl Workplace for Disk {
    fn inputs(&self) -> Inputs {
        Inputs::default()
    }

    fn progress(&mut self, work: &'static str, share: f32) -> ControlFlow<()> {
        let Some(progress) = self.progress.upgrade() else { return ControlFlow::Break(()) };
        *progress.lock().unwrap_or_else(PoisonError::into_inner) = (work, share);
        ControlFlow::Continue(())
    }

    fn context(&mut self) -> Result<Arc<glow::Context>> {
        Ok(self.context.insert(Headless::new()?).gl().clone())
    }

    fn save(&mut self, path: &Path, product: Product<'_>) -> Result<Vec<String>> {
        let saved = match product {
            Product::Model(model) | Product::Frame(model, _) => twizzle_io::save(model, path),
            Product::Flipbook(book) => twizzle_io::save_flipbook(book, path),
        };
        Ok(saved?.notices)
    }

    fn save_image(&mut self, path: &Path, image: &Image) -> Result {
        Ok(twizzle_io::save_image(image, path)?)
    }

    fn save_animation(
        &mut self,
        path: &Path,
        timing: &Timing,
        draw: &mut dyn FnMut(&mut Self, u32) -> Result<Image>,
    ) -> Result {
        twizzle_io::save_animation(path, timing, |frame| draw(self, frame))
    }
}
