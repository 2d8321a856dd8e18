//! Finds the statement that wipes data in the text given to a database client.

/// The start of the first such statement.
pub(crate) fn wipe(text: &str) -> Option<String> {
    let text = without_strings_and_comments(text).to_ascii_uppercase();
    text.split(';').find_map(|statement| {
        let words: Vec<&str> = statement
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .filter(|word| !word.is_empty())
            .collect();
        let condition = words.iter().position(|&word| word == "WHERE").map(|at| &words[at + 1..]);
        let takes_every_row = matches!(condition, None | Some(["1"] | ["1", "1"] | ["TRUE"]))
            && !words.contains(&"LIMIT");
        let compact = statement.replace(char::is_whitespace, "");
        let found = match words[..] {
            ["DROP", "TABLE" | "DATABASE" | "SCHEMA" | "KEYSPACE" | "OWNED", ..]
            | ["TRUNCATE", _, ..] => &words[..2],
            ["DELETE", "FROM", ..] | ["UPDATE", _, "SET", ..] | ["UPDATE", _, _, "SET", ..]
                if takes_every_row =>
            {
                &words[..2]
            }
            ["ALTER", "TABLE", ..] if words.windows(2).any(drops_column) => &["DROP", "COLUMN"],
            ["FLUSHALL" | "FLUSHDB", ..] => &words[..1],
            _ => &[[".DROPDATABASE(", ".DROP(", ".DELETEMANY({})", ".DELETEMANY()", ".REMOVE({})"]
                .into_iter()
                .find(|call| compact.contains(call))?],
        };
        Some(found.join(" ").trim_matches(['.', '(']).to_owned())
    })
}

/// The word `COLUMN` may be left out.
fn drops_column(pair: &[&str]) -> bool {
    const OTHERS: &[&str] = &[
        "CONSTRAINT",
        "INDEX",
        "KEY",
        "PRIMARY",
        "FOREIGN",
        "CHECK",
        "DEFAULT",
        "NOT",
        "IDENTITY",
    ];
    pair[0] == "DROP" && !OTHERS.contains(&pair[1])
}

/// A client's own `\command` takes up a line, and so ends a statement.
fn without_strings_and_comments(mut text: &str) -> String {
    const SPANS: [(&str, &str, &str); 4] =
        [("'", "'", " "), ("--", "\n", " "), ("/*", "*/", " "), ("\\", "\n", ";")];
    let mut code = String::new();
    while let Some(first) = text.chars().next() {
        match SPANS.iter().find(|span| text.starts_with(span.0)) {
            Some(&(open, close, instead)) => {
                text = text[open.len()..].split_once(close).map_or("", |split| split.1);
                code += instead;
            }
            None => {
                text = &text[first.len_utf8()..];
                code.push(first);
            }
        }
    }
    code
}
