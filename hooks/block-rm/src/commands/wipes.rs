//! Commands that wipe databases, volumes, clusters and cloud resources. They are in `wipes.toml`.

use hookkit_effects::{Command, pattern_names};

/// The wipes that one rule covers.
struct Group {
    rule: &'static str,
    /// What they do, to follow the word "would".
    problem: &'static str,
    wipe: &'static [Wipe],
}

struct Wipe {
    /// A pattern for [`Command::matches`].
    command: &'static str,
    /// An argument that looks like one of the pattern's options, and is none.
    ignored: &'static str,
}

impl Group {
    const DEFAULT: Self = Self { rule: "", problem: "", wipe: &[] };
}

impl Wipe {
    const DEFAULT: Self = Self { command: "", ignored: "" };
}

static GROUPS: &[Group] = include!(concat!(env!("OUT_DIR"), "/group.rs"));
static DRY_RUNS: &[&str] = include!(concat!(env!("OUT_DIR"), "/dry-runs.rs"));

pub(crate) fn rule_ids() -> impl Iterator<Item = &'static str> + Clone {
    GROUPS.iter().map(|group| group.rule)
}

/// Whether any wipe is by `program`.
pub(super) fn names(program: &str) -> bool {
    GROUPS.iter().flat_map(|group| group.wipe).any(|wipe| pattern_names(wipe.command, program))
}

/// The rule that `command` breaks, and what it would do.
pub(super) fn find(command: Command<'_>) -> Option<(&'static str, String)> {
    let fits = |wipe: &Wipe| match wipe.ignored {
        _ if !pattern_names(wipe.command, command.program) => false,
        "" => command.matches(wipe.command),
        ignored => {
            let args = Vec::from_iter(command.args.iter().filter(|arg| *arg != ignored).cloned());
            Command { args: &args, ..command }.matches(wipe.command)
        }
    };
    let group = GROUPS.iter().find(|group| group.wipe.iter().any(fits))?;
    (!only_looks(command.args)).then(|| (group.rule, group.problem.to_owned()))
}

/// A last `-h` asks for help even where the option otherwise names a host.
fn only_looks(args: &[String]) -> bool {
    let is_dry = |arg: &String| {
        let (name, value) = arg.split_once('=').unwrap_or((arg, ""));
        DRY_RUNS.contains(&name) && !matches!(value, "false" | "none")
    };
    args.iter().any(is_dry) || args.last().is_some_and(|last| last == "-h")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_command<T>(line: &toml::Value, test: impl Fn(Command<'_>) -> T) -> T {
        let words = Vec::from_iter(line.as_str().unwrap().split(' ').map(str::to_owned));
        test(Command { program: &words[0], args: &words[1..], variables: &[] })
    }

    #[test]
    fn each_row_finds_its_examples_and_no_row_finds_a_counterexample() {
        let table: toml::Table = include_str!("wipes.toml").parse().unwrap();
        let groups = table["group"].as_array().unwrap();
        for row in groups.iter().flat_map(|group| group["wipe"].as_array().unwrap()) {
            let pattern = row["command"].as_str().unwrap();
            let list = |key| row.get(key).and_then(toml::Value::as_array).into_iter().flatten();
            assert!(list("examples").next().is_some(), "{pattern} has no example");
            for line in list("examples") {
                assert!(
                    with_command(line, |it| it.matches(pattern) && find(it).is_some()),
                    "{line}"
                );
            }
            for line in list("counterexamples") {
                assert_eq!(with_command(line, find), None, "{line}");
            }
        }
    }
}
