/// Why a [`Step`](super::Step) cannot be used.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum StepError {
    /// It is mistyped. The message shows the right form.
    Syntax(String),
    /// The model lacks its `weights`. The message lists what the vertices do have.
    Weights(String),
    /// One step of a stack is at fault.
    InStack {
        /// The step, as it would be typed.
        step: String,
        /// What is wrong with it.
        cause: Box<Self>,
    },
    /// Its numbers are out of range, or do not suit the model.
    Geometry(crate::Error),
}

impl std::fmt::Display for StepError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Syntax(message) | Self::Weights(message) => f.write_str(message),
            Self::InStack { step, cause } => write!(f, "{step}: {cause}"),
            Self::Geometry(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for StepError {}

impl From<crate::Error> for StepError {
    fn from(error: crate::Error) -> Self {
        Self::Geometry(error)
    }
}
