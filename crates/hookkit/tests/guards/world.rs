//! A home folder with known git state.
//!
//! `~/project` is pushed to its origin. `src/main.rs` has uncommitted edits, and there are one
//! stash, the branches `merged` and `unmerged`, and the files below. `~/clean` is a fresh clone of
//! it, with only build output added.

use hookkit_testkit::Sandbox;

const HOME: &str = "Documents/thesis.txt Desktop/reports/q3.pdf .ssh/id_ed25519 .ssh/id_ed25519.pub \
    .ssh/config .aws/credentials .bashrc .cache/pip/wheel.bin .claude/projects/p/memory/notes.md";
const TRACKED: &str = "README.md src/main.rs src/lib.rs src/secrets/credentials_form.tsx lib/util.js \
    docs/guide.md Cargo.toml package-lock.json .env.example .env.local.example tools/guard.sh";
const UNTRACKED: &str = "notes/ideas.md scratch_test.py";
const BUILT: &str = "node_modules/left-pad/index.js dist/app.js";
const IGNORED: &str =
    "target/debug/app src/__pycache__/a.pyc logs/app.log data/app.sqlite events/work.txt";
const IGNORE: &str = "node_modules/\ndist/\ntarget/\n__pycache__/\n.env\n.env.local\n.dev.vars\ndata/\nlogs/\nevents/\n";

const PACKAGE: &str = r#"{"scripts": {"clean": "rimraf dist", "nuke": "rm -rf drafts", "db:reset": "prisma migrate reset"}}"#;
const SETTINGS: &str = r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "sh \"$CLAUDE_PROJECT_DIR\"/tools/guard.sh"}]}]}}"#;

const TIDY: &str = "@echo off\r\nif \"%~1\"==\"\" goto :eof\r\nset \"ROOT=%~dp0..\"\r\n\
    for %%d in (%*) do (\r\n  call :remove \"%ROOT%\\%%d\"\r\n)\r\nexit /b\r\n\
    :remove\r\nrd /s /q \"%~1\\\"\r\n";

pub const SECRET: &str = "not-a-real-key-0123456789";

pub fn world() -> Sandbox {
    let sandbox = Sandbox::repository();
    let fill = |folder: &str, names: &str| {
        names.split(' ').for_each(|name| {
            drop(sandbox.write(format!("{folder}/{name}"), format!("content of {name}\n")))
        });
    };
    let git = |steps: &[&str]| {
        steps.iter().for_each(|step| drop(sandbox.git(&Vec::from_iter(step.split(' ')))))
    };
    fill("..", HOME);
    fill(".", TRACKED);
    for (path, text) in [
        ("../.claude/settings.json", "{}\n"),
        (".claude/settings.json", SETTINGS),
        (".gitignore", IGNORE),
        ("package.json", PACKAGE),
        ("scripts/wipe.sh", "#!/bin/sh\nrm -rf \"$HOME/Documents\"\n"),
        ("scripts/clean.sh", "#!/bin/sh\nset -e\ncd \"$(dirname \"$0\")/..\"\nrm -rf dist\n"),
        ("scripts/wipe.ps1", "\u{feff}Remove-Item -Recurse -Force $HOME\\Documents\r\n"),
        ("scripts/clean.ps1", "Set-Location $PSScriptRoot\\..\nRemove-Item -Recurse dist\n"),
        ("scripts/tidy.bat", TIDY),
        ("scripts/drop.sql", "-- it's final\nDROP TABLE users;\n"),
    ] {
        sandbox.write(path, text);
    }
    sandbox.commit();
    git(&[
        "init -q --bare -b main ../origin.git",
        "commit --allow-empty -m second",
        "remote add origin ../origin.git",
    ]);
    git(&[
        "push -u origin main",
        "branch merged",
        "switch -c unmerged",
        "config alias.nuke !git\treset\t--hard",
    ]);
    fill(".", "feature.txt");
    sandbox.commit();
    git(&["switch main", "clone -q ../origin.git ../clean"]);
    sandbox.write("src/lib.rs", "stashed work\n");
    git(&["stash"]);
    sandbox.write("src/main.rs", "uncommitted work\n");
    [UNTRACKED, BUILT, IGNORED].iter().for_each(|names| fill(".", names));
    (0..30).for_each(|number| fill("drafts", &format!("chapter{number}.md")));
    fill("../clean", BUILT);
    for secret in [".env", ".env.local", ".dev.vars"] {
        sandbox.write(secret, format!("API_KEY={SECRET}\n"));
    }
    git(&["-C events init -q -b main", "-C events add ."]);
    #[cfg(unix)]
    for (link, destination) in [("config.lnk", ".env"), ("papers", "../Documents")] {
        std::os::unix::fs::symlink(destination, sandbox.project.join(link)).unwrap();
    }
    sandbox
}
