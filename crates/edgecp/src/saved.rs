//! The model file.

use std::any::Any;
use std::borrow::Cow;
use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use edgecp_baselines::Vanilla;
use edgecp_context::{Context, Learned};
use edgecp_graph::Graph;
use edgecp_latent::{FirstOrder, LatentBand};
use edgecp_method::{Calibrated, Calibration, Forecaster, Range};
use edgecp_store::{Destination, Envelope};
use serde::{Deserialize, Serialize};

use crate::model::Facts;
use crate::{Error, Model, Options};

/// Any change to what is stored, or to how a stored model answers, needs a new version and a
/// migration. `tests/fixtures` holds a model of each version with its answers.
const ENVELOPE: Envelope = Envelope { signature: *b"EDGECP\r\n", version: 1 };

/// The methods whose trained models are among [`Trained`].
pub(crate) const SAVABLE: [&str; 7] = [
    "context",
    "edge-cp",
    "edge-cp-paper",
    "edge-cp-converged",
    "edge-cp-fast",
    "vanilla",
    "no-model",
];

#[derive(Serialize, Deserialize)]
enum Trained<'a> {
    Context(Cow<'a, Learned>),
    LatentBand(Cow<'a, LatentBand>),
    FirstOrder(Cow<'a, FirstOrder>),
    Vanilla(Cow<'a, Vanilla>),
    Range(Cow<'a, Range>),
}

impl<'a> Trained<'a> {
    fn of(forecaster: &'a dyn Any) -> Option<Self> {
        fn borrowed<T: Any + Clone>(forecaster: &dyn Any) -> Option<Cow<'_, T>> {
            forecaster.downcast_ref().map(Cow::Borrowed)
        }
        let context =
            forecaster.downcast_ref().map(|context: &Context| Cow::Borrowed(context.learned()));
        (context.map(Self::Context))
            .or(borrowed(forecaster).map(Self::LatentBand))
            .or(borrowed(forecaster).map(Self::FirstOrder))
            .or(borrowed(forecaster).map(Self::Vanilla))
            .or(borrowed(forecaster).map(Self::Range))
    }

    fn restore(self, graph: &Arc<Graph>) -> Result<Box<dyn Forecaster>, Error> {
        Ok(match self {
            Self::Context(learned) => {
                Box::new(Context::restore(graph.clone(), learned.into_owned())?)
            }
            Self::LatentBand(model) => Box::new(model.into_owned()),
            Self::FirstOrder(model) => Box::new(model.into_owned()),
            Self::Vanilla(model) => Box::new(model.into_owned()),
            Self::Range(model) => Box::new(model.into_owned()),
        })
    }
}

type Stored = (String, edgecp_method::Alpha, Arc<Graph>, Facts, Calibration, Trained<'static>);

impl Options {
    /// Checks, before any training, that the method's models can be saved.
    pub fn savable(self) -> Result<Self, Error> {
        let name = self.method.name;
        if SAVABLE.contains(&name) { Ok(self) } else { Err(Error::NotSavable(name.into())) }
    }
}

impl Model {
    /// Writes the model to one self-contained file, whole or not at all. The file holds the graph,
    /// its attributes and its known weights, so it is as confidential as they are.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let Self { calibrated, facts, alpha, .. } = self;
        let trained =
            Trained::of(calibrated.forecaster()).ok_or(Error::NotSavable(self.method().into()))?;
        let stored =
            (self.method(), alpha, calibrated.graph(), facts, calibrated.calibration(), trained);
        let written =
            ENVELOPE.seal(&stored).and_then(|bytes| Ok(Destination::replace(&path, bytes)?));
        written.map_err(|source| Error::Save { path: path.as_ref().into(), source })
    }

    /// Reads a model that [`save`](Self::save) wrote.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let stored = File::open(&path).map_err(Into::into).and_then(|file| ENVELOPE.open(file));
        let model =
            stored.and_then(|stored| Self::restore(stored).or(Err(edgecp_store::Error::Damaged)));
        model.map_err(|source| Error::Load { path: path.as_ref().into(), source })
    }

    fn restore((name, alpha, graph, facts, calibration, trained): Stored) -> Result<Self, Error> {
        graph.validate()?;
        let within = |blank: &edgecp_graph::Blank| {
            graph.ends().get(blank.edge as usize) == Some(&graph.kind().arrange(blank.ends))
        };
        let sound = facts.is_blank.len() == graph.edge_count()
            && facts.gaps.len() == graph.edge_attributes().len()
            && facts.blanks.iter().all(within);
        edgecp_method::Error::unless(sound, "blanks")?;
        let forecaster = trained.restore(&graph)?;
        let calibrated = Calibrated::from_parts(graph, forecaster, calibration)?;
        Ok(Self { method: crate::method(&name)?, calibrated, facts, alpha })
    }
}
