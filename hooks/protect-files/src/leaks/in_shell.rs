//! Looks at a commit or push again at the moment when the shell runs it.
//!
//! In `make config && git add -A && git commit`, the file that holds a secret is not there yet when
//! the call is judged. So in such a command, `git` is a shell function that asks this program first.

use std::path::Path;

use hookkit_effects::{Action, GitOp};
use hookkit_guard::{Guard, Verdict, Workspace};
use hookkit_protocol::Tool;
use hookkit_runtime::Context;
use hookkit_runtime::env_file::{self, quote};
use serde_json::json;

use crate::ProtectFiles;

/// The argument that makes this program print its objection to a git command, if it has one.
pub(crate) const FLAG: &str = "--before-git";

/// Adds the line that defines the function, on a host that runs such lines before each command.
pub(crate) fn install(context: &Context) -> anyhow::Result<()> {
    let Some(file) = env_file::path().filter(|_| cfg!(unix)) else { return Ok(()) };
    let program = quote(&env_file::own_program(context)?);
    let session = quote(&context.session);
    let start = quote(&context.session_project().display().to_string());
    // The shell's command includes this very line, which the brackets keep from matching.
    let publishes = "*comm[i]t*|*pu[s]h*";
    // The braces keep `set -x`, and a program that has since been removed, out of the output.
    let function = quote(&format!(
        "function git {{ {{ local why=; case \"$*\" in {publishes}) \
         why=$({program} {FLAG} {session} {start} \"$@\" </dev/null) || why= ;; esac; \
         [ -z \"$why\" ]; }} 2>/dev/null || {{ printf '%s\\n' \"$why\" >&2; return 1; }}; \
         command git \"$@\"; }}"
    ));
    // A person's own alias or function is left as it is.
    let line = format!(
        "case ${{BASH_EXECUTION_STRING-}}${{ZSH_EXECUTION_STRING-}} in {publishes}) \
         {{ alias git || typeset -f git; }} >/dev/null 2>&1 || eval {function} ;; esac"
    );
    env_file::add_line(&file, &line)
}

/// Why git may not run with `args` now; nothing if it may. Only a denial counts, since a person
/// may have agreed to a stop.
pub(crate) fn objection(
    here: &Context,
    session: &str,
    start: &Path,
    args: &[String],
) -> anyhow::Result<String> {
    // Outside a session, the project's secret files are searched for afresh.
    let context = here.clone().started_in(start.to_owned());
    let workspace = Workspace::new(&context, context.files()?.clone());
    let command = format!("git {}", shell_words::join(args));
    let input = json!({"command": command});
    let judgement = ProtectFiles::judge(&Tool::new("Bash", &input), &workspace)?;
    let publishes = judgement.effects.iter().any(|effect| {
        matches!(effect.action, Action::Git { op: GitOp::Commit { .. } | GitOp::Push { .. }, .. })
    });
    let denial = judgement.findings.iter().find(|it| publishes && it.verdict == Verdict::Deny);
    let Some(denial) = denial else { return Ok(String::new()) };
    let reason = denial.reason(context.hook);
    context.in_session(session.to_owned()).record("denied", &command, &reason, "");
    Ok(reason)
}
