//! Claude Code's rules for which calls a group of handlers sees.

/// A parsed `matcher`.
///
/// ```
/// use hookkit_protocol::Matcher;
///
/// assert!(!Matcher::new("Edit|Write").matches("NotebookEdit")); // names are exact
/// assert!(Matcher::new("Edit.*").matches("NotebookEdit")); // a regex is not anchored
/// assert!(!Matcher::new("Bash(").matches("Bash")); // a broken one matches nothing
/// ```
#[derive(Clone, Debug)]
pub enum Matcher {
    /// Absent, empty or `*`.
    All,
    /// Exact names, separated by `|` or `,`.
    Names(Vec<String>),
    /// Anything else is a JavaScript regular expression.
    Regex(regress::Regex),
    /// A regular expression that does not compile, and why.
    Broken(String),
}

impl Matcher {
    /// Parses a `matcher`.
    pub fn new(text: &str) -> Self {
        if matches!(text, "" | "*") {
            Self::All
        } else if text.chars().all(|c| c.is_ascii_alphanumeric() || "_-|, ".contains(c)) {
            let names = text.split(['|', ',']).map(str::trim).filter(|name| !name.is_empty());
            Self::Names(names.map(str::to_owned).collect())
        } else {
            regress::Regex::new(text).map_or_else(|error| Self::Broken(error.text), Self::Regex)
        }
    }

    /// Whether `value`, the field that [`EventInfo::matches`](crate::events::EventInfo) names, is
    /// selected.
    pub fn matches(&self, value: &str) -> bool {
        let selects = |value: &str| match self {
            Self::All => true,
            Self::Names(names) => names.iter().any(|name| name == value),
            Self::Regex(regex) => regex.find(value).is_some(),
            Self::Broken(_) => false,
        };
        // The Agent tool still answers to its old name.
        selects(value) || value == "Agent" && selects("Task")
    }
}
