//! Works out what a command would delete, overwrite, read or reveal, without running any of it.
//!
//! Each shell (`bash`, `powershell`, `cmd`) steps through its code on the `machine`, which tracks
//! variables, the working folder, pipes and the files made along the way. `programs` holds what
//! is known about each program. The disk is looked at and never changed. Whether an [`Effect`] is
//! acceptable is for the guards to say.
//!
//! Every answer is exact, or says that it is not: see `text` for how unknown text is carried.

mod args;
mod bash;
mod cmd;
mod command_line;
mod effect;
mod filter;
mod git_op;
mod machine;
pub mod paths;
mod pattern;
mod powershell;
mod programs;
mod search;
mod text;
mod wildcard;
mod world;

pub use effect::{Action, Certainty, Data, Database, Effect, Scan, Sink, Target, WriteMode};
pub use filter::Filter;
pub use git_op::{Force, GitOp, Kept, Stashes, Submodules, Unstaged};
pub use machine::limits;
use machine::{Machine, Runners};
pub use pattern::{Command, command_matches, pattern_fault, pattern_names};
pub use search::{Search, Syntax};
pub use wildcard::Wildcard;
pub use world::{Language, Oracle, Scope, World};

/// Everything that `command` might do, in order, on any path through it.
pub fn analyze(world: &World<'_>, language: Language, command: &str) -> Vec<Effect> {
    let command = &text::escaped(command.as_bytes());
    let runners = Runners { code: run_code, program: programs::run };
    let mut machine = Machine::new(world, runners, command);
    machine.run_code(language, command);
    machine.finish()
}

fn run_code(machine: &mut Machine<'_>, language: Language, code: &str) {
    match language {
        Language::Bash => bash::run(machine, bash::Dialect::Bash, code),
        Language::Zsh => bash::run(machine, bash::Dialect::Zsh, code),
        Language::PowerShell => powershell::run(machine, code),
        Language::Cmd => cmd::run(machine, code),
    }
}
