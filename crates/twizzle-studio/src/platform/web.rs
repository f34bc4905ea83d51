//! The studio in a browser. The page runs the controls, and each task runs in a worker, which has
//! a copy of this program. `web/page.js` and `web/worker.js` are the other halves.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use eframe::egui;
use twizzle::Image;
use twizzle::worker::message;
use twizzle_gl::glow;
use twizzle_io::project::{Product, Project};
use twizzle_io::{Inputs, Memory, Timing};
use wasm_bindgen::prelude::*;

use crate::Result;
use crate::app::Studio;
use crate::purpose::Purpose;
use crate::task::{Cache, Report, Task, Workplace};

/// Whether there is a disk to hold numbered frames, and a window to quit.
pub const IS_DESKTOP: bool = false;

#[wasm_bindgen(js_namespace = host)]
extern "C" {
    // On the page.
    type Worker;
    #[wasm_bindgen(js_name = newWorker)]
    fn new_worker() -> Worker;
    #[wasm_bindgen(js_name = pickFiles)]
    fn pick_files();
    #[wasm_bindgen(js_name = takePicked)]
    fn take_picked() -> Vec<String>;
    #[wasm_bindgen(js_name = takeDropped)]
    fn take_dropped() -> Vec<String>;
    #[wasm_bindgen(js_name = projectBytes)]
    fn project_bytes(path: &str) -> Vec<u8>;
    #[wasm_bindgen(js_name = showTitle)]
    fn show_page_title(title: &str, is_unsaved: bool);

    // In a worker.
    #[wasm_bindgen(js_name = progress)]
    fn post_progress(work: &str, share: f32);
    #[wasm_bindgen(js_name = newContext)]
    fn new_context() -> Option<web_sys::WebGl2RenderingContext>;

    // In both.
    fn download(name: &str, bytes: &[u8]);
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(method)]
    fn start(this: &Worker, task: Vec<u8>);
    #[wasm_bindgen(method)]
    fn cancel(this: &Worker);
    #[wasm_bindgen(method, getter)]
    fn work(this: &Worker) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn share(this: &Worker) -> f32;
    #[wasm_bindgen(method, js_name = takeReport)]
    fn take_report(this: &Worker) -> Option<Vec<u8>>;
}

thread_local! {
    static EGUI: RefCell<egui::Context> = RefCell::default();
    static UPLOADS: RefCell<Memory> = RefCell::default();
    static CACHE: RefCell<Cache> = RefCell::default();
}

/// It runs in the workers too, so the page calls [`open_studio`] itself.
pub fn main() -> ExitCode {
    ExitCode::SUCCESS
}

#[wasm_bindgen(js_name = openStudio)]
pub async fn open_studio(canvas: web_sys::HtmlCanvasElement) -> Result<(), JsValue> {
    let options = eframe::WebOptions {
        webgl_context_option: eframe::WebGlContextOption::WebGl2,
        depth_buffer: 24,
        ..Default::default()
    };
    let create = |context: &eframe::CreationContext<'_>| {
        EGUI.set(context.egui_ctx.clone());
        Ok(Box::new(Studio::new(&context.egui_ctx, context.gl.clone(), Vec::new())?) as _)
    };
    eframe::WebRunner::new().start(canvas, options, Box::new(create)).await
}

/// Asks for a frame, when files or a report have come.
#[wasm_bindgen]
pub fn wake() {
    EGUI.with_borrow(egui::Context::request_repaint);
}

#[wasm_bindgen(js_name = addFile)]
pub fn add_file(path: &str, bytes: Vec<u8>) {
    UPLOADS.with_borrow_mut(|uploads| uploads.insert(path, bytes));
}

#[wasm_bindgen(js_name = runTask)]
pub fn run_task(task: &[u8]) -> Result<Vec<u8>, JsError> {
    let (text, output, generation): (&str, Option<&str>, u32) =
        postcard::from_bytes(task).map_err(fault)?;
    let task = Task {
        project: text.parse()?,
        output: output.map(PathBuf::from),
        generation,
        assets: None,
    };
    let mut report = CACHE.with_borrow_mut(|cache| task.run(cache, Browser { reported: -1.0 }));
    for text in report.notes.iter_mut().chain(report.result.as_mut().err()) {
        *text = without_uploads(text);
    }
    message(|| postcard::to_vec(&report)).map_err(fault)
}

fn fault(error: impl std::fmt::Display) -> JsError {
    JsError::new(&error.to_string())
}

pub fn open_project(path: &Path) -> Result<Project> {
    let mut project = Project::from_bytes(&project_bytes(&path.to_string_lossy()))
        .map_err(|cause| format!("{}: {cause}", Memory::name_of(path)))?;
    let upload = path.parent().unwrap_or(path).display();
    project.map_paths(&|file| format!("{upload}/{}", file.display()).into())?;
    Ok(project)
}

/// A text as the person knows its paths: without the `upload-NUMBER/` that each has on the page.
fn without_uploads(text: &str) -> String {
    let mut pieces = text.split("upload-");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once('/').filter(|(number, _)| number.parse::<u32>().is_ok()) {
            Some((_, rest)) => plain.push_str(rest),
            None => plain.extend(["upload-", piece]),
        }
    }
    plain
}

