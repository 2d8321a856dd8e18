//! Reads a handler's exit code and output as Claude Code does, and merges several readings.

use serde::Serialize;
use serde_json::Value;

use super::event::Event;
use super::handler::{Handler, Ran};

/// Events whose refusal is told to the model.
const REFUSED_TO_MODEL: &str = "PreToolUse PermissionRequest PostToolUse PostToolUseFailure \
    PostToolBatch Stop SubagentStop TaskCreated TaskCompleted TeammateIdle";
/// Events that can be refused too, though only the user is told.
const REFUSED_TO_USER: &str = "UserPromptSubmit UserPromptExpansion ConfigChange PreCompact \
    PreModelSwitch Elicitation ElicitationResult WorktreeCreate";
const IGNORE_ON_FAILURE: &str = "Stop SubagentStop TaskCompleted TeammateIdle";
const STDOUT_IS_CONTEXT: &str = "SessionStart UserPromptSubmit UserPromptExpansion";

/// The fields that the host checks, each with `text`, `flag`, `object`, or its choices.
const FIELDS: &[(&str, &str)] = &[
    ("/continue", "flag"),
    ("/suppressOutput", "flag"),
    ("/stopReason", "text"),
    ("/systemMessage", "text"),
    ("/reason", "text"),
    ("/terminalSequence", "text"),
    ("/decision", "approve block"),
    ("/hookSpecificOutput", "object"),
    ("/hookSpecificOutput/permissionDecision", "allow deny ask defer"),
    ("/hookSpecificOutput/permissionDecisionReason", "text"),
    ("/hookSpecificOutput/additionalContext", "text"),
    ("/hookSpecificOutput/updatedInput", "object"),
    ("/hookSpecificOutput/decision/behavior", "allow deny"),
];

/// What hooks decide. The later wins.
#[derive(
    Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    #[default]
    Pass,
    Allow,
    Ask,
    Defer,
    #[value(alias = "block")]
    Deny,
    Stop,
}

/// What the host makes of one reply, or of all of them.
#[derive(Debug, Default, Serialize)]
pub struct Reading {
    pub outcome: Outcome,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub updated_input: Option<Value>,
    /// What the model is told.
    pub model: Vec<String>,
    /// What the user is shown.
    pub user: Vec<String>,
}

pub fn read(ran: &Ran, handler: &Handler, event: &Event) -> Reading {
    let name = event.info.name;
    let parsed = parse(&ran.stdout, name);
    let json = parsed.as_ref().ok().filter(|_| ran.broke.is_none()).unwrap_or(&Value::Null);
    let mut reading = Reading::default();
    if handler.is_async() || json["async"] == true {
        return reading;
    }
    let refusal = reading.take_in(json, event);
    let (code, stderr) = (ran.exit_code.unwrap_or(0), ran.stderr.trim());
    if let Some(reason) = refusal {
        reading.refuse(event, &reason);
    } else if code == 2 {
        let cause = if stderr.is_empty() { "No stderr output" } else { stderr };
        reading.refuse(event, &format!("[{}]: {cause}", handler.label()));
    } else {
        let exited = (code != 0).then(|| format!("exit code {code}"));
        reading.failure = ran.broke.clone().or(parsed.as_ref().err().cloned()).or(exited);
    }
    match reading.failure.clone() {
        Some(cause) if handler.blocks_on_failure() && !listed(IGNORE_ON_FAILURE, name) => {
            reading.refuse(event, &format!("[{}]: {cause}", handler.label()));
        }
        Some(cause) => reading.user.push(format!("{name} hook error: {cause}")),
        None if code == 0 && json.is_null() && listed(STDOUT_IS_CONTEXT, name) => {
            reading
                .model
                .extend(Some(ran.stdout.trim().to_owned()).filter(|text| !text.is_empty()));
        }
        None => {}
    }
    reading
}

