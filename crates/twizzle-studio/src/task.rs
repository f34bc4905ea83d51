//! The slow work. It runs on a thread of the desktop's, or in a worker of the browser's.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use twizzle::deform::Step;
use twizzle::sample::Shape;
use twizzle::show::{Outline, Show, Staging};
use twizzle::{Image, Mesh, Model};
use twizzle_gl::{Film, Shot, Style, glow};
use twizzle_io::project::{Product, Project, Watcher};
use twizzle_io::{AnimationFormat, Inputs, Timing};

use crate::Result;

/// About how many triangles stand in for a model while its steps are dragged.
const PROXY_TRIANGLES: usize = 1500;

pub struct Task {
    pub project: Project,
    /// The file to write. With none, the project is made ready to watch.
    pub output: Option<PathBuf>,
    /// Changes whenever files may have, so that they are read again.
    pub generation: u32,
    /// A folder that models may take companions from, beside their own.
    pub assets: Option<PathBuf>,
}

#[cfg_attr(target_family = "wasm", derive(serde::Serialize, serde::Deserialize))]
pub struct Report {
    /// An export gives nothing.
    pub result: Result<Option<Prepared>, String>,
    /// The failure came from opening the inputs or editing their targets.
    pub is_input_faulty: bool,
    /// The file that could not be opened, if that was why.
    pub faulty_file: Option<PathBuf>,
    pub notes: Vec<String>,
}

#[cfg_attr(target_family = "wasm", derive(serde::Serialize, serde::Deserialize))]
pub struct Prepared {
    pub show: Show,
    pub whole: Outline,
    /// The outline of the part that the camera aims at.
    pub part: Option<Outline>,
    /// The outline of what it aims at with the steps at full strength, as a still picture frames it.
    pub still: Option<Outline>,
    /// A small model with the same bounds, to place steps on.
    pub proxy: Model,
    /// The steps, with the points of their curves' files.
    pub steps: Vec<Step>,
    /// The same, as they were measured on the whole model.
    pub chosen: Vec<Step>,
}

/// The shapes that were opened last.
#[derive(Default)]
pub struct Cache(Option<Opened>);

struct Opened {
    key: (Project, u32),
    shapes: Vec<Shape>,
    notes: Vec<String>,
}

/// What a task needs of its platform.
pub trait Workplace {
    fn inputs(&self) -> Inputs;
    fn progress(&mut self, work: &'static str, share: f32) -> ControlFlow<()>;
    /// A context of the task's own, so that the window stays alive while it draws.
    fn context(&mut self) -> Result<Arc<glow::Context>>;
    /// Returns the notices.
    fn save(&mut self, path: &Path, product: Product<'_>) -> Result<Vec<String>>;
    fn save_image(&mut self, path: &Path, image: &Image) -> Result;
    fn save_animation(
        &mut self,
        path: &Path,
        timing: &Timing,
        draw: &mut dyn FnMut(&mut Self, u32) -> Result<Image>,
    ) -> Result;
}

struct Worker<'a, W> {
    place: &'a std::cell::RefCell<W>,
    inputs: Inputs,
    notes: Vec<String>,
    chosen: Vec<Step>,
}

impl<W: Workplace> Watcher for Worker<'_, W> {
    fn say(&mut self, line: String) {
        self.notes.push(line);
    }

    fn chose(&mut self, steps: &[Step]) {
        self.chosen = steps.to_vec();
    }

    fn progress(&mut self, work: &'static str, share: f32) -> ControlFlow<()> {
        self.place.borrow_mut().progress(work, share)
    }

    /// The controls are named much as the keys are.
    fn setting(&self, key: &str) -> String {
        let label = match key {
            "budget" => "most triangles to add",
            "points" => "discs",
            _ => key,
        };
        format!("“{}”", crate::panel::widgets::capitalised(&label.replace('_', " ")))
    }

    fn check_output(&mut self, path: &Path) -> Result {
        if self.inputs.contains(path) {
            return Err(format!("{} is an input. Choose another name.", path.display()).into());
        }
        Ok(())
    }
}

impl Report {
    /// For a thread or a worker that has died.
    pub fn stopped() -> Self {
        let fault = "the work stopped unexpectedly; it may have run out of memory".to_owned();
        Self { result: Err(fault), is_input_faulty: false, faulty_file: None, notes: Vec::new() }
    }
}

impl Task {
    pub fn run(mut self, cache: &mut Cache, place: impl Workplace) -> Report {
        let mut inputs = place.inputs();
        inputs.assets = self.assets.take();
        let mut worker =
            Worker { place: &place.into(), inputs, notes: Vec::new(), chosen: Vec::new() };
        let shapes = self.open(cache, &mut worker);
        let is_input_faulty = shapes.is_err();
        let file_error =
            shapes.as_ref().err().and_then(|it| it.downcast_ref::<twizzle_io::Error>());
        let faulty_file = file_error.map(|error| error.path.clone());
        let result = shapes.and_then(|shapes| match &self.output {
            Some(path) => worker.export(&self.project, shapes, path).map(|()| None),
            None => worker.prepare(self.project, shapes).map(Some),
        });
        Report {
            result: result.map_err(|error| error.to_string()),
            is_input_faulty,
            faulty_file,
            notes: worker.notes,
        }
    }

