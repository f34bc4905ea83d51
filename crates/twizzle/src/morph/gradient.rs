//! Colours for shapes that have none, so that a morph shows what goes where.

use crate::Model;

/// Bottom and top colours, for the shapes in turn.
const GRADIENTS: [[[f32; 3]; 2]; 4] = [
    [[0.16, 0.36, 1.0], [0.3, 1.0, 0.85]],
    [[0.95, 0.16, 0.45], [1.0, 0.8, 0.25]],
    [[0.45, 0.22, 0.95], [1.0, 0.55, 0.85]],
    [[0.05, 0.62, 0.45], [0.85, 1.0, 0.35]],
];

/// Colours the vertices by their height, for the shape of this number.
pub(super) fn paint(model: &mut Model, number: usize) {
    let Some(bounds) = model.bounds() else { return };
    let [bottom, top] = GRADIENTS[number % GRADIENTS.len()];
    let axis = model.up.axis();
    let color = |point: &[f32; 3]| {
        let height = (point[axis] - bounds.min[axis]) / bounds.size()[axis].max(f32::MIN_POSITIVE);
        let [red, green, blue] =
            [0, 1, 2].map(|i| super::formula::between(bottom[i], top[i], height));
        [red, green, blue, 1.0]
    };
    for part in &mut model.parts {
        part.mesh.colors = part.mesh.positions.iter().map(color).collect();
    }
}
