//! Runs this very program as a hook that misbehaves, to check what the host would get.

use std::io::Write;
use std::process::{Command, ExitCode, Stdio};

use hookkit_protocol::testing::Payload;
use hookkit_protocol::{PreToolUse, Reply, Role, serve};

#[expect(clippy::print_stdout, reason = "the stray line is the point")]
fn misbehave(call: PreToolUse) -> Reply<PreToolUse> {
    println!("a stray line");
    assert!(call.tool_input["command"] != "panic", "out of cheese");
    Reply::deny("No.")
}

/// The exit code, stdout and stderr. Stdin stays open throughout.
fn run(role: &str, command: &str) -> std::io::Result<(Option<i32>, String, String)> {
    let mut child = Command::new(std::env::current_exe()?)
        .env("ROLE", role)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    let mut stdin = child.stdin.take().expect("stdin is piped");
    stdin.write_all(Payload::bash(command).0.to_string().as_bytes())?;
    let output = child.wait_with_output()?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Ok((output.status.code(), text(&output.stdout), text(&output.stderr)))
}

fn main() -> std::io::Result<ExitCode> {
    match std::env::var("ROLE").as_deref() {
        Ok("guard") => return Ok(serve(Role::Guard, misbehave)),
        Ok("helper") => return Ok(serve(Role::Helper, misbehave)),
        _ => {}
    }
    let (code, stdout, stderr) = run("guard", "ls")?;
    assert_eq!((code, stderr.as_str()), (Some(0), "a stray line\n"));
    assert!(stdout.starts_with('{') && stdout.contains("deny"), "{stdout}");

    let (code, stdout, stderr) = run("guard", "panic")?;
    assert_eq!((code, stdout.as_str()), (Some(2), ""));
    assert!(stderr.contains("out of cheese"), "{stderr}");

    assert_eq!(run("helper", "panic")?.0, Some(1));
    Ok(ExitCode::SUCCESS)
}
