//! `${name}` and its operators.

use super::Bash;
use super::ast::Parameter;
use crate::machine::{Origin, UNKNOWN, is_known};
use crate::text::FRESH_NUMBER;
use crate::{Filter, Wildcard};

/// Trimming tries every cut, so it is done only on text as short as a path.
const LONGEST_TRIMMED: usize = 1024;
/// Set by the shell itself, to values that cannot be foreseen.
const UNFORESEEABLE: &[&str] = &[
    "?",
    "#",
    "-",
    "_",
    "SECONDS",
    "LINENO",
    "OSTYPE",
    "HOSTNAME",
    "UID",
    "EUID",
    "PIPESTATUS",
    "BASH_REMATCH",
];

impl Bash<'_, '_> {
    /// The values of a parameter: one, unless it means all of an array.
    pub(super) fn parameter(&mut self, parameter: &Parameter) -> Vec<String> {
        let Parameter { prefix, name, index, operator, operand, .. } = parameter;
        let name = match prefix {
            Some('!') if index.is_none() => self.machine.value(name),
            Some('=' | '~' | '^') | None => name.clone(),
            Some(_) => {
                index.iter().chain([operand]).for_each(|word| drop(self.expand_text(word)));
                return vec![UNKNOWN.into()];
            }
        };
        let is_whole = self.is_zsh() || matches!(name.as_str(), "@" | "*");
        let index = match index {
            Some(index) => self.expand_text(index),
            None => if is_whole { "@" } else { "0" }.to_owned(),
        };
        let values = self.lookup(&name).map(|values| self.select(values, &index));
        let is_empty =
            values.as_ref().is_none_or(|all| all.concat().is_empty() && operator.starts_with(':'));
        // An operand that may be needed may also run a command.
        let is_certain = values.as_ref().is_some_and(|all| all.iter().all(|value| is_known(value)));
        let operand = match *operator {
            ":-" | "-" | ":=" | "=" | ":?" | "?" if is_certain && !is_empty => String::new(),
            ":+" | "+" if is_certain && is_empty => String::new(),
            ":-" | "-" | ":=" | "=" | ":+" | "+" => self.expand_text(operand),
            _ => self.expand_pattern(operand),
        };
        match (*operator, values) {
            (":-" | "-" | ":=" | "=", Some(values)) if !is_empty => values,
            (":-" | "-", _) => vec![operand],
            (":=" | "=", _) => {
                self.machine.state.set(&name, operand.clone());
                vec![operand]
            }
            (":+" | "+", _) => vec![if is_empty { String::new() } else { operand }],
            (":?" | "?", _) if is_empty => vec![UNKNOWN.into()],
            (_, None) => vec![self.machine.hole(Origin::Unset(name))],
            ("" | ":?" | "?", Some(values)) => values,
            (":", Some(values)) if values.len() > 1 => vec![self.any_of(&values)],
            (_, Some(values)) => {
                values.iter().map(|value| self.transform(value, operator, &operand)).collect()
            }
        }
    }

    /// A variable's values, or those of one of the shell's own parameters.
    fn lookup(&mut self, name: &str) -> Option<Vec<String>> {
        let args = &self.machine.state.args;
        let value = match name {
            "@" | "*" => return Some(args.iter().skip(1).cloned().collect()),
            "#" if args.iter().all(|arg| is_known(arg)) => args.len().saturating_sub(1).to_string(),
            "BASH_SOURCE" => self.machine.script.as_deref()?.to_owned(),
            "$" | "!" | "BASHPID" => FRESH_NUMBER.to_owned(),
            _ if UNFORESEEABLE.contains(&name) => UNKNOWN.to_owned(),
            _ if let Ok(position) = name.parse::<usize>() => {
                let args = args.clone();
                match self.has_list(&args[..position.min(args.len())]) {
                    true => self.any_of(&args[1..]),
                    false => args.get(position).cloned().unwrap_or_default(),
                }
            }
            _ => return self.machine.lookup(name),
        };
        Some(vec![value])
    }

