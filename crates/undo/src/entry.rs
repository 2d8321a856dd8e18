//! An entry, which is the record of one save, and the file that holds it.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use hookkit_system::{printable, real_path};
use serde::{Deserialize, Serialize};

use crate::error::{At, Error};
use crate::item::{Item, Node, any_path};
use crate::{Ref, objects};

const SUMMARY_CHARACTERS: usize = 200;

/// What was about to happen to the saved files.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// A command was about to delete them.
    Delete,
    /// Git was about to discard their changes.
    Revert,
    /// They were about to get new content.
    Overwrite,
    /// A checkpoint saw a call change them, and took nothing for lost.
    Change,
    /// A checkpoint saw work vanish from them.
    Loss,
    /// `hookkit trash` was about to delete them.
    Trash,
    /// A restore was about to replace them.
    Undo,
}

impl Kind {
    /// Whether such entries are the first to make room.
    pub(crate) fn is_routine(self) -> bool {
        matches!(self, Self::Overwrite | Self::Change)
    }

    /// The kind as one lower-case word.
    pub fn name(self) -> &'static str {
        match self {
            Self::Delete => "delete",
            Self::Revert => "revert",
            Self::Overwrite => "overwrite",
            Self::Change => "change",
            Self::Loss => "loss",
            Self::Trash => "trash",
            Self::Undo => "undo",
        }
    }
}

/// The record of one save.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    /// The number that `hookkit undo` takes. Later saves have higher ones.
    pub id: u64,
    /// When it was saved, in seconds since 1970.
    pub time: u64,
    /// What was about to happen.
    pub kind: Kind,
    /// The root of the project that it was saved for.
    #[serde(with = "any_path")]
    pub project: PathBuf,
    /// The start of the command, or other words for what was about to happen.
    pub summary: String,
    /// How many files and links it holds.
    pub files: usize,
    /// Their total size.
    pub bytes: u64,
    /// How many more files the call changed, of which it holds no copy.
    #[serde(default)]
    pub left_out: usize,
    /// The branches and stashes that it holds.
    #[serde(default)]
    pub refs: Vec<Ref>,
    /// Whether the person was told of it.
    #[serde(default)]
    pub told: bool,
    /// Whether it has been restored.
    #[serde(skip)]
    pub restored: bool,
}

impl Entry {
    /// An entry that is empty, and has no id until it is written.
    pub(crate) fn new(project: &Path, kind: Kind, summary: &str) -> Self {
        let (time, project, summary) = (now(), real_path(project), brief(summary));
        let (id, files, bytes, left_out, refs, told, restored) = Default::default();
        Self { id, time, kind, project, summary, files, bytes, left_out, refs, told, restored }
    }

    /// How long ago it was saved.
    pub fn age(&self) -> Duration {
        Duration::from_secs(now().saturating_sub(self.time))
    }
}

/// The start of a command on one line, with secrets masked.
pub(crate) fn brief(command: &str) -> String {
    // More is masked than is kept, so that the cut cannot hide a secret's shape from the mask.
    let start = &command[..command.floor_char_boundary(16 * SUMMARY_CHARACTERS)];
    printable(&hookkit_secrets::mask(start)).chars().take(SUMMARY_CHARACTERS).collect()
}

pub(crate) fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs())
}

/// An entry's file, named `<id>-<project tag>[-restored]` so that a listing need not open it.
#[derive(Clone, Copy)]
pub(crate) struct EntryFile<'a> {
    pub folder: &'a Path,
    pub id: u64,
    pub project: u64,
    pub restored: bool,
}

pub(crate) fn project_tag(project: &Path) -> u64 {
    fingerprint(project.as_os_str().as_encoded_bytes())
}

pub(crate) fn fingerprint(bytes: &[u8]) -> u64 {
    let mut start = [0; 8];
    blake3::Hasher::new().update(bytes).finalize_xof().fill(&mut start);
    u64::from_be_bytes(start)
}

/// The entry files in `folder`, oldest first.
pub(crate) fn files(folder: &Path) -> Result<Vec<EntryFile<'_>>, Error> {
    let mut files = Vec::new();
    for found in fs::read_dir(folder).if_present(folder)?.into_iter().flatten() {
        let name = found.at(folder)?.file_name();
        files.extend(name.to_str().and_then(|name| EntryFile::named(folder, name)));
    }
    files.sort_unstable_by_key(|file| file.id);
    Ok(files)
}

impl<'a> EntryFile<'a> {
    pub fn of(folder: &'a Path, entry: &Entry) -> Self {
        Self {
            folder,
            id: entry.id,
            project: project_tag(&entry.project),
            restored: entry.restored,
        }
    }

    /// Writes the file by way of `draft`, and returns the entry with its totals filled in.
    pub fn write(self, entry: Entry, items: &[Item], draft: &Path) -> Result<Entry, Error> {
        let files = items.iter().filter(|item| !matches!(item.node, Node::Folder)).count();
        let entry = Entry { files, bytes: items.iter().map(Item::size).sum(), ..entry };
        let lines = || io::Result::Ok([serde_json::to_vec(&entry)?, serde_json::to_vec(items)?]);
        let mut file = objects::create(draft)?;
        lines().and_then(|lines| file.write_all(&lines.join(&b'\n'))).at(self.folder)?;
        drop(file);
        fs::rename(draft, self.path()).at(self.folder)?;
        Ok(entry)
    }

    fn named(folder: &'a Path, name: &str) -> Option<Self> {
        let stem = name.strip_suffix("-restored");
        let (id, project) = stem.unwrap_or(name).split_once('-')?;
        let (id, project) = (id.parse().ok()?, u64::from_str_radix(project, 16).ok()?);
        Some(Self { folder, id, project, restored: stem.is_some() })
    }

    pub fn path(self) -> PathBuf {
        let mark = if self.restored { "-restored" } else { "" };
        self.folder.join(format!("{}-{:016x}{mark}", self.id, self.project))
    }

    pub fn entry(self) -> Result<Entry, Error> {
        Ok(self.open()?.0)
    }

    pub fn read(self) -> Result<(Entry, Vec<Item>), Error> {
        let (entry, mut reader) = self.open()?;
        Ok((entry, self.next_line(&mut reader)?))
    }

    pub fn mark_restored(self) -> Result<(), Error> {
        fs::rename(self.path(), Self { restored: true, ..self }.path()).at(&self.path())
    }

    fn open(self) -> Result<(Entry, impl BufRead), Error> {
        let path = self.path();
        let mut reader = BufReader::new(File::open(&path).at(&path)?);
        Ok((Entry { restored: self.restored, ..self.next_line(&mut reader)? }, reader))
    }

    fn next_line<T: for<'de> Deserialize<'de>>(self, from: &mut impl BufRead) -> Result<T, Error> {
        let mut line = Vec::new();
        from.read_until(b'\n', &mut line).at(self.folder)?;
        serde_json::from_slice(&line).map_err(|_| Error::Damaged(self.path()))
    }
}
