//! Lists of paths in the config, written as in `.gitignore`.

use std::path::{Component, Path};
use std::sync::OnceLock;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Patterns as in `.gitignore`, from the project's root, with `{a,b}` for alternatives. `~/` starts
/// from home and `//` from the root of the file system. Case is ignored.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[schemars(with = "Vec<String>")]
pub struct Patterns(Vec<Pattern>);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
struct Pattern {
    text: String,
    #[serde(skip)]
    compiled: OnceLock<Option<Gitignore>>,
}

/// Where a pattern starts.
#[derive(Clone, Copy, PartialEq)]
enum Anchor {
    Project,
    Home,
    FileSystem,
    /// A bare name matches in any folder, outside the project too.
    Anywhere,
}

/// A pattern's text, taken apart.
struct Parts<'a> {
    is_exception: bool,
    anchor: Anchor,
    glob: &'a str,
}

impl Patterns {
    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the last pattern to match `path`, or a folder above it, is not a `!` one.
    ///
    /// `root` is [`Config::root`](super::Config::root), and a relative `path` starts there. A file
    /// in another worktree of the project matches as it would in `root`.
    pub fn matches(&self, path: &Path, root: &Path) -> bool {
        self.last_match(path, root).unwrap_or(false)
    }

    /// Like [`Patterns::matches`], but a list that is empty or starts with `!` starts from all paths.
    pub fn selects(&self, path: &Path, root: &Path) -> bool {
        let from_all = || self.0.first().is_none_or(|first| first.text.starts_with('!'));
        self.last_match(path, root).unwrap_or_else(from_all)
    }

    /// A sentence for each pattern that can never match.
    pub fn warnings(&self) -> Vec<String> {
        self.0.iter().filter_map(|pattern| warning(&pattern.text)).collect()
    }

    fn last_match(&self, path: &Path, root: &Path) -> Option<bool> {
        self.0.first()?;
        let path = root.join(path);
        let (home, is_folder) = (hookkit_system::home(), path.is_dir());
        let in_project = hookkit_system::path_in_project(&path, root);
        let whole = without_root(&path);
        self.0.iter().rev().find_map(|pattern| {
            let parts = Parts::of(&pattern.text);
            let relative = match parts.anchor {
                Anchor::Project => in_project?,
                Anchor::Home => hookkit_system::path_in_project(&path, home.as_ref()?)?,
                Anchor::FileSystem => whole.as_ref(),
                Anchor::Anywhere => in_project.unwrap_or(whole.as_ref()),
            };
            if !parts.may_match(relative) {
                return None;
            }
            let glob = pattern.compiled.get_or_init(|| parts.compile().ok()).as_ref()?;
            let is_match = !relative.is_empty()
                && glob.matched_path_or_any_parents(relative, is_folder).is_ignore();
            is_match.then_some(!parts.is_exception)
        })
    }
}

impl<Text: Into<String>> FromIterator<Text> for Patterns {
    fn from_iter<Texts: IntoIterator<Item = Text>>(texts: Texts) -> Self {
        let pattern = |text: Text| Pattern { text: text.into(), compiled: OnceLock::new() };
        Self(texts.into_iter().map(pattern).collect())
    }
}

impl<'a> Parts<'a> {
    fn of(text: &'a str) -> Self {
        let (is_exception, text) = text.strip_prefix('!').map_or((false, text), |it| (true, it));
        let (anchor, glob) = match text.split_once('/') {
            Some(("~", rest)) => (Anchor::Home, rest),
            Some(("", rest)) if rest.starts_with('/') => (Anchor::FileSystem, &rest[1..]),
            Some(("" | ".", rest)) => (Anchor::Project, rest),
            None | Some((_, "")) => (Anchor::Anywhere, text),
            Some(_) => (Anchor::Project, text),
        };
        Self { is_exception, anchor, glob }
    }

    /// The glob, from the folder in which the pattern starts.
    fn rooted(&self) -> String {
        let any_folder = if self.anchor == Anchor::Anywhere { "**/" } else { "" };
        let has_drive = self.anchor == Anchor::FileSystem && self.glob.get(1..2) == Some(":");
        format!("/{any_folder}{}", self.glob.replacen(':', "", has_drive.into()))
    }

    /// Whether `path` has the plain text that the glob asks for. Most paths fail this test, which
    /// costs far less than compiling the glob.
    fn may_match(&self, path: &Path) -> bool {
        let [glob, path] = [&*self.rooted(), &path.to_string_lossy()].map(str::to_ascii_lowercase);
        let plain = glob.split(['{', '[', '\\']).next().unwrap_or_default();
        plain.trim_end().split(['*', '?', '/']).all(|text| path.contains(text))
    }

