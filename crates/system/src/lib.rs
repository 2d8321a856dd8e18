//! The operating system as hookkit uses it: folders, atomic writes, child processes and git.

mod folders;
pub mod git;
pub mod parallel;
pub mod process;
mod project;
#[cfg(feature = "tables")]
pub mod tables;
mod text;
mod write;

pub use folders::{config_dir, expand_tilde, home, host_dir, real_path, state_dir};
pub use project::{
    CONFIG_FILE, enclosing_repository, git_common_dir, git_dir, is_inside, main_checkout,
    named_start_folder, path_in_project, project_root, repository_root, start_folder,
};
pub use text::{count, printable, printable_lines};
pub use write::{create_private_dir, private_file, write_atomic};