/// Files are found by name, so a second one of the same name is saved as `2-NAME`.
pub fn save_project(project: &Project, path: &Path) -> Result {
    let mut project = project.clone();
    let seen = RefCell::new(Vec::<PathBuf>::new());
    project.map_paths(&|file| {
        let mut seen = seen.borrow_mut();
        let name = Memory::name_of(file);
        let earlier = seen.iter().take_while(|&other| other != file);
        let namesakes =
            earlier.filter(|other| Memory::name_of(other).eq_ignore_ascii_case(&name)).count();
        if !seen.iter().any(|other| other == file) {
            seen.push(file.to_owned());
        }
        let plain = PathBuf::from(without_uploads(&file.to_string_lossy()));
        if namesakes == 0 {
            plain
        } else {
            plain.with_file_name(format!("{}-{name}", namesakes + 1))
        }
    })?;
    download(&Memory::name_of(path), project.to_text()?.as_bytes());
    Ok(())
}

pub fn show_title(_: &egui::Context, title: &str, is_unsaved: bool) {
    show_page_title(title, is_unsaved);
}

#[derive(Default)]
pub struct Files {
    picking: Option<Purpose>,
    named: Option<(Purpose, Vec<PathBuf>)>,
}

impl Files {
    /// Any file may be picked, since a model needs its textures and buffers too.
    pub fn pick(&mut self, purpose: Purpose, _: &Path) {
        self.picking = Some(purpose);
        pick_files();
    }

    /// The browser asks where a download goes, if it asks at all.
    pub fn name(&mut self, purpose: Purpose, suggested: &Path) {
        self.named = Some((purpose, vec![Memory::name_of(suggested).into()]));
    }

    pub fn is_open(&self) -> bool {
        self.named.is_some()
    }

    /// Returns the files that have just been chosen or dropped.
    pub fn show(&mut self, _: &egui::Context) -> Option<(Purpose, Vec<PathBuf>)> {
        let arrived = |purpose, names: Vec<String>| {
            (!names.is_empty()).then(|| (purpose, names.into_iter().map(PathBuf::from).collect()))
        };
        self.named
            .take()
            .or_else(|| arrived(self.picking.unwrap_or(Purpose::Open), take_picked()))
            .or_else(|| arrived(Purpose::Drop, take_dropped()))
    }
}

pub struct Runner(Worker);

impl Runner {
    pub fn new(_: &egui::Context) -> Self {
        Self(new_worker())
    }

    /// Any task under way is cancelled.
    pub fn start(&mut self, Task { project, output, generation, .. }: Task) {
        let text = project.to_text().unwrap_or_default();
        let output = output.as_deref().map(Memory::name_of);
        self.0.start(postcard::to_vec(&(text, output, generation)).unwrap_or_default());
    }

    pub fn cancel(&mut self) {
        self.0.cancel();
    }

    /// What is under way, and its share done.
    pub fn progress(&self) -> Option<(String, f32)> {
        Some((self.0.work()?, self.0.share()))
    }

    pub fn poll(&mut self) -> Option<Report> {
        let bytes = self.0.take_report()?;
        Some(message(|| postcard::from_bytes(&bytes)).unwrap_or_else(|_| Report::stopped()))
    }
}

struct Browser {
    reported: f32,
}

impl Browser {
    fn downloading<R>(write: impl FnOnce(&mut Memory) -> Result<R>) -> Result<R> {
        let mut written = Memory::default();
        let result = write(&mut written)?;
        for (name, bytes) in written.files() {
            download(name, bytes);
        }
        Ok(result)
    }
}

impl Workplace for Browser {
    fn inputs(&self) -> Inputs {
        let mut inputs = Inputs::default();
        inputs.memory = Some(UPLOADS.with_borrow(Memory::clone));
        inputs
    }

    /// The page cancels a task by ending its worker.
    fn progress(&mut self, work: &'static str, share: f32) -> ControlFlow<()> {
        if (share - self.reported).abs() > 0.01 || share == 0.0 {
            self.reported = share;
            post_progress(work, share);
        }
        ControlFlow::Continue(())
    }

    fn context(&mut self) -> Result<Arc<glow::Context>> {
        let context = new_context()
            .ok_or("this browser cannot draw in a worker, so it cannot export pictures")?;
        Ok(glow::Context::from_webgl2_context(context).into())
    }

    fn save(&mut self, path: &Path, product: Product<'_>) -> Result<Vec<String>> {
        Self::downloading(|memory| {
            let mut notices = match product {
                Product::Model(model) | Product::Frame(model, _) => memory.save(model, path)?,
                Product::Flipbook(book) => memory.save_flipbook(book, path)?,
            };
            if let count @ 2.. = memory.files().count() {
                notices.push(format!(
                    "it comes as {count} files, which must stay together; a GLB is one"
                ));
            }
            Ok(notices)
        })
    }

    fn save_image(&mut self, path: &Path, image: &Image) -> Result {
        Self::downloading(|memory| Ok(memory.save_image(image, path)?))
    }

    fn save_animation(
        &mut self,
        path: &Path,
        timing: &Timing,
        draw: &mut dyn FnMut(&mut Self, u32) -> Result<Image>,
    ) -> Result {
        Self::downloading(|memory| memory.save_animation(path, timing, |frame| draw(self, frame)))
    }
}
