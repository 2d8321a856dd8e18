//! How hooks are registered in Claude Code's `settings.json`.
//!
//! ```
//! use hookkit_protocol::settings::{Action, Settings};
//!
//! let text = r#"{"hooks": {"Stop": [{"hooks": [{"type": "prompt", "prompt": "Done?"}]}]}}"#;
//! let settings: Settings = serde_json::from_str(text)?;
//! assert!(matches!(settings.hooks["Stop"][0].hooks[0].action, Action::Prompt { .. }));
//! # Ok::<(), serde_json::Error>(())
//! ```

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::Matcher;

/// The part of a settings file that concerns hooks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    /// The groups of handlers, by event name.
    pub hooks: BTreeMap<String, Vec<Group>>,
    /// Turns off every hook that is not managed, the user's included.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub disable_all_hooks: Option<bool>,
}

/// Handlers that share a matcher.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Group {
    /// The text of a [`Matcher`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matcher: Option<String>,
    /// The handlers, which run in parallel.
    pub hooks: Vec<Handler>,
}

impl Group {
    /// The parsed matcher.
    pub fn matcher(&self) -> Matcher {
        Matcher::new(self.matcher.as_deref().unwrap_or_default())
    }
}

/// One thing to run, and when.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Handler {
    /// What to run.
    #[serde(flatten)]
    pub action: Action,
    /// A permission rule, such as `Bash(git *)`, that the call must match.
    #[serde(rename = "if", skip_serializing_if = "Option::is_none")]
    pub condition: Option<String>,
    /// The time limit, in seconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout: Option<serde_json::Number>,
    /// `block` or `continue`: what a crash, a timeout or a malformed reply does to the call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub on_failure: Option<String>,
    /// Shown while the handler runs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status_message: Option<String>,
    /// Runs once a session. It has no effect in a settings file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub once: Option<bool>,
}

/// The five types of handler.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum Action {
    /// Runs a program with the event on stdin.
    Command {
        /// The program if `args` is present, otherwise a line for the shell.
        command: String,
        /// Arguments. Even an empty list selects exec form, which has no shell.
        #[serde(skip_serializing_if = "Option::is_none")]
        args: Option<Vec<String>>,
        /// `bash` (which runs `/bin/sh`) or `powershell`.
        #[serde(skip_serializing_if = "Option::is_none")]
        shell: Option<String>,
        /// Runs in the background, where it cannot block.
        #[serde(rename = "async", skip_serializing_if = "Option::is_none")]
        is_async: Option<bool>,
        /// Runs in the background, and wakes the model on exit code 2.
        #[serde(skip_serializing_if = "Option::is_none")]
        async_rewake: Option<bool>,
    },
    /// Posts the event to a URL.
    Http {
        /// The URL.
        url: String,
        /// Request headers, whose values may name the allowed variables.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        headers: BTreeMap<String, String>,
        /// The environment variables that headers may use.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        allowed_env_vars: Vec<String>,
    },
    /// Calls a tool of a connected MCP server.
    McpTool {
        /// The server's name.
        server: String,
        /// The tool's name.
        tool: String,
        /// The tool's input.
        #[serde(skip_serializing_if = "Option::is_none")]
        input: Option<Map<String, Value>>,
    },
    /// Asks a model.
    Prompt {
        /// The question; `$ARGUMENTS` stands for the event.
        prompt: String,
        /// The model to ask.
        #[serde(skip_serializing_if = "Option::is_none")]
        model: Option<String>,
        /// Lets the turn go on after a refusal.
        #[serde(skip_serializing_if = "Option::is_none")]
        continue_on_block: Option<bool>,
    },
    /// Asks a subagent that can use tools.
    Agent {
        /// The task; `$ARGUMENTS` stands for the event.
        prompt: String,
        /// The model to use.
        #[serde(skip_serializing_if = "Option::is_none")]
        model: Option<String>,
    },
    /// An unknown type, or a known one that is malformed, with its fields as they came.
    #[serde(untagged)]
    Other(Map<String, Value>),
}
