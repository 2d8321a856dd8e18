//! Whatever the formatter or the machine does, the file survives.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use hookkit_testkit::{Sandbox, run};
use serde_json::Value;

use crate::{HOOK, configure, context, edit, fields, project};

const TEXT: &str = "a line of the user's work  \nand another\n";

fn with_script(script: &str, options: &str) -> Sandbox {
    let sandbox = project();
    sandbox.write("tidy.sh", script);
    configure(&sandbox, "sh tidy.sh {file}", options);
    sandbox
}

#[test]
fn a_faulty_formatter_leaves_the_file_intact() {
    for (script, said) in [
        ("echo half; echo 'line 2: unexpected }' >&2; exit 1", "line 2: unexpected }"),
        ("echo '1 file reformatted'", "something other than the formatted file"),
        (r"cat; printf '\377'", "something other than the formatted file"),
        ("head -1; kill -9 $$", "could not format"),
        ("true", "null"),
    ] {
        let sandbox = with_script(script, "");
        let reply = edit(&sandbox, "a.txt", TEXT).to_string();
        assert!(reply.contains(said), "{script}: {reply}");
        assert_eq!(sandbox.read("a.txt"), TEXT);
    }
}

#[test]
fn a_hanging_formatter_is_ended() {
    let sandbox = with_script("cat; sleep 600", "timeout = 1");
    assert!(edit(&sandbox, "a.txt", TEXT).to_string().contains("did not finish in 1 s"));
    assert_eq!(sandbox.read("a.txt"), TEXT);
}

#[test]
fn the_hook_can_be_killed_while_it_formats() {
    let sandbox = with_script("head -1; kill -9 $PPID", "");
    assert_eq!(sandbox.hook(HOOK, "PostToolUse", fields(&sandbox.write("a.txt", TEXT))).code, -1);
    assert_eq!(sandbox.read("a.txt"), TEXT);
}

#[test]
fn a_write_that_runs_out_of_room_or_is_killed_halfway_loses_nothing() {
    let text = TEXT.repeat(1000);
    // Past this size limit a write fails as on a full disk or, by default, kills the process.
    for (signal, code) in [("trap '' XFSZ", 1), ("ulimit -c 0", -1)] {
        let sandbox = project();
        let event = sandbox.payload("PostToolUse", fields(&sandbox.write("a.txt", &text)));
        let script = format!("{signal}; ulimit -f 8; exec \"$0\"");
        let ran = run(sandbox.command("sh").args(["-c", &script, HOOK]), event.to_string());
        assert_eq!(ran.code, code, "{ran:?}");
        assert_eq!(sandbox.read("a.txt"), text);
    }
}

#[test]
fn an_edit_made_while_the_formatter_runs_is_kept() {
    let sandbox = with_script("git stripspace; echo newer >\"$1\"", "");
    assert_eq!(edit(&sandbox, "a.txt", TEXT), Value::Null);
    assert_eq!(sandbox.read("a.txt"), "newer\n");
}

#[test]
fn a_part_that_would_change_the_meaning_is_not_applied() {
    // Taking only the edited line of a sorted file would drop one line and double another.
    let sandbox = with_script("sort", "");
    sandbox.write("a.txt", "d\nc\nb\n");
    sandbox.commit();
    assert_eq!(edit(&sandbox, "a.txt", "d\nc\nb\n0\n1\n"), Value::Null);
    assert_eq!(sandbox.read("a.txt"), "d\nc\nb\n0\n1\n");
}

#[test]
fn modes_are_kept_and_links_do_not_lead_out_of_the_project() {
    let sandbox = project();
    let file = sandbox.write("line\nbreak $(x).txt", "");
    fs::set_permissions(&file, fs::Permissions::from_mode(0o750)).unwrap();
    assert!(context(&edit(&sandbox, &file, TEXT)).starts_with("tidy formatted"));
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o750);

    symlink(&sandbox.temp, sandbox.project.join("link")).unwrap();
    edit(&sandbox, "link/a.txt", TEXT);
    assert_eq!(sandbox.read("link/a.txt"), TEXT);
}

#[test]
fn it_works_where_git_is_not_installed() {
    let sandbox = project();
    configure(&sandbox, "/usr/bin/tr -s ' '", "");
    let event = sandbox.payload("PostToolUse", fields(&sandbox.write("a.txt", "a  b\n")));
    run(sandbox.command(HOOK).env("PATH", &sandbox.temp), event.to_string()).success();
    assert_eq!(sandbox.read("a.txt"), "a b\n");
}
