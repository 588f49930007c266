//! A counting sort, which leaves its items in compressed sparse rows.

/// Items grouped by a small whole number. Those of one key keep their order.
///
/// ```
/// let buckets = edgecp_graph::Buckets::new(3, [(2, 'a'), (0, 'b'), (2, 'c')].into_iter());
/// assert_eq!([buckets.get(0), buckets.get(1), buckets.get(2)], [&['b'][..], &[], &['a', 'c']]);
/// ```
#[derive(Debug, Clone)]
pub struct Buckets<T> {
    /// Where each key's items start, and then where the last ones end.
    starts: Vec<usize>,
    items: Vec<T>,
}

impl<T: Copy + Default> Buckets<T> {
    /// Sorts `(key, item)` pairs in two passes. Those with a key of `key_count` or more are left
    /// out.
    pub fn new(key_count: usize, pairs: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        let pairs = pairs.filter(|&(key, _)| (key as usize) < key_count);
        // Counting two places on puts a key's start one place on. It serves there as the key's next
        // free slot, and so ends up as the start of the key after it.
        let mut starts = vec![0; key_count + 2];
        pairs.clone().for_each(|(key, _)| starts[key as usize + 2] += 1);
        for place in 2..starts.len() {
            starts[place] += starts[place - 1];
        }
        let mut items = vec![T::default(); starts[key_count + 1]];
        pairs.for_each(|(key, item)| {
            let next_free = &mut starts[key as usize + 1];
            items[*next_free] = item;
            *next_free += 1;
        });
        starts.pop();
        Self { starts, items }
    }

    /// The number of keys.
    pub fn key_count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The items of a key. A key beyond the last has none.
    #[inline(always)]
    pub fn get(&self, key: usize) -> &[T] {
        if key < self.key_count() {
            &self.items[self.starts[key]..self.starts[key + 1]]
        } else {
            &[]
        }
    }
}
