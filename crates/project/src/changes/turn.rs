//! When a turn began, and what its file tools have written. All hooks share this state.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use hookkit_protocol::Session;
use hookkit_runtime::Context;
use hookkit_runtime::session::State;
use hookkit_system::real_path;
use serde::{Deserialize, Serialize};

use super::Snapshot;
use super::activity::{Activity, Excerpt};
use crate::stop::Stopping;
use crate::tools::may_run_tools_in;

/// An index of this size lists about 50,000 files, for which `git status` takes a tenth of a second.
const LARGE_INDEX: u64 = 4 << 20;

/// The field of an event that tells a copy of the hook to take the snapshot.
const SNAPSHOT_ONLY: &str = "hookkit_snapshot_only";

/// The turn of the main agent, or the life of a subagent.
pub struct Turn<'a> {
    hook: &'static str,
    pub(super) shared: Context,
    pub(super) agent: Option<&'a str>,
}

#[derive(Default, Serialize, Deserialize)]
struct Progress {
    began: Option<SystemTime>,
    /// When the agent was last prompted or sent back.
    resumed: Option<SystemTime>,
    transcript: PathBuf,
    /// The length of the transcript when the turn began.
    offset: u64,
    is_open: bool,
    /// The hooks that have heard of the latest stop.
    stopping: BTreeSet<String>,
    edited: BTreeSet<PathBuf>,
}

/// The project at the start of a turn, and when that turn began.
type Start = Option<(SystemTime, Snapshot)>;

impl<'a> Turn<'a> {
    /// The current turn; with an `agent`, that subagent's.
    pub fn new(context: &Context, agent: Option<&'a str>) -> Self {
        Self { hook: context.hook, shared: context.shared(), agent }
    }

    /// Notes how the project stands, and has `then` look at the result. Queued prompts and
    /// background notices arrive as prompts in the middle of a turn, and change nothing.
    ///
    /// In a large repository, a copy of the hook does this while the agent goes on.
    pub fn begin(&self, session: &Session, then: impl FnOnce(&Snapshot)) {
        let is_copy = session.extra.contains_key(SNAPSHOT_ONLY);
        let began = if is_copy { self.began() } else { Some(self.open(session)) };
        let Some(began) = began else { return };
        if !is_copy && self.agent.is_none() && self.is_large() && self.start_copy().is_some() {
            return;
        }
        let mut start = State::<Start>::load(&self.shared, ("start", self.agent));
        if start.value.as_ref().is_none_or(|(taken_for, _)| *taken_for != began) {
            let (here, own) = (self.here(), real_path(self.shared.session_project()));
            let root =
                if here == own || may_run_tools_in(&here, &self.shared) { &here } else { &own };
            let earlier = start.value.take().map(|(_, it)| it).filter(|it| it.root == *root);
            let earlier = earlier.unwrap_or_default();
            let mut snapshot = Snapshot::take(root, &earlier);
            if is_copy {
                snapshot.forget_changes_after(began, &earlier);
            }
            start.value = Some((began, snapshot));
            start.save();
        }
        if let Some((_, snapshot)) = &start.value {
            then(snapshot);
        }
    }

    fn open(&self, session: &Session) -> SystemTime {
        let (mut progress, now) = (self.progress(), SystemTime::now());
        if !progress.value.is_open {
            let offset = session.transcript_path.metadata().map_or(0, |file| file.len());
            progress.value =
                Progress { began: Some(now), offset, is_open: true, ..Progress::default() };
            let mut first = State::<Option<SystemTime>>::load(&self.shared, "session began");
            if first.value.replace(now).is_none() {
                first.save();
            }
        }
        progress.value.transcript.clone_from(&session.transcript_path);
        progress.value.resumed = Some(now);
        progress.value.stopping.clear();
        progress.save();
        progress.value.began.unwrap_or(now)
    }

    fn start_copy(&self) -> Option<()> {
        let event = serde_json::json!({
            "hook_event_name": "UserPromptSubmit",
            "session_id": self.shared.session,
            "cwd": self.shared.cwd.to_str()?,
            SNAPSHOT_ONLY: true,
        });
        let copy = Command::new(std::env::current_exe().ok()?);
        hookkit_system::process::detach(copy, event.to_string().as_bytes()).ok().map(drop)
    }

