//! Saving and loading models. `docs/model-format.md` specifies the file.

mod format_1;
mod format_2;
mod pack;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use edgecp_method::{Progress, Recipe};
use edgecp_store::{Destination, Envelope};

use crate::{Error, Model, Options};

const ENVELOPE: Envelope = Envelope { signature: *b"EDGECP\r\n", version: 2 };

/// The methods whose forecasters have one of the [`RECIPES`].
pub(crate) const SAVABLE: [&str; 8] = [
    "context",
    "given",
    "edge-cp",
    "edge-cp-paper",
    "edge-cp-converged",
    "edge-cp-fast",
    "vanilla",
    "no-model",
];

/// The trained parts that this release can answer with.
const RECIPES: [Recipe; 5] = [
    edgecp_context::Context::RECIPE,
    edgecp_latent::LatentBand::RECIPE,
    edgecp_latent::FirstOrder::RECIPE,
    edgecp_baselines::Vanilla::RECIPE,
    edgecp_method::Range::RECIPE,
];

impl Options {
    /// Checks, before any training, that the method's models can be saved.
    pub fn savable(self) -> Result<Self, Error> {
        let name = self.method.name;
        if SAVABLE.contains(&name) { Ok(self) } else { Err(Error::NotSavable(name.into())) }
    }
}

impl Model {
    /// The model as the bytes of its file. They hold the graph, its attributes and its known weights,
    /// and so are as confidential as those.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        ENVELOPE.seal(&pack::pack(self)?).map_err(Error::Bytes)
    }

    /// Writes the model to one self-contained file, whole or not at all. The file is no more readable
    /// than those from which the graph was read.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let bytes = self.to_bytes()?;
        let write = || {
            let destination = Destination::new(&path)?.no_more_readable_than(self.permissions());
            destination.write(|out| out.write_all(&bytes))
        };
        write().map_err(|error| Error::Save { path: path.as_ref().into(), source: error.into() })
    }

    /// Reads the bytes of a model that any release saved. If its trained part follows another recipe
    /// than this release's, it [is fitted again](Self::was_refitted) from the data that it holds.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        read(bytes, Progress::default())
    }

    /// Like [`from_bytes`](Self::from_bytes), reporting any fitting and all later work to `progress`.
    pub fn from_bytes_with_progress(bytes: &[u8], progress: Progress) -> Result<Self, Error> {
        read(bytes, progress)
    }

    /// Like [`from_bytes`](Self::from_bytes), for a file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load_with_progress(path, Progress::default())
    }

    /// Like [`load`](Self::load), reporting any fitting and all later work to `progress`.
    pub fn load_with_progress(path: impl AsRef<Path>, progress: Progress) -> Result<Self, Error> {
        let in_file = |source| Error::Load { path: path.as_ref().into(), source };
        let file = File::open(&path).map_err(|error| in_file(error.into()))?;
        let mut model = read(&file, progress).map_err(|error| match error {
            Error::Bytes(source) => in_file(source),
            other => other,
        })?;
        model.data.provenance_mut().permissions = edgecp_read::file_permissions(&file);
        Ok(model)
    }
}

fn read(reader: impl Read, progress: Progress) -> Result<Model, Error> {
    let payload = ENVELOPE.unseal(reader).map_err(Error::Bytes)?;
    let stored = match payload.version {
        1 => payload.decode().and_then(format_1::migrate),
        2 => payload.decode(),
        other => Err(edgecp_store::Error::Older(other)),
    };
    pack::unpack(stored.map_err(Error::Bytes)?, progress)
}

fn malformed(why: impl ToString) -> edgecp_store::Error {
    edgecp_store::Error::Malformed(why.to_string())
}
