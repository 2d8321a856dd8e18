//! Recognises secrets by name and shape, and masks them in text bound for a log or a reason.

use std::sync::OnceLock;

use regex_lite::{Captures, Regex};

const MASK: &str = "***";

/// Words that make a name a secret's.
const SECRET_WORDS: &[&str] = &[
    "SECRET",
    "SECRETS",
    "TOKEN",
    "PASSWORD",
    "PASSWD",
    "PASSPHRASE",
    "PASS",
    "PAT",
    "APIKEY",
    "CREDENTIAL",
    "CREDENTIALS",
    "DSN",
    "AUTHTOKEN",
    "PGPASSWORD",
    "SSHPASS",
    "AUTHORIZATION",
];

/// Last words that make it the name of something about a secret, such as `TOKEN_FILE`.
const HARMLESS_ENDINGS: &[&str] = &[
    "FILE", "PATH", "DIR", "NAME", "ID", "ARN", "URL", "URI", "TYPE", "COUNT", "LIMIT", "LENGTH",
    "TTL", "EXPIRY", "ENABLED", "HELPER", "STDIN", "RATE",
];

/// Whether a variable, option or field of this name usually holds a secret.
pub fn is_secret_name(name: &str) -> bool {
    let name = name.to_ascii_uppercase();
    let words: Vec<&str> = name.split(['_', '-', '.']).filter(|word| !word.is_empty()).collect();
    match words[..] {
        [] | ["PASS" | "PAT" | "KEY"] | ["GOOGLE", "APPLICATION", "CREDENTIALS"] => false,
        [.., "DATABASE" | "DB" | "POSTGRES" | "MONGO" | "MONGODB" | "REDIS", "URL" | "URI"]
        | [.., "WEBHOOK", "URL"]
        | [.., "CONNECTION", "STRING"]
        | [.., "MYSQL" | "DB", "PWD"] => true,
        [.., "PUBLIC" | "PUBLISHABLE" | "CACHE" | "SORT" | "PRIMARY" | "GPG", "KEY"] => false,
        [.., "KEY"] => true,
        [.., last] if HARMLESS_ENDINGS.contains(&last) => false,
        _ => words.iter().any(|word| SECRET_WORDS.contains(word)),
    }
}

