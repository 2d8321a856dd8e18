//! Takes a checkpoint: finds the work, chooses what fits, and copies what has changed.

use std::collections::HashMap;
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use hookkit_runtime::Context;
use hookkit_runtime::session::{digest, is_first};
use hookkit_system::{printable, project_root, real_path};

use super::call::{Call, Reach};
use super::listing::Found;
use super::outside::{is_personal, named_files};
use super::repository::Repository;
use super::settings::{Settings, bytes};
use super::{Checkpoint, StoredPath, look};
use crate::error::At;
use crate::item::{Caveat, Item};
use crate::made::first_absent;
use crate::stamp::Stamp;
use crate::sweep::{self, Purpose};
use crate::writer::Writer;
use crate::{Limits, Store, entry, sqlite};

/// A larger database is copied only once a turn.
const LARGE_DATABASE: u64 = 20_000_000;
/// How long a turn is taken to last where the host does not say.
const USUAL_TURN: Duration = Duration::from_secs(600);
/// The files of a top folder with more uncommitted ones than this are the last to be chosen.
const CROWDED: usize = 1000;

/// Work that gets no copy, and why.
type Gaps = Vec<(PathBuf, String)>;

/// What there is to say before a call.
#[derive(Debug, Default)]
pub struct Remarks {
    /// For the model and the person: what vanished while an earlier call ran in the background.
    pub loss: Option<String>,
    /// For the person: what is not covered, if this session has not been told yet.
    pub gap: Option<String>,
}

/// Saves the work that `call` could destroy.
pub fn before(context: &Context, call: &Call) -> anyhow::Result<Remarks> {
    let (files, time) = (context.files()?, SystemTime::now());
    let (settings, store) = (files.get::<Settings>()?, Store::open(files.get::<Limits>()?)?);
    let own_state = hookkit_system::state_dir()?;
    let is_ignored = |path: &Path| {
        path.as_os_str() == own_state.as_os_str() || settings.ignore.matches(path, &files.root)
    };
    let (mut remarks, mut gaps, mut found) = (Remarks::default(), Gaps::new(), Found::default());

    let roots = roots(context, call, &mut gaps);
    let latest = roots.first().map(|root| Checkpoint::latest(&store, root));
    let read_latest = || {
        latest.as_deref().and_then(|path| Some((Stamp::of_all([path]), Checkpoint::read(path)?)))
    };
    let mut earlier = read_latest();
    let unfinished = earlier.as_ref().map(|(_, it)| it).filter(|it| it.call != call.id);
    remarks.loss = look::after_unfinished(context, &store, unfinished)?;
    roots.iter().for_each(|root| found.add(&store, root, &is_ignored));
    found.edited.extend(named_files(call, &roots).into_iter().filter(|path| !is_ignored(path)));
    gaps.extend(found.left_out.iter().map(|(path, cause)| (path.clone(), cause.to_string())));

    let mut writer = Writer::new(&store, Purpose::Routine)?;
    let mut items = choose(&found, &roots, &settings, &store, &mut gaps);
    let period = call.prompt.is_none().then(|| entry::now() / USUAL_TURN.as_secs());
    let turn = digest((&context.session, &call.prompt, period));
    // Its copies are certain to be there only if no sweep has changed it before the lock was taken.
    if earlier.as_ref().is_some_and(|(stamp, _)| *stamp != Stamp::of_all(&latest)) {
        earlier = read_latest();
    }
    if let Some((_, earlier)) = earlier {
        reuse(&mut items, &earlier, turn);
    }
    writer.held.extend(items.iter().filter_map(Item::content).map(|it| (it.hash, it.size)));
    writer.copy_all(&mut items, |item, error| {
        gaps.push((item.path.clone(), error.brief()));
        Ok(())
    })?;

    let cwd = real_path(&context.cwd);
    let stored = |paths: &[PathBuf]| paths.iter().cloned().map(StoredPath).collect();
    let mut absent = Vec::from_iter(call.named.iter().filter_map(|it| first_absent(it)));
    absent.dedup();
    let checkpoint = Checkpoint {
        call: call.id,
        time,
        summary: entry::brief(&call.summary),
        reach: call.reach,
        project: StoredPath(call.project.clone()),
        roots: stored(&roots),
        items,
        uncovered: gaps.iter().map(|(path, _)| StoredPath(path.clone())).collect(),
        repositories: found.repositories,
        named: stored(&call.named),
        absent: absent.into_iter().map(|path| StoredPath(path.to_owned())).collect(),
        names_in_folder: (!roots.is_empty())
            .then(|| (StoredPath(cwd.clone()), look::names_in(&cwd).map(digest).collect())),
        turn,
    };
    let own = Checkpoint::of_call(&store, call.id);
    super::write(&own, &checkpoint)?;
    if let Some(latest) = latest {
        sweep::remove(&latest)?;
        fs::hard_link(&own, &latest).or_else(|_| fs::copy(&own, &latest).map(drop)).at(&latest)?;
    }
    remarks.gap = describe(&gaps, &cwd, context);
    Ok(remarks)
}

