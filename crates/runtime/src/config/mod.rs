//! Reads a project's `hookkit.toml` over the user's `config.toml`. Each hook has one [`Table`].
//!
//! Lists add up. For any other key the project's value wins, as far as its [`Key`] lets it.

mod file;
mod patterns;
mod table;

use std::path::{Path, PathBuf};

use hookkit_hosts::{CLAUDE, Host};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::Choices;
pub use file::{Error, File, nearest};
pub use patterns::Patterns;
use table::Trust;
pub use table::{Key, Table};

/// The config files in force for a project.
#[derive(Clone, Debug, Default)]
pub struct Config {
    /// The root of the project that the config is for, where patterns start.
    pub root: PathBuf,
    /// The user's `config.toml`, if there is one.
    pub user: Option<File>,
    /// The project's `hookkit.toml`, if there is one.
    pub project: Option<File>,
    /// Files that add their protections and nothing else, each with the root that it is for.
    others: Vec<(File, PathBuf)>,
    /// The running host, and the folder in which it started.
    started: Option<(&'static Host, PathBuf)>,
}

/// Where the user's `config.toml` belongs.
pub fn user_path() -> Option<PathBuf> {
    Some(hookkit_system::config_dir().ok()?.join("config.toml"))
}

impl Config {
    /// Reads the files for the project whose root is `project`. A submodule or worktree that has
    /// no file of its own takes that of the repository which it belongs to.
    pub fn read(project: &Path) -> Result<Self, Error> {
        let user = Self::of_user()?.user;
        let file = project_file(project)?;
        let root = file.as_ref().map_or(project, File::folder).to_owned();
        Ok(Self { root, user, project: file, ..Self::default() })
    }

    /// Reads the user's file alone.
    pub fn of_user() -> Result<Self, Error> {
        Ok(Self { user: user_path().map_or(Ok(None), File::read)?, ..Self::default() })
    }

    /// Reads the files for a session that `host` began in `start`, and whose agent is now in the
    /// project at `visited`. The session's config holds there too.
    pub fn of_session(host: &'static Host, start: &Path, visited: &Path) -> Result<Self, Error> {
        let own = hookkit_system::project_root(start);
        let mut config = Self { started: Some((host, start.to_owned())), ..Self::read(own)? };
        if visited == own {
            return Ok(config);
        }
        if let Some(session) = &config.project {
            // A mistake in another project's file must not keep the agent from leaving that project.
            let file = project_file(visited).ok().flatten().filter(|it| it.path != session.path);
            config.others.extend(file.map(|file| (file.clone(), file.folder().to_owned())));
        } else if let Some(file) = project_file(visited)? {
            config.others.extend(config.user.clone().map(|user| (user, own.to_owned())));
            (config.root, config.project) = (file.folder().to_owned(), Some(file));
        }
        Ok(config)
    }

    /// The effective values of one table.
    pub fn get<T: Table>(&self) -> Result<T, Error> {
        let user = self.get_user()?;
        let (mut values, mut last) = (DeTable::new(), None);
        if let Some(file) = &self.project
            && let Some(own) = checked::<T>(file)?
        {
            let is_limited =
                asks_for_trust::<T>(&own).next().is_some() && !self.is_trusted(T::NAME);
            let trust = if is_limited { Trust::Untrusted } else { Trust::Trusted };
            (values, last) = (table::from_project::<T>(own, trust), Some(file));
        }
        for (file, root) in &self.others {
            if let Ok(Some(own)) = checked::<T>(file) {
                values = table::merge::<T>(values, table::protections::<T>(own, root));
                last = Some(file);
            }
        }
        let Some(last) = last else { return Ok(user) };
        if let Some(base) = self.user.as_ref().map_or(Ok(None), checked::<T>)? {
            values = table::merge::<T>(base, values);
        }
        let mut table: T = last.convert(Spanned::new(0..0, DeValue::Table(values)))?;
        table.restrict(&user);
        Ok(table)
    }

