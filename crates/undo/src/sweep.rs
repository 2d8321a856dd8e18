//! Keeps the store within its limits: expires entries, evicts overwrites, drops unused objects.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use crate::entry::{self, Kind};
use crate::error::{At, Error};
use crate::item::{Item, Node};
use crate::ledger::Totals;
use crate::limits::on_disk;
use crate::{Size, Store, objects};

const SECONDS_BETWEEN_SWEEPS: u64 = 60 * 60;

/// An entry as the sweep sees it.
struct Held {
    path: PathBuf,
    cost: u64,
    evictable: bool,
    objects: Vec<(String, u64)>,
}

/// What is to stay in the store, and the room that it takes.
#[derive(Default)]
struct Keeping {
    objects: HashMap<String, u64>,
    used: u64,
}

impl Keeping {
    fn add_object(&mut self, hash: &str, size: u64) {
        if self.objects.insert(hash.to_owned(), size).is_none() {
            self.used += on_disk(size);
        }
    }

    fn add(&mut self, held: &Held) {
        self.used += held.cost;
        held.objects.iter().for_each(|(hash, size)| self.add_object(hash, *size));
    }

    fn cost_of(&self, held: &Held) -> u64 {
        let new = held.objects.iter().filter(|(hash, _)| !self.objects.contains_key(hash));
        held.cost + new.map(|(_, size)| on_disk(*size)).sum::<u64>()
    }

    /// The room that `items` would add. Only a file as long as a kept one is worth hashing.
    fn needed_for(&self, items: &[Item]) -> u64 {
        let sizes: HashSet<u64> = self.objects.values().copied().collect();
        let is_kept = |item: &Item| {
            matches!(item.node, Node::File { size, .. } if sizes.contains(&size))
                && objects::hash_of(&item.path).is_ok_and(|hash| self.objects.contains_key(&hash))
        };
        booking(items, |item| if is_kept(item) { item.record_size() } else { item.cost() })
    }
}

fn booking(items: &[Item], cost: impl Fn(&Item) -> u64) -> u64 {
    if items.is_empty() { 0 } else { on_disk(0) + items.iter().map(cost).sum::<u64>() }
}

impl Store {
    /// Sees to it that `items` fit, and returns the most room that they can take.
    pub(crate) fn make_room(
        &self,
        totals: &mut Totals,
        items: &[Item],
        spare: Option<u64>,
    ) -> Result<u64, Error> {
        let needed = booking(items, Item::cost);
        let due = entry::now().abs_diff(totals.swept) > SECONDS_BETWEEN_SWEEPS;
        if due || totals.used + needed > self.limits.bytes() {
            return self.sweep(totals, items, spare);
        }
        Ok(needed)
    }

    /// Recounts the store and clears it out. If `items` cannot be made to fit, nothing is removed.
    pub(crate) fn sweep(
        &self,
        totals: &mut Totals,
        items: &[Item],
        spare: Option<u64>,
    ) -> Result<u64, Error> {
        let (held, mut doomed) = self.survey(totals, spare)?;
        let mut keeping = Keeping::default();
        held.iter().filter(|held| !held.evictable).for_each(|held| keeping.add(held));

        let (limit, needed) = (self.limits.bytes(), keeping.needed_for(items));
        let free = limit.saturating_sub(keeping.used);
        if needed > free {
            return Err(Error::Full { needed: Size(needed), free: Size(free) });
        }
        // Leave a tenth of the free room, or a full store would be swept at every save.
        let crowded = totals.used + needed > limit;
        let ceiling = limit - needed - if crowded { (free - needed) / 10 } else { 0 };
        for held in held.into_iter().rev().filter(|held| held.evictable) {
            if keeping.used + keeping.cost_of(&held) <= ceiling {
                keeping.add(&held);
            } else {
                doomed.push(held.path);
            }
        }

        // Entries go first, so that none is ever left without its objects.
        doomed.push(self.objects.draft.clone());
        doomed.iter().try_for_each(|path| remove(path))?;
        let folder = &self.objects.folder;
        for object in fs::read_dir(folder).if_present(folder)?.into_iter().flatten() {
            let object = object.at(folder)?;
            if !keeping.objects.contains_key(&*object.file_name().to_string_lossy()) {
                remove(&object.path())?;
            }
        }
        (totals.used, totals.swept) = (keeping.used, entry::now());
        Ok(needed)
    }

    /// The live entries, oldest first, and the files of those that are expired or damaged.
    fn survey(
        &self,
        totals: &mut Totals,
        spare: Option<u64>,
    ) -> Result<(Vec<Held>, Vec<PathBuf>), Error> {
        let (mut live, mut dead) = (Vec::new(), Vec::new());
        for file in entry::files(&self.entries)? {
            totals.last_id = totals.last_id.max(file.id);
            let (path, spared) = (file.path(), spare == Some(file.id));
            match file.read() {
                Ok((entry, items)) if spared || entry.age() <= self.limits.retention() => {
                    live.push(Held {
                        cost: on_disk(fs::metadata(&path).at(&path)?.len()),
                        path,
                        evictable: entry.kind == Kind::Overwrite && !spared,
                        objects: items.into_iter().filter_map(object_of).collect(),
                    });
                }
                Ok(_) | Err(Error::Damaged(_)) => dead.push(path),
                Err(error) => return Err(error),
            }
        }
        Ok((live, dead))
    }
}

fn object_of(item: Item) -> Option<(String, u64)> {
    if let Node::File { hash, size } = item.node { Some((hash, size)) } else { None }
}

fn remove(path: &Path) -> Result<(), Error> {
    fs::remove_file(path).if_present(path).map(drop)
}
