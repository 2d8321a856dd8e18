//! Chooses the losses that are worth a message, and words them.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use hookkit_project::work::{self, FolderKind, Holds, Standing};
use hookkit_runtime::Context;
use hookkit_runtime::session::{digest, is_first};
use hookkit_system::real_path;

use super::Checkpoint;
use super::call::is_named_by;
use super::loss::{Change, Loss};
use crate::item::Item;
use crate::{Entry, Made, Ref};

const PATHS_SHOWN: usize = 3;

impl Checkpoint {
    /// What vanished, less what a guard has judged for this call and saved in `earlier`.
    pub(super) fn news(
        &self,
        changes: &[Change],
        refs: &[Ref],
        unsaved: &[&Path],
        earlier: Option<&(Entry, Vec<Item>)>,
        context: &Context,
    ) -> Option<String> {
        let judged = earlier.filter(|(entry, _)| entry.told || !entry.kind.is_routine());
        let is_new = |path: &Path| {
            judged
                .is_none_or(|(_, items)| items.binary_search_by_key(&path, |it| &it.path).is_err())
        };
        let (made, cwd) =
            (std::cell::LazyCell::new(|| Made::read(context)), real_path(&context.cwd));
        let mut vanished = BTreeMap::<_, Vec<_>>::new();
        for change in changes.iter().filter(|change| is_new(&change.item.path)) {
            let Some(loss) = change.loss().filter(|_| !self.is_output(change)) else { continue };
            let is_named = self.names(&change.item.path);
            // A program that rewrites a file at each run is reported once.
            let is_rewrite = matches!(loss, Loss::Replaced | Loss::RowsRemoved) && !is_named;
            let is_repeat =
                || !is_first(&context.shared(), ("rewritten", &change.item.path, &self.summary));
            if !(self.is_own(change, &made) || is_rewrite && is_repeat()) {
                vanished.entry(loss).or_default().push(&*change.item.path);
            }
        }
        let was = |paths: &[&Path]| {
            format!("{} {}", some_of(paths, &cwd), if paths.len() == 1 { "was" } else { "were" })
        };
        let files = vanished.iter().map(|(loss, paths)| match loss {
            Loss::Deleted => format!("{} deleted", was(paths)),
            Loss::Emptied => format!("{} emptied", was(paths)),
            Loss::Reverted => format!("{} reverted", was(paths)),
            Loss::Replaced => format!("{} overwritten", was(paths)),
            Loss::RowsRemoved => format!("{} lost most rows of a table", some_of(paths, &cwd)),
        });
        let refs =
            refs.iter().filter(|it| judged.is_none_or(|(entry, _)| !entry.refs.contains(it)));
        let refs = refs.take(PATHS_SHOWN).map(|it| format!("{it} was deleted"));
        let unsaved = Vec::from_iter(unsaved.iter().copied().filter(|path| is_new(path)));
        let unsaved =
            (!unsaved.is_empty()).then(|| format!("{} deleted with no copy saved", was(&unsaved)));
        Some(Vec::from_iter(files.chain(refs).chain(unsaved)).join("; "))
            .filter(|it| !it.is_empty())
    }

    fn names(&self, path: &Path) -> bool {
        self.named.iter().any(|word| is_named_by(path, &word.0, &self.project.0))
    }

    /// Whether the session made the file, and this call names it or is how it was made.
    fn is_own(&self, change: &Change, made: &Made) -> bool {
        let written = UNIX_EPOCH + Duration::from_millis(change.item.modified);
        // What a program wrote unasked, another may write anew, but only the same may delete.
        let is_scratch = |by| change.loss() != Some(Loss::Deleted) || by == digest(&self.summary);
        made.origin(&change.item.path, written).is_some_and(|new| {
            new.byproduct_of.is_some_and(is_scratch) || self.names(&change.item.path)
        })
    }

    /// Whether the file is saved only in case it matters: a log, output that git does not ignore,
    /// a file in the temp folder, or part of a repository's history.
    fn is_output(&self, change: &Change) -> bool {
        let (path, project) = (&change.item.path, &self.project.0);
        let mut nested =
            self.repositories.iter().map(|it| &it.top.0).filter(|top| path.starts_with(top));
        let below = path.trim_prefix(nested.next().unwrap_or(project));
        let mut kinds = below.parent().into_iter().flatten().map(work::folder_kind);
        let is_built = kinds.next() == Some(Some(FolderKind::Build))
            && !kinds.any(|kind| kind == Some(FolderKind::Uploads));
        let holds = if is_built { Holds::Output } else { Holds::Work };
        !change.is_tracked && !holds.is_work(path, || Standing::Ignored)
            || path.starts_with(std::env::temp_dir()) && !path.starts_with(project)
            || below.starts_with(".git")
    }

    /// Whether the call is a move that names a file without a copy, whose content cannot be traced.
    pub(super) fn has_moved(&self, path: &Path) -> bool {
        let is_move = |word| ["mv", "Move-Item", "Rename-Item"].contains(&word);
        self.summary.split_whitespace().any(is_move) && self.names(path)
    }
}

/// The first few of `paths`, as seen from `cwd`, and how many more there are.
pub(super) fn some_of(paths: &[&Path], cwd: &Path) -> String {
    let show = |path: &&Path| {
        let below = path.strip_prefix(cwd).ok().filter(|rest| !rest.is_empty());
        let in_home =
            || Some(Path::new("~").join(path.strip_prefix(hookkit_system::home()?).ok()?));
        below.map(Path::to_owned).or_else(in_home).as_deref().unwrap_or(path).display().to_string()
    };
    let shown = Vec::from_iter(paths.iter().take(PATHS_SHOWN).map(show)).join(", ");
    match paths.len().saturating_sub(PATHS_SHOWN) {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
