//! What hookkit knows of a project: its environment, its tools, and the files that a turn changed.

mod added;
pub mod changes;
pub mod env;
pub mod stop;
pub mod tools;
pub mod work;

pub use added::added_folders;
