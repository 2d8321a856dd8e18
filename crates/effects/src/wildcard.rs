//! Shell patterns: `*`, `?` and `[...]`, with `\` to escape.

use glob::{MatchOptions, Pattern};

/// A compiled shell pattern, in which `*` matches slashes and leading dots too.
#[derive(Clone, Debug)]
pub struct Wildcard {
    pattern: Pattern,
    ignore_case: bool,
}

impl Wildcard {
    /// Compiles a pattern. A named class such as `[[:digit:]]` is taken as any one character.
    pub fn new(text: &str) -> Self {
        let mut pattern = String::new();
        let mut rest = text;
        while let Some(next) = rest.chars().next() {
            let mut taken = next.len_utf8();
            match (next, class_length(rest)) {
                ('*', _) if pattern.ends_with('*') => {}
                ('*' | '?', _) => pattern.push(next),
                ('[', Some(length)) => {
                    taken = length;
                    match &rest[1..length] {
                        class if class.contains("[:") => pattern.push('?'),
                        class if class.starts_with('^') => pattern += &format!("[!{}", &class[1..]),
                        class => pattern += &format!("[{class}"),
                    }
                }
                ('\\', _) if rest.len() > 1 => {
                    taken = rest.ceil_char_boundary(2);
                    pattern += &Pattern::escape(&rest[1..taken]);
                }
                _ => pattern += &Pattern::escape(&rest[..taken]),
            }
            rest = &rest[taken..];
        }
        let pattern = Pattern::new(&pattern).or_else(|_| Pattern::new("*")).unwrap_or_default();
        Self { pattern, ignore_case: false }
    }

    /// The same pattern, blind to the case of ASCII letters if `yes`.
    #[must_use]
    pub fn ignore_case(self, yes: bool) -> Self {
        Self { ignore_case: yes, ..self }
    }

    /// Whether all of `text` matches.
    pub fn matches(&self, text: &str) -> bool {
        let options = MatchOptions { case_sensitive: !self.ignore_case, ..MatchOptions::new() };
        self.pattern.matches_with(text, options)
    }

    /// A pattern that matches just `text`.
    pub fn escape(text: &str) -> String {
        let escaped =
            |c| matches!(c, '*' | '?' | '[' | '\\').then_some('\\').into_iter().chain([c]);
        text.chars().flat_map(escaped).collect()
    }

    /// The one text that `pattern` matches, if it has no wildcards.
    pub fn literal(pattern: &str) -> Option<String> {
        let mut text = String::new();
        let mut characters = pattern.char_indices();
        while let Some((at, next)) = characters.next() {
            match next {
                '*' | '?' => return None,
                '[' if class_length(&pattern[at..]).is_some() => return None,
                '\\' => text.push(characters.next().map_or('\\', |(_, escaped)| escaped)),
                _ => text.push(next),
            }
        }
        Some(text)
    }
}

/// The length of the `[...]` at the start of `text`.
fn class_length(text: &str) -> Option<usize> {
    const LONGEST: usize = 256;
    let inside = text.strip_prefix('[')?;
    let inside = &inside[..inside.floor_char_boundary(LONGEST)];
    let first = usize::from(inside.starts_with(['!', '^']));
    let closes = |&(at, _): &(usize, &str)| at > first && !inside[..at].ends_with(':');
    inside.match_indices(']').find(closes).map(|(at, _)| at + 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_as_the_shell_does() {
        for (pattern, text, expected) in [
            ("a**b", "a/x/b", true),
            ("[^a]?", "bб", true),
            ("[!a]", "a", false),
            ("[]]", "]", true),
            ("v[[:digit:]]", "v1", true),
            (r"\*", "x", false),
            ("[id", "[id", true),
        ] {
            assert_eq!(Wildcard::new(pattern).matches(text), expected, "{pattern} {text}");
        }
        assert_eq!(Wildcard::literal(&Wildcard::escape(r"[id]\*")).unwrap(), r"[id]\*");
    }
}
