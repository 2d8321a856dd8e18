//! Looks at a checkpoint's files after its call, records what changed, and says what vanished.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::Path;
use std::time::UNIX_EPOCH;

use hookkit_project::work::{History, Whereabouts};
use hookkit_runtime::Context;
use hookkit_runtime::session::{self, digest};
use hookkit_system::{printable, real_path};

use super::Checkpoint;
use super::call::{Call, Reach};
use super::loss::{self, Change, Outcome};
use crate::error::Error;
use crate::item::{After, Item, Node};
use crate::made::NewPath;
use crate::platform::Access;
use crate::sweep::{self, Purpose};
use crate::writer::Writer;
use crate::{CallId, Entry, Kind, Limits, Made, Ref, RefName, Store};

const COMMAND_SHOWN: usize = 80;

/// When the look is taken.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Moment {
    /// The call has just ended, so every change is its own.
    AtItsEnd,
    /// A person may have worked since, so only losses are recorded.
    Later,
}

/// Looks at what was saved before the call. Returns a line on what vanished, if anything did.
pub fn after(context: &Context, call: CallId) -> anyhow::Result<Option<String>> {
    let mut store = Store::open(Limits::default())?;
    let path = Checkpoint::of_call(&store, call);
    let Some(checkpoint) = Checkpoint::read(&path) else { return Ok(None) };
    store.limits = context.config()?;
    checkpoint.note_what_was_made(context);
    let line = checkpoint.look(context, &store, Moment::AtItsEnd)?;
    if checkpoint.reach == Reach::Background {
        std::fs::write(session::path(&context.shared(), "background", "seen")?, "")?;
        return Ok(line);
    }
    sweep::remove(&path)?;
    if checkpoint.reach == Reach::Anything
        && session::path(&context.shared(), "background", "seen")?.exists()
    {
        let call = Call::own(context, "(between two calls, with a command in the background)");
        super::before(context, &call)?;
    }
    Ok(line)
}

/// Records what has vanished since the project's last call, if that call's end was never seen.
pub fn look_after_interruption(context: &Context, store: &Store) -> Result<(), Error> {
    let latest = Checkpoint::latest(store, &real_path(&context.project));
    let checkpoint = Checkpoint::read(&latest);
    after_unfinished(context, store, checkpoint.as_ref()).map(drop)
}

/// Looks after a call that was interrupted, refused or left running, or that is still under way.
pub(super) fn after_unfinished(
    context: &Context,
    store: &Store,
    latest: Option<&Checkpoint>,
) -> Result<Option<String>, Error> {
    match latest.filter(|it| Checkpoint::of_call(store, it.call).exists()) {
        Some(checkpoint) => checkpoint.look(context, store, Moment::Later),
        None => Ok(None),
    }
}

