//! Finished runs, kept so that a killed reproduction continues.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use edgecp::WeightedGraph;
use edgecp_store::{Destination, Envelope};
use serde::Serialize;
use serde::de::DeserializeOwned;

const ENVELOPE: Envelope = Envelope { signature: *b"EDGECPrn", version: 1 };

pub struct Cache {
    folder: PathBuf,
    /// A fingerprint of this program, which holds every setting that is not a flag.
    build: u64,
}

fn fingerprint(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// A fingerprint of a graph's edges and weights.
pub fn of_data(data: &WeightedGraph) -> u64 {
    let weights: Vec<_> = data.weights().iter().map(|weight| weight.to_bits()).collect();
    fingerprint((data.graph().ends(), weights))
}

impl Cache {
    pub fn open(out: &Path) -> Result<Self> {
        let folder = out.join("cache");
        fs::create_dir_all(&folder)
            .with_context(|| format!("cannot write to {}", out.display()))?;
        Ok(Self { folder, build: fingerprint(fs::read(std::env::current_exe()?)?) })
    }

    /// The value that this build stored under `key`, or else the one that `compute` makes. The
    /// flag says whether it was stored.
    pub fn get_or<T: Serialize + DeserializeOwned>(
        &self,
        key: &str,
        compute: impl FnOnce() -> Result<T>,
    ) -> Result<(T, bool)> {
        // Another build's entry has the same path, and so is replaced rather than left to pile up.
        let path = self.folder.join(format!("{:016x}.bin", fingerprint(key)));
        let stored =
            File::open(&path).ok().and_then(|file| ENVELOPE.open::<(u64, String, T)>(file).ok());
        if let Some((.., value)) =
            stored.filter(|(build, own, _)| *build == self.build && own == key)
        {
            return Ok((value, true));
        }
        let value = compute()?;
        Destination::replace(&path, ENVELOPE.seal(&(self.build, key, &value))?)?;
        Ok((value, false))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_entry_of_this_build_and_key_is_used() -> Result<()> {
        let folder = tempfile::tempdir()?;
        let cache = |build| Cache { folder: folder.path().into(), build };
        assert_eq!(cache(1).get_or("a", || Ok(1))?, (1, false));
        assert_eq!(cache(1).get_or("a", || Ok(2))?, (1, true));
        assert_eq!(cache(2).get_or("a", || Ok(3))?, (3, false));

        let path = fs::read_dir(&folder)?.next().context("no entry")??.path();
        let mut bytes = fs::read(&path)?;
        bytes.last_mut().into_iter().for_each(|byte| *byte ^= 1);
        fs::write(&path, bytes)?;
        assert_eq!(cache(2).get_or("a", || Ok(4))?, (4, false));
        assert_eq!(cache(2).get_or("b", || Ok(5))?, (5, false));
        Ok(())
    }

    #[test]
    fn one_weight_changes_the_datas_fingerprint() {
        let of = |weight| {
            of_data(
                &WeightedGraph::from_edges(edgecp::Kind::Undirected, [("a", "b", Some(weight))])
                    .unwrap(),
            )
        };
        assert_eq!(of(1.0), of(1.0));
        assert_ne!(of(1.0), of(1.5));
    }
}
