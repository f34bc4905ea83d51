//! The project that is being worked on, with its undo history.

use std::path::PathBuf;

use twizzle_io::Memory;
use twizzle_io::project::{Input, Project};

/// The most changes that can be undone.
const MOST_UNDOS: usize = 500;

pub struct Document {
    pub project: Project,
    /// Its file, once it has one.
    pub path: Option<PathBuf>,
    /// It is what the studio starts with, so the first file that is opened replaces it.
    pub is_demo: bool,
    saved: Project,
    /// The project as the last finished change left it.
    settled: Project,
    undos: Vec<Project>,
    redos: Vec<Project>,
}

impl Document {
    pub fn new(project: Project, path: Option<PathBuf>) -> Self {
        Self {
            saved: project.clone(),
            settled: project.clone(),
            project,
            path,
            is_demo: false,
            undos: Vec::new(),
            redos: Vec::new(),
        }
    }

    pub fn demo() -> Self {
        let mut project = Project::new(["sweet", "doughnut", "ball"].map(Input::shape));
        project.steps.extend("twist:360".parse());
        // Fine enough to look smooth. A page prepares it on one thread, perhaps a phone's.
        project.morph.resolution = Some(if crate::platform::IS_DESKTOP { 96 } else { 64 });
        project.morph.hold = Some(0.5);
        Self { is_demo: true, ..Self::new(project, None) }
    }

    /// Makes all changes since the last call one step of undo.
    pub fn settle(&mut self) {
        if self.differs_from(&self.settled) {
            self.undos.push(std::mem::replace(&mut self.settled, self.project.clone()));
            self.undos.drain(..self.undos.len().saturating_sub(MOST_UNDOS));
            self.redos.clear();
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.undos.is_empty() || self.differs_from(&self.settled)
    }

    pub fn can_redo(&self) -> bool {
        !self.redos.is_empty()
    }

    pub fn undo(&mut self) {
        self.settle();
        if let Some(earlier) = self.undos.pop() {
            let now = self.go_to(earlier);
            self.redos.push(now);
        }
    }

    pub fn redo(&mut self) {
        self.settle();
        if let Some(later) = self.redos.pop() {
            let now = self.go_to(later);
            self.undos.push(now);
        }
    }

    /// The camera stays, unless the subject is another.
    fn go_to(&mut self, mut project: Project) -> Project {
        if project.used_inputs() == self.project.used_inputs() {
            copy_camera(&self.project, &mut project);
        }
        self.settled = project.clone();
        std::mem::replace(&mut self.project, project)
    }

    pub fn is_unsaved(&self) -> bool {
        // Looking round the demo is no work to lose.
        let mut project = self.project.clone();
        project.mode = if self.is_demo { self.saved.mode } else { project.mode };
        copy_camera(&self.saved, &mut project);
        project != self.saved
    }

    pub fn mark_saved(&mut self, path: PathBuf) {
        self.saved = self.project.clone();
        self.path = Some(path);
        self.is_demo = false;
    }

    /// Moving the camera is no change.
    fn differs_from(&self, other: &Project) -> bool {
        let mut project = self.project.clone();
        copy_camera(other, &mut project);
        project != *other
    }

    /// A name to offer for a new file, beside the project or its first input.
    pub fn suggest(&self, ending: &str) -> PathBuf {
        let first = self.project.inputs.first();
        let source = self.path.clone().or_else(|| first?.file.clone());
        let source = source.or_else(|| first?.shape.clone().map(PathBuf::from)).unwrap_or_default();
        source.with_file_name(format!(
            "{}{ending}",
            source.file_stem().unwrap_or_default().to_string_lossy()
        ))
    }
}

fn copy_camera(from: &Project, to: &mut Project) {
    to.shot.yaw = from.shot.yaw;
    to.shot.pitch = from.shot.pitch;
    to.shot.aim = from.shot.aim.clone();
    to.shot.distance = from.shot.distance;
    to.shot.zoom = from.shot.zoom;
}

/// Lets the camera frame the subject again, from the same side.
pub fn free_camera(project: &mut Project) {
    project.shot.aim = None;
    project.shot.distance = None;
    project.shot.zoom = 1.0;
}

/// An input's name, without its folder.
pub fn short_name(input: &Input) -> String {
    Memory::name_of(input.label().as_ref())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_whole_drag_is_one_undo_and_the_camera_is_none() {
        let mut document = Document::demo();
        for degrees in [10, 20, 30] {
            document.project.steps[0] = format!("twist:{degrees}").parse().unwrap();
        }
        document.settle();
        document.project.shot.yaw = Some(5.0);
        document.undo();
        assert_eq!(document.project.steps[0].to_string(), "twist:360");
        assert_eq!(document.project.shot.yaw, Some(5.0));
        assert!(!document.can_undo() && !document.is_unsaved());
        document.redo();
        assert_eq!(document.project.steps[0].to_string(), "twist:30");
        assert!(document.is_unsaved());
    }
}
