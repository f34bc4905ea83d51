use std::borrow::Cow;
use std::io::{self, Write};

#[cfg(feature = "gltf")]
use super::gltf::{self, Container};
use super::points::{self, Style};
use super::{Attachments, Companions, ReadError, condense_notices, obj, ply, stl};
use crate::Model;

/// A kind of model file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Wavefront OBJ, with its MTL materials.
    Obj,
    /// Stanford PLY. It is written as binary little-endian.
    Ply,
    /// STL. It is written as binary, unless only text can hold a far-off model's digits.
    Stl,
    /// A point list, separated by spaces. All four point lists are read alike.
    Xyz,
    /// A point list in Leica's layout: a count, then position, intensity and colour.
    Pts,
    /// A point list with commas and column names.
    Csv,
    /// A point list in the layout of NeHe's lesson: `Vertices: N`, then positions.
    Txt,
    /// glTF 2.0 as JSON with companion files. All three glTF kinds are read alike.
    #[cfg(feature = "gltf")]
    Gltf,
    /// glTF 2.0 in one binary file.
    #[cfg(feature = "gltf")]
    Glb,
    /// A VRM avatar. Only a model that was read from one can be written as one.
    #[cfg(feature = "gltf")]
    Vrm,
}

/// A model, and what a person should know about how it was read.
#[derive(Clone, Debug)]
pub struct Loaded {
    /// The model.
    pub model: Model,
    /// What was left out or had to be assumed, a sentence each.
    pub notices: Vec<String>,
}

impl Format {
    /// Every format, with its extension.
    pub const ALL: &[(Self, &str)] = &[
        (Self::Obj, "obj"),
        (Self::Ply, "ply"),
        (Self::Stl, "stl"),
        #[cfg(feature = "gltf")]
        (Self::Gltf, "gltf"),
        #[cfg(feature = "gltf")]
        (Self::Glb, "glb"),
        #[cfg(feature = "gltf")]
        (Self::Vrm, "vrm"),
        (Self::Xyz, "xyz"),
        (Self::Pts, "pts"),
        (Self::Csv, "csv"),
        (Self::Txt, "txt"),
    ];

    /// The format with this extension, which has no dot and may be in any case.
    pub fn from_extension(extension: &str) -> Option<Self> {
        Self::ALL
            .iter()
            .find(|(_, known)| known.eq_ignore_ascii_case(extension))
            .map(|&(format, _)| format)
    }

    /// Reads a whole file. `companions` supplies any others that it names.
    pub fn read(self, bytes: &[u8], companions: &mut dyn Companions) -> Result<Loaded, ReadError> {
        let Loaded { model, notices } = match self {
            Self::Obj => obj::read(bytes, companions),
            Self::Ply => ply::read(bytes, companions),
            Self::Stl => stl::read(bytes),
            Self::Xyz | Self::Pts | Self::Csv | Self::Txt => points::read(bytes),
            #[cfg(feature = "gltf")]
            Self::Gltf | Self::Glb | Self::Vrm => gltf::read(bytes, companions),
        }?;
        Ok(Loaded { model, notices: condense_notices(notices) })
    }

    /// Whether it can hold morph targets. A model goes into any other format in its
    /// [default pose](Model::in_default_pose).
    pub fn holds_targets(self) -> bool {
        match self {
            Self::Obj | Self::Ply | Self::Stl | Self::Xyz | Self::Pts | Self::Csv | Self::Txt => {
                false
            }
            #[cfg(feature = "gltf")]
            Self::Gltf | Self::Glb | Self::Vrm => true,
        }
    }

    /// Writes all of the model that this format can hold, and returns a sentence for what it can't.
    pub fn write(
        self,
        model: &Model,
        out: &mut dyn Write,
        attachments: &mut dyn Attachments,
    ) -> io::Result<Vec<String>> {
        let posed =
            if self.holds_targets() { Cow::Borrowed(model) } else { model.in_default_pose() };
        let was_posed = matches!(posed, Cow::Owned(_));
        let model = &*posed;
        let mut notices = match self {
            Self::Obj => obj::write(model, out, attachments),
            Self::Ply => ply::write(model, out, attachments),
            Self::Stl => stl::write(model, out),
            Self::Xyz => points::write(model, Style::Xyz, out),
            Self::Pts => points::write(model, Style::Pts, out),
            Self::Csv => points::write(model, Style::Csv, out),
            Self::Txt => points::write(model, Style::Lesson, out),
            #[cfg(feature = "gltf")]
            Self::Gltf => gltf::write(model, Container::Json, out, attachments),
            #[cfg(feature = "gltf")]
            Self::Glb => gltf::write(model, Container::Binary, out, attachments),
            #[cfg(feature = "gltf")]
            Self::Vrm => gltf::write(model, Container::Vrm, out, attachments),
        }?;
        if was_posed {
            notices.push(
                "saved the pose that the morph targets' own weights give, and not the targets"
                    .to_owned(),
            );
        }
        Ok(condense_notices(notices))
    }

    /// Whether it can hold a [`Flipbook`](crate::model::Flipbook): only glTF can.
    #[cfg(feature = "gltf")]
    pub fn holds_flipbooks(self) -> bool {
        matches!(self, Self::Gltf | Self::Glb)
    }

    /// Writes a flipbook as an animation, and returns a sentence for anything that was left out.
    #[cfg(feature = "gltf")]
    pub fn write_flipbook(
        self,
        book: &crate::model::Flipbook,
        out: &mut dyn Write,
        attachments: &mut dyn Attachments,
    ) -> io::Result<Vec<String>> {
        if !self.holds_flipbooks() || book.showings.is_empty() {
            return Err(io::Error::other(
                "an animation needs at least one model, and a .glb or .gltf to hold it",
            ));
        }
        let container = if self == Self::Gltf { Container::Json } else { Container::Binary };
        gltf::write_flipbook(book, container, out, attachments).map(condense_notices)
    }
}