    /// Ends the turn, unless a hook [sends the agent back](Self::go_on) from this same stop.
    pub fn end(&self) {
        self.change(|progress| {
            if progress.stopping.is_empty() || progress.stopping.contains(self.hook) {
                progress.stopping.clear();
                progress.is_open = false;
            }
            progress.stopping.insert(self.hook.to_owned());
        });
    }

    /// Keeps the turn open, since the agent is being sent back.
    pub fn go_on(&self) {
        self.change(|progress| {
            (progress.is_open, progress.resumed) =
                (progress.began.is_some(), Some(SystemTime::now()));
        });
    }

    /// Notes that a file tool has written `file`, for this session and for others in the project.
    pub fn note_edit(&self, file: &Path) {
        let Ok(file) = dunce::canonicalize(file) else { return };
        let mut author = self.author_of(&file);
        author.value = Some((self.shared.session.clone(), SystemTime::now()));
        author.save();
        drop(author);
        self.remember_edited([file]);
    }

    /// When the turn began, if that was seen. It also tells one turn from the next.
    pub fn began(&self) -> Option<SystemTime> {
        let own = self.progress().value.began;
        own.or_else(|| self.agent.and_then(|_| self.main().began()))
    }

    /// The project as it was then.
    pub fn start(&self) -> Option<Snapshot> {
        let began = self.began()?;
        let own = State::<Start>::load(&self.shared, ("start", self.agent)).value;
        let own = own.filter(|(taken_for, _)| *taken_for == began).map(|(_, snapshot)| snapshot);
        own.or_else(|| self.agent.and_then(|_| self.main().start()))
    }

    pub(super) fn activity(&self, stopping: &Stopping) -> Option<Activity> {
        let Progress { offset, resumed, .. } = self.progress().value;
        let is_kept =
            self.agent.is_none() && stopping.session.host == hookkit_protocol::Host::Claude;
        Activity::read(&Excerpt {
            transcript: &stopping.session.transcript_path,
            offset,
            last_message: stopping.last_message.filter(|said| is_kept && !said.is_empty())?,
            ends_after: resumed?,
        })
    }

    /// The root of the work tree in which the agent is.
    pub(super) fn here(&self) -> PathBuf {
        real_path(&self.shared.project)
    }

    pub(super) fn is_large(&self) -> bool {
        let git = hookkit_system::git_common_dir(&self.shared.project);
        git.is_some_and(|git| git.join("index").metadata().is_ok_and(|it| it.len() > LARGE_INDEX))
    }

    pub(super) fn edited(&self) -> BTreeSet<PathBuf> {
        self.progress().value.edited
    }

    pub(super) fn remember_edited(&self, files: impl IntoIterator<Item = PathBuf>) {
        self.change(|progress| progress.edited.extend(files));
    }

    pub(super) fn was_edited_by_another(&self, file: &Path, since: SystemTime) -> bool {
        let path = hookkit_runtime::session::path(
            &across_sessions(&self.shared),
            ("author", file),
            "json",
        );
        path.is_ok_and(|path| path.exists())
            && self
                .author_of(file)
                .value
                .is_some_and(|(who, at)| who != self.shared.session && at > since)
    }

    fn author_of(&self, file: &Path) -> State<Option<(String, SystemTime)>> {
        State::load(&across_sessions(&self.shared), ("author", file))
    }

    fn main(&self) -> Self {
        Self { hook: self.hook, shared: self.shared.clone(), agent: None }
    }

    fn progress(&self) -> State<Progress> {
        State::load(&self.shared, ("turn", self.agent))
    }

    fn change(&self, how: impl FnOnce(&mut Progress)) {
        let mut progress = self.progress();
        how(&mut progress.value);
        progress.save();
    }
}

/// The same hook, for state that all sessions in the project share.
pub fn across_sessions(context: &Context) -> Context {
    let project = context.session_project();
    let main = hookkit_system::main_checkout(project);
    context.clone().in_session(format!("all in {}", main.as_deref().unwrap_or(project).display()))
}

/// The folders that the person has added to the session.
pub(crate) fn added_folders(context: &Context) -> Vec<PathBuf> {
    crate::added_folders(&Turn::new(context, None).progress().value.transcript)
}

/// When the session's first turn began.
pub(crate) fn session_began(context: &Context) -> Option<SystemTime> {
    State::load(&context.shared(), "session began").value
}
