//! Decides `test`, `[` and `[[`, where the answer is certain.

use std::path::Path;

use crate::machine::{Machine, Status, is_known};

pub(super) fn decide(machine: &Machine<'_>, args: &[String]) -> Status {
    let args: Vec<&str> = args.iter().map(String::as_str).collect();
    if args.contains(&"(") {
        return Status::Either;
    }
    let all = |terms: &[&str]| {
        let terms = terms.split(|&word| word == "&&" || word == "-a");
        terms.fold(Status::Success, |status, term| status.and(decide_term(machine, term)))
    };
    let alternatives = args.split(|&word| word == "||" || word == "-o");
    alternatives.fold(Status::Failure, |status, terms| status.or(all(terms)))
}

fn decide_term(machine: &Machine<'_>, term: &[&str]) -> Status {
    let (negated, term) = term.strip_prefix(&["!"]).map_or((false, term), |rest| (true, rest));
    let number = |text: &str| text.parse::<i64>().ok();
    let status = match *term {
        _ if !term.iter().all(|word| is_known(word)) => Status::Either,
        [text] | ["-n", text] => Status::from(!text.is_empty()),
        ["-z", text] => Status::from(text.is_empty()),
        ["-d" | "-e" | "-f", ""] => Status::Failure,
        [left, operator @ ("=" | "==" | "!="), right] if !right.contains(['*', '?', '[', '(']) => {
            Status::from((left == right) == (operator != "!="))
        }
        [left, operator, right]
            if let (Some(left), Some(right)) = (number(left), number(right)) =>
        {
            match operator {
                "-eq" => Status::from(left == right),
                "-ne" => Status::from(left != right),
                "-gt" => Status::from(left > right),
                "-ge" => Status::from(left >= right),
                "-lt" => Status::from(left < right),
                "-le" => Status::from(left <= right),
                _ => Status::Either,
            }
        }
        ["-e", path] if machine.is_still_there(path, Path::exists) => Status::Success,
        ["-f", path] if machine.is_still_there(path, Path::is_file) => Status::Success,
        ["-d", path] if machine.is_still_there(path, Path::is_dir) => Status::Success,
        // What is absent may have been made by then, by any program.
        _ => Status::Either,
    };
    if negated { status.not() } else { status }
}
