//! What becomes of the project when files are chosen or dropped.

use std::cell::Cell;
use std::path::{Path, PathBuf};

use twizzle::deform::Value;
use twizzle::formats::Format;
use twizzle_io::project::{Edit, Input, Mode, Project};
use twizzle_io::{Memory, format_of, is_picture};

use crate::Result;
use crate::document::free_camera;
use crate::message::Message;
use crate::purpose::Purpose;

/// The shapes among some files. Pictures that come with an OBJ or a `.gltf` are its textures.
pub fn shapes_among(paths: &[PathBuf]) -> Vec<Input> {
    let has_textures =
        paths.iter().any(|path| matches!(format_of(path), Ok(Format::Obj | Format::Gltf)))
            && paths.iter().any(|path| format_of(path).is_err() && !is_picture(path));
    let is_shape = |path: &&PathBuf| format_of(path).is_ok() || (is_picture(path) && !has_textures);
    paths.iter().filter(is_shape).map(Input::file).collect()
}

/// One model is there to be deformed. Anything else makes a morph.
pub fn fresh_project(mut inputs: Vec<Input>) -> Project {
    if matches!(&inputs[..], [only] if only.file.as_ref().is_some_and(is_picture)) {
        inputs.push(Input::shape("ball"));
    }
    Project::new(inputs)
}

/// Puts another model under the same steps. Returns a message if anything had to go.
pub fn replace_model(project: &mut Project, input: Input) -> Option<Message> {
    project.inputs.splice(..project.inputs.len().min(1), [input]);
    project.mode = Some(Mode::Deform);
    let had_targets = forget_targets(project);
    project.shot.yaw = None;
    project.shot.pitch = None;
    free_camera(project);
    let text =
        "The pose and the changes to targets went with the old model. Undo brings them back.";
    had_targets.then(|| Message::note(text))
}

/// For when the first input becomes another, whose targets are other ones. Returns whether any
/// work went with them.
pub fn forget_targets(project: &mut Project) -> bool {
    let had_work = !project.edits.is_empty() || !project.weights.is_empty();
    project.edits.clear();
    project.weights.clear();
    project.clip = None;
    had_work
}

pub fn add_shapes(project: &mut Project, inputs: Vec<Input>) {
    project.inputs.extend(inputs);
    set_mode(project, Mode::Morph);
}

pub fn set_mode(project: &mut Project, mode: Mode) {
    if project.is_morph() != (mode == Mode::Morph) {
        // A morph's shapes are brought to another size and place.
        free_camera(project);
    }
    project.mode = Some(mode);
}

pub fn add_edit(project: &mut Project, edit: Edit) {
    match &edit {
        // Those that are given by number would move up.
        Edit::Drop { target } => {
            project.weights.retain(|name, _| name != target && name.parse::<usize>().is_err())
        }
        // The pose stays, and is now the new target's doing.
        Edit::Mix { name, .. } | Edit::Bake { name, .. } => {
            project.weights.retain(|_, _| matches!(edit, Edit::Bake { .. }));
            project.weights.insert(name.clone(), 1.0);
        }
        _ => {}
    }
    project.edits.push(edit);
    project.export.keep_targets = true;
}

/// Takes a file that was chosen for one job.
pub fn use_file(project: &mut Project, purpose: Purpose, path: &Path) -> Result {
    match purpose {
        Purpose::Curve(number) => {
            let step = project.steps.get_mut(number).ok_or("that step is gone")?;
            for key in ["point", "radius", "pitch", "turns"] {
                step.set(key, None)?;
            }
            step.set("file", Some(Value::Name(path.to_string_lossy().into_owned())))?;
        }
        Purpose::TransferFrom => add_edit(project, transfer(Some(path.to_owned()), Vec::new())),
        Purpose::AddTarget => {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            add_edit(project, Edit::Add { name, file: path.to_owned() });
        }
        Purpose::Open
        | Purpose::Drop
        | Purpose::AddShapes
        | Purpose::Find
        | Purpose::Assets
        | Purpose::SaveProject
        | Purpose::Export => {}
    }
    Ok(())
}

pub fn transfer(from: Option<PathBuf>, onto_parts: Vec<String>) -> Edit {
    Edit::Transfer {
        from,
        targets: Vec::new(),
        from_parts: Vec::new(),
        onto_parts,
        fit: false,
        reach: None,
    }
}

/// Puts these files in place of those with the same names, as a project that has moved needs. If none
/// has the name of the `lost` file, the first shape among them replaces it. Returns whether any was taken.
pub fn relink(project: &mut Project, paths: &[PathBuf], lost: Option<&Path>) -> Result<bool> {
    let is_taken = Cell::new(false);
    project.map_paths(&|file| {
        let is_same =
            |path: &&PathBuf| Memory::name_of(path).eq_ignore_ascii_case(&Memory::name_of(file));
        let renamed =
            || shapes_among(paths).into_iter().next()?.file.filter(|_| lost == Some(file));
        let found = paths.iter().find(is_same).cloned().or_else(renamed);
        is_taken.set(is_taken.get() || found.is_some());
        found.unwrap_or_else(|| file.to_owned())
    })?;
    Ok(is_taken.get())
}

/// Whether these files are a model's materials, textures and buffers, and no shapes of their own.
/// `notes` name those that are missed.
pub fn are_companions(paths: &[PathBuf], notes: &[String]) -> bool {
    let is_missed = |path: &PathBuf| {
        let name = Memory::name_of(path).to_lowercase();
        notes.iter().any(|note| note.to_lowercase().contains(&name))
    };
    paths.iter().all(|path| format_of(path).is_err()) && paths.iter().any(is_missed)
}
