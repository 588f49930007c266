//! What the networks need of whatever describes their questions.

use std::fmt::Debug;
use std::sync::Arc;

use edgecp_graph::{Generator, Graph, Question, Questions};
use edgecp_method::{Arrays, Error, Progress, View};

use crate::describe::Rows;
use crate::head::QUANTILES;
use crate::lesson::Lesson;
use crate::transform::Transform;

/// Describes questions about one graph from the weights that it knows, and never from a question's own.
pub(crate) trait Describe: Debug + Send + Sync {
    fn graph(&self) -> &Arc<Graph>;

    fn transform(&self) -> &Transform;

    /// The scaled weight of each observation that may be trained on, and NaN for every other.
    fn targets(&self) -> &[f32];

    /// Appends a question's row. The question itself lacks the attributes that the view hides.
    fn describe(&self, question: &Question, view: View, rows: &mut Rows);

    /// A row for each question.
    fn describe_all(&self, questions: &[Question], view: View) -> Result<Rows, Error> {
        let mut rows = Rows::for_questions(questions.len());
        for question in questions {
            Error::unless(question.fits(self.graph()), "questions and graph")?;
            self.describe(question, view, &mut rows);
        }
        Ok(rows)
    }

    /// The same without the weights of some observations, unless training should not hide any.
    fn without(
        &self,
        observations: &[u32],
        progress: &Progress,
    ) -> Result<Option<Box<dyn Describe>>, Error>;

    fn put(&self, arrays: &mut Arrays);

    /// Whether its questions are later than every known weight.
    fn is_forecast(&self) -> bool {
        false
    }

    /// Takes in every known weight, if it describes forecasts.
    fn observe(&mut self, _weights: &[f64], _progress: &Progress) -> Result<(), Error> {
        Ok(())
    }

    /// A view in which to describe an observation for a lesson.
    fn draw_view(&self, lesson: Lesson, _observation: u32, random: &mut Generator) -> View {
        lesson.draw_view(self.graph(), random)
    }

    /// The networks' quantiles for a question, with what they cannot have learned. `blend` is its linear estimate.
    fn hedged(
        &self,
        _question: &Question,
        quantiles: [f32; QUANTILES],
        _blend: f32,
    ) -> [f32; QUANTILES] {
        quantiles
    }

    /// The share of the usual epochs that its networks train for.
    fn epoch_share(&self) -> f32 {
        1.0
    }

    /// The number of features in a lesson's descriptions.
    fn feature_count(&self, lesson: Lesson) -> usize {
        let mut rows = Rows::default();
        let first = Questions::about_edges(self.graph(), &[0]);
        for question in first.to_vec().iter().filter(|question| question.fits(self.graph())) {
            self.describe(question, lesson.typical_view(), &mut rows);
        }
        rows.width()
    }
}
