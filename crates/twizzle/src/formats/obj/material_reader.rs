//! Reads MTL material libraries. A fault in one costs only what it describes.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::material_text::{Map, MaterialText, Statement, find};
use super::statements::name;
use crate::Image;
use crate::formats::companions::{Pictures, map_extension};
use crate::formats::text::{Cursor, decode, quoted};
use crate::formats::{Companions, Role};
use crate::model::{Alpha, Material, MaterialSource, Texture, Wrap};

type File = Arc<(&'static str, Vec<u8>)>;

pub(super) struct Library<'a> {
    companions: &'a mut dyn Companions,
    notices: &'a mut Vec<String>,
    /// The materials that no part has asked for yet.
    definitions: HashMap<String, Vec<Statement>>,
    materials: HashMap<String, Material>,
    files: HashMap<String, Option<File>>,
    pictures: Pictures,
}

impl<'a> Library<'a> {
    /// Reads the libraries that these `mtllib` statements name.
    pub fn open(
        statements: Vec<String>,
        companions: &'a mut dyn Companions,
        notices: &'a mut Vec<String>,
    ) -> Self {
        let mut definitions = HashMap::new();
        let mut seen = HashSet::new();
        for statement in statements.iter().filter(|statement| seen.insert(*statement)) {
            let mut open = |path: &str| {
                let folder = path.rfind(['/', '\\']).map_or("", |end| &path[..=end]);
                companions
                    .read(path, Role::Materials)
                    .map(|bytes| parse(&bytes, folder, &mut definitions))
            };
            // A space may be part of one name, or stand between two.
            if let Err(cause) = open(statement.trim_matches('"'))
                && !statement.split_whitespace().all(|path| open(path).is_ok())
            {
                notices.push(format!("left out the materials in {}: {cause}", quoted(statement)));
            }
        }
        Self {
            companions,
            notices,
            definitions,
            materials: HashMap::new(),
            files: HashMap::new(),
            pictures: Pictures::default(),
        }
    }

    /// The material of this name, which is plain if no library defines it.
    pub fn material(&mut self, name: String) -> Material {
        if let Some(statements) = self.definitions.remove(&name) {
            let material = self.read(name.clone(), statements);
            self.materials.insert(name.clone(), material);
        }
        self.materials.get(&name).cloned().unwrap_or(Material { name, ..Material::default() })
    }

    fn read(&mut self, name: String, mut statements: Vec<Statement>) -> Material {
        for map in statements.iter_mut().filter_map(|statement| statement.map.as_mut()) {
            map.file = self.file(&map.path);
        }
        let fractions =
            |keyword| find(&statements, keyword).into_iter().flat_map(Statement::fractions);
        let [color_map, alpha_map] =
            ["map_Kd", "map_d"].map(|keyword| find(&statements, keyword)?.map.as_ref());
        // Exporters write a black Kd, or a Tr of 1, for materials that they mean to be seen.
        let mut kd = fractions("Kd");
        let color = kd.next().map(|red| [red, kd.next().unwrap_or(red), kd.next().unwrap_or(red)]);
        let [red, green, blue] =
            color.filter(|color| color_map.is_none() || *color != [0.0; 3]).unwrap_or([1.0; 3]);
        let from_transparency =
            || fractions("Tr").next().filter(|&clear| clear < 1.0).map(|clear| 1.0 - clear);
        let alpha = fractions("d").next().or_else(from_transparency).unwrap_or(1.0);
        let wrap =
            [if color_map.is_some_and(|map| map.clamp) { Wrap::Clamp } else { Wrap::Repeat }; 2];
        let read_as = Material {
            name,
            color: [red, green, blue, alpha],
            alpha: if alpha < 1.0 || alpha_map.is_some() { Alpha::Blend } else { Alpha::Opaque },
            texture: self
                .base_color(color_map, alpha_map)
                .map(|image| Texture { wrap, ..image.into() }),
            ..Material::default()
        };
        drop(kd);
        let text = MaterialText { statements, read_as: read_as.clone() };
        Material { source: MaterialSource(Some(Arc::new(text))), ..read_as }
    }

    /// Only a picture is kept, so that a material cannot have any other file copied into a save.
    fn file(&mut self, path: &str) -> Option<File> {
        let read = || {
            let file = self.companions.read(path, Role::Picture).and_then(|bytes| {
                Ok(Arc::new((map_extension(path, &bytes).ok_or("not a picture")?, bytes)))
            });
            file.inspect_err(|cause| {
                self.notices.push(format!("left out the texture {}: {cause}", quoted(path)))
            })
            .ok()
        };
        self.files.entry(path.to_owned()).or_insert_with(read).clone()
    }

    fn picture(&mut self, map: Option<&Map>) -> Option<Arc<Image>> {
        let Map { path, file, .. } = map?;
        let (_, bytes) = &**file.as_ref()?;
        let loss = format!("cannot show the texture {}, though an OBJ will keep it", quoted(path));
        self.pictures.get(loss, path, self.notices, || {
            Ok(self.companions.decode(bytes)?.with_file(bytes.clone()))
        })
    }

    /// An alpha map that names the base colour's own picture only says to use its alpha.
    fn base_color(
        &mut self,
        color_map: Option<&Map>,
        alpha_map: Option<&Map>,
    ) -> Option<Arc<Image>> {
        let color = self.picture(color_map);
        let color_path = color_map.map_or("", |map| &map.path);
        let Some(alpha_map) = alpha_map.filter(|map| map.path != color_path) else { return color };
        let Some(alpha) = self.picture(Some(alpha_map)) else { return color };
        let key = format!("{color_path}\n{}", alpha_map.path);
        self.pictures.get(
            format!("cannot show the alpha map {}", quoted(&alpha_map.path)),
            &key,
            self.notices,
            || masked(color.as_deref(), &alpha).map_err(|error| error.to_string()),
        )
    }
}

/// A picture, or else white, with its alpha taken from a mask's own alpha or else from its green.
fn masked(color: Option<&Image>, mask: &Image) -> crate::error::Result<Image> {
    let channel = if mask.is_opaque() { 1 } else { 3 };
    let size = color.filter(|color| color.pixels().len() > mask.pixels().len()).unwrap_or(mask);
    let pixel = |image: &Image, x: u32, y: u32| {
        let column = u64::from(x) * u64::from(image.width()) / u64::from(size.width());
        let row = u64::from(y) * u64::from(image.height()) / u64::from(size.height());
        image.pixels()[(row * u64::from(image.width()) + column) as usize]
    };
    Image::from_fn(size.width(), size.height(), |x, y| {
        let [red, green, blue, _] = color.map_or([u8::MAX; 4], |color| pixel(color, x, y));
        [red, green, blue, pixel(mask, x, y)[channel]]
    })
}

fn parse(bytes: &[u8], folder: &str, definitions: &mut HashMap<String, Vec<Statement>>) {
    let text = decode(bytes);
    let mut cursor = Cursor::new(text.as_bytes());
    let mut current = &mut Vec::new();
    while !cursor.is_done() {
        let keyword = cursor.word();
        let mut rest = cursor;
        cursor.line();
        if keyword.eq_ignore_ascii_case(b"newmtl") {
            current = definitions.entry(name(&mut rest)).or_default();
        } else if !matches!(keyword, [] | [b'#', ..]) {
            current.push(Statement::parse(keyword, rest, folder));
        }
    }
}
