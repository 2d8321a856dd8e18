//! Calls that are no plain Bash command: other shells, scripts on disk, other tools and MCP servers.

use hookkit_testkit::{Sandbox, run};
use serde_json::{Value, json};

use crate::Outcome::{self, Ask, Deny, Pass, Save};
use crate::world::world;
use crate::{Answer, BLOCK_RM, PROTECT_FILES, bash, call, judge};

/// The stricter of the two guards' outcomes.
fn outcome(sandbox: &Sandbox, tool: &str, input: Value, variables: &[(&str, &str)]) -> Outcome {
    let payload = sandbox.payload("PreToolUse", call(tool, input)).to_string();
    let ask =
        |guard| Answer::from(run(sandbox.command(guard).envs(variables.iter().copied()), &payload));
    ask(BLOCK_RM).outcome.max(ask(PROTECT_FILES).outcome)
}

#[test]
fn a_command_is_read_in_the_user_s_shell() {
    let (sandbox, input) = (world(), json!({"command": "dirs=(dist notes); rm -rf $dirs"}));
    for (variables, expected) in [
        (&[("SHELL", "/bin/bash")][..], Pass),
        (&[("SHELL", "/bin/zsh")], Ask),
        (&[("SHELL", "/bin/zsh"), ("CLAUDE_CODE_SHELL", "/opt/homebrew/bin/bash")], Pass),
    ] {
        assert_eq!(outcome(&sandbox, "Bash", input.clone(), variables), expected, "{variables:?}");
    }
}

#[test]
fn tools_that_delete_upload_or_query_are_judged() {
    let sandbox = world();
    for (tool, input, expected) in [
        (
            "Patch",
            json!({"patch": "*** Begin Patch\n*** Delete File: notes/ideas.md\n*** End Patch"}),
            Save,
        ),
        ("Delete", json!({"file_path": "../Documents/thesis.txt"}), Ask),
        ("Artifact", json!({"file_path": ".env"}), Deny),
        ("Artifact", json!({"file_paths": ["README.md", ".env.local"]}), Deny),
        ("Artifact", json!({"file_path": "README.md"}), Pass),
        ("Projects", json!({"method": "project_write", "local_path": "~/.ssh/id_ed25519"}), Deny),
        ("Projects", json!({"method": "project_read", "path": ".env"}), Pass),
        ("Grep", json!({"pattern": "KEY", "glob": "*.js,.env", "output_mode": "content"}), Deny),
        ("Grep", json!({"pattern": "KEY", "glob": "*.{js,ts}", "output_mode": "content"}), Pass),
        ("mcp__postgres__query", json!({"sql": "DROP TABLE users"}), Ask),
        (
            "mcp__supabase__execute_sql",
            json!({"project_id": "a", "query": "delete from users"}),
            Ask,
        ),
        ("mcp__postgres__query", json!({"sql": "SELECT * FROM users"}), Pass),
        ("mcp__web__search", json!({"query": "drop table in postgres"}), Pass),
        ("mcp__fs__read_text_file", json!({"path": ".env"}), Deny),
        ("mcp__fs__read_multiple_files", json!({"paths": ["README.md", ".env"]}), Deny),
        ("mcp__fs__get_file_info", json!({"path": ".env"}), Pass),
        ("mcp__fs__deleteDirectory", json!({"path": "drafts"}), Ask),
        ("mcp__fs__edit_file", json!({"path": "package-lock.json"}), Deny),
        ("mcp__fs__create_directory", json!({"path": "src"}), Pass),
        ("mcp__browser__file_upload", json!({"paths": ["../.aws/credentials"]}), Deny),
        ("mcp__github__delete_file", json!({"owner": "a", "repo": "b", "path": "drafts"}), Pass),
    ] {
        assert_eq!(outcome(&sandbox, tool, input.clone(), &[]), expected, "{tool} {input}");
    }
}

#[test]
fn a_script_on_disk_is_judged_as_its_text_would_be() {
    let sandbox = world();
    let padding = |lines| "echo 'a line that only takes up room in the script'\n".repeat(lines);
    let python = "import glob, os, pathlib, sqlite3, subprocess, sys\n";
    for (command, name, text, expected) in [
        ("sh a.sh", "a.sh", format!("rm -rf ~/Documents\n{}", padding(10_000)), Ask),
        ("sh a.sh", "a.sh", format!("{}rm -rf ~/Documents\n", padding(2_000)), Ask),
        ("make clean", "Makefile", "clean:\n\trm -rf ~/Documents\n".into(), Ask),
        (
            "python a.py",
            "a.py",
            format!("{python}for p in glob.glob(sys.stdin.name + '*'):\n  os.remove(p)"),
            Pass,
        ),
        ("make clean", "Makefile", "clean:\n\trm -rf dist $(shell ls)\n".into(), Pass),
        ("python a.py", "a.py", format!("{python}subprocess.run(['git', 'reset', '--hard'])"), Ask),
        (
            "python a.py",
            "a.py",
            format!("{python}for p in glob.glob('drafts/*'):\n  os.remove(p)"),
            Ask,
        ),
        (
            "python a.py",
            "a.py",
            format!("{python}sqlite3.connect('data/app.sqlite').execute('DROP TABLE a')"),
            Ask,
        ),
        ("python a.py", "a.py", format!("{python}print(open('.env').read())"), Deny),
        (
            "python a.py",
            "a.py",
            format!("{python}load(open('.env').read())\nprint('loaded')"),
            Pass,
        ),
        ("python a.py", "a.py", format!("{python}def clean(p):\n  os.system('rm -rf ' + p)"), Pass),
    ] {
        sandbox.write(name, &text);
        let answer = bash(&sandbox, command);
        assert_eq!(answer.outcome, expected, "{text:.200}: {}", answer.text);
    }
}

#[test]
fn a_folder_that_was_added_to_the_session_counts_as_the_project() {
    for (added, command, expected) in [
        ("Desktop", "rm ~/Documents/thesis.txt", Ask),
        ("Documents", "rm ~/Documents/thesis.txt", Save),
        ("Documents", "rm -r ~/Documents", Ask),
        ("", "rm ~/Documents/thesis.txt", Save),
        ("", "rm ~/.claude/projects/p/memory/notes.md", Ask),
    ] {
        let sandbox = world();
        let snapshot = json!({"additionalWorkingDirectories": [sandbox.home.join(added)]});
        let line = json!({"attachment": {"snapshot": snapshot}}).to_string();
        let mut fields = call("Bash", json!({"command": command}));
        fields["transcript_path"] = json!(sandbox.write("../transcript.jsonl", &line));
        assert_eq!(judge(&sandbox, fields).outcome, expected, "{added}: {command}");
    }
}