impl Checkpoint {
    fn look(
        &self,
        context: &Context,
        store: &Store,
        moment: Moment,
    ) -> Result<Option<String>, Error> {
        let (mut changes, gone_refs) = (self.changes(store)?, self.gone_refs());
        let histories =
            self.repositories.last().filter(|it| !it.is_only_copy).map(|it| &it.common_dir);
        let uncovered = self.uncovered.iter().chain(histories).map(|it| &*it.0);
        let mut unsaved = Vec::from_iter(uncovered.filter(|it| it.symlink_metadata().is_err()));
        if changes.is_empty() && gone_refs.is_empty() && unsaved.is_empty() {
            return Ok(None);
        }
        loss::settle(&mut changes, self, store);
        unsaved.retain(|path| !self.has_moved(path));
        let unstaged = Vec::from_iter(changes.extract_if(.., |change| change.staged.is_some()));
        if moment == Moment::Later {
            let lost = changes.iter().filter(|change| change.loss().is_some());
            let lost = HashSet::<_>::from_iter(lost.map(|change| change.item.path.clone()));
            changes.retain(|change| lost.contains(change.item.unit()));
        }
        let (mut lost_refs, mut refs): (Vec<_>, Vec<_>) = gone_refs.into_iter().partition(is_lost);
        lost_refs.extend(
            unstaged.into_iter().filter(|it| it.loss().is_some()).filter_map(|it| it.staged),
        );
        // A stash that is not lost has been popped, and nobody would want it back.
        refs.retain(|it| matches!(it.name, RefName::Branch(_)));
        refs.extend(lost_refs.iter().cloned());
        let pruned = refs.extract_if(.., |it| !it.is_in_git()).count();

        let summary = match self.reach {
            Reach::Lines | Reach::Files => self.summary.clone(),
            _ => context.detector().mask_eagerly(&self.summary),
        };
        let time = self.time.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        let new = Entry::new(&self.project.0, Kind::Change, &summary);
        let mut new = Entry { time, left_out: unsaved.len() + pruned, refs, ..new };
        let items = to_items(&changes, store, &mut new.left_out);
        let mut writer = Writer::new(store, Purpose::Loss)?;
        let earlier = writer.earlier(self.call, &new);
        let is_watched = self.reach == Reach::Background && !context.session.is_empty();
        let news = (moment == Moment::AtItsEnd || is_watched)
            .then(|| self.news(&changes, &lost_refs, &unsaved, earlier.as_ref(), context))
            .flatten();
        new.told = news.is_some();
        if new.told || moment == Moment::Later {
            new.kind = Kind::Loss;
        }
        let holds_something = !items.is_empty() || !new.refs.is_empty();
        let entry = holds_something.then(|| writer.add(Some(self.call), new, items, earlier));
        let (entry, Some(news)) = (entry.transpose()?, news) else { return Ok(None) };

        let start = &summary[..summary.floor_char_boundary(COMMAND_SHOWN)];
        let more = if start.len() < summary.len() { "..." } else { "" };
        let how = if moment == Moment::Later { " in the background" } else { "" };
        let mut line = format!("hookkit: while `{start}{more}` ran{how}, {news}.");
        if let Some(Entry { id, .. }) = entry {
            line +=
                &format!(" If that was not meant, `hookkit undo {id}` brings back what is saved.");
        }
        context.record("vanished", &summary, &line, "");
        Ok(Some(printable(&line)))
    }

    fn note_what_was_made(&self, context: &Context) {
        let new = |path, byproduct_of| NewPath { path, since: self.time, byproduct_of };
        let named = self.absent.iter().filter(|it| it.0.symlink_metadata().is_ok());
        let mut made = Vec::from_iter(named.map(|it| new(it.0.clone(), None)));
        if let Some((folder, before)) = &self.names_in_folder {
            let before = HashSet::<_>::from_iter(before);
            let added = names_in(&folder.0).filter(|name| !before.contains(&digest(name)));
            made.extend(added.map(|name| new(folder.0.join(name), Some(digest(&self.summary)))));
        }
        Made::note(context, made.into_iter());
    }
}

fn is_lost(gone: &Ref) -> bool {
    let found = gone.whereabouts(&History::without(&gone.repository, &[]));
    matches!(found, Ok(Whereabouts::Nowhere { .. }) | Err(_))
}

/// The entry's items: the changed files, and the folders that they need.
fn to_items(changes: &[Change], store: &Store, left_out: &mut usize) -> Vec<Item> {
    let (mut items, mut folders) = (Vec::new(), HashSet::new());
    for Change { item, outcome, .. } in changes {
        // The store may have run out of room while the call ran.
        if item.content().is_some_and(|content| !store.objects.has(&content)) {
            *left_out += 1;
            continue;
        }
        let intact = *outcome == Outcome::Intact;
        items.push(Item { after: Some(After::of(&item.path)), intact, ..item.clone() });
        for folder in item.path.ancestors().skip(1).take_while(|it| folders.insert(*it)) {
            if folder.symlink_metadata().is_ok_and(|now| !now.is_dir()) {
                let folder = Item::made_up(
                    folder.to_owned(),
                    Node::Folder,
                    Access { mode: 0o755, ..item.access },
                );
                items.push(Item { after: Some(After::of(&folder.path)), intact, ..folder });
            }
        }
    }
    items
}

pub(super) fn names_in(folder: &Path) -> impl Iterator<Item = OsString> + use<> {
    folder.read_dir().into_iter().flatten().flatten().map(|child| child.file_name())
}
