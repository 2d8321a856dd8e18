//! Analyses code in a world where nothing is set and nothing is secret.

use std::path::Path;

use hookkit_effects::{Action, Effect, Language, Oracle, World, analyze};

struct Nothing;

impl Oracle for Nothing {
    fn variable(&self, _: &str) -> Option<String> {
        None
    }

    fn is_secret_variable(&self, _: &str) -> bool {
        false
    }

    fn is_secret_file(&self, _: &Path) -> bool {
        false
    }

    fn git_alias(&self, _: &Path, _: &str) -> Option<String> {
        None
    }
}

pub fn effects(folder: &Path, language: Language, code: &str) -> Vec<Effect> {
    let (cwd, home, temp) = (folder.to_owned(), folder.join("home"), folder.join("temp"));
    analyze(&World { cwd, home, temp, follow_reads: true, oracle: &Nothing }, language, code)
}

pub fn gives_up(language: Language, code: &str) -> bool {
    let effects =
        effects(tempfile::tempdir().expect("there is a temp folder").path(), language, code);
    matches!(effects.last(), Some(Effect { action: Action::Limit { .. }, .. }))
}
