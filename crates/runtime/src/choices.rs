//! What this person has decided about one project. It is kept where no project can write.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use hookkit_system::{create_private_dir, main_checkout, state_dir, write_atomic};
use serde::{Deserialize, Serialize};

use crate::config::File;

const VERSION: u32 = 1;

/// One person's decisions about a project and all its worktrees.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Choices {
    version: u32,
    project: PathBuf,
    /// The hash of the `hookkit.toml` that they trust.
    trusted: Option<String>,
    /// The dotenv files that may be loaded, as the config names them.
    pub dotenv: BTreeSet<String>,
    /// The hooks that they have turned off.
    pub disabled: BTreeSet<String>,
}

impl Choices {
    /// The decisions about the project at `root`. What cannot be read was not decided.
    pub fn read(root: &Path) -> Self {
        let any = state_dir().is_ok_and(|state| state.join("projects").is_dir());
        let stored = any.then(|| fs::read(path(&identity(root)).ok()?).ok()).flatten();
        stored.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    /// Changes the decisions about the project at `root`, and stores them.
    pub fn change(root: &Path, how: impl FnOnce(&mut Self)) -> io::Result<()> {
        let mut choices = Self { version: VERSION, project: identity(root), ..Self::read(root) };
        how(&mut choices);
        let path = path(&choices.project)?;
        create_private_dir(path.parent().unwrap_or(&path))?;
        write_atomic(&path, &serde_json::to_vec(&choices)?)
    }

    /// Whether they trust this very text.
    pub fn trusts(&self, file: &File) -> bool {
        self.trusted.as_ref().is_some_and(|trusted| *trusted == hash(file))
    }

    /// Trusts this text of `hookkit.toml` and no other; with `None`, none.
    pub fn trust(&mut self, file: Option<&File>) {
        self.trusted = file.map(hash);
    }
}

fn hash(file: &File) -> String {
    blake3::hash(file.text.as_bytes()).to_string()
}

fn identity(root: &Path) -> PathBuf {
    main_checkout(root).unwrap_or_else(|| hookkit_system::real_path(root))
}

fn path(project: &Path) -> io::Result<PathBuf> {
    let name = blake3::hash(project.as_os_str().as_encoded_bytes());
    Ok(state_dir()?.join("projects").join(format!("{name}.json")))
}
