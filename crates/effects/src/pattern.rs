//! A small language for picking out command lines.

use crate::Wildcard;

/// Whether a program with these arguments fits `pattern`, such as `docker volume rm|prune !--help`.
///
/// The first term is the program, and `|` separates a term's spellings. A term that starts with
/// `-` is an option, which may be anywhere; with `!` before it, it must be absent. Other terms are
/// the first operands, in order, and may have wildcards. `...` skips any number of operands.
///
/// ```
/// # use hookkit_effects::command_matches;
/// let args = ["compose", "-f", "dev.yml", "down", "-tv"].map(String::from);
/// assert!(command_matches("docker compose down -v|--volumes", "docker", &args));
/// assert!(!command_matches("docker down", "docker", &args));
/// ```
pub fn command_matches(pattern: &str, program: &str, args: &[String]) -> bool {
    let mut terms = pattern.split_ascii_whitespace();
    if !terms.next().is_some_and(|names| fits(names, program)) {
        return false;
    }
    let (mut rest, mut skips) = (args, false);
    terms.all(|term| match term.strip_prefix('!') {
        Some(absent) => !has_option(absent, args),
        None if term.starts_with('-') => has_option(term, args),
        None if term == "..." => {
            skips = true;
            true
        }
        None => {
            let mut may_be_value = false;
            while let Some(arg) = rest.split_off_first() {
                let is_option = arg.starts_with('-');
                if !is_option && fits(term, arg) {
                    skips = false;
                    return true;
                } else if !(is_option || may_be_value || skips) {
                    break;
                }
                may_be_value = is_option && !arg.contains('=');
            }
            false
        }
    })
}

fn fits(term: &str, word: &str) -> bool {
    term.split('|').any(|name| {
        name.eq_ignore_ascii_case(word) || name.contains('*') && Wildcard::new(name).matches(word)
    })
}

fn has_option(term: &str, args: &[String]) -> bool {
    let in_cluster = |letter: &str, arg: &str| {
        let cluster = arg.strip_prefix('-').filter(|rest| rest.chars().all(char::is_alphabetic));
        cluster.is_some_and(|cluster| cluster.len() <= 4 && cluster.contains(letter))
    };
    let is_spelled = |name: &str, arg: &str| match arg.strip_prefix(name) {
        Some(rest) if rest.is_empty() || rest.starts_with('=') => {
            !matches!(rest, "=false" | "=none")
        }
        _ => name.len() == 2 && name.starts_with('-') && in_cluster(&name[1..], arg),
    };
    term.split('|').any(|name| args.iter().any(|arg| is_spelled(name, arg)))
}
