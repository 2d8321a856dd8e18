//! Text that is only partly known.
//!
//! Every value is a `String`. A stretch that is not known is one private-use character, a *hole*,
//! which indexes a note on where the text comes from. Holes therefore pass through variables, pipes
//! and nested shells just as text does, and a secret can be followed without being read.

use std::rc::Rc;

use super::{Listing, Machine};
use crate::{Action, Certainty, Data, Scan, Search, Sink};

const FIRST: u32 = 0x10_0000;
const COUNT: u32 = 0xff00;

/// The hole about which nothing is known.
pub(crate) const UNKNOWN: &str = "\u{100000}";

/// Where a hole's text comes from.
#[derive(Clone, Debug)]
pub(crate) enum Origin {
    /// A variable that is not set here, though a shell profile might set it.
    Unset(String),
    Variable(String),
    Environment,
    Credential,
    /// The content of the file `path`, as seen from `cwd`.
    File {
        cwd: String,
        path: String,
        scan: Option<Scan>,
    },
    /// The uncommitted changes to these pathspecs, as a patch or as a list of files.
    Changes(Vec<String>),
    /// Paths, one a line, that are looked up only if something acts on them.
    Listing(Rc<Listing>),
}

#[derive(Clone, Debug)]
pub(crate) struct Hole {
    pub origin: Origin,
    pub filters: Vec<Search>,
    /// The text has been changed in some way, so it is only derived from its origin.
    pub altered: bool,
    part: Rc<str>,
    script: Option<Rc<str>>,
    remote: bool,
}

pub(crate) fn is_hole(character: char) -> bool {
    (FIRST..FIRST + COUNT).contains(&u32::from(character))
}

pub(crate) fn is_known(text: &str) -> bool {
    // Every hole starts with this byte in UTF-8.
    memchr::memchr(0xf4, text.as_bytes()).is_none() || !text.contains(is_hole)
}

/// `text` with a `*` for each hole.
pub(crate) fn starred(text: &str) -> String {
    if is_known(text) { text.to_owned() } else { text.replace(is_hole, "*") }
}

impl Machine<'_> {
    pub fn hole(&mut self, origin: Origin) -> String {
        let (part, script, remote) = (self.part.clone(), self.script.clone(), self.remote);
        self.add_hole(Hole { origin, filters: Vec::new(), altered: false, part, script, remote })
    }

    fn add_hole(&mut self, hole: Hole) -> String {
        self.holes.push(hole);
        let code = u32::try_from(self.holes.len()).ok().filter(|&index| index < COUNT);
        code.and_then(|index| char::from_u32(FIRST + index)).map(String::from).unwrap_or_else(
            || {
                self.give_up("it has too many unknown values");
                UNKNOWN.into()
            },
        )
    }

    pub fn hole_at(&self, character: char) -> Option<&Hole> {
        self.holes.get(u32::from(character).checked_sub(FIRST + 1)? as usize)
    }

    /// Whether `text` starts with the value of a variable that is not set.
    pub fn starts_unset(&self, text: &str) -> bool {
        let first = text.chars().next().and_then(|first| self.hole_at(first));
        first.is_some_and(|hole| matches!(hole.origin, Origin::Unset(_)))
    }

    pub fn holes_in(&self, text: &str) -> Vec<Hole> {
        let text = if is_known(text) { "" } else { text };
        text.chars().filter_map(|character| self.hole_at(character)).cloned().collect()
    }

    /// Unknown text that is made from `text`, and so still shows what that shows.
    pub fn derived(&mut self, text: &str) -> String {
        let mut seen = std::collections::BTreeSet::new();
        let altered = |character: char| match self.hole_at(character)?.clone() {
            Hole { altered: true, .. } => Some(character.into()),
            hole => Some(self.add_hole(Hole { altered: true, ..hole })),
        };
        let holes = text.chars().filter(|&character| is_hole(character) && seen.insert(character));
        holes.filter_map(altered).chain([UNKNOWN.to_owned()]).collect()
    }

    /// The lines of `text` that `search` selects.
    pub fn filtered(&mut self, text: &str, search: &Search) -> String {
        let (known, partial): (Vec<_>, Vec<_>) =
            text.lines().map(str::to_owned).partition(|line| is_known(line));
        let mut lines = if known.is_empty() { known } else { search.apply(known) };
        for line in partial {
            let narrow = |character| match self.hole_at(character).cloned() {
                Some(mut hole) => {
                    hole.filters.push(search.clone());
                    self.add_hole(hole)
                }
                None => String::from(character),
            };
            lines.push(line.chars().map(narrow).collect());
        }
        lines.into_iter().map(|line| line + "\n").collect()
    }

    /// Reports that whatever `text` was made from ends up in `sink`.
    pub fn reveal(&mut self, text: &str, sink: &Sink) {
        if !self.world.follow_reads {
            return;
        }
        for Hole { origin, filters, part, script, remote, .. } in self.holes_in(text) {
            let here = (self.part.clone(), self.script.clone(), self.remote);
            (self.part, self.script, self.remote) = (part, script, remote);
            let all = match origin {
                Origin::Variable(name) => vec![Data::Variable { name }],
                Origin::Environment => vec![Data::Environment { filters }],
                Origin::Credential => vec![Data::Credential],
                Origin::File { cwd, path, scan } => {
                    let mut targets = self.in_folder(cwd, |machine| machine.targets(&path));
                    // A listing may hold a whole tree, of which only the secrets are worth telling.
                    targets.retain(|target| {
                        target.certainty != Certainty::Matched
                            || scan.is_some()
                            || self.is_secret(target)
                    });
                    let data = |target| Data::File {
                        target,
                        scan: scan.clone(),
                        filters: filters.clone(),
                    };
                    targets.into_iter().map(data).collect()
                }
                Origin::Unset(_) | Origin::Changes(_) | Origin::Listing(_) => Vec::new(),
            };
            for data in all {
                self.emit(Action::Reveal { data, to: sink.clone() });
            }
            (self.part, self.script, self.remote) = here;
        }
    }
}