/// A pattern that is compiled only once some text needs it.
struct Pattern(&'static str, OnceLock<Regex>);

impl Pattern {
    const fn new(source: &'static str) -> Self {
        Self(source, OnceLock::new())
    }

    #[expect(clippy::unwrap_used, reason = "the patterns are fixed, and the tests compile them")]
    fn regex(&self) -> &Regex {
        self.1.get_or_init(|| Regex::new(self.0).unwrap())
    }
}

/// In each pattern, what follows the first group is a secret. Before it come its clues, in lower
/// case: a text with none of them cannot match.
static SHAPES: [(&str, Pattern); 7] = [
    ("://", Pattern::new(r"(://[^/\s:@]*:)[^/\s]+(@)")),
    (
        "bearer|basic|authorization",
        Pattern::new(r#"(?i)(\b(?:bearer|basic|authorization: *token) +)[^\s"'$]{6,}"#),
    ),
    ("mysql|mariadb", Pattern::new(r"(\b(?:mysql|mariadb|mysqladmin|mysqldump)\b[^|;&]*? -p)\S+")),
    (
        "sshpass|redis|mongo|login",
        Pattern::new(r"(\b(?:sshpass|redis-cli|mongosh|mongo|login)\b[^|;&]*? -[pa] +)\S+"),
    ),
    ("-u |-u=|--user", Pattern::new(r"((?:^| )(?:-u|--user)[ =][^\s:]*:)\S+")),
    (
        "sk-|_|glpat-|xox|akia|aiza|eyj",
        Pattern::new(
            r"(\b(?:sk-|[sr]k_live_|gh[pousr]_|github_pat_|glpat-|xox[abps]-|npm_|hf_|AKIA|AIza|eyJ))[\w.-]{16,}",
        ),
    ),
    ("private key", Pattern::new(r"(-----BEGIN [A-Z ]*PRIVATE KEY-----)[^-]+")),
];

/// A name followed by a value: `NAME=value`, `name: value` or `--name value`.
static NAMED: Pattern = Pattern::new(
    r#"(?:(--[\w-]+) +|([\w.-]+)["']? *[=:] *)("[^"]*"|'[^']*'|[^\s"'&;-][^\s"'&;]*)?"#,
);

/// Replaces what looks like a secret, and the value of any secret variable of this process.
pub fn mask(text: &str) -> String {
    let mut text = text.to_owned();
    for (name, value) in std::env::vars_os() {
        let value = value.to_string_lossy();
        if value.len() >= 8 && text.contains(&*value) && is_secret_name(&name.to_string_lossy()) {
            text = text.replace(&*value, MASK);
        }
    }
    let lower = text.to_ascii_lowercase();
    for (clues, shape) in &SHAPES {
        if clues.split('|').any(|clue| lower.contains(clue)) {
            text = shape.regex().replace_all(&text, format!("${{1}}{MASK}${{2}}")).into_owned();
        }
    }
    if !text.split(|c: char| !c.is_ascii_alphanumeric() && !"_.-".contains(c)).any(is_secret_name) {
        return text;
    }
    let mut from = 0;
    while let Some(found) = NAMED.regex().captures_at(&text, from) {
        let Some(value) = found.get(3) else {
            from = found.get(0).map_or(text.len(), |whole| whole.end());
            continue;
        };
        // A harmless name's value may itself hold a pair, as in `--env TOKEN=x`.
        from = value.start();
        if holds_secret(&found) {
            text.replace_range(value.range(), MASK);
        }
    }
    text
}

fn holds_secret(pair: &Captures<'_>) -> bool {
    let name = pair.get(1).or(pair.get(2)).map_or("", |name| name.as_str());
    let is_reference = pair[3].trim_start_matches('"').starts_with('$');
    // In prose, "secret: ..." is a sentence and not a pair.
    let is_prose = name.bytes().all(|byte| byte.is_ascii_lowercase())
        && pair[0][name.len()..].starts_with(": ")
        && name != "password";
    is_secret_name(name) && !is_reference && !is_prose
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names() {
        for name in ["GITHUB_TOKEN", "AWS_SECRET_ACCESS_KEY", "api-key", "DATABASE_URL", "DB_PASS"]
        {
            assert!(is_secret_name(name), "{name}");
        }
        for name in
            ["PATH", "PWD", "KEY", "TOKEN_FILE", "MAX_TOKENS", "SSH_AUTH_SOCK", "PUBLIC_KEY"]
        {
            assert!(!is_secret_name(name), "{name}");
        }
    }

    #[test]
    fn values_go_and_the_rest_stays() {
        for (text, masked) in [
            ("API_KEY='a b' run --env DB_PASS=x1", "API_KEY=*** run --env DB_PASS=***"),
            ("deploy --password hunter2 --force", "deploy --password *** --force"),
            ("psql postgres://me:p@ss@db/app", "psql postgres://me:***@db/app"),
            ("mysql -u root -phunter2 app", "mysql -u root -p*** app"),
            ("curl -u me:hunter2 -H 'X: Bearer abcdef1'", "curl -u me:*** -H 'X: Bearer ***'"),
            (r#"{"token": "abc"}"#, r#"{"token": ***}"#),
            ("echo ghp_0123456789abcdefghij", "echo ghp_***"),
            ("redis-cli -a hunter2 ping", "redis-cli -a *** ping"),
            (
                "-----BEGIN PRIVATE KEY-----\nabc\n-----END",
                "-----BEGIN PRIVATE KEY-----***-----END",
            ),
            ("TOKEN=$TOKEN mkdir -p a", "TOKEN=$TOKEN mkdir -p a"),
            ("It is a secret: ask first.", "It is a secret: ask first."),
        ] {
            assert_eq!(mask(text), masked);
        }
    }
}
