//! Recognises secrets by name and shape, and masks them in text bound for a log or a reason.

use std::sync::LazyLock;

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
        [] | ["PASS" | "PAT" | "KEY"] => false,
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

/// In each of these, what follows the first group is a secret.
const SHAPES: &[&str] = &[
    r"(://[^/\s:@]*:)[^/\s]+(@)",
    r#"(?i)(\b(?:bearer|basic|authorization: *token) +)[^\s"'$]{6,}"#,
    r"(\b(?:mysql|mariadb|mysqladmin|mysqldump)\b[^|;&]*? -p)\S+",
    r"(\b(?:sshpass|redis-cli|mongosh|mongo|login)\b[^|;&]*? -[pa] +)\S+",
    r"((?:^| )(?:-u|--user)[ =][^\s:]*:)\S+",
    r"(\b(?:sk-|[sr]k_live_|gh[pousr]_|github_pat_|glpat-|xox[abps]-|npm_|hf_|AKIA|AIza|eyJ))[\w.-]{16,}",
    r"(-----BEGIN [A-Z ]*PRIVATE KEY-----)[^-]+",
];

/// A name followed by a value: `NAME=value`, `name: value` or `--name value`.
const NAMED: &str =
    r#"(?:(--[\w-]+) +|([\w.-]+)["']? *[=:] *)("[^"]*"|'[^']*'|[^\s"'&;-][^\s"'&;]*)?"#;

#[expect(clippy::unwrap_used, reason = "the patterns are fixed, and the tests compile them")]
fn compile(pattern: &str) -> Regex {
    Regex::new(pattern).unwrap()
}

/// Replaces what looks like a secret, and the value of any secret variable of this process.
pub fn mask(text: &str) -> String {
    static COMPILED: LazyLock<(Vec<Regex>, Regex)> =
        LazyLock::new(|| (SHAPES.iter().copied().map(compile).collect(), compile(NAMED)));
    let (shapes, named) = &*COMPILED;
    let mut text = text.to_owned();
    for (name, value) in std::env::vars_os() {
        if value.len() >= 8 && is_secret_name(&name.to_string_lossy()) {
            text = text.replace(&*value.to_string_lossy(), MASK);
        }
    }
    for shape in shapes {
        text = shape.replace_all(&text, format!("${{1}}{MASK}${{2}}")).into_owned();
    }
    let mut from = 0;
    while let Some(found) = named.captures_at(&text, from) {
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
            ("TOKEN=$TOKEN mkdir -p a", "TOKEN=$TOKEN mkdir -p a"),
            ("It is a secret: ask first.", "It is a secret: ask first."),
        ] {
            assert_eq!(mask(text), masked);
        }
    }
}
