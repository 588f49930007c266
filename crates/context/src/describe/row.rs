//! The table into which descriptions are written.

/// The most anchors that a row has: three vectors, which hold those of any kind of graph.
pub(crate) const ANCHORS: usize = 48;
/// The last one is left for the blend of all the others.
pub(crate) const BLEND: usize = ANCHORS - 1;
/// Room for a row's features where there are few attributes. It only spares reallocation.
const USUAL_WIDTH: usize = 160;
/// Scaled weights this close count as agreeing, which keeps the logarithm of their gap finite.
const LEAST_GAP: f32 = 0.02;
/// Puts the bend of a signed logarithm at a quarter, so that typical sizes lie on its curved part.
const SIZE_GAIN: f64 = 4.0;

/// A row of features and a row of anchors for each question. A missing value is not finite.
#[derive(Debug, Clone, Default)]
pub(crate) struct Rows {
    pub features: Vec<f32>,
    pub anchors: Vec<[f32; ANCHORS]>,
    /// The lane that each row's pair belongs to.
    pub lanes: Vec<u8>,
    /// How far each row's trend lies above those of all training edges, or if negative below them.
    pub beyond: Vec<f32>,
    /// The parts of the first row, if they are asked for.
    pub sections: Option<Vec<Section>>,
    filled: usize,
}

/// Where one kind of feature begins in a row.
#[derive(Debug, Clone)]
pub(crate) struct Section {
    /// What it is to a user. It is empty for a part that is judged in another way, or not at all.
    pub name: String,
    pub first_feature: usize,
    pub first_anchor: usize,
}

impl Rows {
    pub fn for_questions(count: usize) -> Self {
        let features = Vec::with_capacity(count * USUAL_WIDTH);
        let anchors = Vec::with_capacity(count);
        Self { features, anchors, ..Self::default() }
    }

    pub fn width(&self) -> usize {
        self.features.len().checked_div(self.anchors.len()).unwrap_or(0)
    }

    pub(crate) fn begin(&mut self, lane: usize) {
        self.anchors.push([f32::NAN; ANCHORS]);
        self.lanes.push(lane as u8);
        self.beyond.push(0.0);
        self.filled = 0;
    }

    /// Says what the next features are about.
    pub(crate) fn section(&mut self, name: impl ToString) {
        if let Some(sections) = self.sections.as_mut().filter(|_| self.anchors.len() == 1) {
            sections.push(Section {
                name: name.to_string(),
                first_feature: self.features.len(),
                first_anchor: self.filled,
            });
        }
    }

    pub(crate) fn set_beyond(&mut self, scaled: f32) {
        self.beyond.last_mut().into_iter().for_each(|last| *last = scaled);
    }

    pub(crate) fn feature(&mut self, value: f32) {
        self.features.push(value);
    }

    pub(crate) fn features<const N: usize>(&mut self, values: [f32; N]) {
        self.features.extend(values);
    }

    /// Features that the question has none of.
    pub(crate) fn missing(&mut self, count: usize) {
        self.features.resize(self.features.len() + count, f32::NAN);
    }

    /// A count, on a scale where the small ones are far apart.
    pub(crate) fn count(&mut self, count: f32) {
        self.feature((1.0 + count).ln());
    }

    /// A sum or a ratio of relative weights, on a logarithmic scale that keeps its sign.
    pub(crate) fn size(&mut self, size: f64) {
        self.feature((SIZE_GAIN * size).asinh() as f32);
    }

    /// How closely two scaled weights agree. Exact agreement says much, and a network is slow to
    /// find it.
    pub(crate) fn gap(&mut self, a: f32, b: f32) {
        self.feature(((a - b).abs() + LEAST_GAP).ln());
    }

    /// A guess at the edge's scaled weight, which is a feature too. Guesses past the limit are only
    /// that.
    pub(crate) fn anchor(&mut self, scaled: f32) {
        self.feature(scaled);
        if let Some(slot) =
            self.anchors.last_mut().and_then(|row| row[..BLEND].get_mut(self.filled))
        {
            *slot = scaled;
            self.filled += 1;
        }
    }
}
