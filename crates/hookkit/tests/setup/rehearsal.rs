//! `hookkit run`. Its agreement with the real host is tested in tests/real/test_run.py.

use hookkit_testkit::{Sandbox, run};
use serde_json::json;

use crate::{Cli, SHARED, refused, says};

#[test]
fn it_shows_the_decision_and_serves_as_a_test() {
    let sandbox = Sandbox::repository();
    says(&sandbox.hookkit("run Stop").success(), "No handler");
    sandbox.hookkit("install protect-files --project").success();
    let ran = sandbox.hookkit("run PreToolUse --tool Read --file .env --expect deny").success();
    says(&ran, "The model sees: PreToolUse:Read hook error: ");
    refused(
        &sandbox.hookkit("run PreToolUse --file notes.txt --expect deny"),
        "the outcome is pass",
    );
    assert!(!sandbox.project.join("notes.txt").exists());
}

#[test]
fn one_program_can_be_tried_on_an_event_from_stdin() {
    let sandbox = Sandbox::repository();
    let event =
        json!({"tool_name": "Read", "tool_input": {"file_path": sandbox.project.join(".env")}});
    let mut command = sandbox.cli("run PreToolUse --input - --json -- hookkit-protect-files");
    let report = run(&mut command, format!("\u{feff}{event}")).success().json();
    assert_eq!(
        (&report["outcome"], &report["handlers"][0]["exit_code"]),
        (&json!("deny"), &json!(0))
    );
}

#[test]
fn a_hook_that_cannot_start_does_not_pass_a_test() {
    let ran = Sandbox::bare().hookkit("run Stop --expect pass -- no-such-hook");
    refused(&ran, "cannot run no-such-hook");
}

#[test]
fn handlers_that_need_the_host_are_listed_as_not_run() {
    let sandbox = Sandbox::bare();
    let handlers = json!([{"type": "prompt", "prompt": "Done?"}, {"type": "mcp_tool", "server": "s", "tool": "t"}]);
    sandbox.write(SHARED, json!({"hooks": {"Stop": [{"hooks": handlers}]}}).to_string());
    let ran = sandbox.hookkit("run Stop").success();
    says(&ran, "not run: it needs a model");
    says(&ran, "not run: it needs an MCP server");
}

#[test]
fn arguments_must_suit_the_event() {
    let sandbox = Sandbox::bare();
    refused(&sandbox.hookkit("run PreToolUse"), "needs --command");
    refused(&sandbox.hookkit("run Stop --command ls"), "not about a tool call");
    sandbox.write("event.json", r#"{"hook_event_name": "Stop"}"#);
    refused(&sandbox.hookkit("run SessionStart --input event.json"), "is a \"Stop\" event");
}

// Needs sh.
#[cfg(unix)]
#[test]
fn handlers_run_at_the_same_time() {
    let sandbox = Sandbox::bare();
    let meet = |me, other| {
        let command = format!("touch {me}; until [ -e {other} ]; do sleep 0.05; done");
        json!({"type": "command", "command": command, "timeout": 60})
    };
    sandbox.write(
        SHARED,
        json!({"hooks": {"Stop": [{"hooks": [meet("a", "b"), meet("b", "a")]}]}}).to_string(),
    );
    sandbox.hookkit("run Stop --expect pass").success();
}
