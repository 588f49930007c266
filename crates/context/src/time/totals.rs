//! Sums over any stretch of time, for each of many series.

use std::ops::{Add, RangeInclusive, Sub};

/// Keeps rounding in a variance's difference of squares from showing through the root.
const LEAST_VARIANCE: f64 = 1e-4;
/// Running totals are kept in single precision, which halves their memory, and start anew after so many ticks.
const BLOCK: usize = 32;

/// Sums over some rows. A row's *change* is its scaled weight less its pair's usual one at the time.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Totals {
    pub count: f64,
    pub scaled: f64,
    pub squares: f64,
    /// How much the changes count, which is more for a steady pair, and their sum so weighted.
    pub mass: f64,
    pub change: f64,
    /// The changes' sizes, each in units of its pair's usual change.
    pub surprise: f64,
}

impl Totals {
    /// The mean scaled weight, or NaN.
    pub fn mean(self) -> f32 {
        if self.count > 0.0 { (self.scaled / self.count) as f32 } else { f32::NAN }
    }

    pub fn deviation(self) -> f32 {
        let variance = self.squares / self.count - (self.scaled / self.count).powi(2);
        if self.count > 1.0 { (variance.abs() + LEAST_VARIANCE).sqrt() as f32 } else { f32::NAN }
    }

    /// The mean change, drawn towards zero by one made-up row.
    pub fn mean_change(self) -> f32 {
        if self.count > 0.0 { (self.change / (self.mass + 1.0)) as f32 } else { 0.0 }
    }

    /// The mean surprise, drawn towards one by two made-up rows.
    pub fn mean_surprise(self) -> f32 {
        ((self.surprise + 2.0) / (self.count + 2.0)) as f32
    }

    fn narrowed(self) -> [f32; 6] {
        [self.count, self.scaled, self.squares, self.mass, self.change, self.surprise]
            .map(|sum| sum as f32)
    }

    fn widened(sums: [f32; 6]) -> Self {
        let [count, scaled, squares, mass, change, surprise] = sums.map(f64::from);
        Self { count, scaled, squares, mass, change, surprise }
    }

    fn zip(self, other: Self, join: impl Fn(f64, f64) -> f64) -> Self {
        Self {
            count: join(self.count, other.count),
            scaled: join(self.scaled, other.scaled),
            squares: join(self.squares, other.squares),
            mass: join(self.mass, other.mass),
            change: join(self.change, other.change),
            surprise: join(self.surprise, other.surprise),
        }
    }
}

impl Add for Totals {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.zip(other, f64::add)
    }
}

impl Sub for Totals {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.zip(other, f64::sub)
    }
}

/// Running totals at each *tick*, a short stretch of time, that has a row. The series lie end to end.
#[derive(Debug)]
pub(super) struct AllSeries {
    /// Where each series starts among the ticks and among the bases, and then where the last ends.
    starts: Vec<[u32; 2]>,
    ticks: Vec<i32>,
    /// The totals since the start of the block.
    running: Vec<[f32; 6]>,
    /// The totals before each block but a series' first.
    bases: Vec<Totals>,
}

/// One of them.
#[derive(Clone, Copy, Default)]
pub(super) struct Series<'a> {
    ticks: &'a [i32],
    running: &'a [[f32; 6]],
    bases: &'a [Totals],
}

impl Default for AllSeries {
    fn default() -> Self {
        Self { starts: vec![[0; 2]], ticks: Vec::new(), running: Vec::new(), bases: Vec::new() }
    }
}

impl AllSeries {
    /// Adds a series of rows, which come in the order of their ticks.
    pub fn push(&mut self, rows: impl Iterator<Item = (i32, Totals)>) {
        let start = self.ticks.len();
        let [mut base, mut running] = [Totals::default(); 2];
        for (tick, totals) in rows {
            let count = self.ticks.len() - start;
            if self.ticks[start..].last() == Some(&tick) {
                self.running.pop();
            } else {
                if count > 0 && count.is_multiple_of(BLOCK) {
                    base = base + std::mem::take(&mut running);
                    self.bases.push(base);
                }
                self.ticks.push(tick);
            }
            running = running + totals;
            self.running.push(running.narrowed());
        }
        self.starts.push([self.ticks.len() as u32, self.bases.len() as u32]);
    }

    /// Adds the sum of some series of `parts`.
    pub fn push_sum(&mut self, parts: &Self, keys: impl Iterator<Item = u32>) {
        let slots = |key: u32| {
            (0u32..).zip(parts.get(key).ticks).map(move |(slot, &tick)| (tick, key, slot))
        };
        let mut order: Vec<_> = keys.flat_map(slots).collect();
        order.sort_unstable();
        self.push(order.into_iter().map(|(tick, key, slot)| {
            let series = parts.get(key);
            (tick, series.first(slot as usize + 1) - series.first(slot as usize))
        }));
    }

    /// A series, which is empty if there is no such key.
    pub fn get(&self, key: u32) -> Series<'_> {
        let Some(&[start, end, ..]) = self.starts.get(key as usize..) else {
            return Series::default();
        };
        let [slots, bases] = [0, 1].map(|list| start[list] as usize..end[list] as usize);
        Series {
            ticks: &self.ticks[slots.clone()],
            running: &self.running[slots],
            bases: &self.bases[bases],
        }
    }
}

impl Series<'_> {
    /// The totals of its first so many ticks.
    fn first(self, count: usize) -> Totals {
        let Some(last) = count.checked_sub(1) else {
            return Totals::default();
        };
        let running = Totals::widened(self.running[last]);
        (last / BLOCK).checked_sub(1).map_or(running, |block| self.bases[block] + running)
    }

    /// The number of its first ticks that hold no more than `rows` rows.
    fn ticks_with(self, rows: f64) -> usize {
        let block = self.bases.partition_point(|base| base.count <= rows);
        let rest = rows - block.checked_sub(1).map_or(0.0, |last| self.bases[last].count);
        let running = &self.running[block * BLOCK..self.running.len().min((block + 1) * BLOCK)];
        block * BLOCK + running.partition_point(|&[count, ..]| f64::from(count) <= rest)
    }

    /// The totals of the rows in some ticks.
    pub fn within(self, ticks: &RangeInclusive<i32>) -> Totals {
        let end = self.ticks.partition_point(|tick| tick <= ticks.end());
        let start = self.ticks[..end].partition_point(|tick| tick < ticks.start());
        self.first(end) - self.first(start)
    }

    /// The first of the fewest ticks up to `last` that hold `count` rows, or else of them all.
    pub fn back_from(self, last: i32, count: f64) -> i32 {
        let end = self.ticks.partition_point(|&tick| tick <= last);
        let start = self.ticks_with(self.first(end).count - count);
        self.ticks[..end].get(start).map_or(i32::MIN, |&tick| tick)
    }

    /// The last of the same from `first` onwards.
    pub fn on_from(self, first: i32, count: f64) -> i32 {
        let wanted = self.first(self.ticks.partition_point(|&tick| tick < first)).count + count;
        self.ticks.get(self.ticks_with(wanted - 1.0)).map_or(i32::MAX, |&tick| tick)
    }
}
