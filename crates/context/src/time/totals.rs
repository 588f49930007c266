//! Sums over any stretch of time, for each of many series.

use std::ops::{Add, RangeInclusive, Sub};

/// Keeps rounding in a variance's difference of squares from showing through the root.
const LEAST_VARIANCE: f64 = 1e-4;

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
    starts: Vec<usize>,
    ticks: Vec<i32>,
    running: Vec<Totals>,
}

/// One of them.
#[derive(Clone, Copy, Default)]
pub(super) struct Series<'a> {
    ticks: &'a [i32],
    running: &'a [Totals],
}

impl AllSeries {
    pub fn new() -> Self {
        Self { starts: vec![0], ticks: Vec::new(), running: Vec::new() }
    }

    /// Adds a series of rows, which come in the order of their ticks.
    pub fn push(&mut self, rows: impl Iterator<Item = (i32, Totals)>) {
        let start = self.ticks.len();
        let mut running = Totals::default();
        for (tick, totals) in rows {
            running = running + totals;
            if self.ticks[start..].last() == Some(&tick) {
                self.running.pop();
            } else {
                self.ticks.push(tick);
            }
            self.running.push(running);
        }
        self.starts.push(self.ticks.len());
    }

    /// Adds the sum of some series of `parts`.
    pub fn push_sum(&mut self, parts: &Self, keys: impl Iterator<Item = u32>) {
        let slots = |key: u32| {
            let (start, end) = (parts.starts[key as usize], parts.starts[key as usize + 1]);
            (start..end).map(move |slot| (parts.ticks[slot], slot as u32, slot == start))
        };
        let mut order: Vec<_> = keys.flat_map(slots).collect();
        order.sort_unstable();
        self.push(order.into_iter().map(|(tick, slot, is_first)| {
            let before =
                if is_first { Totals::default() } else { parts.running[slot as usize - 1] };
            (tick, parts.running[slot as usize] - before)
        }));
    }

    /// A series, which is empty if there is no such key.
    pub fn get(&self, key: u32) -> Series<'_> {
        match self.starts.get(key as usize..) {
            Some(&[start, end, ..]) => {
                Series { ticks: &self.ticks[start..end], running: &self.running[start..end] }
            }
            _ => Series::default(),
        }
    }
}

impl Series<'_> {
    fn first(self, count: usize) -> Totals {
        count.checked_sub(1).map_or(Totals::default(), |last| self.running[last])
    }

    /// The totals of the rows in some ticks.
    pub fn within(self, ticks: &RangeInclusive<i32>) -> Totals {
        let end = self.ticks.partition_point(|tick| tick <= ticks.end());
        let start = self.ticks[..end].partition_point(|tick| tick < ticks.start());
        self.first(end) - self.first(start)
    }

    /// The fewest ticks up to `last` that hold `count` rows, or else all of them.
    pub fn back_from(self, last: i32, count: f64) -> RangeInclusive<i32> {
        let end = self.ticks.partition_point(|&tick| tick <= last);
        let earlier = self.first(end).count - count;
        let start = self.running[..end].partition_point(|running| running.count <= earlier);
        self.ticks[..end].get(start).map_or(i32::MIN, |&tick| tick)..=last
    }

    /// The same from `first` onwards.
    pub fn on_from(self, first: i32, count: f64) -> RangeInclusive<i32> {
        let wanted = self.first(self.ticks.partition_point(|&tick| tick < first)).count + count;
        let last = self.running.partition_point(|running| running.count < wanted);
        first..=self.ticks.get(last).map_or(i32::MAX, |&tick| tick)
    }
}
