//! A small language for picking out command lines.

use crate::Wildcard;
use crate::args::{Spelling, program_name};

/// One run of a program, as [`Action::Run`](crate::Action::Run) reports it.
#[derive(Clone, Copy, Debug)]
pub struct Command<'a> {
    /// The program's plain name.
    pub program: &'a str,
    /// Its arguments.
    pub args: &'a [String],
    /// The variables that the command has exported.
    pub variables: &'a [(String, String)],
}

/// [`Command::matches`], for a pattern that asks for no variable.
///
/// ```
/// # use hookkit_effects::command_matches;
/// let args = ["compose", "-f", "dev.yml", "down", "-tv"].map(String::from);
/// assert!(command_matches("docker compose down -v|--volumes", "docker", &args));
/// assert!(!command_matches("docker down", "docker", &args));
/// ```
pub fn command_matches(pattern: &str, program: &str, args: &[String]) -> bool {
    Command { program, args, variables: &[] }.matches(pattern)
}

/// Whether `program` is spelled out in the first term of `pattern`. For a table whose names are all
/// plain, this settles most rows much sooner than a match.
pub fn pattern_names(pattern: &str, program: &str) -> bool {
    // The first test is by far the quicker.
    pattern.contains(program)
        && pattern.split(' ').take(1).flat_map(|names| names.split('|')).any(|name| name == program)
}

impl Command<'_> {
    /// Whether the command fits `pattern`, such as `docker volume rm|prune !--help`.
    ///
    /// The first term is the program, after any `NAME=value` that must be set, and `|` separates a
    /// term's spellings. A term that starts with `-` is an option, which may be anywhere; other
    /// terms are the first operands, in order, and may have wildcards. `...` skips any number of
    /// operands. With `!` before a term, no argument may fit it.
    pub fn matches(&self, pattern: &str) -> bool {
        let mut terms = pattern.split_whitespace();
        let is_set = |term: &str| {
            let Some((name, values)) = term.split_once('=') else { return false };
            self.variables.iter().any(|set| set.0 == name && fits(values, &set.1))
        };
        if !terms.find(|term| !is_set(term)).is_some_and(|names| self.is_one_of(names)) {
            return false;
        }
        let (mut rest, mut skips) = (self.args, false);
        terms.all(|term| match term.strip_prefix('!') {
            Some(absent) if absent.contains('*') => !self.args.iter().any(|arg| fits(absent, arg)),
            Some(absent) => !self.has_option(absent),
            None if term.starts_with('-') => self.has_option(term),
            None if term == "..." => {
                skips = true;
                true
            }
            None => {
                // Which options take a value is not known, so the word after one may be passed over.
                let mut may_be_value = false;
                while let Some(arg) = rest.split_off_first() {
                    let is_operand = Spelling::of(arg) == Spelling::Operand;
                    if is_operand && fits(term, arg) {
                        skips = false;
                        return true;
                    } else if is_operand && !may_be_value && !skips {
                        break;
                    }
                    may_be_value = !is_operand && !arg.contains('=');
                }
                false
            }
        })
    }

    fn is_one_of(&self, names: &str) -> bool {
        // Most names are plain already, and most patterns fail here, so those are not copied.
        let may_differ = |name: &str| {
            name.starts_with('g') || !name.bytes().all(|byte| byte.is_ascii_lowercase())
        };
        fits(names, self.program)
            || names.split('|').any(|name| {
                may_differ(name)
                    && name.len() > self.program.len()
                    && program_name(name) == self.program
            })
    }

    fn has_option(&self, term: &str) -> bool {
        let is_spelled = |name: &str, arg: &str| match (arg.strip_prefix(name), Spelling::of(arg)) {
            (Some(rest), _) if rest.is_empty() || rest.starts_with('=') => {
                !matches!(rest, "=false" | "=none")
            }
            // A longer run of letters is more likely one option, as in `-verbose`.
            (_, Spelling::Letters(letters)) if name.len() == 2 && letters.len() <= 4 => {
                name.strip_prefix('-').is_some_and(|letter| letters.contains(letter))
                    && letters.chars().all(char::is_alphabetic)
            }
            _ => false,
        };
        term.split('|').any(|name| self.args.iter().any(|arg| is_spelled(name, arg)))
    }
}

fn fits(term: &str, word: &str) -> bool {
    let word = word.trim_start_matches("./");
    term.split('|').map(|name| name.trim_start_matches("./")).any(|name| {
        name.eq_ignore_ascii_case(word)
            || name.contains('*') && Wildcard::new(name).ignore_case(true).matches(word)
    })
}

/// Why no command can ever fit `pattern`, if that is so.
pub fn pattern_fault(pattern: &str) -> Option<&'static str> {
    const BUILTINS: &[&str] =
        &["cd", "export", "source", ".", "set", "unset", "eval", "alias", "exit", "test"];
    let is_operator =
        |term: &str| ["&&", "||", "|", "&", ">", ">>", "<"].contains(&term) || term.ends_with(';');
    match pattern.split_whitespace().find(|term| !term.contains('=')) {
        None => Some("it names no program"),
        Some(first) if first.starts_with(['-', '!']) || first == "..." => {
            Some("it must start with a program")
        }
        Some(first) if BUILTINS.contains(&first) => {
            Some("it names a shell builtin, which is no program")
        }
        _ if pattern.split_whitespace().any(is_operator) => Some(
            "it is matched against one program at a time, so it cannot hold `&&`, `;`, a pipe or a redirect",
        ),
        _ if pattern.contains(['"', '\'']) => Some("arguments are matched without their quotes"),
        _ if pattern.contains('$') || pattern.contains(" ~") => {
            Some("variables and `~` are expanded before a command is matched; use `*`")
        }
        _ if pattern.starts_with('^') || pattern.contains(r"\s") || pattern.contains(r"\b") => {
            Some("it is not a regular expression")
        }
        _ => None,
    }
}
