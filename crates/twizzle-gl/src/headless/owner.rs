//! Finds the EGL context behind a `glow::Context`, which does not know its own.

use std::cell::RefCell;
use std::rc::{self, Rc};
use std::sync::{self, Arc, Mutex, PoisonError};

use super::{Api, egl};
use crate::error::{Error, Result};

/// Every headless `glow::Context` that anyone still holds, on any thread.
static HEADLESS: Mutex<Vec<sync::Weak<glow::Context>>> = Mutex::new(Vec::new());

thread_local! {
    static OWNERS: RefCell<Vec<rc::Weak<Owner>>> = const { RefCell::new(Vec::new()) };
}

/// A headless context, and its functions.
pub(crate) struct Owner {
    pub(super) gl: Arc<glow::Context>,
    context: egl::Context,
}

impl Owner {
    pub(super) fn new(api: Api) -> Result<Rc<Self>> {
        let has_own_current = Self::on_this_thread().iter().any(|owner| owner.context.is_current());
        let (context, gl) = egl::Context::new(api, has_own_current)?;
        let owner = Rc::new(Self { gl: gl.into(), context });
        let mut all = HEADLESS.lock().unwrap_or_else(PoisonError::into_inner);
        all.retain(|gl| gl.strong_count() > 0);
        all.push(Arc::downgrade(&owner.gl));
        OWNERS.with_borrow_mut(|owners| {
            owners.retain(|owner| owner.strong_count() > 0);
            owners.push(Rc::downgrade(&owner));
        });
        Ok(owner)
    }

    /// `None` for a context that is not headless.
    pub fn of(gl: &Arc<glow::Context>) -> Result<Option<Rc<Self>>> {
        let all = HEADLESS.lock().unwrap_or_else(PoisonError::into_inner);
        if !all.iter().any(|known| known.as_ptr() == Arc::as_ptr(gl)) {
            return Ok(None);
        }
        let owner = Self::on_this_thread().into_iter().find(|owner| Arc::ptr_eq(&owner.gl, gl));
        owner
            .map(Some)
            .ok_or(Error::Context("its Headless has been dropped, or is on another thread"))
    }

    pub fn make_current(&self) {
        if !self.context.is_current() {
            self.context.make_current();
        }
    }

    fn on_this_thread() -> Vec<Rc<Self>> {
        OWNERS.with_borrow(|owners| owners.iter().filter_map(rc::Weak::upgrade).collect())
    }
}
