//! Words: where they end, their quoting, and the brackets that belong to them.

use super::Parser;
use super::cursor::is_separator;
use crate::bash::ast::{Part, Quoting, Word};
use crate::text::read_backslashes;

/// What ends a word, and what is special inside it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Argument,
    /// In `case` and `[[`.
    Pattern,
    /// After `=~`.
    Regex,
    /// Inside the brackets of a pattern, or of arithmetic.
    Brackets,
    /// After the operator in `${name:-...}`.
    Operand,
    DoubleQuoted,
    Heredoc,
}

impl Mode {
    fn ends_at(self, next: char) -> bool {
        match self {
            Self::Argument | Self::Pattern => is_separator(next),
            Self::Regex => is_separator(next) && next != '|',
            Self::Brackets => next == ')',
            Self::Operand => next == '}',
            Self::DoubleQuoted => next == '"',
            Self::Heredoc => false,
        }
    }

    fn quoting(self) -> Quoting {
        match self {
            Self::DoubleQuoted | Self::Heredoc => Quoting::Quoted,
            _ => Quoting::Bare,
        }
    }
}

impl Parser<'_> {
    /// The words up to an operator or the end of the line.
    pub(super) fn words(&mut self, mode: Mode) -> Vec<Word> {
        let next = || {
            self.cursor.skip_blanks();
            self.word(mode)
        };
        std::iter::from_fn(next).collect()
    }

    /// The words after an opening bracket, on any number of lines, and the closing one.
    pub(super) fn elements(&mut self) -> Vec<Word> {
        let (start, mut elements) = (self.cursor.offset(), Vec::new());
        while self.skip_lines()
            && let Some(word) = self.word(Mode::Argument)
        {
            elements.push(word);
        }
        self.close(")", start);
        elements
    }

    /// The word that is next, if one is.
    pub(super) fn word(&mut self, mode: Mode) -> Option<Word> {
        let (start, mut word) = (self.cursor.offset(), Word::default());
        self.read_into(&mut word, mode);
        (self.cursor.offset() > start).then_some(word)
    }

    /// Text in which only `$`, backticks and backslashes are special.
    pub(super) fn expandable(&mut self, text: &str) -> Word {
        self.apart(text, |inner| {
            // Such text is not code, however long it is.
            inner.heredoc_bytes = text.len();
            inner.word(Mode::Heredoc).unwrap_or_default()
        })
    }

    fn read_into(&mut self, word: &mut Word, mode: Mode) {
        let quoting = mode.quoting();
        let is_bare = quoting == Quoting::Bare;
        let is_special = |c| matches!(c, '\\' | '`' | '$') || is_bare && "'\"(<>".contains(c);
        while self.is_within_limits()
            && let Some(next) = self.cursor.rest.chars().next()
        {
            let start = self.cursor.offset();
            if is_bare && self.read_brackets(word, mode) {
                continue;
            } else if mode.ends_at(next) {
                break;
            } else if self.cursor.eat("\\\n") {
                continue;
            } else if self.cursor.eat("\\") {
                let escaped = self.cursor.take(1);
                let is_escape = escaped.starts_with(|c| is_special(c) || mode.ends_at(c));
                word.push_quoted(if is_bare || is_escape { "" } else { "\\" });
                word.push_quoted(escaped);
            } else if self.cursor.eat("`") {
                word.0.push(self.backticks(quoting, start));
            } else if is_bare && self.cursor.eat("$'") {
                word.push_quoted(&read_backslashes(self.cursor.take_escaped('\'')));
                self.close("'", start);
            } else if is_bare && self.cursor.eat("'") {
                word.push_quoted(self.cursor.take_until(|c| c == '\''));
                self.close("'", start);
            } else if is_bare && self.cursor.eat_any(&["\"", "$\""]).is_some() {
                if self.cursor.rest.starts_with('"') {
                    word.push_quoted("");
                }
                self.read_into(word, Mode::DoubleQuoted);
                self.close("\"", start);
            } else if self.cursor.eat("$") {
                word.0.extend(self.deeper(|this| Some(this.expansion(quoting, start))));
            } else {
                word.push(self.cursor.take(1), quoting);
                word.push(self.cursor.take_until(|c| is_special(c) || mode.ends_at(c)), quoting);
            }
        }
    }

    /// The `<(`, `>(` or zsh's `<1-9>` at the start of `text`, which looks like a redirect.
    pub(super) fn bracket_in_word<'t>(&self, text: &'t str) -> Option<&'t str> {
        if let [b'<' | b'>', b'(', ..] = text.as_bytes() {
            return Some(&text[..2]);
        }
        let is_digit = |c: char| c.is_ascii_digit();
        let high = text.strip_prefix('<')?.trim_start_matches(is_digit).strip_prefix('-')?;
        let after = high.trim_start_matches(is_digit).strip_prefix('>')?;
        self.is_zsh().then(|| &text[..text.len() - after.len()])
    }

    /// Reads a process substitution, a range, an array or a pattern's group, if one is next.
    fn read_brackets(&mut self, word: &mut Word, mode: Mode) -> bool {
        let start = self.cursor.offset();
        if let Some(bracket) = self.bracket_in_word(self.cursor.rest) {
            self.cursor.take(bracket.len());
            match bracket.ends_with('(') {
                true => word.0.push(Part::Process(self.deeper(|this| this.substitution(start)))),
                false => word.push(bracket, Quoting::Bare),
            }
            return true;
        }
        let Some(inside) = self.cursor.rest.strip_prefix('(') else { return false };
        let before = self.cursor.source[..start].chars().next_back().unwrap_or_default();
        let is_array = mode == Mode::Argument && before == '=' && word.assigned_name().is_some();
        let is_extended_glob = !word.0.is_empty() && "?*+@!".contains(before);
        let is_in_word = match mode {
            Mode::Argument if self.is_zsh() => !inside.trim_start_matches(' ').starts_with(')'),
            Mode::Argument => is_extended_glob,
            _ => mode != Mode::Operand,
        };
        if !is_array && !is_in_word {
            return false;
        }
        self.cursor.take(1);
        if is_array {
            word.0.push(Part::Array(self.deeper(Self::elements)));
        } else if mode == Mode::Argument && word.0.len() == 1 && word.start() == "=" {
            word.0 = vec![Part::Process(self.deeper(|this| this.substitution(start)))];
        } else {
            word.push("(", Quoting::Bare);
            self.deeper(|this| this.read_into(word, Mode::Brackets));
            self.close(")", start);
            word.push(")", Quoting::Bare);
            // Which files Bash's `!(a|b)` and its kin match is not worked out.
            if mode == Mode::Argument && !self.is_zsh() {
                self.doubts.push(start..self.cursor.offset());
            }
        }
        true
    }
}
