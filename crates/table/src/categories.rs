//! Text that repeats, kept as its distinct names and a code for each row.

use rayon::prelude::*;

use crate::Texts;
use crate::numbering::{number, prefix};

/// A column of categories. Its names are sorted, distinct, not empty, and each is some row's.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Categories {
    names: Texts,
    codes: Vec<u32>,
}

impl Categories {
    /// The code of a row that has no category.
    pub const GAP: u32 = u32::MAX;

    /// The categories of some texts. An empty text is a gap.
    pub fn of(texts: &Texts) -> Self {
        let (names, codes) = number(texts);
        Self::from_codes(&names, codes)
    }

    /// The categories whose rows have the name at each code. The names may be in any order and may
    /// repeat. An empty name, or a code past the last, is a gap.
    pub fn from_codes(names: &Texts, mut codes: Vec<u32>) -> Self {
        let mut is_used = vec![false; names.len()];
        for &code in &codes {
            if let Some(used) = is_used.get_mut(code as usize) {
                *used = true;
            }
        }
        let used = (0u32..).zip(names.iter()).filter(|&(code, _)| is_used[code as usize]);
        let mut order: Vec<_> = used.map(|(code, name)| (prefix(name), code)).collect();
        let name = |code: u32| names.get(code as usize);
        order.par_sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| name(a.1).cmp(name(b.1))));

        let mut sorted = Texts::default();
        let mut new_codes = vec![Self::GAP; names.len()];
        let mut last = "";
        for (_, code) in order.into_iter().filter(|&(_, code)| !name(code).is_empty()) {
            if name(code) != last {
                last = name(code);
                sorted.push(last);
            }
            new_codes[code as usize] = sorted.len() as u32 - 1;
        }
        for code in &mut codes {
            *code = new_codes.get(*code as usize).copied().unwrap_or(Self::GAP);
        }
        Self { names: sorted, codes }
    }

    /// The categories of whole numbers, named by their digits, if they lie so close together that
    /// each can be its own code.
    pub(crate) fn of_close_integers(integers: &[Option<i64>]) -> Option<Self> {
        let [least, most] = integers
            .iter()
            .flatten()
            .fold([i64::MAX, i64::MIN], |[least, most], &n| [least.min(n), most.max(n)]);
        // Beyond twice the rows, the unused codes would cost more than looking the numbers up.
        let span = u32::try_from(most.checked_sub(least)?).ok()? as usize;
        if span >= 2 * integers.len() {
            return None;
        }
        let code = |integer: &Option<i64>| integer.map_or(Self::GAP, |n| (n - least) as u32);
        let mut names = Texts::default();
        for integer in least..=most {
            names.push(itoa::Buffer::new().format(integer));
        }
        Some(Self::from_codes(&names, integers.iter().map(code).collect()))
    }

    /// The same rows under new names. Categories that get one name merge, and an empty name is a gap.
    pub fn renamed(self, rename: impl Fn(&str) -> &str) -> Self {
        if self.names.iter().all(|name| rename(name) == name) {
            return self;
        }
        Self::from_codes(&self.names.iter().map(rename).collect(), self.codes)
    }

    /// The distinct names, sorted.
    pub fn names(&self) -> &Texts {
        &self.names
    }

    /// Each row's position in [`names`](Self::names), or [`GAP`](Self::GAP).
    pub fn codes(&self) -> &[u32] {
        &self.codes
    }

    /// A row's category, which is empty for a gap.
    #[inline]
    pub fn get(&self, row: usize) -> &str {
        self.codes.get(row).map_or("", |&code| self.names.get(code as usize))
    }

    /// Whether some row has this category.
    pub fn contains(&self, name: &str) -> bool {
        self.names.search(0..self.names.len(), name).is_some()
    }
}
