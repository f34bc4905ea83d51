//! From a project to clouds: sampling, and matching one cloud to another.

use twizzle::Model;
use twizzle::matching::{Matcher, Quality};
use twizzle::sample::{Sampler, Shape};

use super::watcher::Watcher;
use super::{Project, Result};

impl Project {
    /// The shape as the points that the export asks for. If it asks for none, a model stays as it is.
    pub(super) fn sampled(&self, shape: Shape, watcher: &mut dyn Watcher) -> Result<Model> {
        match (self.export.points, shape) {
            (Some(points), shape) => Ok(Sampler::new(points)
                .with_seed(self.export.seed)
                .with_fit(self.export.fit)
                .sample_with_progress(&shape, |share| watcher.progress("sampling", share))?),
            (None, Shape::Model(model)) => Ok(model),
            (None, _) => Err("a picture has no points until it is sampled".into()),
        }
    }

    /// The second input's points, in the order that pairs them with the first's.
    pub(super) fn matched(
        &self,
        mut shapes: Vec<Shape>,
        quality: Quality,
        watcher: &mut dyn Watcher,
    ) -> Result<Model> {
        self.deform_first(&mut shapes, watcher)?;
        let [first, second] = <[Shape; 2]>::try_from(shapes)
            .map_err(|all| format!("a match needs two shapes, and there are {}", all.len()))?;
        let first = self.sampled(first, watcher)?.to_cloud();
        let second = self.sampled(second, watcher)?;
        let cloud = second.to_cloud();
        let matcher = Matcher::new().with_quality(quality).with_seed(self.export.seed);
        let order = matcher.pair_with_progress(first.positions(), cloud.positions(), |share| {
            watcher.progress("matching", share)
        })?;
        Ok(second.with_only(cloud.select(order.indices())?))
    }
}
