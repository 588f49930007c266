//! Buffers that outlive a training step, so that the next one touches no fresh pages.

use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The floats in a cache line.
const LINE: usize = 16;

/// Spare buffers, shared by the passes of one training run.
#[derive(Debug, Clone, Default)]
pub struct Workspace(Arc<Mutex<Vec<Vec<f32>>>>);

impl Workspace {
    /// A buffer that starts on a cache line and holds old values.
    pub(crate) fn take(&self, len: usize) -> Buffer {
        let reused = {
            let mut spare = self.spare();
            let fits =
                |&index: &usize| (len + LINE..=2 * (len + LINE)).contains(&spare[index].len());
            let best = (0..spare.len()).filter(fits).min_by_key(|&index| spare[index].len());
            best.map(|index| spare.swap_remove(index))
        };
        let values = reused.unwrap_or_else(|| vec![0.0; len + LINE]);
        let start = values.as_ptr().align_offset(4 * LINE).min(LINE);
        Buffer { values, start, len, home: self.clone() }
    }

    fn spare(&self) -> MutexGuard<'_, Vec<Vec<f32>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Floats that go back to their workspace when dropped.
pub(crate) struct Buffer {
    values: Vec<f32>,
    start: usize,
    len: usize,
    home: Workspace,
}

impl Deref for Buffer {
    type Target = [f32];

    fn deref(&self) -> &[f32] {
        &self.values[self.start..][..self.len]
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut [f32] {
        &mut self.values[self.start..][..self.len]
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        self.home.spare().push(std::mem::take(&mut self.values));
    }
}
