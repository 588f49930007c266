//! Opening inputs, and making sure that outputs can be written and are none of them.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use edgecp::{Format, Source, Table};
use edgecp_store::Destination;
use same_file::Handle;

fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn open(path: &Path) -> Result<Source> {
    if !is_stdin(path) {
        return Ok(Source::from_path(path)?);
    }
    Ok(Source::from_file("standard input", Handle::stdin()?.as_file())?)
}

/// A file that is to be written, or standard output.
pub struct Output {
    file: Option<(PathBuf, Destination)>,
    format: Format,
}

impl Output {
    /// Checks the output before any work is done. `None` and `-` are standard output.
    pub fn new(path: Option<&Path>, inputs: &[Option<&Path>]) -> Result<Self> {
        let inputs = inputs.iter().flatten();
        let streamed = inputs.clone().filter(|input| is_stdin(input)).count();
        ensure!(streamed <= 1, "only one input can come from standard input");
        let Some(path) = path.filter(|path| !is_stdin(path)) else {
            return Ok(Self { file: None, format: Format::Csv });
        };
        // Opening a pipe would wait for its other end, and only a regular file can be replaced.
        let handle = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
        if let Some(output) = handle(path) {
            for input in inputs {
                let handle = if is_stdin(input) { Handle::stdin().ok() } else { handle(input) };
                ensure!(
                    handle.as_ref() != Some(&output),
                    "{} is an input, and is not written over; choose another output",
                    path.display()
                );
            }
        }
        let destination = Destination::new(path).with_context(|| cannot_write(path))?;
        Ok(Self { file: Some((path.into(), destination)), format: Format::Csv })
    }

    /// The same for a table, in the format that the file's name asks for.
    pub fn for_table(self) -> Result<Self> {
        let format = self.file.as_ref().map_or(Ok(Format::Csv), |(path, _)| Format::of(path))?;
        Ok(Self { format, ..self })
    }

    /// Writes a table, as [`write`](Self::write) does anything.
    pub fn write_table(&self, permissions: Option<u32>, table: &Table) -> Result<()> {
        self.write(permissions, |out| self.format.write(table, out))
    }

    /// A file is no more readable than one with the `permissions` of the inputs.
    pub fn write(
        &self,
        permissions: Option<u32>,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        match &self.file {
            Some((path, destination)) => {
                let destination = destination.clone().no_more_readable_than(permissions);
                destination.write(content).with_context(|| cannot_write(path))
            }
            None => content(&mut io::stdout().lock()).context("cannot write to standard output"),
        }
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write to {}", path.display())
}
