//! What `hookkit new` writes and refuses. tests/real/templates runs the hooks that it makes.
#![expect(clippy::unwrap_used, reason = "a helper that fails should fail its test")]

use hookkit_testkit::{Ran, Sandbox, run};
use serde_json::Value;

fn new(sandbox: &Sandbox, args: &str) -> Ran {
    run(sandbox.command(env!("CARGO_BIN_EXE_hookkit")).arg("new").args(args.split(' ')), "")
}

fn json(sandbox: &Sandbox, path: &str) -> Value {
    serde_json::from_str(&sandbox.read(path)).unwrap()
}

#[test]
fn a_project_hook_is_registered_with_no_path_of_this_machine() {
    let sandbox = Sandbox::bare();
    sandbox.write(".claude/settings.json", "{\n\t\"model\": \"opus\"\n}\n");
    let made = new(&sandbox, "notes --from after-compact --project").success();
    assert!(made.stdout.contains("Registered it for SessionStart"), "{made:?}");

    let settings = json(&sandbox, ".claude/settings.json");
    let group = &settings["hooks"]["SessionStart"][0];
    assert_eq!([&settings["model"], &group["matcher"]], ["opus", "compact"]);
    assert_eq!(group["hooks"][0]["command"], r#""${CLAUDE_PROJECT_DIR}"/.claude/hooks/notes.sh"#);
    assert_eq!(json(&sandbox, ".claude/hooks/notes.sample.json")["source"], "compact");
    assert!(sandbox.read(".claude/hooks/.gitattributes").contains("eol=lf"));
}

#[test]
fn a_wrapped_guard_fails_closed_and_goes_in_the_users_folder() {
    let sandbox = Sandbox::bare();
    new(&sandbox, "mine --from protect-files").success();
    let settings = json(&sandbox, "../.claude/settings.json");
    assert_eq!(settings["hooks"]["PreToolUse"][0]["hooks"][0]["onFailure"], "block");
    assert!(sandbox.read("../.claude/hooks/mine.sh").contains("/hookkit-protect-files"));
}

#[test]
fn a_refusal_names_its_cause_and_writes_nothing() {
    let sandbox = Sandbox::bare();
    for (args, cause) in [
        ("../up", "letters, digits"),
        ("x --from nothing", "no template `nothing`"),
        ("x --event Stopped", "no event `Stopped`"),
        ("x --from blank", "--event"),
        ("x --event WorktreeCreate", "--from worktree"),
        ("x --from task-names --event Stop", "handles only TaskCreated"),
        ("x --from worktree --lang python", "no worktree template in python"),
    ] {
        let refusal = new(&sandbox, args);
        assert!(refusal.code == 1 && refusal.stderr.contains(cause), "{args}: {refusal:?}");
    }
    assert!(!sandbox.home.join(".claude").exists());
}

#[test]
fn nothing_is_overwritten_or_added_to_a_faulty_settings_file() {
    let sandbox = Sandbox::bare();
    sandbox.write(".claude/hooks/taken.sh", "my own");
    assert!(new(&sandbox, "taken --from after-compact --project").stderr.contains("exists"));
    assert_eq!(sandbox.read(".claude/hooks/taken.sh"), "my own");

    sandbox.write(".claude/settings.json", "{,}");
    assert!(new(&sandbox, "free --from after-compact --project").stderr.contains("json:1:"));
    assert_eq!(sandbox.project.join(".claude/hooks").read_dir().unwrap().count(), 1);
}

#[test]
fn a_missing_interpreter_is_named() {
    let sandbox = Sandbox::bare();
    for (language, program) in [("bash", "jq"), ("powershell", "pwsh"), ("rust", "cargo")] {
        let mut command = sandbox.command(env!("CARGO_BIN_EXE_hookkit"));
        let refusal = run(command.env("PATH", "").args(["new", "x", "--lang", language]), "");
        assert!(refusal.stderr.contains(&format!("needs {program}")), "{refusal:?}");
    }
}
