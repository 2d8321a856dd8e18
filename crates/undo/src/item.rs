//! One saved file, folder or link, and the walk that finds them.

use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use hookkit_system::real_path;
use serde::{Deserialize, Serialize};

use crate::error::{At, Error};
use crate::limits::on_disk;
use crate::objects::{Content, content_of};
use crate::platform::{self, Access};
use crate::stamp::{Stamp, Stat};
use crate::{Size, sqlite, words};

/// Larger files are compared by size and time, and not by their words.
pub(crate) const LARGEST_COMPARED: u64 = 8 << 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Item {
    /// Absolute, with no link among its folders.
    #[serde(with = "any_path")]
    pub path: PathBuf,
    pub access: Access,
    pub node: Node,
    /// When it was last written, in milliseconds since 1970.
    #[serde(default)]
    pub modified: u64,
    #[serde(default)]
    pub stamp: Stamp,
    /// What the call left in its place, if a hook looked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<After>,
    /// All that it held is still in the file, or in git.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub intact: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub caveat: Option<Caveat>,
}

/// Why the copy of a database may not be what the call found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Caveat {
    /// It was being written each time that it was copied.
    NeverStill,
    /// It is large, so it was copied only at the start of the turn.
    FromEarlierInTurn,
}

/// What is at a path, in enough detail to tell later whether someone has worked on it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum After {
    Absent,
    /// A digest of the words of a file, which a formatter may be about to lay out anew.
    Words(u64),
    Other(Stamp),
}

impl After {
    pub fn of(path: &Path) -> Self {
        let Ok(now) = path.symlink_metadata() else { return Self::Absent };
        if now.is_dir() {
            let inside = walkdir::WalkDir::new(path).sort_by_file_name().into_iter().flatten();
            return Self::Other(Stamp::of_all(inside.map(walkdir::DirEntry::into_path)));
        }
        let wal = sqlite::with_ending(path, sqlite::JOURNALS[0]);
        if wal.metadata().is_ok_and(|wal| wal.len() > 0) {
            return Self::Other(Stamp::of_all([path, &wal]));
        }
        match (now.is_file() && now.len() <= LARGEST_COMPARED).then(|| fs::read(path)) {
            Some(Ok(bytes)) => Self::Words(words::digest_of(&bytes)),
            _ => Self::Other(Stat::of(&now).stamp()),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
    /// What is at `path`, whose content will be read after `now`.
    pub fn at(path: &Path, now: SystemTime) -> Result<Option<Self>, Error> {
        let metadata = fs::symlink_metadata(path).if_present(path)?;
        metadata.map_or(Ok(None), |metadata| Self::new(path.to_owned(), &metadata, now))
    }

    /// `None` for a socket, pipe or device, which holds no data.
    pub fn new(path: PathBuf, metadata: &Metadata, now: SystemTime) -> Result<Option<Self>, Error> {
        let node = if metadata.is_symlink() {
            Node::Link { target: fs::read_link(&path).at(&path)?, to_folder: path.is_dir() }
        } else if metadata.is_dir() {
            Node::Folder
        } else if metadata.is_file() {
            Node::File { size: metadata.len(), hash: String::new() }
        } else {
            return Ok(None);
        };
        let modified = metadata.modified().ok().and_then(|it| it.duration_since(UNIX_EPOCH).ok());
        let modified = modified.unwrap_or_default().as_millis() as u64;
        let (access, stamp) = (platform::access(metadata), Stat::of(metadata).settled_stamp(now));
        let (after, intact, caveat) = Default::default();
        Ok(Some(Self { path, access, node, modified, stamp, after, intact, caveat }))
    }

    /// An item that was not read from the disk.
    pub fn made_up(path: PathBuf, node: Node, access: Access) -> Self {
        let (modified, stamp, after, intact, caveat) = Default::default();
        Self { path, access, node, modified, stamp, after, intact, caveat }
    }

    /// Its saved content, if it is a file.
    pub fn content(&self) -> Option<Content> {
        let Node::File { size, hash } = &self.node else { return None };
        (!hash.is_empty()).then(|| Content { hash: hash.clone(), size: *size })
    }

    pub fn lacks_content(&self) -> bool {
        matches!(&self.node, Node::File { hash, .. } if hash.is_empty())
    }

    /// Takes over the content that was saved `earlier`, if the file has not changed since.
    pub fn reuse(&mut self, earlier: &Self) {
        if self.stamp == earlier.stamp
            && self.stamp != Stamp::default()
            && self.path == earlier.path
        {
            (self.node, self.caveat) = (earlier.node.clone(), earlier.caveat);
        }
    }

    /// Whether it is still there as it was saved. Another file may have the same size and time.
    pub fn is_untouched(&self) -> bool {
        let Ok(Some(now)) = Self::at(&self.path, SystemTime::now()) else { return false };
        let Some(saved) = self.content() else { return now.node == self.node };
        now.lacks_content()
            && (now.size(), now.modified) == (saved.size, self.modified)
            && content_of(&self.path).is_ok_and(|it| it.hash == saved.hash)
    }

    /// The path of its database if it is a journal, and otherwise its own.
    pub fn unit(&self) -> &Path {
        sqlite::owner(&self.path).unwrap_or(&self.path)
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
    let now = SystemTime::now();
    while let Some(path) = pending.pop() {
        let Some(metadata) = fs::symlink_metadata(&path).if_present(&path)? else { continue };
        if metadata.is_dir() {
            for child in fs::read_dir(&path).at(&path)? {
                pending.push(child.at(&path)?.path());
            }
        }
        let Some(item) = Item::new(path, &metadata, now)? else { continue };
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
pub(crate) fn settle_folders(path: &Path) -> PathBuf {
    match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) => {
            dunce::canonicalize(folder).unwrap_or_else(|_| settle_folders(folder)).join(name)
        }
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
