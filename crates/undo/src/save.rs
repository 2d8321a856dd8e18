//! Saves the files that a guard, or `hookkit trash`, knows a call to destroy.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use hookkit_protocol::Tool;
use hookkit_system::real_path;

use crate::entry::{self, Entry, EntryFile, Kind};
use crate::error::Error;
use crate::item::{self, Item};
use crate::sweep::Purpose;
use crate::writer::Writer;
use crate::{Ref, Store};

/// The hooks of one call start within this many seconds of each other.
const SAME_CALL_SECONDS: u64 = 10;

/// What to save, and why.
#[derive(Debug, Clone, Copy)]
pub struct Save<'a> {
    /// The root of the project whose `hookkit undo` should find the entry.
    pub project: &'a Path,
    /// What is about to happen.
    pub kind: Kind,
    /// The command, or other words for it. Its start is kept, with secrets masked.
    pub summary: &'a str,
    /// The tool call, whose saves all go into one entry.
    pub call: Option<CallId>,
    /// Files, folders and links, absolute or relative to `project`. Missing ones are passed over.
    pub paths: &'a [PathBuf],
    /// Branches and stashes.
    pub refs: &'a [Ref],
    /// Whether the person is told of the entry. A bare `hookkit undo` takes such entries first.
    pub told: bool,
}

impl<'a> Save<'a> {
    /// A save that belongs to no tool call, and that nobody is told of.
    pub fn new(project: &'a Path, kind: Kind, summary: &'a str, paths: &'a [PathBuf]) -> Self {
        Self { project, kind, summary, call: None, paths, refs: &[], told: false }
    }
}

/// What every hook calls one tool call, before it and after.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct CallId(pub(crate) u64);

impl CallId {
    /// Some hosts give a call no id, and then what the call does stands in for one.
    pub fn new(session: &str, tool_use_id: &str, tool: &Tool<'_>) -> Self {
        let files = tool.written_files();
        let names = Vec::from_iter(files.iter().map(|file| file.file_name()));
        let deed = tool_use_id.is_empty().then(|| (tool.command().map(|(_, line)| line), names));
        Self(entry::fingerprint(format!("{session} {tool_use_id} {deed:?}").as_bytes()))
    }
}

impl Store {
    /// Saves all of the paths or none of them.
    ///
    /// `None` means that there was nothing to do: no path exists, or this call has just saved these
    /// files and they have not changed since. A link is saved as a link; an overwrite, which
    /// writes through it, also saves the file that it leads to.
    pub fn save(&self, save: &Save) -> Result<Option<Entry>, Error> {
        let saved = self.scan(save).and_then(|items| {
            if items.is_empty() && save.refs.is_empty() {
                return Ok(None);
            }
            let mut writer = Writer::new(self, Purpose::Loss)?;
            // The room is handed back at once, since the cause of a failure is often a full disk.
            writer.save(save, items).inspect_err(|_| drop(writer.tidy()))
        });
        saved.map_err(|error| match error {
            Error::TooLarge(_) | Error::Full { .. } if self.disk_room() == 0 => Error::DiskFull,
            other => other,
        })
    }

    pub(crate) fn scan(&self, save: &Save) -> Result<Vec<Item>, Error> {
        let mut roots: Vec<_> = save.paths.iter().map(|path| save.project.join(path)).collect();
        if save.kind == Kind::Overwrite {
            let links = roots.iter().filter(|root| root.is_symlink() && root.is_file());
            roots.extend(links.map(|link| real_path(link)).collect::<Vec<_>>());
        }
        item::scan(&roots, self.limits.bytes())
    }
}

impl Writer<'_> {
    pub(crate) fn save(
        &mut self,
        save: &Save,
        mut items: Vec<Item>,
    ) -> Result<Option<Entry>, Error> {
        self.copy_all(&mut items, |_, error| Err(error))?;
        let new = Entry::new(save.project, save.kind, save.summary);
        let new = Entry { refs: save.refs.to_vec(), told: save.told, ..new };
        let earlier = save.call.and_then(|call| self.earlier(call, &new));
        // The same file with other content shows that the host has reused the call's id.
        let earlier = earlier.filter(|(_, saved)| {
            let saved: HashMap<_, _> = saved.iter().map(|item| (&item.path, &item.node)).collect();
            items.iter().all(|item| saved.get(&item.path).is_none_or(|node| **node == item.node))
        });
        let is_repeat = |(entry, saved): &(Entry, Vec<Item>)| {
            items.iter().all(|item| saved.binary_search_by_key(&&item.path, |it| &it.path).is_ok())
                && new.refs.iter().all(|new| entry.refs.contains(new))
                && (entry.told || !new.told)
        };
        if earlier.as_ref().is_some_and(is_repeat) {
            return Ok(None);
        }
        self.add(save.call, new, items, earlier).map(Some)
    }

    /// What another hook has saved for the call that `new` is about.
    pub(crate) fn earlier(&self, call: CallId, new: &Entry) -> Option<(Entry, Vec<Item>)> {
        let &(_, id) = self.ledger.totals.recent.iter().find(|recent| recent.0 == call)?;
        let file = EntryFile::of(&self.store.entries, &Entry { id, ..new.clone() });
        file.read().ok().filter(|(entry, _)| entry.time + SAME_CALL_SECONDS >= new.time)
    }

    /// Writes `new` as an entry of its own, or as part of the `earlier` one of its call.
    pub(crate) fn add(
        &mut self,
        call: Option<CallId>,
        mut new: Entry,
        mut items: Vec<Item>,
        earlier: Option<(Entry, Vec<Item>)>,
    ) -> Result<Entry, Error> {
        if let Some((old, saved)) = earlier {
            items.extend(saved);
            new.refs.retain(|it| !old.refs.contains(it));
            new.refs.extend(old.refs);
            if new.kind == Kind::Change || !old.kind.is_routine() {
                new.kind = old.kind;
            }
            new = Entry { id: old.id, time: old.time, told: old.told || new.told, ..new };
            self.spare = Some(old.id);
        }
        items.sort_by(|left, right| left.path.cmp(&right.path));
        items.dedup_by(|later, first| later.path == first.path);
        let entry = self.write(new, &items)?;
        call.into_iter().for_each(|call| self.ledger.remember(call, entry.id));
        Ok(entry)
    }
}

/// The project whose `hookkit undo` is to find a call's entry. A worktree that the call removes
/// leaves that to its main one.
pub fn project_of(tool: &Tool<'_>, project: &Path) -> PathBuf {
    let main =
        matches!(tool, Tool::ExitWorktree { .. }).then(|| hookkit_system::main_checkout(project));
    main.flatten().unwrap_or_else(|| real_path(project))
}
