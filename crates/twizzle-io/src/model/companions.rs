//! Finds the files that a model names, and refuses those that it has no business with.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};

use twizzle::Image;
use twizzle::formats::{Companions, Role};

use crate::file::{extension, follow_links};

/// The most bytes of pictures for one model, as files and as pixels together.
const PICTURE_LIMIT: u64 = 8 << 30;

pub(super) struct Folder {
    /// The model's own folder, then any other that may be read.
    roots: Vec<PathBuf>,
    listings: Listings,
    picture_bytes: u64,
    wants_maps: bool,
    buffers: HashSet<PathBuf>,
    pub files: Vec<PathBuf>,
    pub notices: Vec<String>,
}

impl Folder {
    pub fn of(model: &Path, assets: Option<PathBuf>, wants_maps: bool) -> io::Result<Self> {
        let folder =
            |file: &Path| std::path::absolute(file)?.parent().unwrap_or(file).canonicalize();
        let mut roots = vec![folder(&follow_links(model)?)?, folder(model)?];
        roots.dedup();
        roots.extend(assets);
        Ok(Self {
            roots,
            listings: Listings::default(),
            picture_bytes: 0,
            wants_maps,
            buffers: HashSet::new(),
            files: vec![model.to_owned()],
            notices: Vec::new(),
        })
    }

    fn find(&mut self, path: &str) -> Result<PathBuf, String> {
        let path = path.replace('\\', "/");
        // An exporter's absolute path means nothing here, but the file often travels beside the model.
        let name = path.rsplit('/').next().unwrap_or_default();
        let is_remote = path.starts_with("//") || path.contains("://");
        let mut in_roots = |path| {
            let files = self.roots.iter().filter_map(|root| self.listings.resolve(root, path));
            files.filter(|file| file.is_file()).collect::<Vec<_>>()
        };
        let as_written = if is_remote { Vec::new() } else { in_roots(&path) };
        let found = [as_written.clone(), in_roots(name)].concat();
        match found.iter().find(|file| self.allows(file)) {
            Some(file) => {
                if !as_written.contains(file) {
                    self.notices.push(format!("used {file:?} in place of {path:?}"));
                }
                Ok(file.clone())
            }
            None if is_remote => Err("nothing is fetched from a network".to_owned()),
            None if found.is_empty() => Err("there is no such file".to_owned()),
            None => Err("it is hidden or outside the model's folder; to allow it, name its folder as the assets folder".to_owned()),
        }
    }

    /// `file` has no links left in it.
    fn allows(&self, file: &Path) -> bool {
        let hidden = |part: Component<'_>| part.as_os_str().as_encoded_bytes().starts_with(b".");
        self.roots
            .iter()
            .any(|root| file.strip_prefix(root).is_ok_and(|below| !below.components().any(hidden)))
    }

    fn book_picture(&mut self, bytes: u64) -> Result<(), String> {
        self.picture_bytes += bytes;
        if self.picture_bytes > PICTURE_LIMIT {
            Err("the model's pictures are past the limit of 8 GiB".to_owned())
        } else {
            Ok(())
        }
    }
}

/// Each folder's entries by their names in lower case, read when first needed.
#[derive(Default)]
struct Listings(HashMap<PathBuf, HashMap<OsString, PathBuf>>);

impl Listings {
    /// Follows `path` from `folder`. Files made on Windows often get a name's case wrong.
    fn resolve(&mut self, folder: &Path, path: &str) -> Option<PathBuf> {
        let mut place = folder.to_owned();
        for part in Path::new(path).components() {
            let exact = place.join(part);
            if exact.exists() {
                place = exact;
                continue;
            }
            let listing = self.0.entry(place.canonicalize().ok()?).or_insert_with_key(|folder| {
                let entries = folder.read_dir().into_iter().flatten().flatten();
                entries
                    .map(|entry| (entry.file_name().to_ascii_lowercase(), entry.path()))
                    .collect()
            });
            place = listing.get(&part.as_os_str().to_ascii_lowercase())?.clone();
        }
        place.canonicalize().ok()
    }
}

impl Companions for Folder {
    fn read(&mut self, path: &str, role: Role) -> Result<Vec<u8>, String> {
        let file = self.find(path)?;
        match (role, extension(&file).as_str()) {
            // Otherwise a small file could have a large one loaded any number of times.
            (Role::Buffer, _) if !self.buffers.insert(file.clone()) => {
                return Err("another buffer has the same file".to_owned());
            }
            // A buffer's bytes are copied unseen, so only its name can tell that it is one.
            (Role::Buffer, "bin" | "glbin" | "glbuf") | (Role::Materials, _) => {}
            (Role::Buffer, _) => {
                return Err("a buffer's name must end in .bin, .glbin or .glbuf".to_owned());
            }
            (Role::Picture, _) => {
                self.book_picture(file.metadata().map_or(0, |metadata| metadata.len()))?
            }
        }
        let bytes = crate::file::read(&file).map_err(|error| error.to_string())?;
        self.files.push(file);
        Ok(bytes)
    }

    fn wants_maps(&self) -> bool {
        self.wants_maps
    }

    fn decode(&mut self, bytes: &[u8]) -> Result<Image, String> {
        self.book_picture(0)?;
        let image = crate::picture::decode(bytes)?;
        self.book_picture(size_of_val(image.pixels()) as u64).map(|()| image)
    }
}