/// The folders whose work the call could reach.
fn roots(context: &Context, call: &Call, gaps: &mut Gaps) -> Vec<PathBuf> {
    if matches!(call.reach, Reach::Lines | Reach::Files) {
        return Vec::new();
    }
    let mut roots = vec![real_path(&context.project)];
    let here = Repository::new(&roots[0]);
    if context.session_project() != context.project && !here.is_linked_worktree() {
        let (session, is_project) = (real_path(context.session_project()), here.git_dir.0.exists());
        roots.retain(|root| is_project && (!root.starts_with(&session) || is_personal(&session)));
        roots.insert(0, session);
    }
    // Another checkout that the call names: `git worktree remove ../fix`, `make -C ../api clean`.
    let is_named = |top: &PathBuf| {
        call.named.iter().any(|it| it.file_name() == top.file_name() || it.starts_with(top))
    };
    let mut others = Vec::from_iter(here.worktrees().filter(is_named));
    let outside = call.named.iter().filter(|it| {
        it.starts_with(roots[0].parent().unwrap_or(&roots[0])) && !it.starts_with(&roots[0])
    });
    others.extend(
        outside.map(|it| project_root(it)).filter(|top| top.join(".git").exists()).map(real_path),
    );
    for other in others {
        if !roots.contains(&other) {
            roots.push(other);
        }
    }
    let cause = "it is no project's own folder, so only files that a call names are saved";
    gaps.extend(roots.extract_if(.., |root| is_personal(root)).map(|root| (root, cause.into())));
    roots
}

/// The files that fit within the limits. Changes to tracked files come first, then small files.
fn choose(
    found: &Found,
    roots: &[PathBuf],
    settings: &Settings,
    store: &Store,
    gaps: &mut Gaps,
) -> Vec<Item> {
    let top = |path: &Path| {
        roots.iter().find_map(|root| Some(path.strip_prefix(root).ok()?.iter().next()?.to_owned()))
    };
    let mut crowds = HashMap::<_, usize>::new();
    if found.untracked.len() > CROWDED {
        found.untracked.iter().for_each(|path| *crowds.entry(top(path)).or_default() += 1);
    }
    let is_crowded = |path: &Path| !crowds.is_empty() && crowds[&top(path)] > CROWDED;
    let all = found.edited.iter().map(|path| (0, path));
    let all = all.chain(found.untracked.iter().map(|path| (1 + u8::from(is_crowded(path)), path)));
    let (now, mut ranked) = (SystemTime::now(), Vec::new());
    for (rank, path) in
        all.filter(|(_, path)| !path.as_os_str().as_encoded_bytes().ends_with(b"-shm"))
    {
        match fs::symlink_metadata(path) {
            Ok(file) if is_in_cloud(&file) => {
                gaps.push((path.clone(), "it is only in the cloud".into()))
            }
            Ok(file) if !file.is_dir() => {
                ranked.extend(
                    Item::new(path.clone(), &file, now).ok().flatten().map(|it| (rank, it)),
                );
            }
            _ => {}
        }
    }
    let is_large = |item: &Item| item.size() > 1_000_000;
    ranked.sort_by_key(|(rank, item)| (is_large(item), *rank, item.size()));
    let (mut room, mut database_room) = (bytes(settings.max_mb), bytes(settings.max_database_mb));
    let mut chosen = Vec::new();
    for (_, item) in ranked {
        let is_database = item.size() > LARGE_DATABASE && sqlite::is_database(item.unit());
        let room = if is_database { &mut database_room } else { &mut room };
        let is_too_large = !is_database && item.size() > bytes(settings.max_file_mb);
        let cause = match room.checked_sub(item.size()) {
            _ if chosen.len() >= settings.max_files.get() as usize => {
                format!("a checkpoint holds {} files", settings.max_files)
            }
            None if is_database => format!("it holds {} MB of databases", settings.max_database_mb),
            _ if is_too_large
                && (item.size() > *room || !store.objects.can_reflink(&item.path)) =>
            {
                format!("it is larger than {} MB", settings.max_file_mb)
            }
            None => format!("a checkpoint holds {} MB", settings.max_mb),
            Some(left) => {
                *room = left;
                chosen.push(item);
                continue;
            }
        };
        gaps.push((item.path, cause));
    }
    chosen
}

