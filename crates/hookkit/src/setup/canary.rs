//! Proves that a registered command starts one of our hooks, by giving it a harmless event.

use std::path::Path;
use std::time::Duration;

use anyhow::{bail, ensure};
use hookkit_hosts::Launch;
use hookkit_protocol::Output;
use hookkit_runtime::Manifest;
use hookkit_system::process::Job;

/// Enough for PowerShell to start on a busy machine.
const PATIENCE: Duration = Duration::from_secs(60);

/// Launches the command as a host would, in `project`. The hook only reads the event: it runs
/// nothing and records nothing.
pub fn check(
    hook: &Manifest,
    launch: &Launch,
    project: &Path,
    variables: &[(&str, &Path)],
) -> anyhow::Result<()> {
    let mut command = launch.command(variables);
    // A static build has to fork to start a program in another folder, which is slow.
    if !std::env::current_dir().is_ok_and(|here| here == project) {
        command.current_dir(project);
    }
    let event = hook.canary(project).to_string();
    let ran = Job::new(command, PATIENCE).stdin(event.as_bytes()).run()?;
    ensure!(!ran.timed_out(), "`{launch}` did not answer in {} s", PATIENCE.as_secs());
    let output = Output {
        code: ran.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(u8::MAX),
        stdout: ran.stdout.text().into_owned(),
        stderr: ran.stderr.text().into_owned(),
    };
    if hook.passed_canary(&output) {
        return Ok(());
    }
    match output.stderr.lines().find(|line| !line.trim().is_empty()) {
        Some(cause) => bail!("`{launch}` failed: {cause}"),
        None => {
            bail!("`{launch}` did not answer as {} does (exit code {})", hook.name, output.code)
        }
    }
}
