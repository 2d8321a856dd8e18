//! What is saved outside the project: only what a call names.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use hookkit_project::work::is_tool_made;
use hookkit_system::real_path;
use walkdir::WalkDir;

use super::call::{Call, Reach};
use crate::item::settle_folders;

/// Folders of home that hold a person's whole life, and not one project.
const PERSONAL_FOLDERS: [&str; 4] = ["Desktop", "Documents", "Downloads", "OneDrive"];
/// Hidden folders of home that programs fill by themselves.
const PROGRAMS_FOLDERS: [&str; 2] = [".cache", ".local"];
/// A larger hidden file is a program or its data, and not settings that a person wrote.
const LARGEST_HIDDEN: u64 = 1_000_000;
/// A folder that holds more than this is left out whole.
const MOST_ENTRIES: usize = 500;
const MOST_BYTES: u64 = 20_000_000;

/// Whether `folder` holds far more than one project.
pub(super) fn is_personal(folder: &Path) -> bool {
    let home = home();
    let is_in_home = |name: &&str| folder.ends_with(name) && real_path(&home.join(name)) == folder;
    folder.parent().is_none()
        || home.starts_with(folder)
        || PERSONAL_FOLDERS.iter().any(is_in_home)
        || folder == std::env::temp_dir()
}

/// A file tool's targets, wherever they are; and a person's own files that a command names.
pub(super) fn named_files(call: &Call, roots: &[PathBuf]) -> BTreeSet<PathBuf> {
    let is_outside = |path: &PathBuf| !roots.iter().any(|root| path.starts_with(root));
    let mut files = call.named.clone();
    if !matches!(call.reach, Reach::Lines | Reach::Files) {
        let home = home();
        files.retain(|path| is_outside(path) && !roots.iter().any(|root| root.starts_with(path)));
        files = files.iter().flat_map(|path| own_files(path, &home)).collect();
    }
    files.retain(|path| path.is_file());
    files.iter().flat_map(|it| [settle_folders(it), real_path(it)]).filter(is_outside).collect()
}

/// What a person would miss at `path`. A key that `ssh -i` merely uses gets no second copy.
fn own_files(path: &Path, home: &Path) -> Vec<PathBuf> {
    let Ok(below) = path.strip_prefix(home) else { return Vec::new() };
    let Ok(found) = path.metadata() else { return Vec::new() };
    let is_hidden = below.to_string_lossy().starts_with('.');
    if found.is_dir() {
        let is_own = !is_hidden && !is_personal(path);
        let is_unversioned = || hookkit_system::enclosing_repository(path).is_none();
        return if is_own && is_unversioned() { small_folder(path) } else { Vec::new() };
    }
    let is_settings = || {
        found.len() <= LARGEST_HIDDEN
            && !PROGRAMS_FOLDERS.iter().any(|folder| below.starts_with(folder))
            && !hookkit_secrets::is_secret_file(path)
    };
    Vec::from_iter((!is_hidden || is_settings()).then(|| path.to_owned()))
}

/// The files in `folder`, or none if there are too many.
fn small_folder(folder: &Path) -> Vec<PathBuf> {
    let is_work = |name: &std::ffi::OsStr| name != ".git" && !is_tool_made(name);
    let walk = WalkDir::new(folder).into_iter().filter_entry(|it| is_work(it.file_name()));
    let entries = Vec::from_iter(walk.flatten().take(MOST_ENTRIES + 1));
    let files = entries.iter().filter(|it| it.file_type().is_file());
    let bytes = || files.clone().flat_map(|it| it.metadata()).map(|it| it.len()).sum::<u64>();
    if entries.len() > MOST_ENTRIES || bytes() > MOST_BYTES {
        return Vec::new();
    }
    files.map(|it| it.path().to_owned()).collect()
}

fn home() -> PathBuf {
    hookkit_system::home().map_or_default(|home| real_path(&home))
}
