//! One config file: reading it, finding a table in it, and saying where it is wrong.

use std::fs;
use std::io::ErrorKind::{NotADirectory, NotFound};
use std::path::{Path, PathBuf};

use hookkit_system::{CONFIG_FILE, printable};
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use super::Table;
use crate::install_route::{INSTALL_COMMAND, InstallRoute};

const MAX_BYTES: u64 = 1 << 20;
const MIN_VERSION: &str = "min-version";

/// One config file's text.
#[derive(Clone, Debug, Default)]
pub struct File {
    /// Where it is.
    pub path: PathBuf,
    /// What it holds.
    pub text: String,
}

/// Something wrong at one place in a config file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}:{line}: {message}", path.display())]
pub struct Error {
    /// The file.
    pub path: PathBuf,
    /// The line, from 1.
    pub line: usize,
    /// What is wrong there.
    pub message: String,
}

/// The candidate that `wrong` is probably a misspelling of.
pub fn nearest<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let letters = |text: &str| text.to_lowercase().replace(['-', '_', ' '], "");
    let distance = |candidate| strsim::osa_distance(&letters(wrong), &letters(candidate));
    let closest = candidates.into_iter().min_by_key(|candidate| distance(candidate))?;
    (distance(closest) <= (closest.len() / 3).min(3)).then_some(closest)
}

impl File {
    /// The `hookkit.toml` in `root`. A link may not lead it out of that folder.
    pub(super) fn of_project(root: &Path) -> Result<Option<Self>, Error> {
        let path = root.join(CONFIG_FILE);
        if path.is_symlink() && !hookkit_system::is_inside(&path, root) {
            let message = "this is a link to a place outside the project; put a file in its place";
            return Err(Error { path, line: 1, message: message.into() });
        }
        Self::read(path)
    }

    pub(super) fn read(path: PathBuf) -> Result<Option<Self>, Error> {
        // Opening a named pipe would wait for ever, so the kind of file is looked at first.
        let message = match fs::metadata(&path) {
            Err(error) if matches!(error.kind(), NotFound | NotADirectory) => return Ok(None),
            Ok(file) if !file.is_file() => "this is not a regular file".to_owned(),
            Ok(file) if file.len() > MAX_BYTES => {
                "the file is larger than the limit of 1 MB".into()
            }
            _ => match fs::read_to_string(&path) {
                Ok(text) => return Ok(Some(Self { path, text })),
                Err(error) => error.to_string(),
            },
        };
        Err(Error { path, line: 1, message })
    }

    /// The folder that holds it.
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// The line on which this file sets `key` of `table`, if it does.
    pub fn line_of(&self, table: &str, key: &str) -> Option<usize> {
        let table = self.table(table).ok()??;
        let (key, _) = table.get_ref().as_table()?.get_key_value(key)?;
        Some(self.line_at(key.span().start))
    }

    /// A table's values. A misspelling of its name is an error, as its settings would be lost.
    pub(super) fn table(&self, name: &str) -> Result<Option<Spanned<DeValue<'_>>>, Error> {
        let mut root = self.parse()?;
        let is_misspelt = |key: &str| key != name && nearest(key, [name]).is_some();
        if let Some(key) = root.keys().find(|key| is_misspelt(key.get_ref())) {
            let message =
                format!("`{key}` is not one of hookkit's tables; did you mean `[{name}]`?");
            return Err(self.error_at(key.span().start, &message));
        }
        Ok(root.remove(name))
    }

    pub(super) fn convert<T: Table>(&self, values: Spanned<DeValue<'_>>) -> Result<T, Error> {
        let converted = T::deserialize(ValueDeserializer::from(values));
        // A key that this version does not know is no mistake in a file for a newer one.
        converted.map_err(|error| self.needs_upgrade().unwrap_or_else(|| self.error(&error)))
    }

    /// What no hook reads: tables that this version lacks, and a `min-version` above it.
    pub(super) fn warnings(&self, tables: &[&str]) -> Vec<Error> {
        let root = self.parse().unwrap_or_default();
        let is_known = |key: &str| {
            [MIN_VERSION, INSTALL_COMMAND].contains(&key)
                || nearest(key, tables.iter().copied()).is_some()
        };
        let unknown = root.keys().filter(|key| !is_known(key.get_ref())).map(|key| {
            let message = format!("hookkit {VERSION} does not know `{key}`, and ignores it");
            self.error_at(key.span().start, &message)
        });
        self.needs_upgrade().map_or_else(|| unknown.collect(), |upgrade| vec![upgrade])
    }

    /// The advice to upgrade, if the file's `min-version` is above this version.
    pub fn needs_upgrade(&self) -> Option<Error> {
        let wanted = self.parse().ok()?.remove(MIN_VERSION)?;
        let text = wanted.get_ref().as_str().unwrap_or_default();
        let message = match text.parse::<hookkit_hosts::Version>() {
            Ok(least) if least <= VERSION.parse().ok()? => return None,
            Ok(least) => format!(
                "this project needs hookkit {least} or later, and this is {VERSION}. To upgrade, {}",
                InstallRoute::of(self.folder())
            ),
            Err(_) => format!("`{MIN_VERSION}` must be a version in quotes, such as \"{VERSION}\""),
        };
        Some(self.error_at(wanted.span().start, &message))
    }

    pub(super) fn error_at(&self, offset: usize, message: &str) -> Error {
        let message = printable(&hookkit_secrets::mask(message));
        Error { path: self.path.clone(), line: self.line_at(offset), message }
    }

    fn parse(&self) -> Result<DeTable<'_>, Error> {
        DeTable::parse(&self.text).map(Spanned::into_inner).map_err(|error| self.error(&error))
    }

    fn line_at(&self, offset: usize) -> usize {
        self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
    }

    fn error(&self, error: &toml::de::Error) -> Error {
        let mut message = error.message().to_owned();
        // serde writes: unknown field `wrong`, expected one of `this`, `that`
        if message.starts_with("unknown ") {
            let mut names = error.message().split('`').skip(1).step_by(2);
            if let Some(meant) = names.next().and_then(|wrong| nearest(wrong, names)) {
                message += &format!("; did you mean `{meant}`?");
            }
        }
        self.error_at(error.span().map_or(0, |span| span.start), &message)
    }
}

const VERSION: &str = env!("CARGO_PKG_VERSION");
