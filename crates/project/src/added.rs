//! The folders that the person has added to a session, with `--add-dir` or `/add-dir`.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use hookkit_system::real_path;
use serde_json::Value;

const FIELD: &str = "additionalWorkingDirectories";

/// The added folders, with links followed. No event names them, but Claude Code's `transcript` does.
pub fn added_folders(transcript: &Path) -> Vec<PathBuf> {
    let file = transcript.is_file().then(|| File::open(transcript).ok()).flatten();
    let lines = file.into_iter().flat_map(|file| BufReader::new(file).split(b'\n'));
    let listed = |line: Vec<u8>| -> Option<Vec<PathBuf>> {
        memchr::memmem::find(&line, FIELD.as_bytes())?;
        let mut line: Value = serde_json::from_slice(&line).ok()?;
        let list = line.pointer_mut(&format!("/attachment/snapshot/{FIELD}"))?.take();
        serde_json::from_value(list).ok()
    };
    let latest = lines.map_while(Result::ok).filter_map(listed).last().unwrap_or_default();
    latest.iter().map(|folder| real_path(folder)).collect()
}
