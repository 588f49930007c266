//! Loads any payload as a model, and answers with it.

#![no_main]

use edgecp::{Model, Pairs};

/// Where the envelope has the payload's length and its checksum, and where the payload starts.
const LENGTH: usize = 12;
const CHECKSUM: usize = 20;
const PAYLOAD: usize = 24;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(payload) = bytes.get(PAYLOAD..) else {
        return;
    };
    let mut sealed = bytes.to_vec();
    sealed[LENGTH..CHECKSUM].copy_from_slice(&(payload.len() as u64).to_le_bytes());
    sealed[CHECKSUM..PAYLOAD].copy_from_slice(&crc32fast::hash(payload).to_le_bytes());
    let Ok(model) = Model::from_bytes(&sealed) else {
        return;
    };
    let pairs: Pairs = [("n1", "n2"), ("n5", "stranger")].into_iter().collect();
    for answer in [model.predict_blanks(), model.predict(&pairs)].into_iter().flatten().flatten() {
        assert!(answer.lower <= answer.prediction && answer.prediction <= answer.upper);
    }
});
