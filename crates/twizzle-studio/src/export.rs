//! Saving what is on the screen.

use std::path::{Path, PathBuf};

use twizzle::Model;
use twizzle::refine::Refiner;
use twizzle::show::{Pose, Show};
use twizzle_examples::{Background, Result};
use twizzle_gl::{Film, Headless, Shot};
use twizzle_io::Timing;

use crate::document::{Progress, Subject};
use crate::session::Session;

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
    if shown.subject.inputs().iter().any(|input| input.files.contains(&path)) {
        return Err("That file is an input. Choose another name.".into());
    } else if path.exists() && !replace {
        return Err("That file exists. Tick Replace, or choose another name.".into());
    }
    let subject = session.subject.clone();
    let show = shown.show.clone();
    let phase = session.phase;
    let shot = Shot { style: session.style, ..Shot::new(Shot::SIZE, orbit) };
    let shot = if product == Product::Animation { shot.animating(&show) } else { shot };
    let is_posed = session.clip.is_some() || !session.weights.is_empty();
    Ok(Background::start(move |progress| {
        let notices = match product {
            Product::Model => {
                let model =
                    model(&subject, &show, phase, is_posed, &mut |share| progress(0.7 * share))?;
                carry_on(progress, 0.7)?;
                twizzle_io::save(&model, &path)?.notices
            }
            Product::Picture | Product::Animation => {
                film(&show, shot, (product == Product::Picture).then_some(phase), &path, progress)
                    .map(|()| Vec::new())?
            }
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
fn model(
    subject: &Subject,
    show: &Show,
    phase: f64,
    is_posed: bool,
    progress: Progress<'_>,
) -> Result<Model> {
    match (show, subject.model()) {
        (Show::Model(act), Some(model)) => {
            let mut model = model.clone();
            let mut pose = Pose::default();
            if is_posed {
                act.pose_at(phase, &mut pose)?;
                twizzle::Blend::new(&model).pose(&pose.weights, &mut model)?;
            }
            let stack = subject.stack_on(&model)?;
            if !stack.is_empty() {
                Refiner::fit(&model)
                    .subdivide_with_progress(&stack, &mut model, progress)?
                    .deform(&mut model)?;
            }
            Ok(model)
        }
        (Show::Morph(_) | Show::Solid(_), None) => {
            Ok(show.in_between_at(show.loop_length().mul_f64(phase), &mut Default::default())?)
        }
        _ => Err("Wait until the scene is ready.".into()),
    }
}

/// Draws a picture or an animation on a context of its own, so that the window stays alive.
fn film(
    show: &Show,
    shot: Shot,
    still: Option<f64>,
    path: &Path,
    progress: Progress<'_>,
) -> Result {
    let context = Headless::new()?;
    let mut film = Film::new(context.gl(), show, shot)?;
    let mut draw = |phase: f64| -> Result<_> {
        let image = film.frame(phase)?;
        carry_on(progress, phase as f32).map(|()| image)
    };
    if let Some(phase) = still {
        return Ok(twizzle_io::save_image(&draw(phase)?, path)?);
    }
    let timing = Timing::new(show.loop_length(), Timing::RATE)?;
    twizzle_io::save_animation(path, &timing, |frame| draw(timing.phase(frame)))
}