    fn compile(&self) -> Result<Gitignore, ignore::Error> {
        let mut builder = GitignoreBuilder::new(".");
        builder.case_insensitive(true)?.add_line(None, &self.rooted())?.build()
    }

    fn sign(&self) -> &'static str {
        if self.is_exception { "!" } else { "" }
    }
}

/// The same pattern, kept to its project; `None` if it names a place outside.
pub(super) fn confined(text: &str) -> Option<String> {
    let parts = Parts::of(text);
    match parts.anchor {
        _ if parts.is_exception => Some(text.to_owned()),
        Anchor::Project => Some(text.to_owned()),
        Anchor::Anywhere => Some(parts.rooted()),
        Anchor::Home | Anchor::FileSystem => None,
    }
}

/// The pattern that matches from anywhere what `text` matches in the project at `root`.
pub(super) fn anchored_at(text: &str, root: &Path) -> String {
    let parts = Parts::of(text);
    if parts.anchor != Anchor::Project {
        return text.to_owned();
    }
    let root = hookkit_system::real_path(root);
    format!("{}//{}{}", parts.sign(), globset::escape(&without_root(&root)), parts.rooted())
}

/// Why a pattern can never match, if it cannot.
pub(super) fn warning(text: &str) -> Option<String> {
    let parts = Parts::of(text);
    let mut names = parts.glob.split('/');
    let home = hookkit_system::home().filter(|home| home.parent().is_some());
    let is_absolute = home.is_some_and(|home| Path::new(text).starts_with(home))
        || parts.glob.get(1..3) == Some(":/");
    let mut escaped = parts.glob.split('\\').skip(1);
    let cause = if parts.glob.trim().is_empty() {
        "it is empty".to_owned()
    } else if escaped
        .any(|rest| rest.starts_with(|next: char| next.is_alphanumeric() || next == '.'))
    {
        "folders are separated by `/`, on Windows too".to_owned()
    } else if names.any(|name| matches!(name, "." | "..")) || parts.glob.contains("//") {
        "paths are matched without `.`, `..` or an empty name".to_owned()
    } else if parts.anchor == Anchor::Project && is_absolute {
        "it starts at the project's root; start it with `~/` or `//` to leave the project"
            .to_owned()
    } else if ["$HOME/", "${", "%"].iter().any(|start| parts.glob.starts_with(start)) {
        "variables are not expanded; `~/` is your home folder".to_owned()
    } else {
        parts.compile().err()?.to_string()
    };
    Some(format!("the pattern `{text}` can never match: {cause}"))
}

/// `/a/b` as `a/b`, and `C:\a` as `C/a`.
fn without_root(path: &Path) -> String {
    let names = path.components().filter_map(|part| match part {
        Component::RootDir => None,
        Component::Prefix(drive) => {
            Some(drive.as_os_str().to_string_lossy().replace(['\\', ':', '?'], ""))
        }
        name => Some(name.as_os_str().to_string_lossy().into_owned()),
    });
    Vec::from_iter(names).join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_match_decides() {
        let root = std::env::temp_dir().join("project");
        for (patterns, path, expected) in [
            ("src", "src/a/b.rs", true),
            ("./src/", "src/b.rs", true),
            ("/src/", "lib/src/b.rs", false),
            ("src/", "lib/src/b.rs", true),
            ("src/*.rs", "src/a/b.rs", false),
            ("*.rs", "src/b.rs", true),
            ("*.{yml,json}", "config/PROD.json", true),
            ("Data/v?/[ab].db", "data/V2/b.db", true),
            ("{a,b}/**/c", "b/x/y/c/d", true),
            ("#*#", "#notes#", true),
            ("** !dist", "dist/a.js", false),
            ("** !dist dist/keep.js", "dist/keep.js", true),
            ("!config/a.yml config/", "config/a.yml", true),
            ("заметки/", "заметки/план.md", true),
        ] {
            let list = Patterns::from_iter(patterns.split(' '));
            assert_eq!(list.matches(Path::new(path), &root), expected, "{patterns}");
            assert_eq!(list.warnings(), [""; 0]);
        }
        assert!(Patterns::from_iter(["!*.md"]).selects(Path::new("a.js"), &root));
    }

    #[test]
    fn a_pattern_keeps_its_meaning_when_it_is_anchored() {
        let (root, other) = (std::env::temp_dir().join("a[1]"), std::env::temp_dir().join("b"));
        let list = Patterns::from_iter([anchored_at("config/*.yml", &root)]);
        assert!(list.matches(&root.join("config/x.yml"), &other));
        assert!(!list.matches(&other.join("config/x.yml"), &other));
    }

    #[test]
    fn a_pattern_that_cannot_match_is_named() {
        for text in ["", r"config\prod.yml", "../shared", "a//b", "C:/keys", "$HOME/x", "*.{a,b"] {
            assert!(warning(text).is_some(), "{text}");
        }
    }
}
