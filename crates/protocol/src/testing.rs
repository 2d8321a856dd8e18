//! Runs a handler in-process, through the same parsing and printing as the real thing.
//!
//! ```
//! use hookkit_protocol::{Decision, PreToolUse, Reply, testing::Payload};
//!
//! fn no_sudo(call: PreToolUse) -> Reply<PreToolUse> {
//!     match call.tool().command() {
//!         Some((_, command)) if command.starts_with("sudo ") => Reply::deny("No sudo."),
//!         _ => Reply::pass(),
//!     }
//! }
//!
//! assert_eq!(Payload::bash("sudo ls").guard(no_sudo).decision(), Some(Decision::Deny));
//! assert_eq!(Payload::bash("ls").guard(no_sudo).decision(), None);
//! ```

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::run::respond;
use crate::{Decision, Input, IntoReply, Output, Role};

/// An event, as a host would send it.
#[derive(Clone, Debug)]
#[must_use]
pub struct Payload(pub Value);

impl Payload {
    /// A Claude Code event with only the common fields, in the current folder.
    pub fn new(event: &str) -> Self {
        Self(json!({"hook_event_name": event, "session_id": "test", "permission_mode": "default"}))
            .with("cwd", std::env::current_dir().unwrap_or_default())
    }

    /// `PreToolUse` for any tool.
    pub fn tool(name: &str, input: Value) -> Self {
        Self::new("PreToolUse").with("tool_name", name).with("tool_input", input)
    }

    /// `PreToolUse` for a Bash command.
    pub fn bash(command: &str) -> Self {
        Self::tool("Bash", json!({"command": command}))
    }

    /// Sets a field.
    pub fn with(mut self, field: &str, value: impl Serialize) -> Self {
        self.0[field] = json!(value);
        self
    }

    /// Runs `handler` as [`guard`](crate::guard) would.
    pub fn guard<E: Input, R: IntoReply<E>>(&self, handler: impl FnOnce(E) -> R) -> Output {
        respond(Role::Guard, self.0.to_string().as_bytes(), handler)
    }

    /// Runs `handler` as [`hook`](crate::hook) would.
    pub fn hook<E: Input, R: IntoReply<E>>(&self, handler: impl FnOnce(E) -> R) -> Output {
        respond(Role::Helper, self.0.to_string().as_bytes(), handler)
    }
}

impl Output {
    /// Standard output as JSON; `null` if it is empty or plain text.
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_default()
    }

    /// The decision about a tool call, in any host's spelling.
    pub fn decision(&self) -> Option<Decision> {
        if self.code == 2 {
            return Some(Decision::Deny);
        }
        let json = self.json();
        let nested = &json["hookSpecificOutput"];
        let places = [
            &nested["permissionDecision"],
            &nested["decision"]["behavior"],
            &json["decision"],
            &json["permission"],
        ];
        places.into_iter().find_map(|value| Decision::deserialize(value).ok())
    }
}
