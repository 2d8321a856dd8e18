//! A hook's table, and what a project is allowed to set in it.

use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::patterns;

/// One table of the config. Derive it with `#[serde(default, deny_unknown_fields)]`.
pub trait Table: DeserializeOwned + Serialize + JsonSchema + Default {
    /// The table's name. It must not look like a misspelling of another table's.
    const NAME: &'static str;

    /// What each key can do. One that is not listed is [`Key::NeedsTrust`].
    const KEYS: &'static [(&'static str, Key)] = &[];

    /// Takes back what not even a trusted project may change. `self` holds the values of both
    /// files, and `user` only the user's.
    fn restrict(&mut self, _user: &Self) {}

    /// A sentence for each setting that can have no effect, such as a rule that never matches.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }
}

/// What a key can do, and so whether a project, which may come from a stranger, may set it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// It can loosen a guard or name a command, so only a trusted project may set it.
    NeedsTrust,
    /// It can do no harm, so any project may set it.
    Harmless,
    /// A list that can only tighten. Any project may add to it.
    Tightens,
    /// Any project may set it to this value, the strictest; other values need trust.
    Strictest(&'static str),
    /// [`Patterns`](super::Patterns) that protect. Any project may add to them.
    Protects,
    /// [`Patterns`](super::Patterns) that exempt. They need trust, and stay inside the project.
    Exempts,
    /// [`Patterns`](super::Patterns) that do no harm, so any project may add to them.
    Paths,
    /// Only the user's own config may set it.
    Personal,
}

impl Key {
    pub(super) fn of<T: Table>(name: &str) -> Self {
        T::KEYS.iter().find(|(listed, _)| *listed == name).map_or(Self::NeedsTrust, |row| row.1)
    }

    pub(super) fn needs_trust(self, value: &DeValue) -> bool {
        match self {
            _ if value.as_array().is_some_and(|list| list.is_empty()) => false,
            Self::NeedsTrust | Self::Exempts => true,
            Self::Strictest(strictest) => {
                let flag = value.as_bool().map(|flag| flag.to_string());
                value.as_str().or(flag.as_deref()) != Some(strictest)
            }
            _ => false,
        }
    }

    pub(super) fn holds_patterns(self) -> bool {
        matches!(self, Self::Protects | Self::Exempts | Self::Paths)
    }
}

/// The values that a project's file adds to the user's.
pub(super) fn from_project<'a, T: Table>(values: DeTable<'a>, trust: Trust) -> DeTable<'a> {
    let allowed =
        values.into_iter().filter_map(|(name, value)| match Key::of::<T>(name.get_ref()) {
            Key::Personal => None,
            key if key.needs_trust(value.get_ref()) && trust == Trust::Untrusted => None,
            Key::Exempts => Some((name, rewritten(&value, patterns::confined)?)),
            _ => Some((name, value)),
        });
    allowed.collect()
}

/// Only the protections among `values`, for the project at `root` wherever the config's root is.
pub(super) fn protections<'a, T: Table>(values: DeTable<'a>, root: &Path) -> DeTable<'a> {
    let anchored = |text: &str| Some(patterns::anchored_at(text, root));
    let kept = values.into_iter().filter_map(|(name, value)| match Key::of::<T>(name.get_ref()) {
        Key::Protects => Some((name, rewritten(&value, anchored)?)),
        Key::Tightens => Some((name, value)),
        _ => None,
    });
    kept.collect()
}

/// Whether a project's file may loosen a guard or name a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Trust {
    Trusted,
    Untrusted,
}

/// Lays `over` on `base`. Lists add up, and for any other key `over` wins.
pub(super) fn merge<'a, T: Table>(mut base: DeTable<'a>, over: DeTable<'a>) -> DeTable<'a> {
    for (name, mut value) in over {
        let old = base.remove(&name).map(Spanned::into_inner);
        if let (Some(DeValue::Array(old)), DeValue::Array(new)) = (old, value.get_mut()) {
            let (mut first, mut last) = (old, new.clone());
            // The last match decides, so a `!` in `over` cannot take back what `base` protects.
            if Key::of::<T>(name.get_ref()) == Key::Protects {
                std::mem::swap(&mut first, &mut last);
            }
            *new = first.into_iter().chain(last).collect();
        }
        base.insert(name, value);
    }
    base
}

/// A list with each of its patterns changed or dropped.
fn rewritten<'a>(
    list: &Spanned<DeValue>,
    change: impl Fn(&str) -> Option<String>,
) -> Option<Spanned<DeValue<'a>>> {
    let items = list.get_ref().as_array()?.iter().filter_map(|item| {
        Some(Spanned::new(item.span(), DeValue::String(change(item.get_ref().as_str()?)?.into())))
    });
    Some(Spanned::new(list.span(), DeValue::Array(items.collect())))
}
