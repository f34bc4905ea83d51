//! What a PLY's header said about its vertices, kept so that saving can say the same.

use super::header::Element;
use crate::Model;
use crate::model::NumberType;

pub(super) struct Layout {
    /// The name and type of each vertex property, in order.
    pub properties: Vec<(String, NumberType)>,
    /// Which of those were read as each standard value, under the names that we write.
    pub standard: Vec<(&'static str, usize)>,
    /// The values of full colour and full alpha.
    pub color_scales: [f32; 2],
}

impl Layout {
    pub fn new(
        vertex: &Element,
        standard: Vec<(&'static str, usize)>,
        color_scales: [f32; 2],
    ) -> Self {
        let properties = vertex.properties.iter().map(|it| (it.name.clone(), it.kind)).collect();
        Self { properties, standard, color_scales }
    }

    /// The layout of the PLY that a model was read from.
    pub fn of(model: &Model) -> Option<&Self> {
        model.document.as_ref()?.downcast_ref()
    }

    /// The file's own name and type for a standard value.
    pub fn property(&self, standard: &str) -> Option<&(String, NumberType)> {
        self.standard
            .iter()
            .find(|known| known.0 == standard)
            .map(|known| &self.properties[known.1])
    }

    /// A property's place in the file. New ones go last.
    pub fn rank(&self, name: &str) -> usize {
        self.properties.iter().position(|known| known.0 == name).unwrap_or(usize::MAX)
    }
}
