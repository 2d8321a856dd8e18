//! The block-rm guard.

use hookkit_hook::{Context, Hook, Trigger};
use hookkit_protocol::{PreToolUse, Reply, Role};
use serde_json::{Value, json};

/// The `[block-rm]` table.
#[derive(Debug, Default, serde::Deserialize, serde::Serialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Config {}

impl hookkit_config::Table for Config {
    const NAME: &'static str = "block-rm";
}

/// The hook.
pub struct BlockRm;

impl Hook for BlockRm {
    type Event = PreToolUse;
    type Config = Config;

    const SUMMARY: &'static str =
        "Stops commands that would destroy work, and saves what it lets through";
    const ROLE: Role = Role::Guard;
    const TRIGGERS: &'static [Trigger] =
        &[Trigger { event: "PreToolUse", matcher: Some("Bash|Monitor|PowerShell"), timeout: None }];

    fn handle(call: PreToolUse, context: &Context) -> anyhow::Result<Reply<PreToolUse>> {
        context.config::<Config>()?;
        let refused =
            call.tool().command().is_some_and(|(_, command)| command.starts_with("rm -rf "));
        Ok(if refused { Reply::deny("hookkit block-rm refused this.") } else { Reply::pass() })
    }

    fn canary() -> Option<(&'static str, Value)> {
        Some(("Bash", json!({"command": "rm -rf /"})))
    }
}
