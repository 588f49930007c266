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
        let start = node
            .checked_sub(1)
            .map_or(0, |before| self.ends[before as usize]);
        &self.text[start..self.ends[node as usize]]
    }

    pub fn push(&mut self, id: &str) {
        self.text.push_str(id);
        self.ends.push(self.text.len());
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
    table: HashTable<u32>,
    hasher: foldhash::fast::RandomState,
}

impl Interner {
    pub fn intern(&mut self, id: &str) -> u32 {
        let Self { ids, table, hasher } = self;
        let hash = hasher.hash_one(id);
        if let Some(&node) = table.find(hash, |&node| ids.get(node) == id) {
            return node;
        }
        let node = ids.len() as u32;
        ids.push(id);
        table.insert_unique(hash, node, |&node| hasher.hash_one(ids.get(node)));
        node
    }

    /// Appends the ids to `sorted` in order, and gives each one's position there.
    pub fn sort_into(self, sorted: &mut Ids) -> Vec<u32> {
        let mut order: Vec<u32> = (0..self.ids.len() as u32).collect();
        order.par_sort_unstable_by_key(|&node| self.ids.get(node));
        let mut position = vec![0; order.len()];
        for node in order {
            position[node as usize] = sorted.len() as u32;
            sorted.push(self.ids.get(node));
        }
        position
    }
}
