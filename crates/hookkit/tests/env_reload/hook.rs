//! What the hook writes and says.

use hookkit_testkit::{Sandbox, run};
use serde_json::json;

use crate::{ENV_FILE, HOOK, fire, project};

#[test]
fn one_line_is_added_however_often_it_fires() {
    let sandbox = project("KEY=hunter2");
    sandbox.write(ENV_FILE, "export OTHERS=1");
    std::thread::scope(|scope| {
        for event in ["SessionStart", "CwdChanged", "FileChanged", "Setup"].repeat(16) {
            scope.spawn(|| fire(&sandbox, event).success());
        }
    });
    let text = sandbox.read(ENV_FILE);
    assert!(matches!(Vec::from_iter(text.lines())[..], ["export OTHERS=1", _]), "{text}");
    assert!(!text.contains("hunter2"));
}

#[test]
fn names_are_reported_and_values_are_not() {
    let sandbox = project("KEY=hunter2\nhunter3\n");
    let said = fire(&sandbox, "SessionStart").success().stdout;
    assert!(said.contains("already have KEY.") && said.contains("line 2 skipped"), "{said}");
    let log = sandbox.read(sandbox.home.join(".local/state/hookkit/log.jsonl"));
    assert!(!(said + &log).contains("hunter"));
    assert_eq!(run(sandbox.command(HOOK).arg("--names"), "").stdout, "KEY\n");
}

#[test]
fn a_dotenv_file_that_the_config_does_not_name_is_not_loaded() {
    let sandbox = Sandbox::repository();
    sandbox.write(".env", "KEY=1");
    assert_eq!(fire(&sandbox, "SessionStart").success().stdout, "");
}

#[test]
fn a_project_cannot_name_a_file_outside_itself() {
    let sandbox = project("");
    sandbox.write("hookkit.toml", "[env-reload]\ndotenv = ['../.aws/credentials']");
    let ran = fire(&sandbox, "SessionStart");
    assert!(ran.code == 1 && ran.stderr.contains("is outside the project"), "{ran:?}");
}

#[test]
fn a_host_without_the_file_is_told_so() {
    let ran = project("").hook(HOOK, "SessionStart", json!({}));
    assert!(ran.code == 1 && ran.stderr.contains("no CLAUDE_ENV_FILE"), "{ran:?}");
}
