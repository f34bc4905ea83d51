use twizzle::formats::Format;
use twizzle_io::project::Project;

/// What the person is choosing files for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// A project, a model, or shapes to morph.
    Open,
    /// The same, but they join the work: a model keeps the steps, and a morph takes them in.
    Drop,
    AddShapes,
    /// What takes the place of a file that cannot be opened.
    Find,
    /// The curve of the step with this number.
    Curve(usize),
    TransferFrom,
    AddTarget,
    /// Any file in a folder that models may take their textures and buffers from.
    Assets,
    SaveProject,
    Export,
}

impl Purpose {
    /// The extensions of the files that suit it.
    pub fn extensions(self) -> Vec<&'static str> {
        let models = Format::ALL.iter().map(|&(_, extension)| extension);
        let pictures = ["png", "jpg", "jpeg", "webp"];
        match self {
            Self::Open | Self::Drop => models.chain(pictures).chain([Project::EXTENSION]).collect(),
            Self::AddShapes | Self::Find => models.chain(pictures).collect(),
            Self::Curve(_) | Self::TransferFrom | Self::AddTarget => models.collect(),
            Self::Assets => pictures.into_iter().chain(["bin", "mtl"]).collect(),
            Self::SaveProject => vec![Project::EXTENSION],
            Self::Export => models.chain(["png", "apng", "gif"]).collect(),
        }
    }
}
