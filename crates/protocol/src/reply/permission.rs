//! Decisions about a call, and changes to the rules that decide later ones.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A decision about a call. When hooks disagree, the host takes the greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    /// Run it without the host's own permission check.
    Allow,
    /// Let the user decide.
    Ask,
    /// End a headless run here, so that its caller can decide and resume.
    Defer,
    /// Refuse it.
    Deny,
}

/// A change to the session's permissions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
#[expect(missing_docs, reason = "the fields are the host's, and their types describe them")]
pub enum PermissionUpdate {
    /// Adds rules.
    AddRules { rules: Vec<PermissionRule>, behavior: Decision, destination: Destination },
    /// Replaces all rules of one behavior.
    ReplaceRules { rules: Vec<PermissionRule>, behavior: Decision, destination: Destination },
    /// Removes rules.
    RemoveRules { rules: Vec<PermissionRule>, behavior: Decision, destination: Destination },
    /// Switches the permission mode.
    SetMode { mode: String, destination: Destination },
    /// Adds working directories.
    AddDirectories { directories: Vec<PathBuf>, destination: Destination },
    /// Removes working directories.
    RemoveDirectories { directories: Vec<PathBuf>, destination: Destination },
    /// A suggestion that this crate does not know, which can still be sent back as it came.
    #[serde(untagged)]
    Other(Value),
}

/// A rule such as `Bash(npm test)`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PermissionRule {
    /// The tool.
    pub tool_name: String,
    /// What goes in the brackets; `None` means every call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule_content: Option<String>,
}

/// Where a [`PermissionUpdate`] is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Destination {
    /// In memory, for this session.
    Session,
    /// `.claude/settings.local.json`.
    LocalSettings,
    /// `.claude/settings.json`.
    ProjectSettings,
    /// The user's `settings.json`.
    UserSettings,
    /// With the command line's rules.
    CliArg,
}