    fn select(&mut self, values: Vec<String>, index: &str) -> Vec<String> {
        match self.position(index, &values) {
            _ if index == "@" || index == "*" => values,
            Some(at) => vec![values.into_iter().nth(at).unwrap_or_default()],
            None => vec![self.any_of(&values)],
        }
    }

    /// The place in `values` that a subscript means, if that can be known.
    pub(super) fn position(&self, index: &str, values: &[String]) -> Option<usize> {
        let at = match index.parse::<isize>().ok()? {
            from_end @ ..0 if !self.has_list(values) => {
                values.len().checked_add_signed(from_end)?
            }
            index => usize::try_from(index - isize::from(self.is_zsh())).ok()?,
        };
        (!self.has_list(&values[..at.min(values.len())])).then_some(at)
    }

    /// Whether one of `values` stands for a number of values that is not known.
    fn has_list(&self, values: &[String]) -> bool {
        let mut holes = values
            .iter()
            .flat_map(|value| value.chars())
            .filter_map(|next| self.machine.hole_at(next));
        holes.any(|hole| matches!(hole.origin, Origin::Listing(_) | Origin::SomeOf(_)))
    }

    /// A value that may be any of `values`.
    pub(super) fn any_of(&mut self, values: &[String]) -> String {
        self.machine.some_of(&values.join("\n")).trim_end().to_owned()
    }

    fn transform(&mut self, value: &str, operator: &str, operand: &str) -> String {
        if let Some(filter) = as_filter(operator, operand).filter(|_| !value.contains('\n')) {
            return self.machine.filtered(value, &filter).trim_end_matches('\n').to_owned();
        }
        let exact = is_known(value) && is_known(operand) && value.len() <= LONGEST_TRIMMED;
        let changed = exact.then(|| transform(value, operator, operand)).flatten();
        self.machine.spend(value.len().min(LONGEST_TRIMMED), 0);
        changed.unwrap_or_else(|| self.machine.derived(value))
    }
}

/// What `${x:0:4}` and `${x%%=*}` do, as a filter that unknown text can pass through too.
fn as_filter(operator: &str, operand: &str) -> Option<Filter> {
    match (operator, operand.split_once(':')) {
        (":", Some(("" | "0", count))) => {
            Some(Filter::Characters(crate::filter::first(count.parse().ok()?)))
        }
        ("%%", _) => operand
            .strip_suffix('*')?
            .parse()
            .ok()
            .filter(|&end| end != '?')
            .map(Filter::first_field),
        _ => None,
    }
}

fn transform(value: &str, operator: &str, operand: &str) -> Option<String> {
    let wildcard = Wildcard::new(operand);
    let cuts = || value.char_indices().map(|(at, _)| at).chain([value.len()]);
    let (is_prefix, is_suffix) = (
        |&at: &usize| wildcard.matches(&value[..at]),
        |&at: &usize| wildcard.matches(&value[at..]),
    );
    Some(match operator {
        "#" => value[cuts().find(is_prefix).unwrap_or(0)..].to_owned(),
        "##" => value[cuts().rfind(is_prefix).unwrap_or(0)..].to_owned(),
        "%" => value[..cuts().rfind(is_suffix).unwrap_or(value.len())].to_owned(),
        "%%" => value[..cuts().find(is_suffix).unwrap_or(value.len())].to_owned(),
        "," if operand == "," => value.to_lowercase(),
        "^" if operand == "^" => value.to_uppercase(),
        "/" | "//" => {
            let (old, new) = operand.split_once('/').unwrap_or((operand, ""));
            let old = Wildcard::literal(old)
                .filter(|old| !old.is_empty() && !old.starts_with(['#', '%']))?;
            let new = Wildcard::literal(new).filter(|new| new.len() <= LONGEST_TRIMMED)?;
            value.replacen(&old, &new, if operator == "/" { 1 } else { usize::MAX })
        }
        _ => return None,
    })
}
