//! The command line that does what the studio has been set up to do.

use twizzle::show::Show;
use twizzle_examples::Result;
use twizzle_gl::Style;

use crate::document::Subject;
use crate::export::Product;
use crate::session::Session;

/// The `twizzle` command that saves the same, quoted for a POSIX shell. It cannot pan.
pub fn command(session: &Session, product: Product, output: &str) -> Result<String> {
    let plain =
        |path: &str| if path.starts_with('-') { format!("./{path}") } else { path.to_owned() };
    let file = |input: &crate::document::Input| {
        input.files.paths().first().map(|path| plain(&path.to_string_lossy()))
    };
    let inputs: Option<Vec<String>> =
        session.subject.inputs().iter().map(|input| file(input)).collect();
    let inputs = inputs
        .ok_or("A command needs files. Save the built-in shape as a model, and open that.")?;
    let output = plain(output);
    let seconds = session.phase * session.duration().unwrap_or_default().as_secs_f64();
    let mut pose: Vec<String> =
        session.weights.iter().map(|(name, weight)| format!("{name}={weight}")).collect();
    pose.extend(session.shown.iter().filter_map(|shown| match &shown.show {
        Show::Model(act) => {
            Some(format!("--clip={}", act.blend().clips().get(session.clip?)?.name()))
        }
        Show::Morph(_) | Show::Solid(_) => None,
    }));
    let (steps, mut options) = match &session.subject {
        Subject::Deform { steps, .. } => {
            (steps.iter().map(ToString::to_string).collect(), Vec::new())
        }
        Subject::Morph { inputs, detail } if detail.is_surface(inputs) => {
            (Vec::new(), vec![format!("--resolution={}", detail.resolution)])
        }
        Subject::Morph { detail, .. } => (
            Vec::new(),
            vec![
                format!("--points={}", detail.points),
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
    let output = &[output][..];
    let time = [format!("--time={seconds:.3}")];
    if product != Product::Model {
        if let (Some(orbit), Some(shown)) = (session.orbit, &session.shown) {
            let zoom = orbit.zoom * shown.framing.radius / orbit.radius;
            options.extend([
                format!("--yaw={:.1}", (orbit.yaw - shown.show.front_yaw()).to_degrees()),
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
        (2.., ..) => Err("`twizzle morph --time` saves an in-between, but at its first input's size and with no added colours.".into()),
        (_, true, true) => line(&[&inputs, output], "convert"),
        (_, true, false) => line(&[&inputs, output, &steps], "deform"),
        (_, false, true) => blend(),
        (_, false, false) => {
            Ok(format!("{} && {} --force", blend()?, line(&[output, output, &steps], "deform")?))
        }
    }
}
