//! Taking the result away: as a file, or as the command that would make it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use twizzle::Model;
use twizzle::refine::Refiner;
use twizzle::show::Show;
use twizzle_examples::{Background, Result};
use twizzle_gl::{Film, Headless, Shot, Style};
use twizzle_io::{AnimationWriter, Timing};

use crate::document::{Progress, Subject};
use crate::session::Session;

const SIZE: [u32; 2] = [640, 480];
const RATE: u16 = 25;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Product {
    #[default]
    Model,
    Picture,
    Animation,
}

/// Starts saving what is on the screen.
pub fn save(
    session: &Session,
    product: Product,
    path: PathBuf,
    replace: bool,
) -> Result<Background<String>> {
    let (Some(shown), Some(orbit)) = (&session.shown, session.orbit) else {
        return Err("There is nothing to save yet.".into());
    };
    let mut inputs = shown.subject.inputs().iter().flat_map(|input| &input.files);
    if path.is_file() && inputs.any(|input| same_file::is_same_file(input, &path).unwrap_or(false))
    {
        return Err("That file is an input. Choose another name.".into());
    } else if path.exists() && !replace {
        return Err("That file exists. Tick Replace, or choose another name.".into());
    }
    let (subject, show, phase) = (session.subject.clone(), shown.show.clone(), session.phase);
    let shot = Shot {
        size: SIZE,
        orbit,
        turntable: product == Product::Animation && show.duration().is_none(),
        style: session.style,
        background: Shot::BACKGROUND,
    };
    let is_posed = session.clip.is_some() || !session.weights.is_empty();
    Ok(Background::start(move |progress| {
        let notices = match product {
            Product::Model => {
                let model = model(&subject, &show, phase, is_posed)?;
                carry_on(progress, 0.7)?;
                twizzle_io::save(&model, &path)?.notices
            }
            _ => film(&show, shot, (product == Product::Picture).then_some(phase), &path, progress)
                .map(|()| Vec::new())?,
        };
        Ok([format!("Saved {}", std::path::absolute(path)?.display())]
            .into_iter()
            .chain(notices)
            .collect::<Vec<_>>()
            .join("\n"))
    }))
}

fn carry_on(progress: Progress<'_>, share: f32) -> Result {
    if progress(share).is_break() { Err(twizzle::Error::Cancelled.into()) } else { Ok(()) }
}

/// The input itself is deformed, as the command would do it, and not its copy for the screen.
fn model(subject: &Subject, show: &Show, phase: f64, is_posed: bool) -> Result<Model> {
    match (show, subject.placed()?) {
        (Show::Model(act), Some((model, stack))) => {
            let mut model = model.clone();
            if is_posed {
                twizzle::blend::Blend::new(&model).pose(&act.weights_at(phase)?, &mut model)?;
            }
            if !stack.is_empty() {
                Refiner::fit(&model).deform(&stack, &mut model)?;
            }
            Ok(model)
        }
        (Show::Morph(sequence), None) => {
            let (morph, t) = sequence.at(sequence.duration().mul_f64(phase));
            Ok(morph.cloud_at(t)?.into())
        }
        _ => Err("Wait until the scene is ready.".into()),
    }
}

/// On a context of its own, so that the window stays alive.
fn film(
    show: &Show,
    shot: Shot,
    still: Option<f64>,
    path: &Path,
    progress: Progress<'_>,
) -> Result {
    let context = Headless::new()?;
    let mut film = Film::new(context.gl(), show, shot)?;
    if let Some(phase) = still {
        return Ok(twizzle_io::save_image(&film.frame(phase)?, path)?);
    }
    let frames = (show.duration().unwrap_or(Duration::from_secs(4)).as_secs_f64() * f64::from(RATE))
        .round()
        .max(1.0) as u32;
    let mut draw =
        |frame: u32| -> Result<_> { Ok(film.frame(f64::from(frame) / f64::from(frames))?) };
    let mut writer =
        AnimationWriter::create(path, Timing { frames, rate: RATE, range: 0..frames }, &mut draw)?;
    for frame in 0..frames {
        carry_on(progress, frame as f32 / frames as f32)?;
        writer.push(draw(frame)?)?;
    }
    Ok(writer.finish()?)
}

/// The `twizzle` command that saves the same, quoted for a POSIX shell. It cannot pan.
pub fn command(session: &Session, product: Product, output: &str) -> Result<String> {
    let plain =
        |path: &str| if path.starts_with('-') { format!("./{path}") } else { path.to_owned() };
    let file = |input: &crate::document::Input| {
        input.files.first().map(|path| plain(&path.to_string_lossy()))
    };
    let inputs: Option<Vec<String>> =
        session.subject.inputs().iter().map(|input| file(input)).collect();
    let (inputs, output) = (
        inputs
            .ok_or("A command needs files. Save the built-in shape as a model, and open that.")?,
        plain(output),
    );
    let seconds = session.phase * session.duration().unwrap_or_default().as_secs_f64();
    let mut pose: Vec<String> =
        session.weights.iter().map(|(name, weight)| format!("{name}={weight}")).collect();
    pose.extend(session.shown.iter().filter_map(|shown| match &shown.show {
        Show::Model(act) => {
            Some(format!("--clip={}", act.blend().clips().get(session.clip?)?.name()))
        }
        Show::Morph(_) => None,
    }));
    let (steps, mut options) = match &session.subject {
        Subject::Deform { steps, .. } => {
            (steps.iter().map(ToString::to_string).collect(), Vec::new())
        }
        Subject::Morph { points, .. } => (
            Vec::new(),
            vec![
                format!("--points={points}"),
                format!("--look={}", if session.style == Style::Glow { "glow" } else { "solid" }),
            ],
        ),
    };
    let line = |pieces: &[&[String]], verb: &str| {
        Ok(format!(
            "twizzle {verb} {}",
            shlex::try_join(pieces.concat().iter().map(String::as_str))?
        ))
    };
    let (output, time) = (&[output][..], [format!("--time={seconds:.3}")]);
    if product != Product::Model {
        if let (Some(orbit), Some(shown)) = (session.orbit, &session.shown) {
            let zoom = orbit.zoom * shown.framing.radius / orbit.radius;
            options.extend([
                format!("--yaw={:.1}", orbit.yaw.to_degrees()),
                format!("--pitch={:.1}", orbit.pitch.to_degrees()),
                format!("--zoom={zoom:.2}"),
            ]);
        }
        return line(
            &[
                &inputs,
                &steps,
                &pose,
                &options,
                &time[..usize::from(product == Product::Picture)],
                &["-o".to_owned()],
                output,
            ],
            "render",
        );
    }
    let blend =
        || line(&[&inputs, output, &pose, &time[..usize::from(session.clip.is_some())]], "blend");
    match (inputs.len(), pose.is_empty(), steps.is_empty()) {
        (2.., ..) => Err("No command saves one moment of a morph as a model.".into()),
        (_, true, true) => line(&[&inputs, output], "convert"),
        (_, true, false) => line(&[&inputs, output, &steps], "deform"),
        (_, false, true) => blend(),
        (_, false, false) => {
            Ok(format!("{} && {} --force", blend()?, line(&[output, output, &steps], "deform")?))
        }
    }
}
