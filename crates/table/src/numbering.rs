//! Numbers texts in the order in which they are met.
//!
//! With many distinct texts, the time goes into waiting for memory. A general hash table waits once
//! for each text, so this one fetches the slots of a whole batch first, and the waits overlap.

use std::hash::BuildHasher;
use std::hint::black_box;

use crate::Texts;

/// Texts whose slots are fetched together: few enough to stay in the nearest cache.
const BATCH: usize = 256;
/// The slots to start with, which is a power of two.
const FIRST_SLOTS: usize = 4 * BATCH;
const VACANT: u32 = u32::MAX;

/// The distinct texts, and each text's position among them.
pub(crate) fn number(texts: &Texts) -> (Texts, Vec<u32>) {
    let mut table = Table::default();
    let mut numbers = Vec::with_capacity(texts.len());
    let mut batch = Vec::with_capacity(BATCH);
    let mut rest = texts.iter();
    while rest.len() > 0 {
        table.make_room();
        batch.extend(rest.by_ref().take(BATCH).map(|text| table.key(text)));
        black_box(batch.iter().fold(0, |all, key| all ^ table.slots[key.home].number));
        numbers.extend(batch.drain(..).map(|key| table.number(key)));
    }
    (table.names, numbers)
}

/// A text's first eight bytes, which sort as the text does.
#[inline]
pub(crate) fn prefix(text: &str) -> u64 {
    let bytes = text.as_bytes();
    let word = |four: &[u8; 4]| u64::from(u32::from_be_bytes(*four));
    match (bytes.first_chunk(), bytes.first_chunk().zip(bytes.last_chunk())) {
        (Some(eight), _) => u64::from_be_bytes(*eight),
        // The two halves overlap, and agree where they do.
        (None, Some((first, last))) => word(first) << 32 | word(last) << (64 - 8 * bytes.len()),
        (None, None) => {
            let placed = bytes.iter().zip([56, 48, 40]);
            placed.fold(0, |prefix, (&byte, shift)| prefix | u64::from(byte) << shift)
        }
    }
}

/// A hash table with linear probing.
#[derive(Default)]
struct Table {
    names: Texts,
    slots: Vec<Slot>,
    hasher: foldhash::fast::RandomState,
}

/// Most texts fit in a slot, and are then found without a look at the names.
#[derive(Clone, Copy)]
struct Slot {
    prefix: u64,
    len: u32,
    number: u32,
}

struct Key<'a> {
    text: &'a str,
    prefix: u64,
    /// The first slot to try.
    home: usize,
}

impl Table {
    #[inline]
    fn key<'a>(&self, text: &'a str) -> Key<'a> {
        let home = self.hasher.hash_one(text) as usize & (self.slots.len() - 1);
        Key { text, prefix: prefix(text), home }
    }

    /// The key's own slot, or the vacant one that it would take.
    #[inline]
    fn find(&self, &Key { text, prefix, home }: &Key) -> usize {
        let mut at = home;
        loop {
            let slot = self.slots[at];
            let starts_alike = slot.prefix == prefix && slot.len as usize == text.len();
            let is_same = || text.len() <= 8 || self.names.get(slot.number as usize) == text;
            if slot.number == VACANT || (starts_alike && is_same()) {
                return at;
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
    }

    #[inline]
    fn number(&mut self, key: Key) -> u32 {
        let at = self.find(&key);
        if self.slots[at].number == VACANT {
            self.slots[at] = key.slot(self.names.len());
            self.names.push(key.text);
        }
        self.slots[at].number
    }

    /// Keeps half of the slots vacant through another batch, so that probes stay short.
    fn make_room(&mut self) {
        if 2 * (self.names.len() + BATCH) <= self.slots.len() {
            return;
        }
        // Growing fourfold moves each name a third as often as doubling does.
        let count = FIRST_SLOTS.max(4 * self.slots.len());
        self.slots = vec![Slot { prefix: 0, len: 0, number: VACANT }; count];
        for (number, name) in self.names.iter().enumerate() {
            let key = self.key(name);
            let at = self.find(&key);
            self.slots[at] = key.slot(number);
        }
    }
}

impl Key<'_> {
    fn slot(&self, number: usize) -> Slot {
        Slot { prefix: self.prefix, len: self.text.len() as u32, number: number as u32 }
    }
}
