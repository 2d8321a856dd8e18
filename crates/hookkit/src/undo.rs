//! `hookkit undo`: lists the undo store's entries, and restores one.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::Context;
use hookkit_config::Config;
use hookkit_undo::{Entry, Kind, Restored, Size, Store};

use crate::screen::ago;

const ENTRIES_SHOWN: usize = 20;
const PATHS_SHOWN: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    /// The entry to restore [default: this project's newest that is not yet restored]
    id: Option<u64>,
    /// Restore nothing: list this project's latest entries, or the files of entry ID
    #[arg(long, short)]
    list: bool,
    /// List every entry of every project
    #[arg(long, requires = "list", conflicts_with = "id")]
    all: bool,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let cwd = std::env::current_dir().context("cannot find the current folder")?;
    let project = hookkit_places::project_root(&cwd);
    let store = Store::open(Config::read(project)?.get_user()?)?;
    let here = Here(&dunce::canonicalize(&cwd)?);

    let id = match (args.list, args.id) {
        (true, None) => return show(list(&store, (!args.all).then_some(project))?),
        (true, Some(id)) => {
            let (entry, paths) = store.contents(id)?;
            let paths = paths.iter().map(|path| format!("  {}", here.name(path)));
            return show([heading(&entry)].into_iter().chain(paths).collect());
        }
        (false, Some(id)) => id,
        (false, None) => newest(&store, project)?,
    };
    let restored = store.restore(id).context("nothing was restored")?;
    show(report(&restored, &here))?;
    for failure in &restored.failures {
        eprintln!("error: {}", plain(&failure.to_string()));
    }
    Ok(if restored.failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Passes over what earlier restores saved, so that each `hookkit undo` goes one step further back.
fn newest(store: &Store, project: &Path) -> anyhow::Result<u64> {
    let mut entries = store.list(Some(project))?;
    let entry = entries.find(|entry| !entry.restored && entry.kind != Kind::Undo);
    let hint = "`hookkit undo --list --all` shows every entry";
    entry
        .map(|entry| entry.id)
        .with_context(|| format!("there is nothing to undo in {}; {hint}", project.display()))
}

fn list(store: &Store, project: Option<&Path>) -> anyhow::Result<Vec<String>> {
    let mut entries = store.list(project)?;
    let limit = if project.is_some() { ENTRIES_SHOWN } else { usize::MAX };
    let row = |entry: Entry| {
        let place = if project.is_some() {
            String::new()
        } else {
            format!("  in {}", entry.project.display())
        };
        let mark = if entry.restored { "  (restored)" } else { "" };
        let (id, when, kind) = (entry.id, ago(entry.age()), entry.kind.name());
        let (files, size, summary) = (entry.files, Size(entry.bytes), entry.summary);
        plain(&format!(
            "{id:>5}  {when:10}  {kind:9}  {files:>5}  {size:>8}  {summary}{place}{mark}"
        ))
    };
    let mut lines: Vec<_> = entries.by_ref().take(limit).map(row).collect();
    if lines.is_empty() {
        let scope = if project.is_some() { " for this project" } else { "" };
        return Ok(vec![format!("Nothing is saved{scope}.")]);
    }
    lines.insert(0, "   ID  SAVED       BEFORE     FILES      SIZE  BY".to_owned());
    lines.extend(entries.next().map(|_| "There are older entries; --all lists them.".to_owned()));
    Ok(lines)
}

fn report(restored: &Restored, here: &Here) -> Vec<String> {
    let Restored { entry, changed, replaced, failures } = restored;
    let mut lines = vec![heading(entry)];
    let shown = changed.iter().take(PATHS_SHOWN);
    lines.extend(shown.map(|path| format!("  restored {}", here.name(path))));
    if changed.len() > PATHS_SHOWN {
        lines.push(format!("  and {} more", changed.len() - PATHS_SHOWN));
    }
    if changed.is_empty() && failures.is_empty() {
        lines.push("  Nothing to restore: everything is as it was saved.".to_owned());
    }
    if let Some(Entry { id, .. }) = replaced {
        lines.push(format!("What this replaced is saved; `hookkit undo {id}` brings it back."));
    }
    lines
}

fn heading(entry: &Entry) -> String {
    plain(&format!("Entry {}, saved {} before: {}", entry.id, ago(entry.age()), entry.summary))
}

/// The current folder, from which paths are shown.
struct Here<'a>(&'a Path);

impl Here<'_> {
    fn name(&self, path: &Path) -> String {
        let below = path.strip_prefix(self.0).ok().filter(|rest| !rest.as_os_str().is_empty());
        plain(&below.unwrap_or(path).to_string_lossy())
    }
}

/// Keeps a command or a file name from acting on the terminal.
fn plain(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// A reader that has seen enough, such as `head`, is no error.
fn show(lines: Vec<String>) -> anyhow::Result<ExitCode> {
    match io::stdout().write_all((lines.join("\n") + "\n").as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(ExitCode::SUCCESS),
    }
}