    /// One table as the user's file alone sets it.
    pub fn get_user<T: Table>(&self) -> Result<T, Error> {
        let Some(file) = &self.user else { return Ok(T::default()) };
        file.table(T::NAME)?.map_or_else(|| Ok(T::default()), |values| file.convert(values))
    }

    /// The keys of a table in the project's file that count only in a trusted project.
    pub fn needing_trust<T: Table>(&self) -> Vec<String> {
        let values = self.project.as_ref().and_then(|file| checked::<T>(file).ok()?);
        values.iter().flat_map(asks_for_trust::<T>).map(str::to_owned).collect()
    }

    /// The keys of a table that are ignored because the project is not trusted.
    pub fn untrusted<T: Table>(&self) -> Vec<String> {
        let mut keys = self.needing_trust::<T>();
        if !keys.is_empty() && self.is_trusted(T::NAME) {
            keys.clear();
        }
        keys
    }

    /// Whether the project's file may loosen `hook` or name a command for it: the person has said
    /// so, or the host has loaded settings of this project that register the hook.
    pub fn is_trusted(&self, hook: &str) -> bool {
        let (host, start) =
            self.started.as_ref().map_or((&CLAUDE, &self.root), |(host, start)| (host, start));
        let root = hookkit_system::project_root(start);
        self.project.as_ref().is_none_or(|file| Choices::read(&self.root).trusts(file))
            || hookkit_system::path_in_project(root, &self.root) == Some(Path::new(""))
                && host.loads_from_project(hook, start)
    }

    /// What is in a table, and can have no effect.
    pub fn warnings<T: Table>(&self) -> Vec<Error> {
        let mut found = Vec::new();
        for file in self.files() {
            let Ok(Some(values)) = file.table(T::NAME) else { continue };
            let entries = values.get_ref().as_table().into_iter().flatten();
            let lists = entries.filter(|(name, _)| Key::of::<T>(name.get_ref()).holds_patterns());
            for item in lists.filter_map(|(_, list)| list.get_ref().as_array()).flatten() {
                let warning = item.get_ref().as_str().and_then(patterns::warning);
                found.extend(warning.map(|text| file.error_at(item.span().start, &text)));
            }
            let start = values.span().start;
            let own = file.convert::<T>(values).map_or_default(|table| table.warnings());
            found.extend(own.iter().map(|text| file.error_at(start, text)));
        }
        found
    }

    /// What is in the files, and belongs to none of `tables`.
    pub fn unknown(&self, tables: &[&str]) -> Vec<Error> {
        self.files().flat_map(|file| file.warnings(tables)).collect()
    }

    /// The user's file and the project's.
    pub fn files(&self) -> impl Iterator<Item = &File> {
        self.user.iter().chain(&self.project)
    }

    /// The same config, as if the project had no file.
    #[must_use]
    pub fn without_project(&self) -> Self {
        Self { root: self.root.clone(), user: self.user.clone(), ..Self::default() }
    }
}

fn project_file(project: &Path) -> Result<Option<File>, Error> {
    let mut root = Some(project.to_owned());
    while let Some(folder) = root {
        if let Some(file) = File::of_project(&folder)? {
            return Ok(Some(file));
        }
        let main = hookkit_system::main_checkout(&folder);
        let outer = || folder.parent().and_then(hookkit_system::enclosing_repository);
        root = main.filter(|_| folder == project).or_else(|| outer().map(Path::to_owned));
    }
    Ok(None)
}

/// A file's values for a table, once they are known to be valid.
fn checked<T: Table>(file: &File) -> Result<Option<DeTable<'_>>, Error> {
    let Some(values) = file.table(T::NAME)? else { return Ok(None) };
    file.convert::<T>(values.clone())?;
    Ok(values.get_ref().as_table().cloned())
}

fn asks_for_trust<'a, T: Table>(values: &'a DeTable) -> impl Iterator<Item = &'a str> {
    let named = values.iter().map(|(name, value)| (name.get_ref().as_ref(), value.get_ref()));
    named.filter(|(name, value)| Key::of::<T>(name).needs_trust(value)).map(|(name, _)| name)
}
