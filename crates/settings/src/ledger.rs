//! What edits of settings files share between processes: a lock, and the [`Hollows`] of each file.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use hookkit_places::{create_private_dir, private_file, state_dir, write_atomic};
use serde::{Deserialize, Serialize};

use crate::edit::Hollows;

const VERSION: u32 = 1;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Ledger {
    version: u32,
    files: BTreeMap<String, Hollows>,
}

impl Ledger {
    /// Waits for other edits to end. The lock lasts as long as the file, or the process.
    pub fn lock() -> io::Result<File> {
        let open = |path: PathBuf| private_file().write(true).open(path);
        let file = state_dir()
            .and_then(|folder| {
                create_private_dir(&folder).and_then(|()| open(folder.join("settings.lock")))
            })
            // A project's settings can be edited even when home is read-only.
            .or_else(|_| open(std::env::temp_dir().join("hookkit-settings.lock")))?;
        file.lock()?;
        Ok(file)
    }

    pub fn read() -> Self {
        let bytes = path().and_then(fs::read).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    pub fn hollows(&self, file: &Path) -> Hollows {
        self.files.get(&*file.to_string_lossy()).cloned().unwrap_or_default()
    }

    /// Failing to remember costs no more than an empty `{}` on uninstall, so it stops no edit.
    pub fn remember(&mut self, file: &Path, hollows: Hollows) {
        if self.hollows(file) != hollows {
            self.version = VERSION;
            self.files.insert(file.to_string_lossy().into_owned(), hollows);
            self.files.retain(|_, hollows| !hollows.is_empty());
            let _ = path().and_then(|path| write_atomic(&path, &serde_json::to_vec(self)?));
        }
    }
}

fn path() -> io::Result<PathBuf> {
    Ok(state_dir()?.join("settings-ledger.json"))
}