impl Reading {
    pub fn merge<'a>(readings: impl Iterator<Item = &'a Self>) -> Self {
        let mut all = Self::default();
        for one in readings {
            all.outcome = all.outcome.max(one.outcome);
            all.updated_input = one.updated_input.clone().or(all.updated_input);
            all.model.extend_from_slice(&one.model);
            all.user.extend_from_slice(&one.user);
        }
        all.updated_input = all.updated_input.filter(|_| all.outcome < Outcome::Defer);
        all
    }

    /// Applies a JSON reply, apart from a refusal, whose reason it returns.
    fn take_in(&mut self, json: &Value, event: &Event) -> Option<String> {
        let (specific, text) =
            (&json["hookSpecificOutput"], |value: &Value| value.as_str().map(str::to_owned));
        self.model.extend(text(&specific["additionalContext"]));
        self.user.extend(text(&json["systemMessage"]));
        let (decision, reason, input) = match event.info.name {
            "PreToolUse" | "PreModelSwitch" => (
                &specific["permissionDecision"],
                &specific["permissionDecisionReason"],
                &specific["updatedInput"],
            ),
            "PermissionRequest" => (
                &specific["decision"]["behavior"],
                &specific["decision"]["message"],
                &specific["decision"]["updatedInput"],
            ),
            _ => (&Value::Null, &Value::Null, &Value::Null),
        };
        self.updated_input = Some(input.clone()).filter(Value::is_object);
        self.outcome = match decision.as_str().or(json["decision"].as_str()) {
            _ if json["continue"] == false => Outcome::Stop,
            Some("allow" | "approve") => Outcome::Allow,
            Some("ask") => Outcome::Ask,
            Some("defer") => Outcome::Defer,
            _ => Outcome::Pass,
        };
        match self.outcome {
            Outcome::Ask => self.user.extend(text(reason)),
            Outcome::Stop => self.user.extend(text(&json["stopReason"])),
            _ => {}
        }
        let refused = decision == "deny" || json["decision"] == "block";
        refused.then(|| {
            text(reason).or(text(&json["reason"])).unwrap_or_else(|| "Blocked by hook".into())
        })
    }

    fn refuse(&mut self, event: &Event, reason: &str) {
        let (name, to_model) = (event.info.name, listed(REFUSED_TO_MODEL, event.info.name));
        if to_model || listed(REFUSED_TO_USER, name) {
            self.outcome = self.outcome.max(Outcome::Deny);
        }
        let told = if to_model { &mut self.model } else { &mut self.user };
        told.push(match name {
            "PreToolUse" => format!("PreToolUse:{} hook error: {reason}", event.text("tool_name")),
            "Stop" | "SubagentStop" => format!("Stop hook feedback:\n{reason}"),
            _ => reason.to_owned(),
        });
    }
}

/// The reply; `null` if the output is plain text. The error says why the host discards it.
fn parse(stdout: &str, event: &str) -> Result<Value, String> {
    let text = stdout.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    if !text.starts_with('{') || !text.ends_with('}') {
        return Ok(Value::Null);
    }
    let json: Value = serde_json::from_str(text)
        .map_err(|error| format!("the reply is not valid JSON: {error}"))?;
    for (pointer, kind) in FIELDS {
        let Some(value) = json.pointer(pointer) else { continue };
        let fits = match *kind {
            "flag" => value.is_boolean(),
            "text" => value.is_string(),
            "object" => value.is_object(),
            choices => value.as_str().is_some_and(|value| listed(choices, value)),
        };
        if !fits {
            return Err(format!(
                "the reply is discarded, because {} may not be {value}",
                pointer[1..].replace('/', ".")
            ));
        }
    }
    match json.get("hookSpecificOutput") {
        Some(specific) if specific["hookEventName"] != event => Err(format!(
            "the reply is discarded, because hookSpecificOutput.hookEventName is not {event:?}"
        )),
        _ => Ok(json),
    }
}

fn listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|item| item == word)
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}
