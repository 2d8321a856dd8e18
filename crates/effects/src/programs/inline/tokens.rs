//! Cuts a script in any of the dialects into strings, names and punctuation.

use super::Dialect;
use crate::machine::UNKNOWN;
use crate::programs::unescape;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    Text(String),
    /// Backticks, where they run a command.
    Command(String),
    Name(&'a str),
    Mark(char),
}

pub(super) fn tokens(dialect: Dialect, mut code: &str) -> Vec<Token<'_>> {
    let comment = if dialect == Dialect::JavaScript { "//" } else { "#" };
    let is_name = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let mut tokens = Vec::new();
    while let Some(first) = code.chars().next() {
        let length = if code.starts_with(comment) {
            code.find('\n').unwrap_or(code.len())
        } else if is_name(first) {
            let length = code.find(|c| !is_name(c)).unwrap_or(code.len());
            tokens.push(Token::Name(&code[..length]));
            length
        } else if let Some((body, length)) = string(code) {
            let prefix = tokens.pop_if(|last| {
                dialect == Dialect::Python && matches!(last, Token::Name("f" | "r" | "b" | "rb"))
            });
            let opener = match (dialect, first, &prefix) {
                (_, _, Some(Token::Name("f"))) => "{",
                (Dialect::JavaScript, '`', _) => "${",
                (Dialect::Ruby, '"' | '`', _) => "#{",
                (Dialect::Perl | Dialect::Php, '"' | '`', _) => "$",
                _ => "",
            };
            let text = interpolated(&unescape(body), opener);
            let runs = first == '`' && dialect != Dialect::JavaScript;
            tokens.push(if runs { Token::Command(text) } else { Token::Text(text) });
            length
        } else {
            tokens.extend((first == '\n' || !first.is_whitespace()).then_some(Token::Mark(first)));
            first.len_utf8()
        };
        code = &code[length..];
    }
    tokens
}

/// The body of the string at the start of `code`, and its length with quotes.
fn string(code: &str) -> Option<(&str, usize)> {
    let quote =
        ["\"\"\"", "'''", "\"", "'", "`"].into_iter().find(|quote| code.starts_with(quote))?;
    let rest = &code[quote.len()..];
    let mut escaped = false;
    for (at, character) in rest.char_indices() {
        if !escaped && rest[at..].starts_with(quote) {
            return Some((&rest[..at], at + 2 * quote.len()));
        }
        escaped = character == '\\' && !escaped;
    }
    None
}

/// `text` with a hole for each expression that starts with `opener`.
fn interpolated(text: &str, opener: &str) -> String {
    let mut pieces = text.split(if opener.is_empty() { "\0" } else { opener });
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |text, piece| match piece.split_once('}') {
        Some((_, after)) => text + UNKNOWN + after,
        None => {
            text + UNKNOWN + piece.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_')
        }
    })
}
