//! One type for each event. A field that is absent, or holds something unexpected, has its default.

mod define;

use std::io::Read;
use std::path::PathBuf;

use serde_json::{Map, Value};

use crate::session::take;
use crate::values::{
    BackgroundTask, BatchCall, CompactTrigger, ElicitationAction, EndReason, FileEvent, McpServer,
    SessionCron, StartSource,
};
use crate::{Host, PermissionUpdate, ReadError, Reply, Session, dialect, read};
use define::{events, key};

/// What a handler can take: one event's type, or [`Event`] for all of them.
pub trait Input: Sized {
    /// The event as this type, if it is one.
    fn from_event(event: Event) -> Option<Self>;

    /// The fields that every event carries.
    fn session(&self) -> &Session;
}

/// An event's entry in the [`CATALOG`].
#[derive(Clone, Copy, Debug)]
pub struct EventInfo {
    /// The event's name.
    pub name: &'static str,
    /// Its fields, beyond those of the [`Session`].
    pub fields: &'static [&'static str],
    /// The field that a [`Matcher`](crate::Matcher) is tested against; `None` if it is ignored.
    pub matches: Option<&'static str>,
}

impl Event {
    /// Reads one event from any host, stopping at the end of its JSON object.
    pub fn read(stream: impl Read) -> Result<Self, ReadError> {
        let mut fields = read::object(stream)?;
        let host = dialect::normalize(&mut fields);
        Ok(Self::new(host, fields))
    }
}

impl Input for Event {
    fn from_event(event: Event) -> Option<Self> {
        Some(event)
    }

    fn session(&self) -> &Session {
        Event::session(self)
    }
}

events! {
    /// A tool is about to run.
    PreToolUse matches "tool_name" {
        tool_name: String, tool_input: Value, tool_use_id: String, mcp_server: Option<McpServer>,
    }
    /// A tool has succeeded.
    PostToolUse matches "tool_name" {
        tool_name: String, tool_input: Value, tool_use_id: String, mcp_server: Option<McpServer>,
        tool_response: Value, duration_ms: Option<f64>,
    }
    /// A tool has failed.
    PostToolUseFailure matches "tool_name" {
        tool_name: String, tool_input: Value, tool_use_id: String, mcp_server: Option<McpServer>,
        error: String, is_interrupt: bool, duration_ms: Option<f64>,
    }
    /// Every call of a batch has finished.
    PostToolBatch { tool_calls: Vec<BatchCall> }
    /// The user is about to be asked whether a tool may run.
    PermissionRequest matches "tool_name" {
        tool_name: String, tool_input: Value, mcp_server: Option<McpServer>,
        permission_suggestions: Vec<PermissionUpdate>,
    }
    /// Auto mode has refused a call.
    PermissionDenied matches "tool_name" {
        tool_name: String, tool_input: Value, tool_use_id: String, mcp_server: Option<McpServer>,
        reason: String,
    }
    /// A prompt, or a background task's notice, is about to reach the model.
    UserPromptSubmit { prompt: String, source: Option<String>, session_title: Option<String> }
    /// A slash command or MCP prompt is about to be expanded.
    UserPromptExpansion matches "command_name" {
        expansion_type: String, command_name: String, command_args: String,
        command_source: Option<String>, prompt: String,
    }
    /// The host was started with `--init` or `--maintenance`.
    Setup matches "trigger" { trigger: String }
    /// A session starts, resumes, or goes on after compaction.
    SessionStart matches "source" {
        source: StartSource, model: Option<String>, session_title: Option<String>,
        seconds_since_last_response: Option<f64>, context_tokens: Option<u64>,
        prompt_cache_likely_expired: bool, estimated_cache_write_usd: Option<f64>,
    }
    /// A session ends.
    SessionEnd matches "reason" { reason: EndReason }
    /// The agent has finished its turn.
    Stop {
        stop_hook_active: bool, last_assistant_message: Option<String>,
        background_tasks: Vec<BackgroundTask>, session_crons: Vec<SessionCron>,
    }
    /// The turn has ended in an API error.
    StopFailure matches "error" {
        error: String, error_details: Option<String>, last_assistant_message: Option<String>,
    }
    /// A subagent starts. The [`Session`] names it.
    SubagentStart matches "agent_type" {}
    /// A subagent has finished. The [`Session`] names it.
    SubagentStop matches "agent_type" {
        stop_hook_active: bool, last_assistant_message: Option<String>,
        background_tasks: Vec<BackgroundTask>, session_crons: Vec<SessionCron>,
        agent_transcript_path: PathBuf,
    }
    /// The host wants the user's attention.
    Notification matches "notification_type" {
        message: String, title: Option<String>, notification_type: String,
    }
    /// The conversation is about to be compacted.
    PreCompact matches "trigger" { trigger: CompactTrigger, custom_instructions: Option<String> }
    /// The conversation has been compacted.
    PostCompact matches "trigger" { trigger: CompactTrigger, compact_summary: String }
    /// The model is about to change.
    PreModelSwitch matches "to_model" {
        from_model: String, to_model: String, requested_model: Option<String>, source: String,
        context_tokens: u64, prompt_cache_warm: bool, cache_ttl: String,
        estimated_cache_write_usd: f64, pricing: String,
    }
    /// The model has changed.
    PostModelSwitch matches "to_model" {
        from_model: String, to_model: String, requested_model: Option<String>, source: String,
        context_tokens: u64, prompt_cache_warm: bool, cache_ttl: String,
        estimated_cache_write_usd: f64, pricing: String,
    }
    /// A teammate is about to go idle.
    TeammateIdle { teammate_name: String, team_name: String }
    /// A task is being created.
    TaskCreated {
        task_id: String, task_subject: String, task_description: Option<String>,
        teammate_name: Option<String>, team_name: Option<String>,
    }
    /// A task is being marked as done.
    TaskCompleted {
        task_id: String, task_subject: String, task_description: Option<String>,
        teammate_name: Option<String>, team_name: Option<String>,
    }
    /// An MCP server asks the user for input.
    Elicitation matches "mcp_server_name" {
        mcp_server_name: String, message: String, mode: Option<String>, url: Option<String>,
        elicitation_id: Option<String>, requested_schema: Value,
    }
    /// The user's answer is about to go to an MCP server.
    ElicitationResult matches "mcp_server_name" {
        mcp_server_name: String, action: ElicitationAction, elicitation_id: Option<String>,
        mode: Option<String>, content: Value,
    }
    /// A settings file or skill has changed on disk.
    ConfigChange matches "source" { source: String, file_path: Option<PathBuf> }
    /// A `CLAUDE.md` or rules file has been loaded.
    InstructionsLoaded matches "load_reason" {
        file_path: PathBuf, memory_type: String, load_reason: String, globs: Vec<String>,
        trigger_file_path: Option<PathBuf>, parent_file_path: Option<PathBuf>,
    }
    /// The hook is to create a worktree, in place of the host.
    WorktreeCreate { name: String }
    /// The hook is to remove a worktree.
    WorktreeRemove { worktree_path: PathBuf }
    /// The working folder has changed. The host does not wait for the reply.
    CwdChanged { old_cwd: PathBuf, new_cwd: PathBuf }
    /// A watched file has changed.
    FileChanged matches "file_path" { file_path: PathBuf, event: FileEvent }
    /// A working directory has been added.
    DirectoryAdded matches "source" { directory: PathBuf, source: String }
    /// Part of a message is about to be shown.
    MessageDisplay { turn_id: String, message_id: String, index: u64, r#final: bool, delta: String }
}