    /// An export reads its files afresh, as the command would.
    fn open(
        &mut self,
        Cache(cached): &mut Cache,
        worker: &mut Worker<'_, impl Workplace>,
    ) -> Result<Vec<Shape>> {
        let mut key = (Project::new(self.project.used_inputs().to_vec()), self.generation);
        key.0.edits.clone_from(&self.project.edits);
        if let Some(opened) =
            cached.as_ref().filter(|opened| opened.key == key && self.output.is_none())
        {
            worker.inputs.open_curves(&mut self.project.steps)?;
            worker.notes.clone_from(&opened.notes);
            return Ok(opened.shapes.clone());
        }
        let mut inputs = worker.inputs.clone();
        let mut shapes = self.project.open_inputs(&mut inputs, worker)?;
        worker.inputs = inputs;
        for (shape, input) in shapes.iter().zip(&self.project.inputs) {
            if matches!(shape, Shape::Model(model) if model.vertex_count() == 0) {
                return Err(format!("{}: the model is empty", input.label()).into());
            }
        }
        match self.output {
            Some(_) => worker.notes.clear(),
            None => {
                // Once here, and not again for each change of the steps.
                if let [Shape::Model(model)] = &mut shapes[..] {
                    Staging::default().shade(model);
                }
                *cached = Some(Opened { key, shapes: shapes.clone(), notes: worker.notes.clone() })
            }
        }
        Ok(shapes)
    }
}

impl<W: Workplace> Worker<'_, W> {
    fn prepare(&mut self, project: Project, shapes: Vec<Shape>) -> Result<Prepared> {
        let proxy = match shapes.first() {
            Some(Shape::Model(model)) => proxy(model)?,
            _ => Model::default(),
        };
        let show = project.show(shapes, self)?;
        if let Show::Model(act) = &show
            && let Some(report) = act.report().filter(|_| !act.is_coarse())
        {
            let warnings = twizzle::refine::warnings(
                &report.folds,
                &report.crossings(act.model())?,
                act.model(),
            );
            self.notes.extend(warnings.iter().map(|warning| format!("warning: {warning}")));
        }
        let has_still = !project.is_morph() && !project.steps.is_empty();
        Ok(Prepared {
            still: has_still.then(|| show.outline(Some(0.5), project.shot.part())).transpose()?,
            whole: show.outline(None, None)?,
            part: project.shot.part().map(|part| show.outline(None, Some(part))).transpose()?,
            show,
            proxy,
            steps: project.steps,
            chosen: std::mem::take(&mut self.chosen),
        })
    }

    fn export(&mut self, project: &Project, shapes: Vec<Shape>, path: &Path) -> Result {
        self.check_output(path)?;
        if AnimationFormat::of(path).is_ok() {
            return self.film(project, shapes, path);
        }
        let place = self.place;
        let mut notices = Vec::new();
        project.export(shapes, path, self, &mut |path, product| {
            notices = place.borrow_mut().save(path, product)?;
            Ok(())
        })?;
        self.notes.extend(notices.iter().map(|notice| format!("note: {notice}")));
        Ok(())
    }

    fn film(&mut self, project: &Project, shapes: Vec<Shape>, path: &Path) -> Result {
        let show = project.show(shapes, self)?;
        _ = self.progress("drawing", 0.0);
        let filming = project.shot.filming(&show, Some(path))?;
        let mut numbered =
            filming.timing.range.clone().filter_map(|frame| twizzle_io::frame_path(path, frame));
        numbered.try_for_each(|path| self.check_output(&path))?;
        let shot = Shot {
            size: project.shot.size,
            orbit: filming.orbit,
            turntable: filming.turntable,
            style: style(project),
            background: background(project),
        };
        let place = &mut *self.place.borrow_mut();
        let mut film = Film::new(&place.context()?, &show, shot)?.with_ground(filming.ground);
        if filming.is_one_png {
            return place.save_image(path, &film.frame(filming.phase(0))?);
        }
        let mut drawn = 0;
        place.save_animation(path, &filming.timing, &mut |place, frame| {
            // A GIF asks for a few frames early, for its palette.
            drawn += 1;
            if place
                .progress("drawing", frame.min(drawn) as f32 / filming.timing.frames as f32)
                .is_break()
            {
                return Err(twizzle::Error::Cancelled.into());
            }
            Ok(film.frame(filming.phase(frame))?)
        })
    }
}

pub fn style(project: &Project) -> Style {
    if project.morph.glow { Style::Glow } else { Style::Solid }
}

pub fn background(project: &Project) -> [[f32; 4]; 2] {
    project.shot.background.map_or(Shot::BACKGROUND, |color| [color.floats(); 2])
}

/// Some of the triangles, or of the points, and the outermost vertices.
fn proxy(model: &Model) -> Result<Model> {
    let meshes = || model.parts.iter().map(|part| &part.mesh);
    let step = model.triangle_count().div_ceil(PROXY_TRIANGLES).max(1);
    let mut positions = Vec::new();
    for mesh in meshes() {
        let corners = mesh.triangles().iter().step_by(step).flatten();
        positions.extend(corners.map(|&vertex| mesh.positions()[vertex as usize]));
    }
    let triangles = (0..positions.len() as u32 / 3)
        .map(|triangle| [0, 1, 2].map(|corner| 3 * triangle + corner))
        .collect();
    let all = || meshes().flat_map(Mesh::positions).copied();
    positions.extend(all().step_by(model.vertex_count().div_ceil(PROXY_TRIANGLES).max(1)));
    for axis in 0..3 {
        let order = |a: &[f32; 3], b: &[f32; 3]| a[axis].total_cmp(&b[axis]);
        positions.extend(all().min_by(order).into_iter().chain(all().max_by(order)));
    }
    let mut proxy = model.with_only(Mesh::new(positions, triangles)?);
    proxy.comments.clear();
    Ok(proxy)
}
