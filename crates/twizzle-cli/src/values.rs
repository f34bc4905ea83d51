//! Parsers for values that several commands take.

use std::time::Duration;

use crate::Result;

pub fn seconds(text: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.trim_end_matches('s').parse()?)?)
}

pub fn finite(text: &str) -> Result<f32> {
    Ok(Some(text.parse::<f32>()?)
        .filter(|value| value.is_finite())
        .ok_or("expected a finite number")?)
}
