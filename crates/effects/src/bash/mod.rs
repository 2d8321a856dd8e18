//! Bash and zsh: `parse` builds an `ast`, `flow` follows each path through it, `command` runs one
//! command, and `expand` turns its words into arguments. `zsh` has the syntax that only zsh has.

mod ast;
mod braces;
mod builtins;
mod command;
mod condition;
mod expand;
mod flow;
mod parameter;
mod parse;
mod redirect;
mod variables;
mod zsh;

use crate::machine::{Machine, Shell, reported};
use crate::{Action, limits};
use ast::Script;

type Bash<'s, 'a> = Shell<'s, 'a, Session>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Dialect {
    #[default]
    Bash,
    Zsh,
}

#[derive(Default)]
struct Session {
    dialect: Dialect,
    /// Whether an unquoted variable is split into words.
    splits_variables: bool,
    /// Whether the shell runs a pipeline's last stage itself, so that what that sets stays set.
    runs_last_stage: bool,
    /// Whether zsh reads `^` and `~` in a glob as exclusions.
    extends_globs: bool,
    /// The function calls in progress, each with the variables that it has made local.
    calls: Vec<(String, Vec<String>)>,
    /// How many loops the current command is in.
    loops: usize,
}

pub(crate) fn run(machine: &mut Machine<'_>, dialect: Dialect, code: &str) {
    let is_zsh = dialect == Dialect::Zsh;
    let session = &mut Session {
        dialect,
        splits_variables: !is_zsh,
        runs_last_stage: is_zsh,
        ..Session::default()
    };
    Bash { machine, session }.run_text(code);
}

impl Bash<'_, '_> {
    /// Runs code in the current shell.
    fn run_text(&mut self, code: &str) {
        // Code can be run again and again, so parsing counts by the byte.
        if !self.machine.spend(20 + code.len().min(limits::CODE_BYTES), code.len()) {
            return;
        }
        let is_on_disk = self.machine.is_in_script_on_disk();
        let Script { body, unparsed, limit } = parse::parse(code, self.session.dialect);
        if limit.is_none() || is_on_disk {
            // A script on disk may have been read only in part, or may end in data.
            let is_fault = |text: &&String| !is_on_disk || text.trim().lines().count() == 1;
            for text in unparsed.iter().filter(is_fault) {
                self.machine.emit(Action::Unparsed { text: reported(text) });
            }
            self.with_paths(|bash, paths| bash.run(&[body], paths));
        }
        if let Some(cause) = limit {
            self.machine.give_up(cause);
        }
    }

    fn is_zsh(&self) -> bool {
        self.session.dialect == Dialect::Zsh
    }
}
