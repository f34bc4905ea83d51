//! A model as one run of points.

use super::{Model, position_key, weld};
use crate::error::{Result, require};

impl Model {
    /// The points of its one line from end to end or, if it has no lines, its vertices in order. A
    /// closed line ends with its first point again.
    pub(crate) fn polyline(&self) -> Result<Vec<[f32; 3]>> {
        const NAME: &str = "a curve";
        let mut ends = Vec::new();
        for mesh in self.meshes() {
            for line in &mesh.lines {
                let [a, b] = line.map(|vertex| mesh.positions[vertex as usize]);
                if a != b {
                    ends.extend([a, b]);
                }
            }
        }
        if ends.is_empty() {
            require(self.triangle_count() == 0, NAME, "a line or a list of points, not a surface")?;
            return Ok(self.cloud().positions.clone());
        }
        // Segments may come in any order, and run either way.
        let (point_of, count) = weld(ends.len(), |end| position_key(&ends[end]));
        let mut ends_at = vec![Vec::new(); count];
        for (end, &point) in point_of.iter().enumerate() {
            ends_at[point as usize].push(end);
        }
        require(ends_at.iter().all(|ends| ends.len() <= 2), NAME, "a line with no branches")?;
        let loose =
            Vec::from_iter(ends_at.iter().filter(|ends| ends.len() == 1).map(|ends| ends[0]));
        let start = loose.iter().find(|&end| end % 2 == 0).or(loose.first()).copied().unwrap_or(0);
        let mut points = vec![ends[start]];
        let mut next = Some(start);
        while let Some(end) = next {
            let far = end ^ 1;
            points.push(ends[far]);
            next = ends_at[point_of[far] as usize]
                .iter()
                .copied()
                .find(|&end| end != far && end != start);
        }
        require(points.len() == ends.len() / 2 + 1, NAME, "one line, not several")?;
        Ok(points)
    }
}
