//! A tool call as a checkpoint sees it: how far it can reach, and which paths it may name.

use std::path::{Component, Path, PathBuf};

use hookkit_protocol::{PatchStep, PreToolUse, Tool};
use hookkit_runtime::Context;
use hookkit_system::real_path;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::CallId;

/// Past this many words, a command is mostly a document that it writes.
const MOST_WORDS: usize = 64;

/// What a call can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Reach {
    /// Lines that it quotes, in the files that it names.
    Lines,
    /// The files that it names.
    Files,
    /// Anything, until it returns.
    Anything,
    /// Anything, also after it has returned.
    Background,
}

/// A call that is about to run.
#[derive(Debug)]
pub struct Call {
    pub(super) id: CallId,
    pub(super) project: PathBuf,
    pub(super) summary: String,
    pub(super) reach: Reach,
    /// Its files; for a command, each word as the path that it would be.
    pub(super) named: Vec<PathBuf>,
    pub(super) prompt: Option<String>,
}

impl Call {
    /// The call of this event; `None` if its tool changes no files.
    pub fn of(event: &PreToolUse, context: &Context) -> Option<Self> {
        let tool = event.tool();
        let (reach, summary, words) = match tool {
            _ if let Some((_, command)) = tool.command() => {
                let is_background = matches!(tool, Tool::Monitor { .. })
                    || matches!(tool, Tool::Bash { run_in_background: Some(true), .. })
                    || command.lines().any(|line| line.trim_end().ends_with(" &"));
                let reach = if is_background { Reach::Background } else { Reach::Anything };
                (reach, command.to_owned(), words(command).map(Path::new).collect())
            }
            Tool::Mcp { .. } | Tool::ExitWorktree { action: "remove", .. } => {
                let values = event.tool_input.as_object().into_iter().flat_map(|it| it.values());
                let texts = values.filter_map(Value::as_str).filter(|text| text.len() < 1000);
                (Reach::Anything, event.tool_name.clone(), texts.map(Path::new).collect())
            }
            _ => {
                let (reach, files) = files(&tool)?;
                let names = files.iter().map(|it| it.trim_prefix(&context.cwd));
                let names = Vec::from_iter(names.map(|name| name.display().to_string()));
                (reach, format!("{} {}", event.tool_name, names.join(" ")), files)
            }
        };
        let cwd = real_path(&context.cwd);
        let mut named = Vec::from_iter(words.into_iter().map(|word| absolute(word, &cwd)));
        named.sort();
        named.dedup();
        let id = CallId::new(&context.session, &event.tool_use_id, &tool);
        let project = crate::project_of(&tool, &context.project);
        Some(Self { id, project, summary, reach, named, prompt: event.session.prompt_id.clone() })
    }

    /// A command that a hook runs itself, or that an earlier call left running.
    pub(super) fn own(context: &Context, summary: &str) -> Self {
        let unique = format!("{} {:?}", std::process::id(), std::time::SystemTime::now());
        let id = CallId::new(&context.session, &unique, &Tool::Other);
        Self {
            id,
            project: real_path(&context.project),
            summary: summary.into(),
            reach: Reach::Anything,
            named: Vec::new(),
            prompt: None,
        }
    }
}

fn files<'a>(tool: &Tool<'a>) -> Option<(Reach, Vec<&'a Path>)> {
    Some(match *tool {
        Tool::Edit { .. } | Tool::NotebookEdit { .. } => (Reach::Lines, tool.written_files()),
        Tool::Write { file_path, .. } | Tool::Delete { file_path, .. } => {
            (Reach::Files, vec![file_path])
        }
        Tool::Patch { patch, .. } => {
            let steps = PatchStep::parse(patch);
            let only_edits = steps.iter().all(|step| matches!(step, PatchStep::Update(_)));
            let paths = steps.into_iter().flat_map(|step| match step {
                PatchStep::Add(path) | PatchStep::Update(path) | PatchStep::Delete(path) => {
                    vec![path]
                }
                PatchStep::Move(from, to) => vec![from, to],
            });
            (if only_edits { Reach::Lines } else { Reach::Files }, paths.collect())
        }
        _ => return None,
    })
}

/// The words of a command that could be paths. This is a rough split: what it finds only ever adds
/// a copy, or spares a message about a file that is saved anyway.
fn words(command: &str) -> impl Iterator<Item = &str> {
    let words = command.split(|it: char| it.is_whitespace() || ";&|<>()'\"`=,".contains(it));
    words.filter(|word| !word.is_empty() && !word.starts_with('-')).take(MOST_WORDS)
}

fn absolute(word: &Path, cwd: &Path) -> PathBuf {
    let word = word.strip_prefix("$HOME").map_or(word.to_owned(), |rest| Path::new("~").join(rest));
    let mut path = PathBuf::new();
    for part in cwd.join(hookkit_system::expand_tilde(&word)).components() {
        match part {
            Component::ParentDir => drop(path.pop()),
            part => path.push(part),
        }
    }
    path
}

/// Whether one of a call's words names `path`, a folder above it, or a pattern that it fits.
pub(super) fn is_named_by(path: &Path, word: &Path, project: &Path) -> bool {
    let pattern = word.file_name().unwrap_or_default().to_string_lossy();
    let (start, end) = (pattern.split('*').next(), pattern.rsplit('*').next());
    let fits = |name: &str| match (start, end) {
        (Some(start), Some(end)) if pattern.contains('*') => {
            name.starts_with(start) && name.ends_with(end)
        }
        _ => name == pattern,
    };
    // The command may have changed folders, so only the word's last name is compared.
    let below = path.trim_prefix(project);
    !project.starts_with(word) && below.iter().any(|name| fits(&name.to_string_lossy()))
}
