//! Deformer steps, for every command that takes them.

use twizzle::deform::{Extent, Step};
use twizzle::{Deformer, Model};

use crate::Result;
use crate::terminal::say;

pub const HELP: &str = "\
A step is KIND:AMOUNT[,KEY=VALUE...]. Steps apply first to last.
  twist:DEGREES    turn about the axis
  bend:DEGREES     curl the axis
  taper:AMOUNT     widen along it: -1 comes to a point, 1 doubles the end
  stretch:AMOUNT   lengthen and keep the volume: 0.5 is half as long again, -0.5 squashes to half
  wave:HEIGHT      a sine along the axis, like a flag
  ripple:HEIGHT    a sine in rings round the axis, like a pond
  lattice:AMOUNT   pull space by a grid of control points round the model

Keys. Their defaults and percentages mean the model as the steps before have left it, and what
was chosen is printed. Steps whose percentage ranges lie side by side each act on their own part.
  axis=, toward=   x, y, z, -x... or X/Y/Z; toward is the side that a bend or wave goes to
  range=LO..HI     the stretch of the axis to deform, in the model's coordinates or as 25%..75%
  origin=X/Y/Z     a point on the axis, whose cross-section stays put, except under a wave
  wavelength=, phase=DEGREES            for wave and ripple
  size=X/Y/Z, move=I/J/K/DX/DY/DZ       for lattice; each move shifts one point, counted from 0
  sphere=X/Y/Z/RADIUS, box=X0/Y0/Z0/X1/Y1/Z1, soft=DISTANCE    limit it to a soft region
  weights=NAME     limit it by a vertex property with values from 0 to 1

A HEIGHT, a wavelength and soft may be a percentage of the model, as in wave:5%.";

/// Places each step on the model, and says what was chosen.
pub fn place(steps: &[Step], model: &Model, extent: Extent) -> Result<Vec<Deformer>> {
    let (stack, chosen) = Step::place_all(steps, model, extent)?;
    for step in chosen {
        say(step);
    }
    Ok(stack)
}
