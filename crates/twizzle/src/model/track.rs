//! Animations of morph weights, as a file has them.

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "worker", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Interpolation {
    Step,
    Linear,
    Cubic,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "worker", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Animation {
    pub name: String,
    /// Its place among its file's animations, unless it came from another model.
    pub number: Option<usize>,
    /// Where two drive one target, the later wins.
    pub tracks: Vec<Track>,
}

/// The weights of one node's targets over time.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "worker", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Track {
    /// `None` stands for all the parts that have no node.
    pub node: Option<usize>,
    /// It is no longer as the file has it.
    pub is_edited: bool,
    pub targets: Vec<String>,
    pub interpolation: Interpolation,
    /// The keys' times in seconds. There is at least one, and they never fall.
    pub times: Vec<f32>,
    /// A row for each time or, if cubic, three: the slope in, the value and the slope out.
    pub values: Vec<f32>,
}

impl Track {
    /// A track of other targets, each with the keys of the one here that is given by its number.
    pub fn with_columns(&self, columns: Vec<(String, usize)>) -> Self {
        let mut values = Vec::new();
        for row in self.values.chunks(self.targets.len().max(1)) {
            values.extend(columns.iter().map(|&(_, column)| row[column]));
        }
        let targets = columns.into_iter().map(|(name, _)| name).collect();
        Self { targets, values, is_edited: true, times: self.times.clone(), ..*self }
    }
    /// Each target's weight at `time`, as glTF's Appendix C defines it. The ends hold.
    pub fn sample(&self, time: f32) -> impl Iterator<Item = f32> {
        let last = self.times.len() - 1;
        let width = self.targets.len();
        let next = self.times.partition_point(|&key| key <= time);
        let before = next.saturating_sub(1);
        let after = next.min(last);
        let span = self.times[after] - self.times[before];
        let t = if before == after { 0.0 } else { (time - self.times[before]) / span };
        (0..width).map(move |target| {
            let row = |row: usize| self.values[row * width + target];
            match self.interpolation {
                Interpolation::Step => row(before),
                Interpolation::Linear => row(before) * (1.0 - t) + row(after) * t,
                Interpolation::Cubic => {
                    let arrived = t * t * (3.0 - 2.0 * t);
                    let left = 1.0 - t;
                    let slopes =
                        row(3 * before + 2) * t * left * left - row(3 * after) * t * t * left;
                    row(3 * before + 1) * (1.0 - arrived)
                        + row(3 * after + 1) * arrived
                        + span * slopes
                }
            }
        })
    }
}
