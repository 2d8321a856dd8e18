//! What the person is told about the config, once a session: the parts of it that have no effect.

use crate::config::{Config, Table};
use crate::{Context, session};

/// The lines that have not yet been shown in this session for these files.
pub(crate) fn about<T: Table>(config: &Config, context: &Context, tables: &str) -> Vec<String> {
    let texts = Vec::from_iter(config.files().map(|file| &file.text));
    if texts.is_empty() || !session::is_first(context, ("config", &texts)) {
        return Vec::new();
    }
    let mut warnings = config.warnings::<T>();
    if session::is_first(&context.shared(), ("config", &texts)) {
        warnings.extend(config.unknown(&Vec::from_iter(tables.split(' '))));
    }
    let mut lines = Vec::from_iter(warnings.iter().map(|warning| format!("hookkit: {warning}.")));
    if let (Some(file), keys @ [_, ..]) = (&config.project, &*config.untrusted::<T>()) {
        lines.push(format!(
            "hookkit: {} is not trusted, so {} ignores `{}`. To allow it, read the file and run \
             `hookkit trust` in your own terminal.",
            file.path.display(),
            T::NAME,
            keys.join("`, `"),
        ));
    }
    lines.iter().map(|line| hookkit_system::printable(line)).collect()
}
