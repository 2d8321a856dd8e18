//! The user's folders: home, config and state.

use std::env;
use std::io;
use std::path::{Path, PathBuf};

use directories::ProjectDirs;

/// The user's home folder.
pub fn home() -> Option<PathBuf> {
    env::home_dir().filter(|home| home.is_absolute())
}

/// The folder of the user's `config.toml`. `XDG_CONFIG_HOME` moves it on every platform.
pub fn config_dir() -> io::Result<PathBuf> {
    own_dir("XDG_CONFIG_HOME", ProjectDirs::config_dir)
}

/// The folder of the undo store, the log and caches. `XDG_STATE_HOME` moves it on every platform.
///
/// It may not exist yet; make it with [`create_private_dir`].
pub fn state_dir() -> io::Result<PathBuf> {
    own_dir("XDG_STATE_HOME", |dirs| dirs.state_dir().unwrap_or(dirs.data_local_dir()))
}

/// A host's user folder: the value of `variable` if it is set, otherwise `name` under home.
///
/// ```
/// let claude = hookkit_system::host_dir("CLAUDE_CONFIG_DIR", ".claude");
/// ```
pub fn host_dir(variable: &str, name: &str) -> Option<PathBuf> {
    match env::var_os(variable).filter(|value| !value.is_empty()) {
        Some(value) => Some(expand_tilde(Path::new(&value))),
        None => Some(home()?.join(name)),
    }
}

/// Replaces a leading `~` component with the home folder.
pub fn expand_tilde(path: &Path) -> PathBuf {
    let expanded = path.strip_prefix("~").ok().and_then(|rest| Some(home()?.join(rest)));
    expanded.unwrap_or_else(|| path.to_owned())
}

fn own_dir(variable: &str, pick: fn(&ProjectDirs) -> &Path) -> io::Result<PathBuf> {
    let moved = env::var_os(variable).map(PathBuf::from).filter(|base| base.is_absolute());
    moved
        .map(|base| base.join("hookkit"))
        .or_else(|| Some(pick(&ProjectDirs::from("", "", "hookkit")?).to_owned()))
        .ok_or_else(|| io::Error::new(io::ErrorKind::NotFound, "this user has no home folder"))
}

/// `path` with its links followed, or as it is if it cannot be found.
pub fn real_path(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}
