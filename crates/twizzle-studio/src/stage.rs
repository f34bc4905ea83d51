//! What is on the screen, and the work that keeps it up with the project.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use twizzle::Deformer;
use twizzle::deform::{Extent, Step};
use twizzle::show::Show;
use twizzle_gl::{ShowRenderer, glow};
use twizzle_io::project::{Aim, Project};

use crate::Result;
use crate::platform::Runner;
use crate::task::{Prepared, Task};

/// A model with more vertices is not refined during a drag, since each upload would make that stutter.
const LARGE: usize = 100_000;

/// The phase at which steps are as they are set. They swell before it, and fade after.
const FULL_STRENGTH: f64 = 0.5;

pub struct Shown {
    pub prepared: Prepared,
    pub renderer: ShowRenderer,
    /// What it was made from.
    pub subject: Project,
    /// The stack that it was refined for.
    refined_for: Vec<Deformer>,
    /// The steps that it is drawn with now.
    steps: Vec<Step>,
}

pub struct Stage {
    /// Painting comes after the frame's logic, so it shares this.
    pub shown: Option<Rc<RefCell<Shown>>>,
    pub phase: f64,
    pub is_playing: bool,
    /// Why the project cannot be shown.
    pub fault: Option<String>,
    /// That is because an input could not be opened.
    pub is_input_faulty: bool,
    pub faulty_file: Option<PathBuf>,
    pub notes: Vec<String>,
    pub runner: Runner,
    pub generation: u32,
    /// It is the person's permission, so no project can give it.
    pub assets: Option<PathBuf>,
    /// The subject that work was last started for.
    attempted: Option<(Project, u32)>,
    gl: Arc<glow::Context>,
}

impl Stage {
    pub fn new(gl: Arc<glow::Context>, runner: Runner) -> Self {
        Self {
            shown: None,
            phase: FULL_STRENGTH,
            is_playing: false,
            fault: None,
            is_input_faulty: false,
            faulty_file: None,
            notes: Vec::new(),
            runner,
            generation: 0,
            assets: None,
            attempted: None,
            gl,
        }
    }

    pub fn keep_up(&mut self, project: &Project, is_dragging: bool) {
        if let Some(report) = self.runner.poll() {
            let subject = self.attempted.clone().unwrap_or_default().0;
            self.notes = report.notes;
            self.is_input_faulty = report.is_input_faulty;
            self.faulty_file = report.faulty_file;
            let shown = report
                .result
                .map_err(Into::into)
                .and_then(|it| it.map_or(Ok(()), |it| self.show(it, subject)));
            self.fault = shown.err().map(|error| error.to_string());
        }
        let wanted = (subject_of(project), self.generation);
        let is_new_scene = |(old, _): &(Project, u32)| {
            old.used_inputs() != project.used_inputs() || project.is_morph()
        };
        // Refining is left to finish, so that a drag sees results. Work on another scene is dropped.
        let is_free =
            self.runner.progress().is_none() || self.attempted.as_ref().is_some_and(is_new_scene);
        let must_wait = is_dragging
            && self.shown.as_ref().is_none_or(|shown| match &shown.borrow().prepared.show {
                Show::Model(act) => act.blend().vertex_count() > LARGE,
                Show::Morph(_) | Show::Solid(_) => true,
            });
        if self.attempted.as_ref() != Some(&wanted) && is_free && !must_wait {
            self.runner.start(Task {
                project: wanted.0.clone(),
                output: None,
                generation: self.generation,
                assets: self.assets.clone(),
            });
            self.attempted = Some(wanted);
        }
        if let Some(shown) = &self.shown
            && let Err(error) = shown.borrow_mut().follow(project)
        {
            self.fault = Some(error.to_string());
        }
    }

    fn show(&mut self, prepared: Prepared, subject: Project) -> Result {
        let renderer = ShowRenderer::new(&self.gl, &prepared.show)?;
        if self
            .shown
            .as_ref()
            .is_none_or(|old| old.borrow().subject.used_inputs() != subject.used_inputs())
        {
            self.is_playing = subject.is_morph();
            self.phase = if self.is_playing { 0.0 } else { FULL_STRENGTH };
        }
        let refined_for =
            if let Show::Model(act) = &prepared.show { act.stack().to_vec() } else { Vec::new() };
        let shown =
            Shown { steps: subject.steps.clone(), prepared, renderer, subject, refined_for };
        self.shown = Some(Rc::new(shown.into()));
        Ok(())
    }

