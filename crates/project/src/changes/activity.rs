//! The tool calls of a turn, from Claude Code's transcript. Reading them at the stop spares every
//! call a hook of its own.

use std::fs::File;
use std::io::{BufRead, BufReader, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use hookkit_protocol::Tool;
use hookkit_system::real_path;
use serde_json::Value;

use super::{CLOCK_TICK, last_changed};

/// The host writes its transcript every 100 ms.
const LONGEST_WAIT: Duration = Duration::from_millis(400);

/// Tools that change no file of the project.
const READ_ONLY: &str = "AskUserQuestion EnterPlanMode ExitPlanMode Glob Grep Read TaskCreate \
    TaskGet TaskList TaskUpdate TodoWrite ToolSearch WebFetch WebSearch";

/// The calls of a turn that may have changed files, in order.
#[derive(Clone, Default)]
pub struct Activity {
    /// The calls.
    pub calls: Vec<Call>,
}

/// One tool call.
#[derive(Clone)]
pub struct Call {
    id: String,
    /// Its command, if a shell ran it.
    pub command: Option<String>,
    /// The folder in which it began.
    pub cwd: PathBuf,
    /// When it began, at the earliest.
    pub began: SystemTime,
    /// Whether it ran in the foreground and exited with 0.
    pub has_passed: bool,
    /// The files that it wrote, if it is a file tool. Other tools may write anything.
    written: Vec<PathBuf>,
    /// Whether its work may go on after its result.
    may_linger: bool,
    /// When its result came.
    pub ended: Option<SystemTime>,
}

/// The part of a transcript that belongs to a turn.
pub(super) struct Excerpt<'a> {
    pub(super) transcript: &'a Path,
    /// Where it starts, in bytes.
    pub(super) offset: u64,
    /// The agent's last message, with which it ends.
    pub(super) last_message: &'a str,
    /// That message is no older than this.
    pub(super) ends_after: SystemTime,
}

impl Activity {
    /// `None` if the transcript cannot be read to the end of the turn.
    pub(super) fn read(excerpt: &Excerpt) -> Option<Self> {
        let deadline = Instant::now() + LONGEST_WAIT;
        let is_usable =
            |found: std::fs::Metadata| found.is_file() && found.len() >= excerpt.offset.max(1);
        excerpt.transcript.metadata().is_ok_and(is_usable).then_some(())?;
        let mut lines = BufReader::new(File::open(excerpt.transcript).ok()?);
        lines.seek(SeekFrom::Start(excerpt.offset)).ok()?;
        let (mut activity, mut line, mut is_whole) = (Self::default(), Vec::new(), false);
        loop {
            lines.read_until(b'\n', &mut line).ok()?;
            if line.ends_with(b"\n") {
                is_whole = activity.add_line(&line, excerpt).unwrap_or(is_whole);
                line.clear();
            } else if is_whole {
                return Some(activity);
            } else if Instant::now() < deadline {
                std::thread::sleep(Duration::from_millis(2));
            } else {
                return None;
            }
        }
    }

    /// Takes in a message, and returns whether the turn ends with it; `None` for any other line.
    fn add_line(&mut self, line: &[u8], excerpt: &Excerpt) -> Option<bool> {
        memchr::memmem::find(line, br#""message""#)?;
        // A lone surrogate fails the parse, and the call in that line must not go unseen.
        let text = String::from_utf8_lossy(line);
        let mended = || serde_json::from_str(&text.replace("\\ud", "\\ue"));
        let line: Value = serde_json::from_str(&text).or_else(|_| mended()).ok()?;
        let time = humantime::parse_rfc3339(line["timestamp"].as_str()?).ok()?;
        let mut is_last = None;
        for block in line["message"]["content"].as_array()? {
            match block["type"].as_str() {
                Some("tool_use") => {
                    self.calls.extend(Call::new(block, &line, time));
                    is_last = Some(false);
                }
                Some("tool_result") => self.end(block, &line["toolUseResult"], time),
                Some("text") if line["type"] == "assistant" => {
                    let said = block["text"].as_str().unwrap_or_default().trim();
                    let is_recent = time + Duration::from_millis(1) >= excerpt.ends_after;
                    is_last = Some(is_recent && excerpt.last_message.trim().ends_with(said));
                }
                _ => {}
            }
        }
        is_last
    }

    fn end(&mut self, block: &Value, result: &Value, time: SystemTime) {
        let Some(at) = self.calls.iter().rposition(|call| block["tool_use_id"] == call.id) else {
            return;
        };
        let call = &mut self.calls[at];
        call.may_linger |= result["backgroundTaskId"].is_string();
        call.may_linger &= !(result["agentId"].is_string() && result["status"] == "completed");
        call.ended = Some(time);
        // The host counts exit code 1 as a success for programs such as `diff`, and says so.
        call.has_passed = block["is_error"] != true
            && result["interrupted"] != true
            && result["returnCodeInterpretation"].is_null()
            && !call.may_linger;
        // The calls of one message are written down together, but those that write take turns.
        if let Some(next) = self.calls.get_mut(at + 1).filter(|next| next.ended.is_none()) {
            next.began = next.began.max(time);
        }
    }

    /// Whether the agent has done anything since `time` that could change a check's result.
    pub fn has_acted_since(&self, time: SystemTime) -> bool {
        self.calls.iter().any(|call| call.began >= time)
    }

    /// Whether one of the calls can account for the change to `file`.
    pub(super) fn may_have_changed(&self, file: &Path, turn_began: SystemTime) -> bool {
        // A file that is gone, or was moved with its folder, does not show when that happened.
        let changed = last_changed(file).filter(|changed| *changed > turn_began);
        self.calls.iter().any(|call| match &call.written[..] {
            [] => changed.is_none_or(|changed| call.was_running_at(changed)),
            written => written.iter().any(|it| it == file),
        })
    }
}

impl Call {
    fn new(block: &Value, line: &Value, began: SystemTime) -> Option<Self> {
        let name =
            block["name"].as_str().filter(|name| READ_ONLY.split(' ').all(|it| it != *name))?;
        let (tool, cwd) = (Tool::new(name, &block["input"]), Path::new(line["cwd"].as_str()?));
        let command = tool.command().map(|(_, command)| command.to_owned());
        let written =
            Vec::from_iter(tool.written_files().iter().map(|file| real_path(&cwd.join(file))));
        let may_linger = match (&tool, &command) {
            (Tool::Bash { .. } | Tool::PowerShell { .. }, Some(command)) => {
                command.replace("&&", "").replace(">&", "").contains('&')
            }
            (Tool::Mcp { .. }, _) => false,
            _ => written.is_empty(),
        };
        let id = block["id"].as_str()?.to_owned();
        Some(Self {
            id,
            command,
            cwd: cwd.into(),
            began,
            has_passed: false,
            written,
            may_linger,
            ended: None,
        })
    }

    fn was_running_at(&self, time: SystemTime) -> bool {
        // Some file systems keep whole seconds, or even pairs of them.
        let is_coarse =
            time.duration_since(SystemTime::UNIX_EPOCH).is_ok_and(|it| it.subsec_nanos() == 0);
        let slack = if is_coarse { Duration::from_secs(2) } else { CLOCK_TICK };
        time + slack >= self.began
            && (self.may_linger || self.ended.is_none_or(|end| time <= end + slack))
    }
}
