//! The parts of a reply that only some events accept.

use std::path::Path;

use serde_json::{Value, json};

use super::{Decision, PermissionUpdate, Reply, can, fit};
use crate::events::{
    MessageDisplay, PermissionDenied, PermissionRequest, PostToolUse, PreToolUse, SessionStart,
    WorktreeCreate,
};
use crate::values::ElicitationAction;

impl<E> Reply<E> {
    /// Refuses the call, and tells the model why.
    pub fn deny(reason: impl Into<String>) -> Self
    where
        E: can::Decide,
    {
        Self::decided(Decision::Deny, Some(reason.into()))
    }

    /// Runs the call **without the host's own permission check**. A hook that merely has no
    /// objection wants [`Reply::pass`].
    pub fn allow() -> Self
    where
        E: can::Decide,
    {
        Self::decided(Decision::Allow, None)
    }

    /// Lets the user decide. On a host that would run the call anyway, this is sent as a deny.
    pub fn ask(reason: impl Into<String>) -> Self
    where
        E: can::Ask,
    {
        Self::decided(Decision::Ask, Some(reason.into()))
    }

    /// Refuses the event with a reason. After a tool or a turn, that sends the agent back to work.
    pub fn block(reason: impl Into<String>) -> Self
    where
        E: can::Block,
    {
        let mut reply = Self::pass();
        reply.body.block = Some(fit(reason));
        reply
    }

    /// Answers an MCP server's request. `content` holds the form's values, or is `null`.
    pub fn elicit(action: ElicitationAction, content: Value) -> Self
    where
        E: can::Elicit,
    {
        Self::pass().specific("action", action.as_str()).specific("content", content)
    }

    /// Adds text to the model's context.
    pub fn context(self, text: impl Into<String>) -> Self
    where
        E: can::AddContext,
    {
        self.specific("additionalContext", fit(text))
    }

    /// Replaces the tool's whole input. On `PermissionRequest` it counts only with an allow.
    pub fn updated_input(self, input: Value) -> Self
    where
        E: can::UpdateInput,
    {
        self.specific("updatedInput", input)
    }

    /// Names the session.
    pub fn session_title(self, title: impl Into<String>) -> Self
    where
        E: can::SetTitle,
    {
        self.specific("sessionTitle", title.into())
    }

    /// Leaves the prompt out of the notice that it was blocked.
    pub fn suppress_original_prompt(self) -> Self
    where
        E: can::HidePrompt,
    {
        self.specific("suppressOriginalPrompt", true)
    }

    /// Replaces the list of extra files that fire `FileChanged`.
    pub fn watch_paths(self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self
    where
        E: can::Watch,
    {
        let texts = paths.into_iter().map(|path| path.as_ref().display().to_string());
        self.specific("watchPaths", texts.collect::<Value>())
    }
}

impl Reply<PreToolUse> {
    /// Ends a headless run at this call, so that its caller can decide and resume.
    pub fn defer() -> Self {
        Self::decided(Decision::Defer, None)
    }
}

impl Reply<PostToolUse> {
    /// Replaces what the model sees as the result. It must have the shape of `tool_response`.
    pub fn updated_tool_output(self, output: Value) -> Self {
        self.specific("updatedToolOutput", output)
    }

    /// Tells auto mode's classifier something about the result.
    pub fn classifier_context(self, text: impl Into<String>) -> Self {
        self.specific("classifierContext", fit(text))
    }
}

impl Reply<PermissionRequest> {
    /// Allows the call, and changes the permissions for later ones.
    pub fn allow_and_update(updates: &[PermissionUpdate]) -> Self {
        Self::allow().specific("updatedPermissions", json!(updates))
    }

    /// Refuses the call, and ends the turn.
    pub fn deny_and_interrupt(reason: impl Into<String>) -> Self {
        Self::deny(reason).specific("interrupt", true)
    }
}

impl Reply<PermissionDenied> {
    /// Tells the model that it may try the call again.
    pub fn retry() -> Self {
        Self::pass().specific("retry", true)
    }
}

impl Reply<SessionStart> {
    /// Starts a headless session with this prompt.
    pub fn initial_user_message(self, text: impl Into<String>) -> Self {
        self.specific("initialUserMessage", fit(text))
    }

    /// Has the host look for skills again.
    pub fn reload_skills(self) -> Self {
        self.specific("reloadSkills", true)
    }
}

impl Reply<WorktreeCreate> {
    /// Gives the absolute path of the worktree that the hook has made.
    pub fn worktree(path: impl AsRef<Path>) -> Self {
        Self::pass().specific("worktreePath", path.as_ref().display().to_string())
    }
}

impl Reply<MessageDisplay> {
    /// Shows this text in place of the message's part.
    pub fn display(text: impl Into<String>) -> Self {
        Self::pass().specific("displayContent", text.into())
    }
}
