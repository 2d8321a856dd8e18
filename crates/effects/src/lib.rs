//! Works out what a command would delete, overwrite, read or reveal, without running any of it.
//!
//! A front end for each shell steps through the command on one shared `machine`, which tracks
//! variables, the working folder, pipes and the files made along the way. `programs` holds what
//! is known about each program. The disk is looked at and never changed. Whether an [`Effect`] is
//! acceptable is for the guards to say.

mod bash;
mod cmd;
mod effect;
mod machine;
pub mod paths;
mod pattern;
mod powershell;
mod programs;
mod search;
mod wildcard;
mod world;

pub use effect::{
    Action, Certainty, Data, Effect, GitOp, Kept, Scan, Sink, Target, Unstaged, WriteMode,
};
pub use machine::limits;
pub use pattern::command_matches;
pub use programs::DATABASE_CLIENTS;
pub use search::{Search, Syntax};
pub use wildcard::Wildcard;
pub use world::{Oracle, World};

/// The language of a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// Bash, and shells like it.
    Bash,
    /// PowerShell, both 5.1 and 7.
    PowerShell,
    /// Windows' `cmd.exe`.
    Cmd,
}

/// Everything that `command` might do, in order, on any path through it.
pub fn analyze(world: &World<'_>, language: Language, command: &str) -> Vec<Effect> {
    let mut machine = machine::Machine::new(world, command);
    machine.run_code(language, command);
    machine.finish()
}
