//! Which events notify.

use serde_json::json;

use crate::{notifies, project};

#[test]
fn only_a_long_turn_of_the_main_agent_notifies_when_it_ends() {
    for (shortest, fields, expected) in [
        (0, json!({}), true),
        (3600, json!({}), false),
        (0, json!({"agent_id": "a"}), false),
        (0, json!({"background_tasks": [{"id": "t", "type": "subagent"}]}), false),
    ] {
        let sandbox = project(&format!("min-turn = {shortest}"));
        assert!(!notifies(&sandbox, "UserPromptSubmit", json!({})));
        assert_eq!(notifies(&sandbox, "Stop", fields.clone()), expected, "{shortest} {fields}");
    }
}

#[test]
fn a_dialog_notifies_once_it_has_gone_unanswered() {
    let sandbox = project("");
    let request = json!({"tool_name": "Bash", "tool_input": {"command": "make"}});
    assert!(!notifies(&sandbox, "PermissionRequest", request));
    assert!(notifies(&sandbox, "Notification", json!({"notification_type": "permission_prompt"})));
    assert!(!notifies(&sandbox, "Notification", json!({"notification_type": "idle_prompt"})));
}

#[test]
fn each_kind_can_be_turned_off() {
    let sandbox = project("waiting = false\nfinished = false\nfailed = false");
    for event in ["Notification", "Stop", "StopFailure"] {
        assert!(!notifies(&sandbox, event, json!({"notification_type": "permission_prompt"})));
    }
}

#[test]
fn of_many_copies_at_once_only_one_notifies() {
    let sandbox = project("min-turn = 3600");
    let sent = std::thread::scope(|scope| {
        let copies =
            Vec::from_iter((0..64).map(|_| scope.spawn(|| notifies(&sandbox, "Stop", json!({})))));
        copies.into_iter().map(|copy| usize::from(copy.join().unwrap())).sum::<usize>()
    });
    assert_eq!(sent, 1);
}

#[test]
fn it_needs_no_writable_home() {
    let sandbox = project("");
    sandbox.write(sandbox.home.join(".local"), "a file, where the state folder would be");
    assert!(notifies(&sandbox, "StopFailure", json!({"error": "rate_limit"})));
}
