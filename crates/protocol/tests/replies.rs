//! What each reply looks like on the wire, and what each failure does.

use hookkit_protocol::events::{
    Elicitation, PermissionRequest, Stop, TaskCompleted, WorktreeCreate,
};
use hookkit_protocol::testing::Payload;
use hookkit_protocol::values::ElicitationAction;
use hookkit_protocol::{Decision, MAX_TEXT, Output, PreToolUse, Reply};
use serde_json::{Value, json};

#[test]
fn a_pass_prints_nothing() {
    assert_eq!(Payload::bash("ls").guard(|_: PreToolUse| Reply::pass()), Output::default());
}

#[test]
fn absent_values_are_left_out() {
    let allowed = Payload::bash("ls").guard(|_: PreToolUse| Reply::allow());
    let expected = json!({"hookEventName": "PreToolUse", "permissionDecision": "allow"});
    assert_eq!(allowed.json(), json!({"hookSpecificOutput": expected}));

    let declined = Payload::new("Elicitation")
        .hook(|_: Elicitation| Reply::elicit(ElicitationAction::Decline, Value::Null));
    assert!(declined.stdout.contains("decline") && !declined.stdout.contains("null"));
}

#[test]
fn a_permission_request_nests_its_decision() {
    let suggestions = json!([
        {"type": "addRules", "rules": [{"toolName": "Bash"}], "behavior": "allow", "destination": "session"},
        {"type": "fromTheFuture"},
    ]);
    let output = Payload::new("PermissionRequest")
        .with("permission_suggestions", &suggestions)
        .hook(|asked: PermissionRequest| Reply::allow_and_update(&asked.permission_suggestions));
    let expected = json!({"behavior": "allow", "updatedPermissions": suggestions});
    assert_eq!(output.json()["hookSpecificOutput"]["decision"], expected);
}

#[test]
fn each_event_is_answered_in_the_way_that_it_heeds() {
    let stop = Payload::new("Stop").hook(|_: Stop| Reply::block("Fix it."));
    assert_eq!((stop.code, stop.stderr.as_str()), (2, "Fix it.\n"));
    let stop = Payload::new("Stop").hook(|_: Stop| Reply::block("Fix it.").message("Sent back"));
    let expected = json!({"decision": "block", "reason": "Fix it.", "systemMessage": "Sent back"});
    assert_eq!((stop.code, stop.json()), (0, expected));
    let task = Payload::new("TaskCompleted").hook(|_: TaskCompleted| Reply::block("Fix it."));
    assert_eq!((task.code, task.stderr.as_str()), (2, "Fix it.\n"));
    let tree = Payload::new("WorktreeCreate").hook(|_: WorktreeCreate| Reply::worktree("/w/a"));
    assert_eq!(tree.stdout, "/w/a\n");
}

#[test]
fn an_ask_becomes_a_deny_where_the_call_would_run() {
    let ask = |payload: Payload| payload.guard(|_: PreToolUse| Reply::ask("Sure?"));
    let call = || Payload::bash("ls");
    assert_eq!(ask(call()).decision(), Some(Decision::Ask));
    let codex = ask(call().with("turn_id", "1").with("model", "gpt"));
    assert_eq!(codex.json()["hookSpecificOutput"]["permissionDecision"], "deny");
    let gemini = ask(call().with("hook_event_name", "BeforeTool"));
    assert_eq!(gemini.json(), json!({"decision": "deny", "reason": "Sure?"}));
    assert_eq!(ask(call().with("cursor_version", "2")).json()["permission"], "deny");
}

#[test]
fn long_text_keeps_both_ends() {
    let text = format!("first{}last", "😀".repeat(MAX_TEXT));
    let output = Payload::new("Stop").hook(|_: Stop| Reply::block(text).message("")).json();
    let reason = output["reason"].as_str().unwrap();
    assert!(reason.starts_with("first") && reason.ends_with("last"));
    assert!(reason.encode_utf16().count() <= MAX_TEXT);
}

#[test]
fn only_a_guard_blocks_by_failing() {
    let fail = |_: PreToolUse| Err::<Reply<_>, _>("the disk is full");
    let guard = Payload::bash("ls").guard(fail);
    assert_eq!(guard.decision(), Some(Decision::Deny));
    assert!(guard.stdout.contains("the disk is full"));
    assert_eq!(Payload::bash("ls").hook(fail).code, 1);

    assert_eq!(Payload(json!([])).guard(fail).code, 2);
    assert_eq!(Payload(json!({})).guard(fail).code, 2);
    assert_eq!(Payload(json!([])).hook(fail).code, 1);
}

#[test]
fn a_guard_on_the_wrong_event_says_so_and_does_not_block() {
    let output = Payload::new("Stop").guard(|_: PreToolUse| Reply::deny("No."));
    assert_eq!(output.code, 1);
    assert!(output.stderr.contains("handles PreToolUse, but was run for Stop"));
}
