//! What a step's keys can be set to.

/// A number as it stands, or a percentage of the model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Length {
    /// In the model's own units, or in none.
    Plain(f64),
    /// Of the model's extent along the axis or, where a step has none, of its longest side. For an
    /// amount that is no distance, it is simply hundredths.
    Percent(f64),
}

/// The value of one of a step's keys. Its [`Form`](super::Form) says which variant it takes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// One number.
    Length(Length),
    /// A direction, a place, or any other short list.
    Numbers(Vec<f64>),
    /// Both ends of a stretch of the axis, as values of `p·axis`.
    Range([Length; 2]),
    /// Control points by their indices, each with its offset.
    Moves(Vec<([usize; 3], [f64; 3])>),
    /// Places in the file's coordinates.
    Points(Vec<[f64; 3]>),
    /// A name.
    Name(String),
}

/// The keys that have been given, with their values.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Values(Vec<(&'static str, Value)>);

impl Values {
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.0.iter().find(|given| given.0 == key).map(|given| &given.1)
    }

    /// They are kept in the order of their names, so that equal steps compare equal.
    pub fn set(&mut self, key: &'static str, value: Option<Value>) {
        self.0.retain(|given| given.0 != key);
        if let Some(value) = value {
            self.0.insert(self.0.partition_point(|given| given.0 < key), (key, value));
        }
    }
}
