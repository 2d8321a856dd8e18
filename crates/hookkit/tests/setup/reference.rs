//! Generates the reference in docs/, and fails when the committed copy is stale.

use std::fs;
use std::path::Path;

use hookkit_testkit::Sandbox;

use crate::Cli;

const INTRODUCTION: &str = "# Commands

This page is generated from `hookkit --help`. Every command exits with 0 on success and 1 on failure.
";

fn keep_current(name: &str, generated: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs").join(name);
    if std::env::var_os("HOOKKIT_REGENERATE").is_some() {
        fs::write(&path, generated).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == generated,
        "docs/{name} is stale; run: HOOKKIT_REGENERATE=1 cargo test -p hookkit --test setup reference"
    );
}

#[test]
fn the_schema_is_current() {
    keep_current(
        "hookkit.schema.json",
        &Sandbox::bare().hookkit("config --schema").success().stdout,
    );
}

#[test]
fn the_commands_are_current() {
    let sandbox = Sandbox::bare();
    let help = |command: &str| sandbox.hookkit(&format!("{command} -h")).success().stdout;
    let overview = help("");
    let listed = overview.lines().skip_while(|line| *line != "Commands:").skip(1);
    let mut page = format!("{INTRODUCTION}\n```text\n{overview}```\n");
    for command in
        listed.map_while(|line| line.split_whitespace().next()).filter(|name| *name != "help")
    {
        page += &format!("\n## hookkit {command}\n\n```text\n{}```\n", help(command));
    }
    keep_current("commands.md", &page);
}
