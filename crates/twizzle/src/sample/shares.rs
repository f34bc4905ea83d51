use super::rng::Rng;

/// Deals candidates out to items in proportion to their weights, with no luck in how many each gets.
pub(super) struct Shares {
    running_totals: Vec<f64>,
    /// The whole is cut into equal steps. This has the first item that ends in or after each.
    starts: Vec<usize>,
    steps_per_weight: f64,
}

impl Shares {
    /// `None` if nothing has any weight.
    pub fn new(weights: impl Iterator<Item = f64>) -> Option<Self> {
        let running_totals: Vec<f64> = weights
            .scan(0.0, |sum, weight| {
                *sum += weight;
                Some(*sum)
            })
            .collect();
        let total = *running_totals.last().filter(|&&total| total > 0.0)?;
        let steps_per_weight = running_totals.len() as f64 / 2.0 / total;
        let mut starts = Vec::new();
        for (item, sum) in running_totals.iter().enumerate() {
            starts.resize((sum * steps_per_weight) as usize + 1, item);
        }
        starts.push(running_totals.len());
        Some(Self { running_totals, starts, steps_per_weight })
    }

    pub fn item(&self, candidate: u32, candidates: usize, rng: &mut Rng) -> usize {
        let total = self.running_totals[self.running_totals.len() - 1];
        let place = (f64::from(candidate) + f64::from(rng.fraction())) / candidates as f64 * total;
        let step = (place * self.steps_per_weight) as usize;
        let near = &self.running_totals[self.starts[step]..self.starts[step + 1]];
        self.starts[step] + near.partition_point(|&sum| sum <= place && sum < total)
    }
}
