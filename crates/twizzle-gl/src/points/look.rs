//! How points look.

use twizzle::nalgebra::Point3;

use crate::View;

/// Every driver can draw a point this wide.
pub(super) const WIDEST: f32 = 63.0;

/// A look that sizes and exposes itself, whatever the number of points and pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    /// Lit discs, which a dense cloud joins into a solid.
    #[default]
    Solid,
    /// Glowing particles with trails.
    Glow,
}

/// Exactly how points are drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Look {
    /// Plain, depth-tested squares, as in the lesson.
    Flat {
        /// Their width in pixels.
        size: f32,
    },
    /// Soft lights that add up. They ignore depth.
    Glow {
        /// Their width in pixels. At 1 each lights a single pixel.
        size: f32,
    },
    /// Lit, depth-tested discs.
    Discs {
        /// Their radius, in the shapes' own units.
        radius: f32,
    },
}

/// One drawing of all the points. Several at nearby times make a trail.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layer {
    /// The morph's time, from 0 to 1.
    pub t: f32,
    /// Multiplies the points' sRGB colours.
    pub tint: [f32; 3],
}

pub(super) const TRAIL: usize = 5;

impl Style {
    /// The look and the layers for points that are `spacing` apart.
    pub(super) fn resolve(
        self,
        view: &View,
        t: f32,
        spacing: f32,
        middle: [f32; 3],
    ) -> (Look, [Layer; TRAIL], usize) {
        let mut layers = [Layer { t, tint: [1.0; 3] }; TRAIL];
        if self == Self::Solid {
            return (Look::Discs { radius: spacing }, layers, 1);
        }
        // The clip-space w is the distance in perspective, and otherwise 1.
        let distance =
            (view.projection * view.model_view * Point3::from(middle).to_homogeneous()).w;
        let height = view.size[1] as f32;
        let spacing = spacing * view.scale();
        let apart =
            spacing * view.projection[(1, 1)].abs() * height / 2.0 / distance.abs().max(1e-30);
        // Sparse points are drawn as sparks of full brightness, and dense ones share the light out.
        let size = if apart < 0.6 {
            1.0
        } else {
            (2.8 * apart).clamp(3.0, (height / 30.0).clamp(8.0, WIDEST))
        };
        let lit_area = if size == 1.0 { 1.0 } else { 0.164 * size * size };
        let brightness = if apart > 0.0 { (0.66 * apart * apart / lit_area).min(1.0) } else { 1.0 };
        if !(t > 0.0 && t < 1.0) {
            layers[0].tint = [brightness; 3];
            return (Look::Glow { size }, layers, 1);
        }
        // The trail shares one point's light, and shrinks to nothing at both ends, so nothing flashes.
        let length = 0.05 * (8.0 * t.min(1.0 - t)).min(1.0);
        for ((age, layer), share) in
            layers.iter_mut().enumerate().zip([0.4, 0.24, 0.17, 0.12, 0.07])
        {
            *layer =
                Layer { t: t - length * age as f32 / TRAIL as f32, tint: [brightness * share; 3] };
        }
        (Look::Glow { size }, layers, TRAIL)
    }
}
