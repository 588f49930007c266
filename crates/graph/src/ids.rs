//! Node ids, packed into one string.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Ids {
    text: String,
    ends: Vec<usize>,
}

impl Ids {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn get(&self, node: u32) -> &str {
        let start = node.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.text[start..self.ends[node as usize]]
    }

    pub fn push(&mut self, id: &str) {
        self.text.push_str(id);
        self.ends.push(self.text.len());
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.len() as u32).map(|node| self.get(node))
    }

    /// Looks for an id in a range of nodes that is sorted by id.
    pub fn find(&self, mut nodes: Range<u32>, id: &str) -> Option<u32> {
        while !nodes.is_empty() {
            let middle = nodes.start.midpoint(nodes.end);
            match self.get(middle).cmp(id) {
                std::cmp::Ordering::Less => nodes.start = middle + 1,
                std::cmp::Ordering::Equal => return Some(middle),
                std::cmp::Ordering::Greater => nodes.end = middle,
            }
        }
        None
    }

    pub fn is_consistent(&self) -> bool {
        self.ends.is_sorted() && self.ends.iter().all(|&end| self.text.is_char_boundary(end))
    }
}

/// Numbers ids in the order in which they are met.
#[derive(Debug, Default)]
pub(crate) struct Interner {
    ids: Ids,
    table: HashTable<Entry>,
    hasher: foldhash::fast::RandomState,
}

/// Most ids fit in an entry, and are then found without a further cache miss for their text.
#[derive(Debug, Clone, Copy)]
struct Entry {
    start: u64,
    len: u32,
    node: u32,
}

/// An id's first eight bytes, which sort as the id does.
fn start_of(id: &str) -> u64 {
    (0..8)
        .rev()
        .zip(id.bytes())
        .fold(0, |start, (place, byte)| start | u64::from(byte) << (8 * place))
}

impl Interner {
    /// The numbers of several ids. Looking them up together lets their cache misses overlap.
    pub fn intern_all<'a>(&mut self, batch: impl Iterator<Item = &'a str>) -> Vec<u32> {
        let keyed: Vec<_> = batch.map(|id| (id, self.hasher.hash_one(id), start_of(id))).collect();
        let Self { ids, table, hasher } = self;
        let intern = |(id, hash, start): (&str, u64, u64)| {
            let len = id.len() as u32;
            let is_same = |entry: &Entry| {
                (entry.start, entry.len) == (start, len)
                    && (id.len() <= 8 || ids.get(entry.node) == id)
            };
            if let Some(entry) = table.find(hash, is_same) {
                return entry.node;
            }
            let node = ids.len() as u32;
            ids.push(id);
            table.insert_unique(hash, Entry { start, len, node }, |entry| {
                hasher.hash_one(ids.get(entry.node))
            });
            node
        };
        keyed.into_iter().map(intern).collect()
    }

    /// Appends the ids to `sorted` in order, and gives each one's position there.
    pub fn sort_into(self, sorted: &mut Ids) -> Vec<u32> {
        let mut order: Vec<_> = self.table.into_iter().collect();
        order.par_sort_unstable_by(|a, b| {
            a.start.cmp(&b.start).then_with(|| self.ids.get(a.node).cmp(self.ids.get(b.node)))
        });
        let mut position = vec![0; order.len()];
        for Entry { node, .. } in order {
            position[node as usize] = sorted.len() as u32;
            sorted.push(self.ids.get(node));
        }
        position
    }
}
