use crate::formats::error::{Place, Result};
use crate::formats::scalar::Scalar;
use crate::formats::text::{Cursor, Word, quoted, string};

/// The most properties in a header. Gaussian splats have about sixty.
const PROPERTY_LIMIT: usize = 1000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Text,
    Binary { big_endian: bool },
}

pub(super) struct Property {
    /// In lower case.
    pub key: String,
    pub name: String,
    pub kind: Scalar,
    /// The type of a list's length.
    pub list: Option<Scalar>,
}

pub(super) struct Element {
    pub name: String,
    pub count: u64,
    pub properties: Vec<Property>,
}

impl Element {
    /// The first of these names that is a list, or that is not.
    pub fn find(&self, names: &[&str], list: bool) -> Option<usize> {
        names.iter().find_map(|name| {
            self.properties
                .iter()
                .position(|property| property.key == *name && property.list.is_some() == list)
        })
    }

    /// A column for each of several values, if all are there.
    pub fn find_all<const N: usize>(&self, names: &[[&str; N]]) -> Option<[usize; N]> {
        names.iter().find_map(|names| {
            names
                .iter()
                .map(|name| self.find(&[name], false))
                .collect::<Option<Vec<_>>>()?
                .try_into()
                .ok()
        })
    }
}

pub(super) struct Header {
    pub encoding: Encoding,
    pub elements: Vec<Element>,
    /// From MeshLab's `comment TextureFile` lines.
    pub textures: Vec<String>,
}

impl Header {
    /// Leaves `cursor` at the start of the body.
    pub fn parse(cursor: &mut Cursor<'_>) -> Result<Self> {
        let (mut encoding, mut elements, mut textures) = (None, Vec::<Element>::new(), Vec::new());
        cursor.skip_blank_lines();
        if !cursor.word().eq_ignore_ascii_case(b"ply") {
            return Err(Place::File.error("not a PLY: expected \"ply\" at the start"));
        }
        // A body may begin with a byte that looks like the second half of a line end.
        let bare_returns = cursor.rest().starts_with(b"\r") && !cursor.rest().starts_with(b"\r\n");
        let mut declarations = 0;
        loop {
            cursor.line();
            if cursor.is_done() {
                return Err(cursor
                    .last_line()
                    .error("the header is cut off: \"end_header\" is missing"));
            }
            match cursor.word().to_ascii_lowercase().as_slice() {
                b"end_header" => break,
                b"format" => {
                    encoding = Some(match cursor.word().to_ascii_lowercase().as_slice() {
                        b"ascii" => Encoding::Text,
                        b"binary_little_endian" => Encoding::Binary { big_endian: false },
                        b"binary_big_endian" => Encoding::Binary { big_endian: true },
                        other => {
                            return Err(
                                cursor.error(format!("{} is not a PLY format", quoted(other)))
                            );
                        }
                    });
                }
                b"element" => {
                    let (name, count) = (string(cursor.word()).to_lowercase(), cursor.word());
                    let count = string(count)
                        .parse()
                        .map_err(|_| cursor.error(format!("{} is not a count", quoted(count))))?;
                    if elements.iter().any(|element| element.name == name) {
                        return Err(cursor
                            .error(format!("the element {} is declared twice", quoted(&name))));
                    }
                    elements.push(Element { name, count, properties: Vec::new() });
                    declarations += 1;
                }
                b"property" => {
                    let element = elements
                        .last_mut()
                        .ok_or_else(|| cursor.error("a property comes before any element"))?;
                    element.properties.push(property(cursor)?);
                    declarations += 1;
                }
                b"comment" if cursor.word().eq_ignore_ascii_case(b"TextureFile") => {
                    textures.push(string({ *cursor }.line()))
                }
                // Other comments, with or without their keyword.
                _ => {}
            }
            if declarations > PROPERTY_LIMIT {
                return Err(cursor.error(format!(
                    "the header has more than the limit of {PROPERTY_LIMIT} properties"
                )));
            }
        }
        if !(bare_returns && cursor.eat(b'\r')) {
            cursor.line();
        }
        let encoding =
            encoding.ok_or_else(|| Place::File.error("the header has no \"format\" line"))?;
        Ok(Self { encoding, elements, textures })
    }
}

fn property(cursor: &mut Cursor<'_>) -> Result<Property> {
    let line = *cursor;
    let scalar = |word: Word<'_>| {
        Ok(match word.to_ascii_lowercase().as_slice() {
            b"char" | b"int8" => Scalar::I8,
            b"uchar" | b"uint8" => Scalar::U8,
            b"short" | b"int16" => Scalar::I16,
            b"ushort" | b"uint16" => Scalar::U16,
            b"int" | b"int32" => Scalar::I32,
            b"uint" | b"uint32" => Scalar::U32,
            b"int64" => Scalar::I64,
            b"uint64" => Scalar::U64,
            b"float" | b"float32" => Scalar::F32,
            b"double" | b"float64" => Scalar::F64,
            _ => return Err(line.error(format!("{} is not a PLY type", quoted(word)))),
        })
    };
    let (list, kind) = match cursor.word() {
        word if word.eq_ignore_ascii_case(b"list") => {
            (Some(scalar(cursor.word())?), scalar(cursor.word())?)
        }
        word => (None, scalar(word)?),
    };
    let name = string(cursor.word());
    Ok(Property { key: name.to_lowercase(), name, kind, list })
}
