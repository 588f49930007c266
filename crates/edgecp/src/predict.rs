//! A model's answers.

use edgecp_graph::{Blank, Question, Questions};
use edgecp_method::{Asks, Calibrated, Decision, Guarantee, Reply};
use edgecp_read::Pairs;
use rayon::prelude::*;

use crate::screen::{LEAST_QUESTIONS, LeftOut, refuse_fitted};
use crate::{Answer, Basis, Decided, Error, Model, Tense, asking};

/// Pairs that are answered together. More would take more memory, and fewer would share less of the graph in cache.
const BATCH: usize = 1 << 20;

/// Answers, and a decision for each if any was asked for.
type Answered<'a> = (Vec<Answer<'a>>, Vec<Decision>);

impl Model {
    /// An answer for each row that had no weight, in the rows' order.
    pub fn predict_blanks(&self) -> Result<Vec<Answer<'_>>, Error> {
        Ok(self.answer_blanks(&Asks::default())?.0)
    }

    /// An answer for each pair, in order, from whatever is known of it. No pair changes another's answer,
    /// unless together they show that a column gives known weights away; see [`caveats_for`](Self::caveats_for).
    ///
    /// The first pair with a new node, the first without its reverse edge or an attribute, and the first forecast
    /// or gap in time each train further networks, unless the model has been saved.
    pub fn predict<'a>(&self, pairs: &'a Pairs) -> Result<Vec<Answer<'a>>, Error> {
        Ok(self.answer_pairs(pairs, &Asks::default())?.0)
    }

    /// Answers the blank rows if `with_blanks`, and then the pairs, with its [decisions](crate::Options::decisions).
    /// A selection is made among all of those answers.
    pub fn decide<'a>(&'a self, with_blanks: bool, pairs: &'a Pairs) -> Result<Decided<'a>, Error> {
        let asked = &self.options.decisions;
        let (mut answers, mut decisions) =
            if with_blanks { self.answer_blanks(&asked.asks)? } else { Default::default() };
        let (more_answers, more_decisions) = self.answer_pairs(pairs, &asked.asks)?;
        // Appending to nothing would copy them all.
        if answers.is_empty() {
            answers = more_answers;
        } else {
            answers.extend(more_answers);
        }
        decisions.extend(more_decisions);
        Ok(asked.join(answers, &decisions))
    }

    pub(crate) fn blank_questions(&self, blanks: &[Blank]) -> Questions {
        let observations: Vec<_> = blanks.iter().map(|blank| blank.edge).collect();
        asking::about_observations(self.data.graph(), &observations, self.graph())
    }

    fn answer_blanks(&self, asks: &Asks) -> Result<Answered<'_>, Error> {
        let (graph, blanks) = (self.data.graph(), self.blanks());
        // In the graph's order, where one edge's neighbours are still in cache for the next.
        let mut order: Vec<_> = (0..blanks.len()).collect();
        order.par_sort_unstable_by_key(|&row| blanks[row].edge);
        let sorted: Vec<_> = order.iter().map(|&row| blanks[row]).collect();
        let mut replies = self.replies(&self.blank_questions(&sorted).to_vec(), asks)?;
        let mut places = vec![0; order.len()];
        order.iter().enumerate().for_each(|(place, &row)| places[row] = place);
        let answer = |(blank, &place): (&Blank, &usize)| {
            let time = graph.timeline().map(|timeline| timeline.time(graph.time_of(blank.edge)));
            Answer::new(blank.ends.map(|end| graph.id(end)), time, &replies[place], Basis::Blank)
        };
        let answers = blanks.par_iter().zip(&places).map(answer).collect();
        Ok((
            answers,
            places
                .into_iter()
                .filter_map(|place| replies[place].decision.take().map(|own| *own))
                .collect(),
        ))
    }

    /// A question for each pair.
    pub(crate) fn questions_about(&self, pairs: &Pairs) -> Result<Questions, Error> {
        self.refuse_second_times(pairs)?;
        Ok(asking::questions(self.graph(), pairs, &self.giveaways_in(pairs)?.names))
    }

    /// A method that knows no time would take an edge at another time for the edge itself.
    pub(crate) fn refuse_second_times(&self, pairs: &Pairs) -> Result<(), Error> {
        let Some(timeline) = self.timeline().filter(|_| self.graph().timeline().is_none()) else {
            return Ok(());
        };
        // For such a method the time is the last attribute.
        let is_second = |question: Question| match (question.edge, question.attributes.last()) {
            (Some(edge), Some(&time)) => time != timeline.times()[edge as usize],
            _ => false,
        };
        if asking::questions(self.graph(), pairs, &[]).iter().any(is_second) {
            return Err(Error::OneRowForEachPair(self.method()));
        }
        Ok(())
    }

    fn answer_pairs<'a>(&self, pairs: &'a Pairs, asks: &Asks) -> Result<Answered<'a>, Error> {
        if self.data.blanks().is_empty() && pairs.ids.len() >= LEAST_QUESTIONS {
            refuse_fitted(&self.seen, pairs, &self.options)?;
        }
        let questions = self.questions_about(pairs)?;
        let mut remaining = questions.iter();
        let (mut answers, mut decisions) = (Vec::with_capacity(questions.len()), Vec::new());
        for ids in pairs.ids.chunks(BATCH) {
            let batch: Vec<_> = remaining.by_ref().take(BATCH).collect();
            let replies = self.replies(&batch, asks)?;
            let asked = ids.par_iter().zip(&batch).zip(&replies);
            answers.par_extend(
                asked.map(|((ids, question), reply)| self.answer(ids, question, reply)),
            );
            decisions
                .extend(replies.into_iter().filter_map(|reply| reply.decision.map(|own| *own)));
        }
        Ok((answers, decisions))
    }

    /// A pair's guarantee is exact only if it is one of the graph's blanks, as that was listed.
    fn answer<'a>(&self, ids: &'a [String; 2], question: &Question, reply: &Reply) -> Answer<'a> {
        let basis = self.basis(question);
        let time = self.graph().timeline().map(|timeline| timeline.time(question.time));
        let mut answer = Answer::new(ids.each_ref().map(String::as_str), time, reply, basis);
        let is_own_blank = basis == Basis::Blank && self.is_as_listed(question);
        if answer.guarantee == Guarantee::Exact && !is_own_blank {
            answer.guarantee = Guarantee::Approximate;
        }
        answer
    }

    fn replies(&self, questions: &[Question], asks: &Asks) -> Result<Vec<Reply>, Error> {
        self.refuse_missing_predictions(questions)?;
        let alpha = self.options.settings().alpha;
        self.by_tense(questions, |part, own, _| part.replies(own, alpha, asks))
    }

    /// A value for each question, which `read` gets from the part for its tense. That is given the part's own
    /// questions, and their positions among all.
    pub(crate) fn by_tense<T>(
        &self,
        questions: &[Question],
        read: impl Fn(
            &Calibrated,
            &[Question],
            &mut dyn Iterator<Item = usize>,
        ) -> Result<Vec<T>, edgecp_method::Error>,
    ) -> Result<Vec<T>, Error> {
        let Some(timeline) = self.graph().timeline() else {
            return Ok(read(&self.part(Tense::Within)?, questions, &mut (0..questions.len()))?);
        };
        if let Some(odd) =
            questions.iter().find(|question| !timeline.clock().position(question.time).is_finite())
        {
            return Err(Error::BadTime(timeline.time(odd.time).to_string()));
        }
        let tense_of = |at: usize| Tense::of(questions[at].time, &self.seen);
        let mut found = Vec::new();
        for tense in Tense::BOTH {
            let mut places = (0..questions.len()).filter(|&at| tense_of(at) == tense);
            let own: Vec<_> = places.clone().map(|at| questions[at]).collect();
            let values = if own.is_empty() {
                Vec::new()
            } else {
                read(&self.part(tense)?, &own, &mut places)?
            };
            found.push(values.into_iter());
        }
        Ok((0..questions.len()).filter_map(|at| found[tense_of(at) as usize].next()).collect())
    }

    /// The method that leaves the user's predictions as they are needs one for each question.
    pub(crate) fn refuse_missing_predictions(&self, questions: &[Question]) -> Result<(), Error> {
        let Some(at) = self
            .graph()
            .prediction_column()
            .filter(|_| self.method() == edgecp_context::GIVEN.name)
        else {
            return Ok(());
        };
        match questions.iter().filter(|question| question.attributes[at].is_nan()).count() {
            0 => Ok(()),
            count => Err(Error::MissingPredictions {
                column: self.graph().edge_attributes()[at].name().into(),
                count,
            }),
        }
    }

    /// The columns that some pairs show to give weights away, if no blanks could show it when fitting.
    pub(crate) fn giveaways_in(&self, pairs: &Pairs) -> Result<LeftOut, Error> {
        let is_open = self.data.blanks().is_empty() && !self.attributes().is_empty();
        if !is_open || pairs.ids.len() < LEAST_QUESTIONS {
            return Ok(LeftOut::default());
        }
        LeftOut::of(&self.seen, pairs)
    }

    /// Whether a question is an edge, with that edge's own attributes.
    fn is_as_listed(&self, question: &Question) -> bool {
        let mut columns = self.graph().edge_attributes().iter().zip(question.attributes);
        question.edge.is_some_and(|edge| {
            columns
                .all(|(column, value)| value.is_nan() || column.values()[edge as usize] == *value)
        })
    }

    fn basis(&self, question: &Question) -> Basis {
        let graph = self.data.graph();
        let observation = if self.graph().timeline().is_some() {
            graph.observation(question.ends, question.time)
        } else {
            question.edge
        };
        match observation {
            Some(at) if self.is_blank[at as usize] => Basis::Blank,
            Some(_) => Basis::Known,
            None if question.ends.iter().any(|&end| end as usize >= graph.node_count()) => {
                Basis::UnseenNode
            }
            None if graph.timeline().is_some() && graph.edge(question.ends).is_some() => {
                Basis::NewTime
            }
            None => Basis::NewPair,
        }
    }
}
