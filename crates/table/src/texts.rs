//! Many short texts, packed into one string.

use std::cmp::Ordering;
use std::ops::Range;

/// A list of texts that takes two allocations, however long it is.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Texts {
    joined: String,
    /// Where each text ends in `joined`.
    ends: Vec<usize>,
}

impl Texts {
    /// The number of texts.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there is no text.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The text at a position, which is empty past the end.
    #[inline]
    pub fn get(&self, position: usize) -> &str {
        let Some(&end) = self.ends.get(position) else {
            return "";
        };
        let start = position.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.joined[start..end]
    }

    /// The texts in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + DoubleEndedIterator + Clone {
        (0..self.len()).map(|position| self.get(position))
    }

    /// Adds a text at the end.
    #[inline]
    pub fn push(&mut self, text: &str) {
        self.joined.push_str(text);
        self.ends.push(self.joined.len());
    }

    /// Adds all of another list at the end.
    pub fn append(&mut self, other: &Self) {
        let offset = self.joined.len();
        self.joined.push_str(&other.joined);
        self.ends.extend(other.ends.iter().map(|end| offset + end));
    }

    /// Whether any of the texts holds a character.
    pub fn any_contains(&self, character: char) -> bool {
        self.joined.contains(character)
    }

    /// Looks for a text among positions whose texts are sorted.
    pub fn search(&self, mut positions: Range<usize>, text: &str) -> Option<usize> {
        while !positions.is_empty() {
            let middle = positions.start.midpoint(positions.end);
            match self.get(middle).cmp(text) {
                Ordering::Less => positions.start = middle + 1,
                Ordering::Equal => return Some(middle),
                Ordering::Greater => positions.end = middle,
            }
        }
        None
    }
}

impl<T: AsRef<str>> FromIterator<T> for Texts {
    fn from_iter<I: IntoIterator<Item = T>>(texts: I) -> Self {
        let mut packed = Self::default();
        for text in texts {
            packed.push(text.as_ref());
        }
        packed
    }
}
