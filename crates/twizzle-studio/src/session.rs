//! The studio's state, and the work that keeps the picture up with it.

use std::collections::{BTreeMap, VecDeque};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use twizzle::Deformer;
use twizzle::deform::{Kind, Length, Step};
use twizzle::sample::Shape;
use twizzle::show::Show;
use twizzle::view::Orbit;
use twizzle_examples::{Background, Gl, Result, gallery};
use twizzle_gl::{Backdrop, Shot, ShowRenderer, Style, View};

use crate::document::{Input, Subject};

/// What is on the screen.
pub struct Shown {
    pub subject: Subject,
    pub show: Show,
    pub framing: Orbit,
    /// What is wrong with the result.
    pub warnings: Vec<String>,
    renderer: ShowRenderer,
}

/// A show, its framing and its warnings.
type Prepared = (Show, Orbit, Vec<String>);

pub struct Session {
    /// What is wanted. What is shown follows it.
    pub subject: Subject,
    pub shown: Option<Shown>,
    /// The wanted steps, which are drawn at once on whatever mesh is there while it is refined.
    pub stack: Vec<Deformer>,
    /// The morph weights that have been set by hand.
    pub weights: BTreeMap<String, f32>,
    pub clip: Option<usize>,
    pub phase: f64,
    pub playing: bool,
    pub orbit: Option<Orbit>,
    pub style: Style,
    pub wireframe: bool,
    /// The last thing to tell the person, and whether it is a failure.
    pub message: Option<(String, bool)>,
    pub saving: Option<Background<String>>,
    to_open: VecDeque<PathBuf>,
    opening: Option<Background<(Input, Vec<String>)>>,
    preparing: Option<(Subject, Background<Prepared>)>,
    /// The last subject that work was started for, and the last that `stack` was made for.
    attempted: [Option<Subject>; 2],
    gl: Gl,
    backdrop: Backdrop,
}

impl Session {
    pub fn new(gl: &Gl, files: Vec<PathBuf>) -> Result<Self> {
        let input = Arc::new(Input::new("sweet", gallery::sweet()?.into(), Default::default()));
        let steps = if files.is_empty() {
            vec![Step::new(Kind::Twist, Length::Plain(360.0))]
        } else {
            Vec::new()
        };
        let subject = if files.len() > 1 {
            Subject::morph(Vec::new())
        } else {
            Subject::Deform { input, steps }
        };
        Ok(Self {
            subject,
            shown: None,
            stack: Vec::new(),
            weights: BTreeMap::new(),
            clip: None,
            phase: 0.5,
            playing: false,
            orbit: None,
            style: Style::default(),
            wireframe: false,
            message: None,
            saving: None,
            to_open: files.into(),
            opening: None,
            preparing: None,
            attempted: [None, None],
            gl: gl.clone(),
            backdrop: Backdrop::new(gl)?,
        })
    }

    pub fn open(&mut self, path: PathBuf) {
        self.to_open.push_back(path);
    }

    /// A model replaces the one being deformed. Anything joins a morph, and a picture starts one.
    pub fn add(&mut self, input: Input) {
        let is_picture = matches!(input.shape, Shape::Image(_));
        self.set_morphing(is_picture || matches!(self.subject, Subject::Morph { .. }));
        match &mut self.subject {
            Subject::Deform { input: current, .. } => *current = input.into(),
            Subject::Morph { inputs, .. } => inputs.push(input.into()),
        }
    }

    pub fn set_morphing(&mut self, morphing: bool) {
        match (&self.subject, morphing) {
            (Subject::Deform { input, .. }, true) => {
                self.subject = Subject::morph(vec![input.clone()])
            }
            (Subject::Morph { inputs, .. }, false) => match inputs
                .iter()
                .find(|input| matches!(input.shape, Shape::Model(_)))
            {
                Some(input) => {
                    self.subject = Subject::Deform { input: input.clone(), steps: Vec::new() }
                }
                None => {
                    self.message =
                        Some(("Add a model first: a picture cannot be deformed.".to_owned(), true))
                }
            },
            _ => {}
        }
    }

    /// What is under way, and its share done.
    pub fn activity(&self) -> Option<(&'static str, f32)> {
        let is_behind = self.attempted[0].as_ref() != Some(&self.subject);
        let preparing =
            self.preparing.as_ref().map(|(_, job)| job.progress()).or(is_behind.then_some(0.0));
        let opening =
            (self.opening.is_some() || !self.to_open.is_empty()).then_some(("opening", 0.0));
        self.saving
            .as_ref()
            .map(|job| ("saving", job.progress()))
            .or(opening)
            .or(preparing.map(|share| ("preparing", share)))
    }

    pub fn cancel(&mut self) {
        (self.opening, self.preparing, self.saving, self.attempted[0]) =
            (None, None, None, Some(self.subject.clone()));
        self.to_open.clear();
        self.message = Some(("Cancelled.".to_owned(), false));
    }

