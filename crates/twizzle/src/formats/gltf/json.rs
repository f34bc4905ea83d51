//! JSON values that know where in the document they are.

use serde_json::Value;

use crate::formats::error::{Place, ReadError, Result};

#[derive(Clone)]
pub(super) struct Item<'a> {
    root: &'a Value,
    /// Null where the document has nothing.
    pub value: &'a Value,
    path: String,
}

impl<'a> Item<'a> {
    pub fn root(root: &'a Value) -> Self {
        Self { root, value: root, path: String::new() }
    }

    /// An entry of one of the document's own lists, such as `accessors`.
    pub fn entry(&self, list: &str, index: usize) -> Self {
        Self::root(self.root).get(list).at(index)
    }

    pub fn get(&self, key: &str) -> Self {
        let dot = if self.path.is_empty() { "" } else { "." };
        Self {
            root: self.root,
            value: &self.value[key],
            path: format!("{}{dot}{}", self.path, key.escape_debug()),
        }
    }

    pub fn at(&self, index: usize) -> Self {
        Self { root: self.root, value: &self.value[index], path: format!("{}[{index}]", self.path) }
    }

    pub fn extension(&self, name: &str) -> Option<Self> {
        (!self.value["extensions"][name].is_null()).then(|| self.get("extensions").get(name))
    }

    pub fn optional(&self, key: &str) -> Option<Self> {
        (!self.value[key].is_null()).then(|| self.get(key))
    }

    pub fn items(&self) -> impl ExactSizeIterator<Item = Self> + use<'a> {
        let list = self.clone();
        (0..self.value.as_array().map_or(0, Vec::len)).map(move |index| list.at(index))
    }

    pub fn members(&self) -> impl Iterator<Item = (&'a str, Self)> + use<'a> {
        let object = self.clone();
        self.value
            .as_object()
            .into_iter()
            .flatten()
            .map(move |(key, _)| (key.as_str(), object.get(key)))
    }

    pub fn error(&self, cause: impl std::fmt::Display) -> ReadError {
        if self.path.is_empty() { Place::File } else { Place::Item(self.path.clone()) }.error(cause)
    }

    pub fn text(&self) -> &'a str {
        self.value.as_str().unwrap_or_default()
    }

    pub fn whole(&self) -> Result<usize> {
        // Some exporters write 3.0, and the specification allows it.
        let number = self
            .value
            .as_f64()
            .filter(|number| number.fract() == 0.0 && (0.0..=1e15).contains(number));
        number
            .map(|number| number as usize)
            .ok_or_else(|| self.error("expected a whole number, zero or more"))
    }

    pub fn whole_or(&self, key: &str, default: usize) -> Result<usize> {
        self.optional(key).map_or(Ok(default), |item| item.whole())
    }

    pub fn number(&self) -> Result<f64> {
        self.value
            .as_f64()
            .filter(|&number| (number as f32).is_finite())
            .ok_or_else(|| self.error("expected a finite number"))
    }

    pub fn numbers_or<const N: usize>(&self, key: &str, default: [f64; N]) -> Result<[f64; N]> {
        let Some(list) = self.optional(key) else { return Ok(default) };
        let numbers = list.items().map(|item| item.number()).collect::<Result<Vec<_>>>()?;
        numbers.try_into().map_err(|_| list.error(format!("expected {N} numbers")))
    }

    /// This as an index into one of the document's lists.
    pub fn index_into(&self, list: &str) -> Result<usize> {
        let index = self.whole()?;
        if self.root[list][index].is_object() {
            Ok(index)
        } else {
            Err(self.error(format!("there is no {list}[{index}]")))
        }
    }

    /// The entry of that list which this is the index of.
    pub fn follow(&self, list: &str) -> Result<Self> {
        Ok(self.entry(list, self.index_into(list)?))
    }
}

/// The index that a value holds, if it holds one.
pub(super) fn index(value: &Value) -> Option<usize> {
    value.as_f64().map(|index| index as usize)
}

/// A member of an object, to be changed. Whatever is not an object becomes one.
pub(super) fn member<'a>(object: &'a mut Value, key: &str) -> &'a mut Value {
    if !object.is_object() {
        *object = Value::Object(Default::default());
    }
    &mut object[key]
}

pub(super) fn remove(object: &mut Value, key: &str) -> Option<Value> {
    object.as_object_mut()?.remove(key)
}

/// Takes an extension off an object, and leaves no empty `extensions` behind.
pub(super) fn remove_extension(object: &mut Value, name: &str) -> Option<Value> {
    let extensions = object.get_mut("extensions")?;
    let removed = remove(extensions, name);
    if extensions.as_object().is_some_and(|rest| rest.is_empty()) {
        remove(object, "extensions");
    }
    removed
}

/// The items of a list in an object, to be changed.
pub(super) fn list_mut<'a>(object: &'a mut Value, key: &str) -> &'a mut [Value] {
    object.get_mut(key).and_then(Value::as_array_mut).map_or(&mut [], Vec::as_mut_slice)
}

/// Adds to a list in an object, and returns the new item's index.
pub(super) fn push(object: &mut Value, key: &str, item: impl Into<Value>) -> usize {
    let slot = member(object, key);
    let mut list = if let Value::Array(list) = slot.take() { list } else { Vec::new() };
    list.push(item.into());
    let index = list.len() - 1;
    *slot = Value::Array(list);
    index
}

/// The items of a list, or none if it is no list.
pub(super) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The items of the list at a JSON pointer, to be changed.
pub(super) fn list_at<'a>(json: &'a mut Value, pointer: &str) -> &'a mut [Value] {
    json.pointer_mut(pointer).and_then(Value::as_array_mut).map_or(&mut [], Vec::as_mut_slice)
}

/// The members of an object, to be changed.
pub(super) fn members_mut(object: Option<&mut Value>) -> impl Iterator<Item = &mut Value> {
    object.and_then(Value::as_object_mut).into_iter().flat_map(|object| object.values_mut())
}
