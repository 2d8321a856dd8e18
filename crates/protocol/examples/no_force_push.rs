//! A guard that refuses forced pushes.
use hookkit_protocol::{PreToolUse, Reply, Tool, guard};

fn main() -> std::process::ExitCode {
    guard(|call: PreToolUse| match call.tool() {
        Tool::Bash { command, .. } if command.contains("push --force") => Reply::deny("Open a PR."),
        _ => Reply::pass(),
    })
}
