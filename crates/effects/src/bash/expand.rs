//! Turns words into arguments: braces, `~`, parameters, substitutions, splitting and globs.

use std::mem::take;

use super::ast::{Node, Part, Word};
use super::braces::{self, Atom};
use crate::machine::{Machine, UNKNOWN, is_known};
use crate::{Wildcard, paths};

/// One argument being built, as pieces with whether each was quoted.
type Field = Vec<(String, bool)>;

#[derive(Default)]
struct Fields {
    done: Vec<Field>,
    current: Field,
    /// Whether the result may be several arguments.
    splits: bool,
    /// Where unquoted expansions are cut, if the command has set `IFS`.
    separators: Option<String>,
}

impl Fields {
    fn push(&mut self, piece: &str, is_quoted: bool) {
        match self.current.last_mut() {
            Some((text, quoted)) if *quoted == is_quoted => *text += piece,
            _ => self.current.push((piece.to_owned(), is_quoted)),
        }
    }

    fn cut(&mut self) {
        if !self.splits {
            self.push(" ", true);
        } else if !self.current.is_empty() {
            self.done.push(take(&mut self.current));
        }
    }

    fn push_expansion(&mut self, value: &str, quoted: bool) {
        if quoted || !self.splits {
            return self.push(value, quoted);
        }
        let separators = self.separators.clone();
        let is_separator = |c| separators.as_deref().unwrap_or(" \t\n").contains(c);
        for (index, piece) in value.split(is_separator).enumerate() {
            if index > 0 {
                self.cut();
            }
            if !piece.is_empty() {
                self.push(&piece.replace('\\', r"\\"), false);
            }
        }
    }
}

fn text(field: Field) -> String {
    field.into_iter().map(|piece| piece.0).collect()
}

fn pattern(field: &Field) -> String {
    field
        .iter()
        .map(|(text, quoted)| if *quoted { Wildcard::escape(text) } else { text.clone() })
        .collect()
}

impl Machine<'_> {
    pub(super) fn expand_words<'w>(
        &mut self,
        words: impl IntoIterator<Item = &'w Word>,
    ) -> Vec<String> {
        let mut fields =
            Fields { splits: true, separators: self.separators(), ..Fields::default() };
        for word in words {
            let Some(variants) = braces::expand(word) else {
                self.give_up("its braces expand to too many words");
                break;
            };
            for atoms in variants {
                self.expand_into(&mut fields, &atoms);
                fields.cut();
            }
        }
        fields.done.into_iter().map(|field| self.glob_or_text(field)).collect()
    }

    pub(super) fn separators(&self) -> Option<String> {
        self.state.variables.get("IFS")?.values.first().filter(|set| is_known(set)).cloned()
    }

    /// Expands a word to one text, with no splitting or globbing.
    pub(super) fn expand_text(&mut self, word: &Word) -> String {
        text(self.expand_one(&braces::atoms(word)))
    }

    /// Expands a word to a pattern, in which what was quoted matches only itself.
    pub(super) fn expand_pattern(&mut self, word: &Word) -> String {
        pattern(&self.expand_one(&braces::atoms(word)))
    }

    /// The value in `NAME=value`.
    pub(super) fn expand_assignment(&mut self, word: &Word) -> String {
        let atoms = braces::atoms(word);
        let equals = atoms.iter().position(|atom| matches!(atom, Atom::Bare('=')));
        text(self.expand_one(&atoms[equals.map_or(0, |at| at + 1)..]))
    }

    fn expand_one(&mut self, atoms: &[Atom<'_>]) -> Field {
        let mut fields = Fields::default();
        self.expand_into(&mut fields, atoms);
        fields.current
    }

    fn glob_or_text(&mut self, field: Field) -> String {
        // No file is named like `--include=*.js`.
        let is_option = field.first().is_some_and(|(text, _)| text.starts_with('-'));
        if is_option
            || !field.iter().any(|(text, quoted)| !quoted && text.contains(['*', '?', '[', '\\']))
        {
            return text(field);
        }
        self.glob(&pattern(&field))
    }

    fn expand_into(&mut self, fields: &mut Fields, mut atoms: &[Atom<'_>]) {
        let mut may_be_tilde = true;
        while self.spend(usize::from(may_be_tilde), 0)
            && let Some(atom) = atoms.split_off_first()
        {
            match *atom {
                Atom::Bare('~') if may_be_tilde => self.expand_tilde(fields, &mut atoms),
                Atom::Bare(character) => fields.push(character.encode_utf8(&mut [0; 4]), false),
                Atom::Part(part) => self.expand_part(fields, part),
            }
            // As in `dd of=~/file`.
            may_be_tilde = matches!(atom, Atom::Bare('='));
        }
    }

    fn expand_tilde(&mut self, fields: &mut Fields, atoms: &mut &[Atom<'_>]) {
        let name = |atom: &Atom<'_>| {
            if let Atom::Bare(c) = *atom { (c != '/').then_some(c) } else { None }
        };
        let user: String = atoms.iter().map_while(name).collect();
        let home = self.value("HOME");
        let folder = match user.as_str() {
            "" => home,
            "+" => self.state.cwd.clone(),
            _ if self.world.oracle.variable("USER").is_some_and(|me| me == user) => home,
            "root" => "/root".to_owned(),
            _ if user.chars().all(char::is_alphanumeric) => format!("{home}/../{user}"),
            _ => return fields.push("~", true),
        };
        *atoms = &atoms[user.chars().count()..];
        fields.push(&folder, true);
    }

    fn expand_part(&mut self, fields: &mut Fields, part: &Part) {
        match part {
            Part::Text { text, quoted } => {
                self.spend(0, text.len());
                fields.push(text, *quoted);
            }
            Part::Parameter { parameter, quoted } => {
                for (index, value) in self.parameter(parameter).iter().enumerate() {
                    if index > 0 {
                        fields.cut();
                    }
                    if self.spend(1 + value.len() / 256, value.len()) {
                        fields.push_expansion(value, *quoted);
                    }
                }
            }
            Part::Substitution { body, quoted } => {
                let printed = self.substitute(body);
                fields.push_expansion(printed.trim_end_matches('\n'), *quoted);
            }
            Part::Process(body) => {
                let printed = self.substitute(body);
                let pipe = self.make_temporary(&paths::to_text(&self.world.temp), Some(printed));
                fields.push(&pipe, true);
            }
            Part::Arithmetic(word) => {
                self.expand_text(word);
                fields.push(UNKNOWN, true);
            }
            Part::Array(words) => drop(self.expand_words(words)),
        }
    }

    fn substitute(&mut self, body: &Node) -> String {
        let part = self.part.clone();
        let printed = self.capture(|machine| machine.subshell(|machine| machine.step(body)));
        self.part = part;
        printed
    }
}
