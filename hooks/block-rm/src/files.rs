//! Verdicts on deleting, overwriting and moving files.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use hookkit_effects::{Action, Certainty, Effect, Target, Wildcard, WriteMode, paths};
use hookkit_guard::{Finding, Verdict, Workspace};
use hookkit_project::work::{FileKind, FolderKind, file_kind, folder_kind, is_tool_made};
use hookkit_undo::Kind;

use crate::advice::{self, ASK};
use crate::place::Root;
use crate::{Judge, Place, work};

/// One path that an effect destroys.
struct Loss<'a> {
    effect: &'a Effect,
    target: &'a Target,
    kind: Kind,
    recursive: bool,
    /// The file that a move puts in its place, which an undo has to put back too.
    replacement: Option<&'a Path>,
    /// What earlier steps have certainly moved out of it.
    moved_out: HashSet<&'a Path>,
}

impl Loss<'_> {
    fn verb(&self) -> &'static str {
        match self.effect.action {
            Action::Move { .. } => "move",
            Action::Write { .. } => "overwrite",
            _ => "delete",
        }
    }

    fn finding(&self, verdict: Verdict, rule: &str, what: &str) -> Finding {
        Finding::new(verdict, rule, self.effect, format!("{} {what}", self.verb())).advising(ASK)
    }
}

/// What is known of a loss before git is asked.
enum Assessment {
    Harmless,
    Found(Finding),
    /// It depends on the work at these paths.
    DependsOnWork(Vec<PathBuf>),
}

