//! Runs a project to a file. The commands describe their jobs as projects.

use std::io::{IsTerminal, Write};
use std::ops::Range;
use std::path::Path;

use twizzle::show::Show;
use twizzle_gl::{Film, Headless, Shot, Style};
use twizzle_io::project::{Product, Project, Watcher};
use twizzle_io::{AnimationFormat, frame_path};

use crate::Result;
use crate::files::{Files, note};
use crate::terminal::{Terminal, name, say, with_progress};

pub fn save_model(mut project: Project, output: &Path, files: &mut Files) -> Result {
    let mut terminal = Terminal::new(files);
    project.check_model_path(output, &terminal)?;
    // Only a morph's animation copies materials from one file into another.
    files.inputs.skips_maps = !project.is_morph() || project.export.matching.is_some();
    files.is_up_chosen = project.export.up.is_some();
    let shapes = project.open_inputs(&mut files.inputs, &mut terminal)?;
    files.check_output(output)?;
    project.export(shapes, output, &mut Terminal::guarding(files), &mut |path, product| {
        match product {
            Product::Model(model) => files.save(model, path),
            Product::Flipbook(book) => files.save_flipbook(book, path),
            Product::Frame(model, frame) => {
                let saved = twizzle_io::save(model, path)?;
                note(output, if frame == 0 { &saved.notices } else { &[] });
                Ok(())
            }
        }
    })
}

/// Draws these frames, or all. `direct` may change the show first.
pub fn draw(
    mut project: Project,
    output: &Path,
    frames: Option<Range<u32>>,
    files: &mut Files,
    direct: impl FnOnce(&mut Show),
) -> Result {
    let file = Some(output).filter(|output| output.as_os_str() != "-");
    if file.is_none() && std::io::stdout().is_terminal() {
        return Err("raw frames are for a pipe, not a terminal".into());
    }
    file.map(AnimationFormat::of).transpose()?;
    let background = project.shot.background.map(|color| color.floats());
    let is_light = |[red, green, blue, _]: [f32; 4]| red.min(green).min(blue) > 0.7;
    if project.morph.glow && background.is_some_and(is_light) {
        return Err("a glow adds light, so it cannot be seen on this background".into());
    }
    let context = Headless::new()?;
    let mut terminal = Terminal::new(files);
    files.inputs.skips_maps = false;
    let shapes = project.open_inputs(&mut files.inputs, &mut terminal)?;
    files.check_output(output)?;
    let mut show = project.show(shapes, &mut terminal)?;
    direct(&mut show);

    let filming = project.shot.filming(&show, file)?;
    let mut timing = filming.timing.clone();
    timing.range = frames.map_or(timing.range, |range| range.start..range.end.min(timing.frames));
    let range = timing.range.clone();
    if range.is_empty() {
        return Err(format!(
            "--frames picks none of the animation's frames, which are 0..{}",
            timing.frames
        )
        .into());
    }
    let shot = Shot {
        size: project.shot.size,
        orbit: filming.orbit,
        turntable: filming.turntable,
        style: if project.morph.glow { Style::Glow } else { Style::Solid },
        background: background.map_or(Shot::BACKGROUND, |color| [color; 2]),
    };
    let mut film = Film::new(context.gl(), &show, shot)?.with_ground(filming.ground);
    if filming.is_one_png {
        twizzle_io::save_image(&film.frame(filming.phase(0))?, output)?;
        say(format_args!("wrote {}", name(output)));
        return Ok(());
    }

    let mut drawn = 0;
    let mut numbered = range.clone().filter_map(|frame| frame_path(output, frame));
    numbered.try_for_each(|path| files.check_output(&path))?;
    with_progress("drawing", |progress| {
        let mut draw = |frame: u32| -> Result<_> {
            _ = progress((drawn as f32 / range.len() as f32).min(1.0));
            drawn += 1;
            Ok(film.frame(filming.phase(frame))?)
        };
        if file.is_some() {
            return twizzle_io::save_animation(output, &timing, draw);
        }
        for frame in range.clone() {
            std::io::stdout().write_all(draw(frame)?.pixels().as_flattened())?;
        }
        Ok(std::io::stdout().flush()?)
    })?;
    terminal.say(format!("wrote {}: frames {range:?} of {}", name(output), timing.frames));
    Project::note_leftovers(output, &timing, &mut terminal);
    Ok(())
}
