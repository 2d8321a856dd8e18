//! The surroundings in which a command would run.

use std::path::{Path, PathBuf};

/// The surroundings in which a command would run.
pub struct World<'a> {
    /// The working folder.
    pub cwd: PathBuf,
    /// The user's home folder.
    pub home: PathBuf,
    /// The temp folder.
    pub temp: PathBuf,
    /// Whether to report [`Action::Reveal`](crate::Action::Reveal), which can take a disk walk.
    pub follow_reads: bool,
    /// What the analysis cannot know by itself.
    pub oracle: &'a dyn Oracle,
}

/// Answers questions that are not the analysis's to settle.
pub trait Oracle {
    /// The value of an environment variable.
    fn variable(&self, name: &str) -> Option<String>;

    /// Whether a variable's value is secret. It is then followed, but never looked at.
    fn is_secret_variable(&self, name: &str) -> bool;

    /// Whether the values in a file are secret.
    fn is_secret_file(&self, path: &Path) -> bool;

    /// What a git alias stands for in `folder`.
    fn git_alias(&self, folder: &Path, name: &str) -> Option<String>;

    /// The names that a git command lists in `folder`. The command is one that changes nothing.
    fn git_list(&self, _folder: &Path, _args: &[String]) -> Option<Vec<String>> {
        None
    }
}
