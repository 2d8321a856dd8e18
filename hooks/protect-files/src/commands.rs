//! Verdicts on running a program. The list is in `commands.toml`.

use hookkit_effects::{Effect, command_matches, pattern_names};
use hookkit_guard::{Finding, Verdict};

use crate::Class;
use crate::writes::ASK;

/// A row of `commands.toml`, which explains the kinds.
struct KnownCommand {
    pattern: &'static str,
    kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    PrintsCredential,
    Publishes,
    SwitchesOff,
    ForAPerson,
    ShowsOtherProjects,
}

impl KnownCommand {
    const DEFAULT: Self = Self { pattern: "", kind: Kind::PrintsCredential };
}

static COMMANDS: &[KnownCommand] = include!(concat!(env!("OUT_DIR"), "/known-command.rs"));

pub(crate) fn kind_of(program: &str, args: &[String]) -> Option<Kind> {
    let mut rows = COMMANDS.iter().filter(|row| pattern_names(row.pattern, program));
    let row = rows.find(|row| command_matches(row.pattern, program, args))?;
    let asks_for_help = args.iter().take_while(|arg| *arg != "--").any(|arg| arg == "--help");
    (row.kind == Kind::Publishes || !asks_for_help).then_some(row.kind)
}

/// The objection to a command of this `kind` as such.
pub(crate) fn objection(effect: &Effect, kind: Kind) -> Option<Finding> {
    let (verdict, problem, advice) = match kind {
        Kind::PrintsCredential | Kind::Publishes => return None,
        Kind::SwitchesOff => (Verdict::Stop, "switch off the hooks that guard this session", ASK),
        Kind::ForAPerson => (
            Verdict::Deny,
            "make a decision that is the user's",
            "Tell the user why it is needed. They can run it in their own terminal.",
        ),
        Kind::ShowsOtherProjects => (
            Verdict::Stop,
            "show the commands that ran in other projects",
            "Use `hookkit log` for this project.",
        ),
    };
    Some(Finding::new(verdict, Class::Guarded.rule(), effect, problem).advising(advice))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_row_fits_its_examples_and_no_row_its_counterexamples() {
        let table: toml::Table = include_str!("commands.toml").parse().unwrap();
        for (row, written) in COMMANDS.iter().zip(table["known-command"].as_array().unwrap()) {
            for (key, expected) in [("examples", Some(row.kind)), ("counterexamples", None)] {
                for example in written[key].as_array().unwrap() {
                    let words =
                        Vec::from_iter(example.as_str().unwrap().split(' ').map(String::from));
                    let fits = command_matches(row.pattern, &words[0], &words[1..]);
                    let found = (fits, kind_of(&words[0], &words[1..]));
                    assert_eq!(found, (expected.is_some(), expected), "{example}");
                }
            }
        }
    }
}
