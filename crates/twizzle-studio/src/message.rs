/// Something to tell the person, which stays until it is dismissed or the next one comes.
#[derive(Clone, Debug, PartialEq)]
pub enum Message {
    Note(String),
    Failure(String),
}

impl Message {
    pub fn note(text: impl ToString) -> Self {
        Self::Note(text.to_string())
    }

    pub fn failure(cause: impl ToString) -> Self {
        Self::Failure(cause.to_string())
    }
}
