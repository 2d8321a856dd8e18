//! One saved file, folder or link, and the walk that finds them.

use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::error::{At, Error};
use crate::limits::on_disk;
use crate::platform::{self, Access};
use crate::{Size, real_path};

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Item {
    /// Absolute, with no link among its folders.
    #[serde(with = "any_path")]
    pub path: PathBuf,
    pub access: Access,
    pub node: Node,
    #[serde(skip)]
    pub modified: Option<SystemTime>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Node {
    Folder,
    /// `hash` is empty until the content has been read.
    File {
        size: u64,
        hash: String,
    },
    /// Windows has to be told whether a link leads to a folder.
    Link {
        #[serde(with = "any_path")]
        target: PathBuf,
        to_folder: bool,
    },
}

impl Item {
    /// `None` for a socket, pipe or device, which holds no data.
    fn new(path: PathBuf, metadata: &Metadata) -> Result<Option<Self>, Error> {
        let node = if metadata.is_symlink() {
            Node::Link { target: fs::read_link(&path).at(&path)?, to_folder: path.is_dir() }
        } else if metadata.is_dir() {
            Node::Folder
        } else if metadata.is_file() {
            Node::File { size: metadata.len(), hash: String::new() }
        } else {
            return Ok(None);
        };
        let (access, modified) = (platform::access(metadata), metadata.modified().ok());
        Ok(Some(Self { path, access, node, modified }))
    }

    pub fn size(&self) -> u64 {
        if let Node::File { size, .. } = self.node { size } else { 0 }
    }

    /// At least the bytes that it adds to an entry's file.
    pub fn record_size(&self) -> u64 {
        let target =
            if let Node::Link { target, .. } = &self.node { target } else { Path::new("") };
        256 + 2 * (self.path.as_os_str().len() + target.as_os_str().len()) as u64
    }

    /// The room that it takes if the store does not have its content yet.
    pub fn cost(&self) -> u64 {
        let content = if let Node::File { size, .. } = self.node { on_disk(size) } else { 0 };
        self.record_size() + content
    }
}

/// Everything at and under `roots`, each folder before what it holds. Links are not followed.
///
/// It reads no content, and gives up as soon as the total passes `limit`.
pub(crate) fn scan(roots: &[PathBuf], limit: u64) -> Result<Vec<Item>, Error> {
    let mut roots: Vec<_> = roots.iter().map(|root| settle_folders(root)).collect();
    roots.sort();
    roots.dedup_by(|later, earlier| later.starts_with(earlier));

    let (mut pending, mut items, mut total) = (roots, Vec::new(), 0);
    while let Some(path) = pending.pop() {
        let Some(metadata) = fs::symlink_metadata(&path).if_present(&path)? else { continue };
        if metadata.is_dir() {
            for child in fs::read_dir(&path).at(&path)? {
                pending.push(child.at(&path)?.path());
            }
        }
        let Some(item) = Item::new(path, &metadata)? else { continue };
        total += item.cost();
        if total > limit {
            return Err(Error::TooLarge(Size(limit)));
        }
        items.push(item);
    }
    items.sort_unstable_by(|left, right| left.path.cmp(&right.path));
    Ok(items)
}

/// Resolves `..` and links in all but the last component, which may itself be a link to save.
fn settle_folders(path: &Path) -> PathBuf {
    match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) => real_path(folder).join(name),
        _ => real_path(path),
    }
}

/// Stores a path as text, or as the system's own code units if it is not valid Unicode.
pub(crate) mod any_path {
    use std::ffi::OsString;
    use std::path::{Path, PathBuf};

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Stored {
        Text(String),
        Units(OsString),
    }

    pub fn serialize<S: Serializer>(path: &Path, to: S) -> Result<S::Ok, S::Error> {
        match path.to_str() {
            Some(text) => text.serialize(to),
            None => path.as_os_str().serialize(to),
        }
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<PathBuf, D::Error> {
        Ok(match Stored::deserialize(from)? {
            Stored::Text(text) => text.into(),
            Stored::Units(units) => units.into(),
        })
    }
}
