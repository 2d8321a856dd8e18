//! What a project's own files say about its tools, and where those tools are installed.

mod globs;
mod marker;
mod program;

use std::path::Path;

pub use globs::Globs;
pub use marker::Marker;
pub use program::{CommandLine, find_local, find_program};

/// The folders from the one that holds `file` up to `root`, nearest first.
pub fn folders_above<'a>(file: &'a Path, root: &'a Path) -> impl Iterator<Item = &'a Path> + Clone {
    file.ancestors().skip(1).take_while(move |folder| folder.starts_with(root))
}
