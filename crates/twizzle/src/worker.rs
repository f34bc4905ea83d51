//! Passes a [`Show`](crate::show::Show) or a [`Model`](crate::Model) from one web worker to another,
//! which shares no memory with it.
//!
//! This feature gives those types serde's traits. The data is only for another copy of the very same
//! build: it is not checked, and it leaves out what only saving needs. Never store it.

use std::any::Any;
use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

thread_local! {
    /// The number of each shared value that has been written, by its address.
    static WRITTEN: RefCell<HashMap<usize, usize>> = RefCell::default();
    static READ: RefCell<HashMap<usize, Arc<dyn Any + Send + Sync>>> = RefCell::default();
}

/// Runs the writing or the reading of one message. What is shared within it is sent once, and is
/// shared again afterwards.
pub fn message<R>(work: impl FnOnce() -> R) -> R {
    let result = work();
    WRITTEN.take();
    READ.take();
    result
}

/// For `#[serde(with)]` on an `Arc`.
pub(crate) mod shared {
    use super::*;

    pub fn serialize<T: Serialize, S: Serializer>(
        value: &Arc<T>,
        out: S,
    ) -> Result<S::Ok, S::Error> {
        let (number, is_new) = WRITTEN.with_borrow_mut(|written| {
            let next = written.len();
            let number = *written.entry(Arc::as_ptr(value).addr()).or_insert(next);
            (number, number == next)
        });
        (number, is_new.then_some(&**value)).serialize(out)
    }

    pub fn deserialize<'de, T, D>(from: D) -> Result<Arc<T>, D::Error>
    where
        T: DeserializeOwned + Send + Sync + 'static,
        D: Deserializer<'de>,
    {
        let (number, value) = <(usize, Option<T>)>::deserialize(from)?;
        let shared = READ.with_borrow_mut(|read| {
            read.extend(value.map(|value| (number, Arc::new(value) as _)));
            read.get(&number)?.clone().downcast().ok()
        });
        shared.ok_or_else(|| D::Error::custom("a shared value is missing"))
    }
}

/// Likewise, on two of them.
pub(crate) mod shared_pair {
    use super::*;

    #[derive(Serialize, Deserialize)]
    #[serde(bound = "T: Serialize + DeserializeOwned + Send + Sync + 'static")]
    struct Shared<T>(#[serde(with = "shared")] Arc<T>);

    pub fn serialize<T, S: Serializer>(pair: &[Arc<T>; 2], out: S) -> Result<S::Ok, S::Error>
    where
        T: Serialize + DeserializeOwned + Send + Sync + 'static,
    {
        pair.clone().map(Shared).serialize(out)
    }

    pub fn deserialize<'de, T, D: Deserializer<'de>>(from: D) -> Result<[Arc<T>; 2], D::Error>
    where
        T: Serialize + DeserializeOwned + Send + Sync + 'static,
    {
        <[Shared<T>; 2]>::deserialize(from).map(|pair| pair.map(|shared| shared.0))
    }
}

/// For `#[serde(with)]` on a long list of plain numbers, which then goes as one block of bytes.
pub(crate) mod block {
    use super::*;

    pub fn serialize<T: bytemuck::Pod, S: Serializer>(
        items: &[T],
        out: S,
    ) -> Result<S::Ok, S::Error> {
        out.serialize_bytes(bytemuck::cast_slice(items))
    }

    pub fn deserialize<'de, T: bytemuck::Pod, D: Deserializer<'de>>(
        from: D,
    ) -> Result<Vec<T>, D::Error> {
        <&[u8]>::deserialize(from).map(bytemuck::pod_collect_to_vec)
    }
}
