//! The context that every GL call goes through.

use std::ops::Deref;
use std::sync::Arc;

use crate::error::Result;
#[cfg(feature = "headless")]
use crate::headless::Owner;

/// The caller's context. One that a `Headless` made is kept alive, and is made current whenever
/// it is used. Any other is the caller's to keep current.
#[derive(Clone)]
pub(crate) struct Gl {
    context: Arc<glow::Context>,
    #[cfg(feature = "headless")]
    owner: Option<std::rc::Rc<Owner>>,
}

impl Gl {
    pub fn new(context: &Arc<glow::Context>) -> Result<Self> {
        Ok(Self {
            context: context.clone(),
            #[cfg(feature = "headless")]
            owner: Owner::of(context)?,
        })
    }
}

impl Deref for Gl {
    type Target = glow::Context;

    fn deref(&self) -> &glow::Context {
        #[cfg(feature = "headless")]
        if let Some(owner) = &self.owner {
            owner.make_current();
        }
        &self.context
    }
}
