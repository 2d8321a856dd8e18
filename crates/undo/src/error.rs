//! Why a save or a restore did not happen.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::Size;

const RAISE: &str = "raise `max-mb` under [undo] in your own hookkit config.toml";

/// Why a save or a restore did not happen.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The save would not fit even in an empty store.
    #[error("it is larger than the whole undo store ({0}); to save it, {RAISE}")]
    TooLarge(Size),
    /// The room is taken by deleted work that has not expired.
    #[error(
        "it needs {needed}, and the undo store has {free} left beside deleted work that it must \
         keep; {RAISE}"
    )]
    Full {
        /// What the save would add.
        needed: Size,
        /// What is left with everything else evicted.
        free: Size,
    },
    /// No entry has this id.
    #[error("there is no undo entry {0}; `hookkit undo --list` shows the ones there are")]
    NoSuchEntry(u64),
    /// What the store holds for this path is not what was saved.
    #[error("the saved copy of {} is damaged", .0.display())]
    Damaged(PathBuf),
    /// The file system refused.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file concerned.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
}

/// Names the path that an I/O error is about.
pub(crate) trait At<T> {
    fn at(self, path: &Path) -> Result<T, Error>;

    /// As [`At::at`], but a path that is not there gives `None`.
    fn if_present(self, path: &Path) -> Result<Option<T>, Error>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T, Error> {
        self.map_err(|cause| Error::Io { path: path.to_owned(), cause })
    }

    fn if_present(self, path: &Path) -> Result<Option<T>, Error> {
        let absent = [ErrorKind::NotFound, ErrorKind::NotADirectory];
        match self {
            Err(error) if absent.contains(&error.kind()) => Ok(None),
            other => other.map(Some).at(path),
        }
    }
}
