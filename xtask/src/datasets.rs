//! The paper's datasets, and the formats in which they are published.

use std::fs;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use edgecp::{Kind, ReadOptions, Repeats, Source, WeightedGraph, read_edges};
use serde::Deserialize;

use crate::in_project;

/// No published file, packed or not, comes near this.
pub const MOST_BYTES: u64 = 256 << 20;

/// One entry of `datasets/manifest.json`.
#[derive(Debug, Clone, Deserialize)]
pub struct Dataset {
    pub name: String,
    pub file: String,
    pub nodes: usize,
    pub rows: usize,
    /// Absent where it is not known whether the file lists any pair twice.
    pub edges: Option<usize>,
    /// Absent for a bundled dataset.
    pub url: Option<String>,
}

/// The named datasets, or all of them.
pub fn chosen(names: &[String]) -> Result<Vec<Dataset>> {
    let mut all: Vec<Dataset> =
        serde_json::from_slice(&fs::read(in_project("datasets/manifest.json"))?)?;
    let is = |dataset: &Dataset, name: &String| dataset.name.eq_ignore_ascii_case(name.trim());
    if let Some(name) = names.iter().find(|name| !all.iter().any(|dataset| is(dataset, name))) {
        let valid: Vec<_> = all.iter().map(|dataset| dataset.name.as_str()).collect();
        bail!("there is no dataset {name:?}; the datasets are {}", valid.join(", "));
    }
    all.retain(|dataset| names.is_empty() || names.iter().any(|name| is(dataset, name)));
    Ok(all)
}

impl Dataset {
    /// Where the file is, or would be.
    pub fn path(&self, data_dir: Option<&Path>) -> PathBuf {
        match (&self.url, data_dir) {
            (None, _) => in_project("datasets"),
            (Some(_), None) => in_project("datasets/downloads"),
            (Some(_), Some(folder)) => folder.into(),
        }
        .join(&self.file)
    }

    /// The graph, unless it has yet to be downloaded.
    pub fn load(&self, data_dir: Option<&Path>) -> Result<Option<WeightedGraph>> {
        let path = self.path(data_dir);
        if self.url.is_some() && !path.exists() {
            return Ok(None);
        }
        let load = || self.parse(&fs::read(&path)?);
        load().map(Some).with_context(|| format!("cannot use {}", path.display()))
    }

    /// The graph in a file's bytes, if it has the manifest's counts.
    pub fn parse(&self, bytes: &[u8]) -> Result<WeightedGraph> {
        let text = if self.file.ends_with(".zip") { &tu_dataset_rows(bytes)? } else { bytes };
        let mut options = ReadOptions::default();
        options.kind = Some(Kind::Undirected);
        options.combine = if self.edges.is_some() { Repeats::Refuse } else { Repeats::Mean };
        let (data, _) = read_edges(Source::from_reader(&self.file, text)?, None, &options)?;
        let graph = data.graph();
        let found = [graph.node_count(), data.row_count(), graph.edge_count(), data.blanks().len()];
        let expected = [self.nodes, self.rows, self.edges.unwrap_or(graph.edge_count()), 0];
        ensure!(
            found == expected,
            "it has {found:?} nodes, rows, edges and blanks, where {} has {expected:?}",
            self.name
        );
        Ok(data)
    }
}

/// An edge list from TUDataset's format, which keeps the pairs and their weights in two files.
fn tu_dataset_rows(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes))?;
    let mut member = |ending: &str| -> Result<String> {
        for index in 0..archive.len() {
            let file = archive.by_index(index)?;
            if file.name_raw().ends_with(ending.as_bytes())
                && !file.name_raw().starts_with(b"__MACOSX")
            {
                return Ok(std::io::read_to_string(file.take(MOST_BYTES))?);
            }
        }
        bail!("the archive has no *{ending}")
    };
    let (pairs, weights) = (member("_A.txt")?, member("_edge_attributes.txt")?);
    ensure!(
        pairs.lines().count() == weights.lines().count(),
        "the archive has not one weight for each pair"
    );
    let rows =
        pairs.lines().zip(weights.lines()).flat_map(|(pair, weight)| [pair, ",", weight, "\n"]);
    Ok(rows.collect::<String>().into_bytes())
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn bundled_datasets_have_the_manifests_counts() -> Result<()> {
        for dataset in chosen(&["cond-mat".into(), "Astro-PH".into()])? {
            assert_eq!(dataset.load(None)?.map(|data| data.graph().edge_count()), dataset.edges);
        }
        Ok(())
    }

    #[test]
    fn a_wrong_name_lists_the_right_ones() {
        let error = chosen(&["condmat".into()]).unwrap_err().to_string();
        assert!(error.ends_with("hs-pi, cond-mat, astro-ph, bzr-md"), "{error}");
    }

    #[test]
    fn a_tu_dataset_pair_listed_twice_is_one_edge() -> Result<()> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, text) in [
            ("X//X_A.txt", "1, 2\n2, 1\n2, 3\n3, 2\n"),
            ("X//X_edge_attributes.txt", "1.5\n1.5\n2.0\n2.0\n"),
        ] {
            zip.start_file(name, zip::write::SimpleFileOptions::default())?;
            zip.write_all(text.as_bytes())?;
        }
        let dataset = Dataset {
            name: "x".into(),
            file: "X.zip".into(),
            nodes: 3,
            rows: 4,
            edges: Some(2),
            url: None,
        };
        assert_eq!(dataset.parse(&zip.finish()?.into_inner())?.weights(), [1.5, 2.0]);
        Ok(())
    }
}
