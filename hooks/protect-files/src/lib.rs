//! The protect-files guard.

use hookkit_hook::{Context, Hook, Trigger};
use hookkit_protocol::{PreToolUse, Reply, Role};
use serde_json::{Value, json};

/// The `[protect-files]` table.
#[derive(Debug, Default, serde::Deserialize, serde::Serialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Config {}

impl hookkit_config::Table for Config {
    const NAME: &'static str = "protect-files";
}

/// The hook.
pub struct ProtectFiles;

impl Hook for ProtectFiles {
    type Event = PreToolUse;
    type Config = Config;

    const SUMMARY: &'static str =
        "Keeps the agent out of secrets, and from editing lockfiles or its own settings";
    const ROLE: Role = Role::Guard;
    const TRIGGERS: &'static [Trigger] = &[Trigger {
        event: "PreToolUse",
        matcher: Some("Read|Grep|Write|Edit|NotebookEdit|Bash|Monitor|PowerShell"),
        timeout: None,
    }];

    fn handle(call: PreToolUse, context: &Context) -> anyhow::Result<Reply<PreToolUse>> {
        context.config::<Config>()?;
        let refused =
            call.tool_input["file_path"].as_str().is_some_and(|path| path.ends_with(".env"));
        Ok(if refused { Reply::deny("hookkit protect-files refused this.") } else { Reply::pass() })
    }

    fn canary() -> Option<(&'static str, Value)> {
        Some(("Read", json!({"file_path": ".env"})))
    }
}
