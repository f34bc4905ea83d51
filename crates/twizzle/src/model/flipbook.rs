use super::Model;

/// An animation whose mesh changes: models that are shown one at a time, each moved by its morph
/// targets meanwhile. It is how a morph leaves twizzle, since any glTF viewer can play it.
///
/// A sequence's `flipbook` method makes one, and `twizzle_io::save_flipbook` saves it.
#[derive(Clone, Debug, Default)]
pub struct Flipbook {
    pub(crate) pages: Vec<Page>,
    /// When each showing starts, in seconds, and its page. The times rise, from zero.
    pub(crate) showings: Vec<(f32, usize)>,
    pub(crate) duration: f32,
}

#[derive(Clone, Debug)]
pub(crate) struct Page {
    /// If it has keys, it has one part.
    pub model: Model,
    /// Rising times, each with a weight for every target. Weights change linearly between them.
    pub keys: Vec<(f32, Vec<f32>)>,
}

impl Flipbook {
    /// What its animation is called in a file.
    pub const NAME: &str = "morph";
    /// Its models, each once.
    pub fn models(&self) -> impl Iterator<Item = &Model> {
        self.pages.iter().map(|page| &page.model)
    }

    /// How long it plays, in seconds.
    pub fn duration(&self) -> f32 {
        self.duration
    }

    /// Adds a page, and returns its number.
    pub(crate) fn add(&mut self, model: Model) -> usize {
        self.pages.push(Page { model, keys: Vec::new() });
        self.pages.len() - 1
    }

    /// Shows a page from `time` on, in place of any that would have no time to be seen.
    pub(crate) fn show(&mut self, time: f32, page: usize) {
        self.showings.retain(|showing| showing.0 < time);
        self.showings.push((time, page));
    }

    /// Sets a page's weights at a time, unless it has a key that late already.
    pub(crate) fn set_weights(&mut self, page: usize, time: f32, weights: Vec<f32>) {
        let keys = &mut self.pages[page].keys;
        if keys.last().is_none_or(|last| last.0 < time) {
            keys.push((time, weights));
        }
    }
}