impl Judge<'_> {
    pub(crate) fn files<'e>(&self, effects: &'e [Effect]) -> anyhow::Result<Vec<Finding>> {
        let (mut findings, mut open) = (Vec::new(), Vec::new());
        for (at, effect) in effects.iter().enumerate() {
            let loss = |target: &'e Target, kind, recursive| {
                let replacement =
                    effects[..at].last().and_then(|previous| match &previous.action {
                        Action::Move { from, to } if to.path == target.path => Some(&*from.path),
                        _ => None,
                    });
                let moved_out = if recursive {
                    moved_out(&effects[..at], effect, target)
                } else {
                    HashSet::new()
                };
                Loss { effect, target, kind, recursive, replacement, moved_out }
            };
            let loss = match &effect.action {
                Action::Delete { target, recursive: true, forced: true } if self.config.strict => {
                    let what = format!(
                        "{} recursively and by force, which this config never allows",
                        self.workspace.show(&target.path)
                    );
                    findings.push(
                        loss(target, Kind::Delete, true)
                            .finding(Verdict::Stop, "strict", &what)
                            .advising(self.trash_instead(target)),
                    );
                    loss(target, Kind::Delete, true)
                }
                Action::Delete { target, recursive, .. } => loss(target, Kind::Delete, *recursive),
                Action::Write { target, mode: WriteMode::Replace | WriteMode::Copy } => {
                    loss(target, Kind::Overwrite, false)
                }
                Action::Move { from, to } if self.is_as_good_as_deleting(effect, from, to) => {
                    loss(from, Kind::Delete, true)
                }
                _ => continue,
            };
            match self.assess(&loss) {
                Assessment::Harmless => {}
                Assessment::Found(finding) => findings.push(finding),
                Assessment::DependsOnWork(paths) => open.push((loss, paths)),
            }
        }
        // There is no point in asking git about a call that is denied anyway.
        if findings.iter().all(|finding| finding.verdict != Verdict::Deny) {
            for together in open.chunk_by(|a, b| a.0.effect.kept == b.0.effect.kept) {
                let paths: Vec<&Path> =
                    together.iter().flat_map(|(_, paths)| paths).map(PathBuf::as_path).collect();
                let work = self.work(&paths, &together[0].0.effect.kept)?;
                for part in together
                    .chunk_by(|a, b| a.0.effect.part == b.0.effect.part && a.0.kind == b.0.kind)
                {
                    findings.extend(self.weigh(part, &work));
                }
            }
        }
        Ok(findings)
    }

    fn is_as_good_as_deleting(&self, effect: &Effect, from: &Target, to: &Target) -> bool {
        let place = |target: &Target| Place::of(&target.path, self.workspace);
        let is_lost = matches!(place(to), Place::Temp | Place::Cache)
            || matches!(place(from), Place::Root(_))
            || place(from) == Place::System && from.path.is_dir();
        !effect.remote && from.certainty != Certainty::Unknown && is_lost
    }

    fn assess(&self, loss: &Loss<'_>) -> Assessment {
        let path = &loss.target.path;
        if loss.effect.remote {
            return remote(loss).map_or(Assessment::Harmless, Assessment::Found);
        } else if loss.target.certainty == Certainty::Unknown {
            return self.assess_unknown(loss);
        }
        let found = |verdict, rule, what: &str| {
            Assessment::Found(loss.finding(
                verdict,
                rule,
                &format!("{}, {what}", self.workspace.show(path)),
            ))
        };
        let kind = path.symlink_metadata().map(|entry| entry.file_type());
        let (is_folder, is_absent) = (
            kind.as_ref().is_ok_and(|kind| kind.is_dir()),
            kind.is_err_and(|error| error.kind() != std::io::ErrorKind::PermissionDenied),
        );
        match Place::of(path, self.workspace) {
            Place::Root(Root::History) if is_absent => Assessment::Harmless,
            Place::Root(root)
                if !is_folder
                    || loss.recursive
                    || loss.kind == Kind::Delete && loss.target.certainty == Certainty::Named =>
            {
                found(Verdict::Deny, "root", root.name())
            }
            Place::System if loss.recursive && (is_folder || is_absent) => {
                found(Verdict::Deny, "system", "a system folder")
            }
            // The shell may see a drive that this process does not.
            Place::Outside if loss.recursive && is_on_absent_drive(path) => {
                found(Verdict::Stop, "outside", "on a drive that cannot be checked")
            }
            _ if is_absent || is_folder && !loss.recursive => Assessment::Harmless,
            _ if let Some(precious) = self.precious_in(path) => {
                let what = format!(
                    "{}, which the config marks as precious",
                    self.workspace.show(&precious)
                );
                Assessment::Found(
                    loss.finding(Verdict::Stop, "precious", &what)
                        .saving(loss.kind, vec![path.clone()]),
                )
            }
            Place::Cache | Place::Root(_) => Assessment::Harmless,
            _ if self.is_disposable(path) => Assessment::Harmless,
            Place::System => found(Verdict::Stop, "system", "a system file"),
            Place::Temp => self.assess_in_temp(loss),
            Place::Outside if loss.kind == Kind::Delete && path.join(".git").is_dir() => {
                let what =
                    format!("{}, a repository outside the project", self.workspace.show(path));
                let finding = loss.finding(Verdict::Stop, "outside", &what);
                Assessment::Found(
                    finding
                        .advising(self.trash_instead(loss.target))
                        .saving(loss.kind, vec![path.clone()]),
                )
            }
            Place::Outside | Place::Project => Assessment::DependsOnWork(vec![path.clone()]),
        }
    }

    /// Without recursion, the worst that an unknown name can be is any file that fits it.
    fn assess_unknown(&self, loss: &Loss<'_>) -> Assessment {
        let path = &loss.target.path;
        if loss.recursive {
            let finding = loss.finding(
                Verdict::Stop,
                "unknown-target",
                "a folder that cannot be known in advance",
            );
            return Assessment::Found(
                finding.advising("Write the path out, or set its variable in the same command."),
            );
        }
        let folder = path.ancestors().find(|folder| !paths::to_text(folder).contains('*'));
        match folder
            .map(paths::physical)
            .filter(|folder| loss.kind == Kind::Delete && folder.exists())
        {
            Some(folder)
                if !matches!(Place::of(&folder, self.workspace), Place::Temp | Place::Cache) =>
            {
                Assessment::DependsOnWork(vec![folder])
            }
            _ => Assessment::Harmless,
        }
    }

    fn assess_in_temp(&self, loss: &Loss<'_>) -> Assessment {
        let path = &loss.target.path;
        let temp = self.workspace.temp_folder_of(path).unwrap_or(path);
        let around = hookkit_system::repository_root(path)
            .filter(|top| top.starts_with(temp) && *top != temp && top != path);
        if around.is_some_and(crate::git::is_connected) && !path.ends_with(".git") {
            return Assessment::DependsOnWork(vec![path.clone()]);
        }
        let folder = if path.ends_with(".git") { path.parent().unwrap_or(path) } else { path };
        let near = walkdir::WalkDir::new(folder)
            .follow_root_links(false)
            .max_depth(1)
            .into_iter()
            .flatten();
        let repositories = near
            .filter(|entry| entry.file_type().is_dir() && crate::git::is_connected(entry.path()));
        let found = repositories
            .filter_map(|entry| self.unsaved_in_repository(loss.effect, entry.path()))
            .next();
        found.map_or(Assessment::Harmless, Assessment::Found)
    }

    pub(crate) fn precious_in(&self, path: &Path) -> Option<PathBuf> {
        if self.config.precious.is_empty() {
            return None;
        }
        let mut all = walkdir::WalkDir::new(path)
            .follow_root_links(false)
            .into_iter()
            .flatten()
            .map(walkdir::DirEntry::into_path);
        all.find(|inner| self.config.precious.matches(inner, &self.workspace.config.root))
    }

    /// The verdict on one part of a command, given all the work that the command touches.
    fn weigh(&self, part: &[(Loss<'_>, Vec<PathBuf>)], work: &[PathBuf]) -> Option<Finding> {
        let (mut lost, mut targets, mut replacements) = (Vec::new(), Vec::new(), Vec::new());
        let (mut all_named, mut all_own, mut is_outside) = (true, true, false);
        for (loss, paths) in part {
            let (target, before) = (loss.target, lost.len());
            let name = Wildcard::new(&paths::to_text(
                target.path.file_name().unwrap_or_default().as_ref(),
            ));
            let fits = |file: &&PathBuf| {
                (target.certainty != Certainty::Unknown
                    || name.matches(&file.file_name().unwrap_or_default().to_string_lossy()))
                    && !file.ancestors().any(|it| loss.moved_out.contains(it))
            };
            let is_near = std::cell::LazyCell::new(|| {
                loss.kind != Kind::Delete || self.is_near(&target.path)
            });
            for file in paths.iter().flat_map(|path| at_or_below(work, path)).filter(fits) {
                let found = file.symlink_metadata();
                let is_named = target.certainty == Certainty::Named
                    && *file == target.path
                    && !found.as_ref().is_ok_and(|it| it.is_dir());
                if found.is_ok_and(|it| it.is_file() && it.len() == 0) && !(is_named && *is_near) {
                    continue;
                }
                // One file that is someone else's settles it, and the rest need not be looked at.
                let is_own =
                    || self.is_made_by_session(file) || self.is_copied_by_session(file, work);
                if (all_own || all_named) && !is_own() {
                    (all_own, all_named) = (false, all_named && is_named && *is_near);
                    is_outside |= !*is_near;
                }
                lost.push(file.clone());
            }
            if lost.len() > before {
                targets.push(target.path.clone());
                replacements.extend(loss.replacement.filter(|it| it.is_file()).map(Path::to_owned));
            }
        }
        lost.sort();
        lost.dedup();
        let loss = &part.first().filter(|_| !lost.is_empty())?.0;
        let what = work::describe(&lost, self.workspace);
        let finding = match loss.target.certainty {
            Certainty::Unknown => {
                let what = format!("files that cannot be known in advance, perhaps {what}");
                let finding = loss.finding(Verdict::Stop, "unknown-target", &what);
                finding.advising("List the files first, then delete them by name.")
            }
            _ if is_outside => {
                loss.finding(Verdict::Stop, "outside", &format!("{what}, outside the project"))
            }
            _ => loss.finding(if all_named { Verdict::Save } else { Verdict::Stop }, "work", &what),
        };
        let finding = match loss.kind {
            _ if loss.target.certainty == Certainty::Unknown => finding,
            Kind::Overwrite => {
                finding.advising("Commit what matters first, or name at most ten files in a call.")
            }
            _ => finding.advising(advice::trash_instead(&targets, self.workspace)),
        };
        lost.append(&mut replacements);
        Some(Finding { is_quiet: all_own, ..finding.saving(loss.kind, lost) })
    }

    /// Whether a file that is named may be saved and deleted without asking: it is in the project,
    /// in another repository, or in a folder that was added to the session. Working in home, or
    /// above it, does not make home's settings the agent's own.
    fn is_near(&self, path: &Path) -> bool {
        let Workspace { project, home, .. } = self.workspace;
        let is_visible = |below: &Path| !below.to_string_lossy().starts_with('.');
        let holds_it = |folder: &PathBuf| match home.starts_with(folder) {
            true => path.strip_prefix(home).is_ok_and(is_visible),
            false => path.starts_with(folder),
        };
        matches!(Place::of(path, self.workspace), Place::Project | Place::Temp)
            || hookkit_system::enclosing_repository(path).is_some()
            || project == home && holds_it(project)
            || self.workspace.added_folders().iter().any(holds_it)
    }

    fn trash_instead(&self, target: &Target) -> String {
        advice::trash_instead(std::slice::from_ref(&target.path), self.workspace)
    }
}

/// The paths inside `target` that moves which have certainly succeeded have taken away.
fn moved_out<'a>(earlier: &'a [Effect], effect: &Effect, target: &Target) -> HashSet<&'a Path> {
    let has_succeeded = |it: &&Effect| effect.after_moves.contains(&it.part);
    let earlier = if effect.after_moves.is_empty() { &[] } else { earlier };
    let sources = earlier.iter().filter(has_succeeded).filter_map(|it| match &it.action {
        Action::Move { from, .. } if from.certainty != Certainty::Unknown => Some(&*from.path),
        _ => None,
    });
    // What is deleted at its new place is reported as a delete of just the old one.
    sources.filter(|from| from.starts_with(&target.path) && *from != target.path).collect()
}

