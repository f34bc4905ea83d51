use crate::formats::error::{Place, Result};
use crate::formats::text::{Cursor, Word, quoted, string};
use crate::model::{Attribute, NumberType};

/// Each type under its two names. The first is the one that every reader knows.
pub(super) const TYPES: [(NumberType, [&str; 2]); 10] = [
    (NumberType::I8, ["char", "int8"]),
    (NumberType::U8, ["uchar", "uint8"]),
    (NumberType::I16, ["short", "int16"]),
    (NumberType::U16, ["ushort", "uint16"]),
    (NumberType::I32, ["int", "int32"]),
    (NumberType::U32, ["uint", "uint32"]),
    (NumberType::I64, ["int64", "int64"]),
    (NumberType::U64, ["uint64", "uint64"]),
    (NumberType::F32, ["float", "float32"]),
    (NumberType::F64, ["double", "float64"]),
];

/// The most properties in a header. Gaussian splats have about sixty.
const PROPERTY_LIMIT: usize = 1000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Text,
    Binary { big_endian: bool },
}

pub(super) struct Property {
    /// The name in lower case, to look it up by.
    pub key: String,
    pub name: String,
    pub kind: NumberType,
    /// The type of a list's length.
    pub list: Option<NumberType>,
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

    /// An empty attribute for each column that is no list and is not `used`. The lists among those
    /// left over get a notice.
    pub fn further_columns(
        &self,
        used: &[usize],
        notices: &mut Vec<String>,
    ) -> Vec<(usize, Attribute)> {
        let columns = self.properties.iter().enumerate();
        let further =
            columns.filter(|(column, property)| !used.contains(column) && property.list.is_none());
        let further: Vec<_> = further
            .map(|(column, Property { name, kind, .. })| {
                (
                    column,
                    Attribute { stored_as: Some(*kind), ..Attribute::scalar(name, Vec::new()) },
                )
            })
            .collect();
        let kept = used.iter().copied().chain(further.iter().map(|(column, _)| *column));
        notices.extend(self.notice_of_unused(&Vec::from_iter(kept)));
        further
    }

    pub fn notice_of_unused(&self, used: &[usize]) -> Option<String> {
        let unused =
            self.properties.iter().enumerate().filter(|(column, _)| !used.contains(column));
        let names: Vec<String> = unused.map(|(_, property)| quoted(&property.name)).collect();
        (!names.is_empty())
            .then(|| format!("left out the {} properties {}", self.name, names.join(", ")))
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
    /// The pictures named by MeshLab's `comment TextureFile` lines.
    pub textures: Vec<String>,
    /// All other comments, and the `obj_info` lines with their keyword.
    pub comments: Vec<String>,
}

impl Header {
    /// Leaves `cursor` at the start of the body.
    pub fn parse(cursor: &mut Cursor<'_>) -> Result<Self> {
        let mut encoding = None;
        let mut elements = Vec::<Element>::new();
        let mut textures = Vec::new();
        cursor.skip_blank_lines();
        if !cursor.word().eq_ignore_ascii_case(b"ply") {
            return Err(Place::File.error("not a PLY: expected \"ply\" at the start"));
        }
        // A body may begin with a byte that looks like the second half of a line end.
        let bare_returns = cursor.rest().starts_with(b"\r") && !cursor.rest().starts_with(b"\r\n");
        let mut declarations = 0;
        let mut comments = Vec::new();
        loop {
            cursor.line();
            if cursor.is_done() {
                return Err(cursor
                    .last_line()
                    .error("the header is cut off: \"end_header\" is missing"));
            }
            let mut line = *cursor;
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
                    let name = string(cursor.word()).to_lowercase();
                    let count = cursor.word();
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
                b"comment" => {
                    let mut text = *cursor;
                    if cursor.word().eq_ignore_ascii_case(b"TextureFile") {
                        textures.push(string({ *cursor }.line()));
                    } else {
                        comments.push(string(text.line()));
                    }
                }
                [] => {}
                // Some exporters leave out a comment's keyword.
                _ => comments.push(string(line.line())),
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
        Ok(Self { encoding, elements, textures, comments })
    }
}

fn property(cursor: &mut Cursor<'_>) -> Result<Property> {
    let line = *cursor;
    let scalar = |word: Word<'_>| {
        let found = TYPES
            .iter()
            .find(|(_, names)| names.iter().any(|name| word.eq_ignore_ascii_case(name.as_bytes())));
        found
            .map(|found| found.0)
            .ok_or_else(|| line.error(format!("{} is not a PLY type", quoted(word))))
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
