//! Cuts a script that has no structure but lists, pipes and redirects.
//!
//! Most commands are like that, and paging in the grammar would be the larger part of their cost.
//! Anything else, a syntax error included, is left to the grammar.

use std::ops::Range;

const KEYWORDS: &[&str] = &[
    "if", "then", "elif", "else", "fi", "for", "select", "while", "until", "do", "done", "case",
    "esac", "function", "{", "}", "[[", "!",
];
/// Longest first.
const OPERATORS: &[&str] = &["&&", "||", "|&", "|", ";", "&", "\n"];

pub(super) enum Piece {
    /// The start of a command, up to its first redirect.
    Words(Range<usize>),
    /// A redirect, and the words after it.
    Redirect(Range<usize>),
    Operator(&'static str),
}

pub(super) fn pieces(source: &str) -> Option<Vec<Piece>> {
    let (mut pieces, mut at) = (Vec::new(), 0);
    // Whether a command has started, and whether one has to.
    let (mut started, mut needed) = (false, false);
    while at < source.len() {
        let rest = &source[at..];
        if let Some(length) = blank(rest) {
            at += length;
        } else if let Some(length) = redirect(rest) {
            let target = at + length + rest[length..].bytes().take_while(|&b| b == b' ').count();
            let end = words_end(source, target).filter(|&end| end > target)?;
            pieces.extend((!started).then_some(Piece::Words(at..at)));
            pieces.push(Piece::Redirect(at..end));
            (at, started, needed) = (end, true, false);
        } else if let Some(&operator) =
            OPERATORS.iter().find(|&&operator| rest.starts_with(operator))
        {
            if started {
                pieces.push(Piece::Operator(operator));
                (started, needed) = (false, operator.starts_with('|') || operator == "&&");
            } else if operator != "\n" {
                return None;
            }
            at += operator.len();
        } else {
            let end = words_end(source, at)?;
            if KEYWORDS.contains(&source[at..end].split_ascii_whitespace().next()?) {
                return None;
            }
            pieces.push(Piece::Words(at..end));
            (at, started, needed) = (end, true, false);
        }
    }
    (!needed).then_some(pieces)
}

/// The length of the space, line continuation or comment at the start of `text`.
fn blank(text: &str) -> Option<usize> {
    match text.as_bytes() {
        [b' ' | b'\t', ..] => Some(1),
        [b'\\', b'\n', ..] => Some(2),
        [b'#', ..] => Some(text.find('\n').unwrap_or(text.len())),
        _ => None,
    }
}

/// The length of the redirect operator, with its descriptor, at the start of `text`.
fn redirect(text: &str) -> Option<usize> {
    let digits = text.bytes().take(2).take_while(u8::is_ascii_digit).count();
    match text.as_bytes()[digits..] {
        [b'&', b'>', b'>', ..] if digits == 0 => Some(3),
        [b'&', b'>', ..] if digits == 0 => Some(2),
        [b'>', b'>' | b'&' | b'|', ..] => Some(digits + 2),
        [b'<' | b'>', ..] => Some(digits + 1),
        _ => None,
    }
}

/// Where the last word before the next operator, redirect or comment ends.
fn words_end(source: &str, mut at: usize) -> Option<usize> {
    let (bytes, mut end, mut quote) = (source.as_bytes(), at, None);
    let mut is_word_start = true;
    while at < bytes.len() {
        let length = match (quote, &bytes[at..]) {
            (Some(open), &[byte, ..]) if byte == open => quote.take().map(|_| 1)?,
            (Some(b'\''), _) => 1,
            (None, [b'\\', b'\n', ..]) => {
                at += 2;
                continue;
            }
            (_, [b'\\', _, ..]) => 2,
            (_, [b'`', ..] | [b'$', b'(' | b'[', ..])
            | (None, [b'(' | b')' | b'\r', ..] | [b'$', b'\'', ..]) => return None,
            (_, [b'$', b'{', name @ ..]) => {
                let length =
                    name.iter().take_while(|&&b| b.is_ascii_alphanumeric() || b == b'_').count();
                (name.get(length) == Some(&b'}')).then_some(length + 3)?
            }
            (None, &[open @ (b'\'' | b'"'), ..]) => {
                quote = Some(open);
                1
            }
            (None, [b' ' | b'\t', ..]) => {
                (at, is_word_start) = (at + 1, true);
                continue;
            }
            (None, [b'&' | b'|' | b';' | b'\n' | b'<' | b'>', ..]) => break,
            (None, [b'#', ..]) if is_word_start => break,
            (None, [b'0'..=b'9', ..]) if is_word_start && redirect(&source[at..]).is_some() => {
                break;
            }
            _ => 1,
        };
        at += length;
        (end, is_word_start) = (at, false);
    }
    quote.is_none().then_some(end)
}

#[cfg(test)]
mod tests {
    use super::super::{Progress, Structure, lower, tree};
    use super::*;

    #[test]
    fn agrees_with_the_grammar() {
        let words = [
            "a",
            "-b",
            "'c; d'",
            "\"e | $f\"",
            "${g}",
            "h\\;",
            "*.i",
            "j=k",
            "é#",
            "{l,m}",
            "2",
            "\\\n n",
        ];
        let redirects = ["", "", "", " > o", " 2>&1", " >>p q", " < r", " &> s", " 2>/t"];
        let joints = [" && ", " || ", " | ", "; ", "\n", " &&\n ", " & ", " # u; v\n"];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let mut source = String::new();
            for command in 0..random.usize(1..5) {
                source += if command > 0 { random.choice(joints).unwrap() } else { "" };
                source += "run";
                (0..random.usize(0..4))
                    .for_each(|_| source += &format!(" {}", random.choice(words).unwrap()));
                source += random.choice(redirects).unwrap();
            }

            let tree = tree(&source, &mut Progress::default()).unwrap();
            let [plain, parsed] =
                [Structure::Plain(pieces(&source).unwrap()), Structure::Tree(tree.root_node())]
                    .map(|structure| {
                        format!(
                            "{:?}",
                            lower(&source, structure, Vec::new(), &mut Progress::default())
                                .unwrap()
                                .0
                        )
                    });
            assert_eq!(plain, parsed, "{source}");
        }
    }

    #[test]
    fn leaves_everything_else_to_the_grammar() {
        for source in [
            "a $(b)",
            "a \"`b`\"",
            "(a)",
            "a; if b",
            "a &&",
            "&& a",
            "a;; b",
            "a 'b",
            "a <<< b",
            "a >",
            "${a:-b c}",
            "! a",
        ] {
            assert!(pieces(source).is_none(), "{source}");
        }
    }
}
