//! The library's errors as exceptions, with their remedies as keywords.

use std::io;

use edgecp::Remedy;
use edgecp::read::Problem;
use pyo3::exceptions::{PyKeyboardInterrupt, PyValueError};
use pyo3::{PyErr, create_exception};

create_exception!(edgecp, Error, PyValueError, "The data or the settings allow no answer.");

/// The settings that are switches. Any other without listed values takes a column or a number.
const SWITCHES: [&str; 3] = ["directed", "bipartite", "matrix"];

/// The exception for an error. One of the file system is an `OSError` of its kind.
pub fn exception(error: impl Into<anyhow::Error>) -> PyErr {
    let error = error.into();
    let error = match error.downcast::<edgecp::read::Error>() {
        Ok(of_reading) => edgecp::Error::Read(of_reading).into(),
        Err(other) => other,
    };
    let own = error.downcast_ref::<edgecp::Error>();
    if own.is_some_and(edgecp::Error::is_cancelled) {
        return PyKeyboardInterrupt::new_err(());
    }
    let remedies: Vec<_> =
        own.map(edgecp::Error::remedies).unwrap_or_default().iter().map(as_keyword).collect();
    let advice =
        if remedies.is_empty() { String::new() } else { format!("; {}", remedies.join(", or ")) };
    let message = format!("{error:#}{advice}");

    let of_system = match own {
        Some(edgecp::Error::Read(edgecp::read::Error { problem: Problem::Io(cause), .. })) => {
            Some(cause)
        }
        Some(edgecp::Error::Load { source: edgecp::store::Error::Io(cause), .. }) => Some(cause),
        Some(edgecp::Error::Save { source: edgecp::store::Error::Io(cause), .. }) => Some(cause),
        _ => error.chain().find_map(|cause| cause.downcast_ref::<io::Error>()),
    };
    match of_system {
        Some(cause) => io::Error::new(cause.kind(), message).into(),
        None => Error::new_err(message),
    }
}

fn as_keyword(Remedy { setting, values, purpose, .. }: &Remedy) -> String {
    let literal = |value: &String| match (*setting, value.as_str()) {
        ("header", "yes") => "True".to_owned(),
        ("header", _) => "False".to_owned(),
        _ => format!("{value:?}"),
    };
    let values: Vec<_> = values.iter().map(literal).collect();
    match *setting {
        "model" => format!("call edgecp.load {purpose}"),
        _ if SWITCHES.contains(setting) => format!("pass {setting}=True {purpose}"),
        _ if values.is_empty() => format!("pass {setting}=... {purpose}"),
        _ => format!("pass {setting}={} {purpose}", values.join(" or ")),
    }
}
