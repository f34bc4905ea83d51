//! Colours in files that do not say their range.

/// The value of a fully lit channel, given the brightest one. Colours come as fractions, which can
/// overshoot a little, as bytes or as 16-bit words.
pub(super) fn full_scale(channels: impl Iterator<Item = f32>) -> f32 {
    match channels.fold(0.0, f32::max) {
        ..2.0 => 1.0,
        ..=256.0 => 255.0,
        _ => 65535.0,
    }
}