    /// Whether the picture lags behind the project.
    pub fn is_behind(&self, project: &Project) -> bool {
        self.runner.progress().is_some()
            || self.attempted != Some((subject_of(project), self.generation))
    }

    /// Has the work done again, as after it was cancelled.
    pub fn retry(&mut self) {
        self.attempted = None;
        self.fault = None;
    }

    /// The seconds that one loop takes, if anything moves.
    pub fn loop_seconds(&self, project: &Project) -> Option<f64> {
        let shown = self.shown.as_ref()?.borrow();
        let show = &shown.prepared.show;
        (show.duration().is_some() || project.shot.turntable)
            .then(|| project.shot.length(show).ok())
            .flatten()
            .map(|it| it.as_secs_f64())
    }

    pub fn is_at_full_strength(&self) -> bool {
        !self.is_playing && self.phase == FULL_STRENGTH
    }

    /// Stops at the moment when the steps are as they are set.
    pub fn show_full_strength(&mut self, project: &Project) {
        if project.clip.is_none() && !project.is_morph() {
            self.is_playing = false;
            self.phase = FULL_STRENGTH;
        }
    }
}

impl Shown {
    pub fn is_of(&self, project: &Project) -> bool {
        self.subject.used_inputs() == project.used_inputs()
            && self.subject.is_morph() == project.is_morph()
    }

    /// Takes the project's pose and steps at once, on whatever triangles there are.
    fn follow(&mut self, project: &Project) -> Result {
        if !self.is_of(project) || self.subject.edits != project.edits || project.is_morph() {
            return Ok(());
        }
        let mut stack = None;
        if self.steps != project.steps {
            self.steps.clone_from(&project.steps);
            let is_weighted = project.steps.iter().any(|step| step.get("weights").is_some());
            // A fault is reported when the work on these steps is done.
            stack = match project.steps == self.subject.steps {
                true => Some(self.refined_for.clone()),
                false => self.place(&project.steps).map(|placed| placed.0).filter(|_| !is_weighted),
            };
        }
        let Show::Model(act) = &mut self.prepared.show else { return Ok(()) };
        if let Some(stack) = stack {
            act.set_stack(stack);
        }
        project.direct(act)
    }

    /// The steps on the proxy, without any weights.
    pub fn place(&self, steps: &[Step]) -> Option<(Vec<Deformer>, Vec<Step>)> {
        let mut steps = steps.to_vec();
        // Where two sides are nearly as long, the proxy might pick the other.
        for (step, (given, chosen)) in
            steps.iter_mut().zip(self.subject.steps.iter().zip(&self.prepared.chosen))
        {
            // Steps that lie side by side come back in another order, and keep their percentages.
            let is_own = |other: &&Step| {
                other.kind == given.kind
                    && given.get("range").is_some()
                    && other.get("range") == given.get("range")
            };
            let chosen = self.prepared.chosen.iter().find(is_own).unwrap_or(chosen);
            let is_same = step.kind == given.kind
                && step.kind == chosen.kind
                && step.kind != twizzle::deform::Kind::Wrap;
            if is_same && ["axis", "toward"].iter().all(|key| step.get(key) == given.get(key)) {
                for key in ["axis", "toward"] {
                    // Not every kind takes them.
                    _ = step.set(key, chosen.get(key).cloned());
                }
            }
        }
        for step in &mut steps {
            step.set("weights", None).ok()?;
            let mut sources = self.subject.steps.iter().zip(&self.prepared.steps);
            if let Some((_, read)) = sources.find(|(known, _)| {
                step.get("file").is_some() && known.get("file") == step.get("file")
            }) {
                step.set("point", read.get("point").cloned()).ok()?;
            }
        }
        Step::place_all(&steps, &self.prepared.proxy, Extent::Surface).ok()
    }
}

/// The part of a project that takes time to prepare.
fn subject_of(project: &Project) -> Project {
    let mut subject = Project::new(project.used_inputs().to_vec());
    subject.mode = project.is_morph().then_some(twizzle_io::project::Mode::Morph);
    subject.edits.clone_from(&project.edits);
    subject.steps.clone_from(&project.steps);
    subject.shot.aim = project.shot.part().map(|part| Aim::Part(part.to_owned()));
    if project.is_morph() {
        subject.morph = project.morph.clone();
        subject.weights.clone_from(&project.weights);
        subject.clip.clone_from(&project.clip);
        subject.shot.duration = project.shot.duration.filter(|_| project.morph.hold.is_some());
        subject.shot.time = project.shot.time.filter(|_| project.clip.is_some());
    }
    subject
}