    pub fn status(&self) -> String {
        let names = self
            .shown
            .iter()
            .flat_map(|shown| shown.subject.inputs())
            .map(|input| input.name.as_str())
            .collect::<Vec<_>>()
            .join(", ");
        let failure =
            self.message.as_ref().filter(|message| message.1).map(|message| message.0.as_str());
        format!(
            "{names} ({})",
            self.activity().map(|activity| activity.0).or(failure).unwrap_or("ready")
        )
    }

    pub fn duration(&self) -> Option<Duration> {
        self.shown.as_ref()?.show.duration()
    }

    pub fn report<T>(&mut self, result: Result<T>) -> Option<T> {
        result.inspect_err(|error| self.message = Some((error.to_string(), true))).ok()
    }

    pub fn advance(&mut self, elapsed: Duration) {
        self.playing &= self.duration().is_some();
        if let Some(duration) = self.duration().filter(|_| self.playing) {
            // The first frame after a long idle must not leap.
            self.phase = (self.phase
                + elapsed.min(Duration::from_millis(250)).div_duration_f64(duration))
            .fract();
        }
        if let Some(result) = self.saving.as_mut().and_then(|job| job.take(false)) {
            self.saving = None;
            self.message =
                self.report(result).map(|message| (message, false)).or(self.message.take());
        }
        self.keep_opening();
        if self.opening.is_none() {
            self.keep_preparing();
        }
    }

    fn keep_opening(&mut self) {
        if let Some(result) = self.opening.as_mut().and_then(|job| job.take(false)) {
            self.opening = None;
            if let Some((input, notices)) = self.report(result) {
                self.message = (!notices.is_empty()).then(|| (notices.join("\n"), false));
                self.add(input);
            }
        }
        if self.opening.is_none() {
            self.opening =
                self.to_open.pop_front().map(|path| Background::start(|_| Input::open(path)));
        }
    }

    fn keep_preparing(&mut self) {
        if let Some(result) = self.preparing.as_mut().and_then(|(_, job)| job.take(false)) {
            let subject =
                self.preparing.take().map_or_else(|| self.subject.clone(), |(subject, _)| subject);
            let shown = result.and_then(|(show, framing, warnings)| {
                Ok(Shown {
                    renderer: ShowRenderer::new(&self.gl, &show)?,
                    subject,
                    show,
                    framing,
                    warnings,
                })
            });
            if let Some(shown) = self.report(shown) {
                if self
                    .shown
                    .as_ref()
                    .is_none_or(|old| old.subject.inputs() != shown.subject.inputs())
                {
                    self.playing = matches!(shown.subject, Subject::Morph { .. });
                    (self.orbit, self.clip, self.phase) =
                        (Some(shown.framing), None, if self.playing { 0.0 } else { 0.5 });
                    self.weights.clear();
                }
                self.shown = Some(shown);
            }
        }
        // Refining is left to finish, so that a dragged slider sees results. Matching is dropped.
        let is_free = self.preparing.is_none() || matches!(self.subject, Subject::Morph { .. });
        if is_free && self.attempted[0].as_ref() != Some(&self.subject) {
            let subject = self.attempted[0].insert(self.subject.clone()).clone();
            let job = Background::start(move |progress| {
                let show = subject.prepare(progress)?;
                let framing = show.framing()?;
                let warnings = crate::document::warnings(&show)?;
                Ok((show, framing, warnings))
            });
            self.preparing = Some((self.subject.clone(), job));
        }
    }

    pub fn draw(&mut self, size: [u32; 2]) {
        if self.attempted[1].as_ref() != Some(&self.subject) {
            // A complaint about the last setup does not hold for this one.
            self.message.take_if(|message| message.1 && self.attempted[1].is_some());
            let subject = self.attempted[1].insert(self.subject.clone());
            let stack = subject.model().map_or(Ok(Vec::new()), |model| subject.stack_on(model));
            self.stack = self.report(stack).unwrap_or_default();
        }
        self.backdrop.draw(size, Shot::BACKGROUND[0], Shot::BACKGROUND[1]);
        let result = self.draw_show(size);
        self.report(result);
    }

    fn draw_show(&mut self, size: [u32; 2]) -> Result {
        let (Some(Shown { subject, show, renderer, .. }), Some(orbit)) =
            (&mut self.shown, self.orbit)
        else {
            return Ok(());
        };
        if let (Show::Model(act), Some(mesh)) = (&mut *show, renderer.mesh()) {
            (act.clip, act.weights, mesh.wireframe) =
                (self.clip, act.blend().weights(), self.wireframe);
            for (name, weight) in &self.weights {
                let target = act.blend().target(name)?;
                act.weights.set(target, *weight)?;
            }
            if subject.inputs() == self.subject.inputs() {
                act.set_stack(self.stack.clone());
            }
        }
        Ok(renderer.draw(&View::new(orbit.camera(), size), show, self.phase, self.style)?)
    }
}
