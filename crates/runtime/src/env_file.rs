//! `CLAUDE_ENV_FILE`: shell code that the host runs before each command, in the same shell.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::Context as _;
use hookkit_system::private_file;

use crate::Context;

/// The file, if the host has given this hook one.
pub fn path() -> Option<PathBuf> {
    std::env::var_os("CLAUDE_ENV_FILE").filter(|file| !file.is_empty()).map(PathBuf::from)
}

/// Adds `line` to `file`, unless it is there. Other lines are left as they are.
pub fn add_line(file: &Path, line: &str) -> anyhow::Result<()> {
    append(file, line).with_context(|| format!("cannot write {}", file.display()))
}

fn append(file: &Path, line: &str) -> io::Result<()> {
    let mut file = private_file().read(true).append(true).open(file)?;
    file.lock()?;
    let mut text = Vec::new();
    file.read_to_end(&mut text)?;
    if String::from_utf8_lossy(&text).lines().any(|there| there == line) {
        return Ok(());
    }
    let gap = if text.last().is_some_and(|&last| last != b'\n') { "\n" } else { "" };
    // On a full disk, half a line would make every command a syntax error.
    file.write_all([gap, line, "\n"].concat().as_bytes())
        .inspect_err(|_| drop(file.set_len(text.len() as u64)))
}

/// The hook's program as a shell names it; by its PATH entry if it has one, as a package manager
/// keeps that across upgrades.
pub fn own_program(context: &Context) -> io::Result<String> {
    let own = std::env::current_exe()?;
    let is_own = |found: &PathBuf| {
        found.is_absolute() && fs::canonicalize(found).ok() == fs::canonicalize(&own).ok()
    };
    let on_path = which::which(format!("hookkit-{}", context.hook)).ok().filter(is_own);
    let program = on_path.unwrap_or(own).display().to_string();
    Ok(if cfg!(windows) { program.replace('\\', "/") } else { program })
}

/// Always quotes: in an assignment, bash and zsh expand some words that are safe as arguments.
pub fn quote(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
