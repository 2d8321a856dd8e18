//! `when = "stop"`.

use serde_json::{Value, json};

use crate::{HOOK, configure, edit, project};

#[test]
fn what_the_turn_changed_by_any_tool_is_formatted_at_its_end() {
    let sandbox = project();
    configure(&sandbox, "git stripspace", "when = 'stop'");
    sandbox.write("users.txt", "x  \n");
    sandbox.hook(HOOK, "UserPromptSubmit", json!({})).success();
    assert_eq!(edit(&sandbox, "edited.txt", "x  \n"), Value::Null);
    sandbox.write("from-a-shell.txt", "x  \n");

    let reply = sandbox.hook(HOOK, "Stop", json!({})).success().json();
    assert_eq!(reply, json!({"systemMessage": "format-on-edit: formatted edited.txt and 1 more."}));
    let texts = ["edited.txt", "from-a-shell.txt", "users.txt"].map(|file| sandbox.read(file));
    assert_eq!(texts, ["x\n", "x\n", "x  \n"]);
}

#[test]
fn nothing_is_formatted_if_the_start_of_the_turn_was_missed() {
    let sandbox = project();
    configure(&sandbox, "git stripspace", "when = 'stop'");
    sandbox.write("users.txt", "x  \n");
    sandbox.hook(HOOK, "Stop", json!({})).success();
    assert_eq!(sandbox.read("users.txt"), "x  \n");
}