/// Whether `path` starts with a drive, as `D:\` or `/d`, that is not there.
fn is_on_absent_drive(path: &Path) -> bool {
    let top: PathBuf = path.iter().take(2).collect();
    top.file_name().is_none_or(|name| name.len() == 1) && !top.exists()
}

fn at_or_below<'a>(sorted: &'a [PathBuf], path: &'a Path) -> impl Iterator<Item = &'a PathBuf> {
    sorted[sorted.partition_point(|file| file.as_path() < path)..]
        .iter()
        .take_while(move |file| file.starts_with(path))
}

/// Nothing is known of another machine's disk, so only a name can show that a path is expendable.
fn remote(loss: &Loss<'_>) -> Option<Finding> {
    let path = &loss.target.path;
    let place =
        if path.has_root() { Place::by_name(&paths::lexical(path)) } else { Place::Outside };
    let in_temp = ["/tmp", "/var/tmp"]
        .iter()
        .any(|temp| paths::lexical(path).parent().is_some_and(|up| up.starts_with(temp)));
    let named = if path.ends_with("*") { path.parent().unwrap_or(path) } else { path };
    let name = named.file_name().unwrap_or_default();
    let is_output = is_tool_made(name)
        || file_kind(name) == Some(FileKind::Byproduct)
        || matches!(folder_kind(name), Some(FolderKind::Build | FolderKind::Vendored))
        || ["tmp", "temp", "out"].iter().any(|usual| name == *usual);
    let is_harmless = match place {
        Place::Root(_) => false,
        _ => in_temp || is_output || place == Place::Cache || loss.kind == Kind::Overwrite,
    };
    let what = format!(
        "{} on another machine, where nothing can be checked or saved",
        paths::to_text(path)
    );
    (!is_harmless).then(|| loss.finding(Verdict::Stop, "remote", &what))
}