/// Takes over the copies of files that have not changed, and those of large databases that were
/// copied in this turn.
fn reuse(items: &mut Vec<Item>, earlier: &Checkpoint, turn: u64) {
    let saved =
        HashMap::<_, _>::from_iter(earlier.items.iter().map(|it| (it.path.as_os_str(), it)));
    for item in items.iter_mut() {
        saved.get(item.path.as_os_str()).into_iter().for_each(|earlier| item.reuse(earlier));
    }
    let is_large = |item: &&Item| item.size() > LARGE_DATABASE && sqlite::is_database(&item.path);
    for database in earlier.items.iter().filter(is_large) {
        let is_in_unit = |item: &Item| item.unit() == database.path;
        if items
            .iter()
            .any(|item| is_in_unit(item) && (item.lacks_content() || item.caveat.is_some()))
        {
            let now = Vec::from_iter(items.extract_if(.., |item| is_in_unit(item)));
            let stamp_now =
                |old: &Item| now.iter().find(|it| it.path == old.path).map(|it| it.stamp);
            let older = earlier.items.iter().filter(|item| is_in_unit(item)).map(|old| Item {
                stamp: stamp_now(old).unwrap_or_default(),
                caveat: old.caveat.or(Some(Caveat::FromEarlierInTurn)),
                ..old.clone()
            });
            let fresh = now.iter().filter_map(|it| Item::at(&it.path, SystemTime::now()).ok()?);
            if earlier.turn == turn { items.extend(older) } else { items.extend(fresh) }
        }
    }
}

/// Whether it has the flag `SF_DATALESS`. Reading such a file would download it.
#[cfg(target_os = "macos")]
fn is_in_cloud(file: &Metadata) -> bool {
    std::os::macos::fs::MetadataExt::st_flags(file) & 0x4000_0000 != 0
}

/// Whether it is marked `OFFLINE`, `RECALL_ON_OPEN` or `RECALL_ON_DATA_ACCESS`.
#[cfg(windows)]
fn is_in_cloud(file: &Metadata) -> bool {
    std::os::windows::fs::MetadataExt::file_attributes(file) & 0x44_1000 != 0
}

#[cfg(not(any(target_os = "macos", windows)))]
fn is_in_cloud(_: &Metadata) -> bool {
    false
}

/// One line on the gaps whose cause this session has not been told of.
fn describe(gaps: &Gaps, cwd: &Path, context: &Context) -> Option<String> {
    let mut by_cause = std::collections::BTreeMap::<_, Vec<_>>::new();
    gaps.iter().for_each(|(path, cause)| by_cause.entry(cause).or_default().push(path.as_path()));
    by_cause.retain(|cause, _| is_first(&context.shared(), ("not covered", cause)));
    let parts = by_cause
        .iter()
        .map(|(cause, paths)| format!("{} ({cause})", super::news::some_of(paths, cwd)));
    let line = Vec::from_iter(parts).join("; ");
    (!line.is_empty()).then(|| printable(&format!("hookkit checkpoint keeps no copy of {line}.")))
}
