use std::rc::Rc;
use std::sync::{Arc, Weak};

use crate::error::Result;

/// What was uploaded for each shared value, for as long as the program keeps that value.
pub(crate) struct Cache<K: ?Sized, V>(Vec<(Weak<K>, Rc<V>)>);

impl<K: ?Sized, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K: ?Sized, V> Cache<K, V> {
    /// Frees what was uploaded for values that are gone.
    pub fn prune(&mut self) {
        self.0.retain(|(known, _)| known.strong_count() > 0);
    }

    pub fn get(
        &mut self,
        key: Option<&Arc<K>>,
        upload: impl FnOnce(&K) -> Result<V>,
    ) -> Result<Option<Rc<V>>> {
        self.prune();
        let Some(key) = key else { return Ok(None) };
        if let Some((_, uploaded)) =
            self.0.iter().find(|(known, _)| std::ptr::addr_eq(known.as_ptr(), Arc::as_ptr(key)))
        {
            return Ok(Some(uploaded.clone()));
        }
        let uploaded = Rc::new(upload(key)?);
        self.0.push((Arc::downgrade(key), uploaded.clone()));
        Ok(Some(uploaded))
    }
}
