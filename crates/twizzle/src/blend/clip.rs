use super::Weights;
use crate::error::{Result, require, require_all_finite, require_length};
use crate::model::Track;

/// An animation of weights, from a glTF.
#[derive(Clone, Debug)]
pub struct Clip {
    pub(super) name: String,
    /// Each with the slot of each of its targets that the model still has.
    pub(super) tracks: Vec<(Track, Vec<Option<usize>>)>,
    pub(super) slot_count: usize,
}

impl Clip {
    /// Its name. An unnamed one is called by its number in the file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The time of its last key, in seconds.
    pub fn duration(&self) -> f32 {
        self.tracks
            .iter()
            .filter_map(|(track, _)| track.times.last())
            .fold(0.0, |latest, time| time.max(latest))
    }

    /// Sets the weights that it animates to their values after `seconds`, and leaves the others.
    /// Before its first key and after its last, it holds still.
    pub fn sample(&self, seconds: f32, weights: &mut Weights) -> Result<()> {
        require(!seconds.is_nan(), "the time", "a number")?;
        require_length("weights", self.slot_count, weights.slots.len())?;
        for (track, slots) in &self.tracks {
            for (slot, weight) in slots
                .iter()
                .zip(track.sample(seconds))
                .filter_map(|(slot, weight)| Some(((*slot)?, weight)))
            {
                require_all_finite("animated weight", &[[weight]])?;
                weights.slots[slot] = weight;
            }
        }
        weights.express();
        Ok(())
    }
}
