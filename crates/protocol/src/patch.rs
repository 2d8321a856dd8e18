//! The files that an `apply_patch` text touches.

use std::path::Path;

/// What a patch does to one file. Paths may be relative to the session's folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PatchStep<'a> {
    /// Writes the whole file.
    Add(&'a Path),
    /// Edits the file.
    Update(&'a Path),
    /// Deletes the file.
    Delete(&'a Path),
    /// Edits the first file and renames it to the second.
    Move(&'a Path, &'a Path),
}

impl<'a> PatchStep<'a> {
    /// The steps of a patch, in order.
    pub fn parse(patch: &'a str) -> Vec<Self> {
        let mut steps = Vec::new();
        let headers = patch.lines().filter_map(|line| line.trim().strip_prefix("*** "));
        for (verb, path) in headers.filter_map(|header| header.split_once(": ")) {
            let path = Path::new(path.trim());
            match (verb, steps.last_mut()) {
                ("Add File", _) => steps.push(Self::Add(path)),
                ("Update File", _) => steps.push(Self::Update(path)),
                ("Delete File", _) => steps.push(Self::Delete(path)),
                ("Move to", Some(last)) => {
                    if let Self::Update(from) = *last {
                        *last = Self::Move(from, path);
                    }
                }
                _ => {}
            }
        }
        steps
    }

    /// The file that holds the new content, if there is any.
    pub fn written(self) -> Option<&'a Path> {
        match self {
            Self::Add(path) | Self::Update(path) | Self::Move(_, path) => Some(path),
            Self::Delete(_) => None,
        }
    }
}
