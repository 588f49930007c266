//! Saved models.

use std::fs;
use std::path::Path;

use edgecp::{Error, METHODS, Model, Options, Pairs, ReadOptions, Source};
use edgecp_synthetic::Shape;
use proptest::prelude::*;

use crate::{bounds, coverage, every_fifth, fit};

fn reloaded(model: &Model) -> Result<Model, Error> {
    let file = tempfile::NamedTempFile::new().unwrap();
    model.save(&file)?;
    Model::load(&file)
}

#[test]
fn a_loaded_model_gives_the_same_answers() {
    let graph = Shape::Grid.generate(600, 6);
    let pairs: Pairs =
        graph.rows.iter().step_by(5).map(|row| (row.0.to_string(), row.1.to_string())).collect();
    for method in METHODS {
        let model = fit(&graph, method.name);
        match (reloaded(&model), Options::default().method(method.name).unwrap().savable()) {
            (Ok(loaded), Ok(_)) => {
                assert_eq!(loaded.predict(&pairs).unwrap(), model.predict_blanks().unwrap())
            }
            (Err(Error::NotSavable(_)), Err(Error::NotSavable(_))) => {
                assert!(!["context", "edge-cp"].contains(&method.name))
            }
            other => panic!("{}: {other:?}", method.name),
        }
    }
}

#[test]
fn another_alpha_needs_no_training() {
    let graph = Shape::PowerLaw.generate(15_000, 7);
    for method in ["context", "edge-cp"] {
        let model = fit(&graph, method);
        for alpha in [0.01, 0.1, 0.5] {
            let model = reloaded(&model).unwrap().with_alpha(alpha).unwrap();
            let coverage = coverage(&model.predict_blanks().unwrap(), &graph.truth(every_fifth));
            let error = edgecp_eval::coverage_error(
                alpha.try_into().unwrap(),
                model.calibration_size(),
                3000,
            );
            assert!(
                (coverage - (1.0 - alpha)).abs() < 3.5 * error,
                "{method} at {alpha}: {coverage}"
            );
        }
    }
}

fn fixture(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/format-1").join(name)).unwrap()
}

fn load(bytes: &[u8]) -> Result<Model, Error> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    Model::load(&file)
}

const FIXTURES: [&str; 3] = ["context", "context-distances", "edge-cp"];

/// These files are never made again: a model that a release saved must open in every later one.
#[test]
fn models_of_every_released_format_give_their_answers() {
    for name in FIXTURES {
        let model = load(&fixture(&format!("{name}.edgecp"))).unwrap();
        let text = String::from_utf8(fixture(&format!("{name}.blanks.csv"))).unwrap();
        let found = bounds(&model.predict_blanks().unwrap());
        assert_eq!(found.len(), text.lines().count() - 1);
        for ([lower, prediction, upper], line) in found.into_iter().zip(text.lines().skip(1)) {
            for (found, stored) in
                [prediction, lower, upper].into_iter().zip(line.split(',').skip(2))
            {
                assert!(
                    (found - stored.parse::<f64>().unwrap()).abs() < 2e-3 * (1.0 + found.abs()),
                    "{name}: {line}"
                );
            }
        }
    }
}

proptest! {
    /// The checksum is made right again, so that the damage reaches the decoder and the model.
    #[test]
    fn a_forged_model_is_refused_or_answers_soundly(
        name in prop::sample::select(&FIXTURES[..]),
        changes in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>(), 0..3usize), 1..4),
    ) {
        let mut bytes = fixture(&format!("{name}.edgecp"));
        let (header, payload) = bytes.split_at_mut(24);
        for (place, byte, part) in changes {
            // The counts and indices are near the ends, and the rest is mostly floats.
            let len = payload.len();
            payload[[place.index(4000), len - 1 - place.index(4000), place.index(len)][part]] = byte;
        }
        header[20..].copy_from_slice(&crc32fast::hash(payload).to_le_bytes());
        if let Ok(model) = load(&bytes).and_then(|model| model.with_alpha(0.2))
            && let Ok(answers) = model.predict_blanks()
        {
            bounds(&answers);
            let text = "source,target,size,colour\nn1,n2,3,r\nn13,n13,4,g\nn5,stranger,5,x\n";
            let pairs = model.read_pairs(&Source::from_reader("pairs", text.as_bytes()).unwrap(), &ReadOptions::default());
            pairs.iter().filter_map(|pairs| model.predict(pairs).ok()).for_each(|answers| drop(bounds(&answers)));
        }
    }
}
