//! Permissions and links, which differ between Unix and Windows.

use std::fs::{self, Metadata};
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

/// Who may use a file. Windows has only the read-only flag, kept as the owner's write bit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Access {
    pub mode: u32,
    pub user: u32,
    pub group: u32,
}

pub(crate) use system::{access, make_link, set_access, unlink};

#[cfg(unix)]
mod system {
    use super::*;
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};

    pub fn access(metadata: &Metadata) -> Access {
        Access { mode: metadata.mode() & 0o7777, user: metadata.uid(), group: metadata.gid() }
    }

    pub fn set_access(path: &Path, access: Access) -> io::Result<()> {
        // Only root may give a file away. Under another owner, set-id bits would grant new rights.
        let same_owner = chown(path, Some(access.user), Some(access.group)).is_ok();
        let mode = if same_owner { access.mode } else { access.mode & 0o1777 };
        fs::set_permissions(path, fs::Permissions::from_mode(mode))
    }

    pub fn make_link(target: &Path, path: &Path, _to_folder: bool) -> io::Result<()> {
        symlink(target, path)
    }

    pub fn unlink(path: &Path) -> io::Result<()> {
        fs::remove_file(path)
    }
}

#[cfg(windows)]
mod system {
    use super::*;
    use std::os::windows::fs::{symlink_dir, symlink_file};

    pub fn access(metadata: &Metadata) -> Access {
        let mode = if metadata.permissions().readonly() { 0o500 } else { 0o700 };
        Access { mode, user: 0, group: 0 }
    }

    pub fn set_access(path: &Path, access: Access) -> io::Result<()> {
        let mut permissions = fs::metadata(path)?.permissions();
        permissions.set_readonly(access.mode & 0o200 == 0);
        fs::set_permissions(path, permissions)
    }

    pub fn make_link(target: &Path, path: &Path, to_folder: bool) -> io::Result<()> {
        if to_folder { symlink_dir(target, path) } else { symlink_file(target, path) }
    }

    pub fn unlink(path: &Path) -> io::Result<()> {
        if !path.is_symlink() {
            set_access(path, Access { mode: 0o700, user: 0, group: 0 })?;
        }
        fs::remove_file(path).or_else(|_| fs::remove_dir(path))
    }
}
