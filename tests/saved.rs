//! Saved models.

use std::fs;

use edgecp::{Answer, Error, METHODS, Model, Options, Pairs, ReadOptions, Source};
use edgecp_synthetic::Shape;
use rand::RngExt;

use crate::{bounds, coverage, every_fifth, fit, fixture, mean_width};

fn reloaded(model: &Model) -> Result<Model, Error> {
    Model::from_bytes(&model.to_bytes()?)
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
                assert!(!loaded.was_refitted());
                assert_eq!(loaded.predict_blanks().unwrap(), model.predict_blanks().unwrap());
                assert_eq!(loaded.predict(&pairs).unwrap(), model.predict(&pairs).unwrap());
                assert!(loaded.to_bytes().unwrap() == model.to_bytes().unwrap());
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

/// The format 1 models that keep their answers. Like all fixtures of a released format, they are never
/// made again.
const KEPT: [&str; 9] = [
    "constant-context",
    "edge-cp",
    "edge-cp-paper",
    "edge-cp-converged",
    "edge-cp-fast",
    "vanilla",
    "no-model",
    "bipartite-edge-cp",
    "blank-nodes-edge-cp",
];

fn load(name: &str) -> Model {
    Model::load(fixture(&format!("{name}.edgecp"))).unwrap()
}

/// The ids, and `[lower, prediction, upper]`, of each answer in a file.
fn stored_answers(name: &str) -> Option<Vec<([String; 2], [f64; 3])>> {
    let text = fs::read_to_string(fixture(name)).ok()?;
    let answer = |line: &str| {
        let cells: Vec<_> = line.split(',').collect();
        ([0, 1].map(|at| cells[at].to_owned()), [3, 2, 4].map(|at| cells[at].parse().unwrap()))
    };
    Some(text.lines().skip(1).map(answer).collect())
}

#[track_caller]
fn assert_as_stored(found: &[Answer], stored: &[([String; 2], [f64; 3])], name: &str) {
    assert_eq!(found.len(), stored.len(), "{name}");
    for ((answer, found), (ids, stored)) in found.iter().zip(bounds(found)).zip(stored) {
        // Processors with other vector instructions round differently.
        let is_close = |at: usize| (found[at] - stored[at]).abs() < 2e-3 * (1.0 + stored[at].abs());
        assert_eq!([answer.source, answer.target], *ids, "{name}");
        assert!((0..3).all(is_close), "{name}: {answer:?}, and not {stored:?}");
    }
}

#[test]
fn the_papers_methods_keep_their_format_1_answers_also_when_saved_again() {
    for name in KEPT.map(|name| format!("format-1/{name}")) {
        for model in [load(&name), reloaded(&load(&name)).unwrap()] {
            assert!(!model.was_refitted());
            let blanks = stored_answers(&format!("{name}.blanks.csv")).unwrap();
            assert_as_stored(&model.predict_blanks().unwrap(), &blanks, &name);
            if let Some(stored) = stored_answers(&format!("{name}.pairs.csv")) {
                let source = Source::from_path(fixture("format-1/pairs.csv")).unwrap();
                let pairs = model.read_pairs(&source, &ReadOptions::default()).unwrap();
                assert_as_stored(&model.predict(&pairs).unwrap(), &stored, &name);
            }
            if let Some(stored) = stored_answers(&format!("{name}.alpha-0.2.csv"))
                // Format 1 gave it the shortest range at each level, and those are not nested.
                && model.method() != "no-model"
            {
                let model = model.with_alpha(0.2).unwrap();
                assert_as_stored(&model.predict_blanks().unwrap(), &stored, &name);
            }
        }
    }
}

#[test]
fn a_format_1_context_is_fitted_again_from_the_weights_that_it_holds() {
    for name in ["context", "context-distances", "bipartite-context", "blank-nodes-context"] {
        let model = load(&format!("format-1/{name}"));
        let found = model.predict_blanks().unwrap();
        let stored = stored_answers(&format!("format-1/{name}.blanks.csv")).unwrap();
        assert!(model.was_refitted() && !reloaded(&model).unwrap().was_refitted(), "{name}");
        assert!(
            found
                .iter()
                .map(|a| [a.source, a.target])
                .eq(stored.iter().map(|(ids, _)| { ids.each_ref().map(String::as_str) }))
        );
        let old_widths = stored.iter().map(|(_, [lower, _, upper])| upper - lower);
        let old_width = old_widths.sum::<f64>() / stored.len() as f64;
        let moves =
            found.iter().zip(&stored).map(|(new, (_, old))| (new.prediction - old[1]).abs());
        // Few weights leave some edges open, such as the distances to a point that could be mirrored.
        let near = moves.filter(|&moved| moved <= 0.3 * old_width).count();
        assert!(3 * near >= 2 * stored.len(), "{name}");
        assert!(mean_width(&found) <= 2.0 * old_width, "{name}");
    }
}

/// If this fails, a stored `context` would now answer differently. Raise the number of its recipe, and
/// make the two `current` fixtures again as their README says.
#[test]
fn the_current_recipe_gives_the_answers_that_it_gave() {
    let model = load("current/context");
    assert!(!model.was_refitted());
    let stored = stored_answers("current/context.blanks.csv").unwrap();
    assert_as_stored(&model.predict_blanks().unwrap(), &stored, "context");
}

const HEADER: usize = 24;

/// Makes the checksum right again, so that damage reaches the decoder and the model.
fn resealed(mut bytes: Vec<u8>) -> Vec<u8> {
    let checksum = crc32fast::hash(&bytes[HEADER..]);
    bytes[HEADER - 4..HEADER].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

fn replaced(bytes: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let at = bytes.windows(old.len()).position(|window| window == old).unwrap();
    [&bytes[..at], new, &bytes[at + old.len()..]].concat()
}

#[test]
fn a_refusal_names_what_is_wrong() {
    let bytes = load("format-1/vanilla").to_bytes().unwrap();
    for (bytes, cause) in [
        (b"source,target,weight".to_vec(), "other kind of file"),
        (bytes[..bytes.len() - 1].to_vec(), "truncated"),
        ([&bytes[..], b"\n"].concat(), "further bytes"),
        (replaced(&bytes, b"\r\n\x02", b"\r\n\x07"), "format version 7"),
        (replaced(&bytes, b"vanilla", b"vanillb"), "checksum"),
        (resealed(replaced(&bytes, b"vanilla", b"vanillb")), "no method \"vanillb\""),
        (resealed(replaced(&bytes, b"embeddings", b"embeddingz")), "\"embeddings\""),
    ] {
        let Err(Error::Bytes(why)) = Model::from_bytes(&bytes) else {
            panic!("{cause}: not refused");
        };
        assert!(why.to_string().contains(cause), "{cause}: {why}");
    }
}

#[test]
fn a_forged_model_is_refused_or_answers_soundly() {
    const TRIES: usize = 60;
    /// Counts and positions lie within so many bytes of either end. The rest is mostly floats.
    const ENDS: usize = 4000;
    let pairs = "source,target,size,colour\nn1,n2,3,r\nn13,n13,4,g\nn5,stranger,5,x\n";
    let pairs = Source::from_reader("pairs", pairs.as_bytes()).unwrap();
    let mut random = edgecp_graph::generator(1, "forging");
    for name in ["format-1/edge-cp", "format-1/no-model", "current/context"] {
        let original = fs::read(fixture(&format!("{name}.edgecp"))).unwrap();
        let mut answered = 0;
        for _ in 0..TRIES {
            let mut bytes = original.clone();
            let len = bytes.len();
            let parts = [HEADER..ENDS, len - ENDS..len, HEADER..len];
            let part = parts[random.random_range(0..parts.len())].clone();
            bytes[random.random_range(part)] = random.random();
            let Ok(model) = Model::from_bytes(&resealed(bytes)) else {
                continue;
            };
            if let Ok(answers) = model.predict_blanks() {
                bounds(&answers);
                answered += 1;
            }
            if let Ok(pairs) = model.read_pairs(&pairs, &ReadOptions::default())
                && let Ok(answers) = model.predict(&pairs)
            {
                bounds(&answers);
            }
        }
        assert!((1..TRIES).contains(&answered), "{name}: {answered} of {TRIES} answered");
    }
}
