//! The undo store: keeps a copy of what a tool call is about to destroy, and puts it back.
//!
//! ```text
//! undo/v1/
//!   ledger    the lock that every writer takes, and running totals that a sweep can rebuild
//!   objects/  each distinct file content once, named by its BLAKE3 hash
//!   entries/  one file a call: a line that describes it, then a line that lists its items
//!   checkpoints/  the work as it was before each call under way, and each project's last listing
//! ```
//!
//! An entry is written under another name and then renamed, and only after its objects. So a writer
//! that is killed leaves no entry or a whole one, and readers need no lock.

pub mod checkpoint;
mod entry;
mod error;
mod item;
mod ledger;
mod limits;
mod made;
mod objects;
mod plan;
mod platform;
mod refs;
mod restore;
mod save;
mod sqlite;
mod stamp;
mod sweep;
mod words;
mod writer;

use std::io;
use std::path::{Path, PathBuf};

use hookkit_system::real_path;

pub use entry::{Entry, Kind};
pub use error::Error;
pub use item::Caveat;
pub use limits::{Limits, Size};
pub use made::Made;
pub use plan::Obstacle;
pub use refs::{Ref, RefName};
pub use restore::Restored;
pub use save::{CallId, Save, project_of};

use error::At;
use objects::Objects;
use sweep::Purpose;
use writer::Writer;

/// A disk is nearly full with less than this left, or a twentieth of its size if that is less.
const DISK_RESERVE: u64 = 500_000_000;

/// The folder of this user's store. It holds copies of secrets, so the guards protect it as one.
pub fn store_dir() -> io::Result<PathBuf> {
    Ok(hookkit_system::state_dir()?.join("undo"))
}

/// A handle on a store. Any number of processes may use one store at once.
#[derive(Debug)]
pub struct Store {
    root: PathBuf,
    entries: PathBuf,
    checkpoints: PathBuf,
    objects: Objects,
    limits: Limits,
}

impl Store {
    /// This user's store. Nothing is created until something is saved.
    pub fn open(limits: Limits) -> Result<Self, Error> {
        Ok(Self::at(&store_dir().at(Path::new("~"))?, limits))
    }

    /// The store in `folder`.
    pub fn at(folder: &Path, limits: Limits) -> Self {
        let root = folder.join("v1");
        let objects = Objects { folder: root.join("objects"), draft: root.join("draft") };
        let (entries, checkpoints) = (root.join("entries"), root.join("checkpoints"));
        Self { entries, checkpoints, objects, root, limits }
    }

    /// The entries of one project, or of all, newest first. Each is read only when it is reached.
    pub fn list(&self, project: Option<&Path>) -> Result<impl Iterator<Item = Entry>, Error> {
        let tag = project.map(|project| entry::project_tag(&real_path(project)));
        let mut files = entry::files(&self.entries)?;
        files.retain(|file| tag.is_none_or(|tag| file.project == tag));
        Ok(files.into_iter().rev().filter_map(|file| file.entry().ok()))
    }

    /// An entry, with every file, folder and link that it holds.
    pub fn contents(&self, id: u64) -> Result<(Entry, Vec<PathBuf>), Error> {
        let (entry, items) = self.find(id)?.read()?;
        Ok((entry, items.into_iter().map(|item| item.path).collect()))
    }

    /// Calls `visit` with the path and saved bytes of each file that an entry holds.
    /// A file larger than `most` bytes is given as `None`.
    pub fn read_files(
        &self,
        id: u64,
        most: u64,
        mut visit: impl FnMut(&Path, Option<&[u8]>),
    ) -> Result<(), Error> {
        for item in self.find(id)?.read()?.1 {
            let Some(content) = item.content() else { continue };
            let mut bytes = (content.size <= most).then(Vec::new);
            if let Some(bytes) = &mut bytes {
                self.objects.get(&content.hash, bytes, &item.path)?;
            }
            visit(&item.path, bytes.as_deref());
        }
        Ok(())
    }

    /// The entries that hold `path` or anything under it, newest first. Their totals are for that.
    pub fn versions(&self, path: &Path) -> Result<Vec<Entry>, Error> {
        let path = item::settle_folders(path);
        let version = |file: entry::EntryFile| {
            let (entry, mut items) = file.read().ok()?;
            items.retain(|item| item.path.starts_with(&path) && item.node != item::Node::Folder);
            let (files, bytes) = (items.len(), items.iter().map(item::Item::size).sum());
            (files > 0).then_some(Entry { files, bytes, ..entry })
        };
        Ok(entry::files(&self.entries)?.into_iter().rev().filter_map(version).collect())
    }

    /// Drops an entry for good, with the copies that nothing else holds.
    pub fn forget(&self, id: u64) -> Result<Entry, Error> {
        let mut writer = Writer::new(self, Purpose::Routine)?;
        let file = self.find(id)?;
        let (entry, items) = file.read()?;
        writer.ledger.totals.last_id = writer.ledger.totals.last_id.max(id);
        sweep::remove(&file.path())?;
        checkpoint::Checkpoint::forget(self, &items)?;
        writer.tidy()?;
        Ok(entry)
    }

    /// Fails as a save of a small file would, for want of permission or of disk space.
    pub fn check(&self) -> Result<(), Error> {
        let folder = self.root.ancestors().find(|folder| folder.exists()).unwrap_or(&self.root);
        tempfile::tempfile_in(folder).at(folder)?;
        if self.disk_room() == 0 { Err(Error::DiskFull) } else { Ok(()) }
    }

    /// How much may be written before the disk is nearly full.
    fn disk_room(&self) -> u64 {
        let disk = self.root.ancestors().find_map(|folder| fs4::statvfs(folder).ok());
        disk.filter(|disk| disk.total_space() > 0).map_or(u64::MAX, |disk| {
            disk.available_space().saturating_sub(DISK_RESERVE.min(disk.total_space() / 20))
        })
    }

    fn find(&self, id: u64) -> Result<entry::EntryFile<'_>, Error> {
        let files = entry::files(&self.entries)?;
        files.into_iter().find(|file| file.id == id).ok_or(Error::NoSuchEntry(id))
    }
}
