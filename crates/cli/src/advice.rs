//! The library's remedies, as flags.

use edgecp::Remedy;

/// What to add to an error's message, which is nothing if no flag can settle it.
pub(crate) fn after(error: &anyhow::Error) -> String {
    let remedies = match error.downcast_ref::<edgecp::read::Error>() {
        Some(error) => error.problem.remedies(),
        None => error.downcast_ref().map(edgecp::Error::remedies).unwrap_or_default(),
    };
    if remedies.is_empty() {
        return String::new();
    }
    format!("; pass {}", remedies.iter().map(as_flag).collect::<Vec<_>>().join(", or "))
}

fn as_flag(remedy: &Remedy) -> String {
    let flag = format!("--{}", remedy.setting.replace('_', "-"));
    let values: Vec<_> = remedy.values.iter().map(|value| for_shell(value)).collect();
    match &values[..] {
        [] => format!("{flag} {}", remedy.purpose),
        [one, other] => format!("{flag} {one} or {flag} {other} {}", remedy.purpose),
        _ => format!("{flag} {} {}", values.join("|"), remedy.purpose),
    }
}

/// A value that can be pasted into a shell.
fn for_shell(value: &str) -> String {
    if value.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c)) {
        return value.into();
    }
    format!("'{}'", value.escape_debug().to_string().replace("\\'", "'\\''"))
}
