//! Replacing a file in one step.

use std::fs::{self, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// A path that could be written when it was checked.
#[derive(Debug, Clone)]
pub struct Destination {
    path: PathBuf,
    /// A pipe or a device is written to, since it cannot be replaced.
    is_stream: bool,
}

impl Destination {
    /// Checks that the path can be written, and changes nothing.
    pub fn new(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        let destination = match fs::metadata(path) {
            Ok(found) if found.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
            Ok(found) if !found.is_file() => {
                return Ok(Self { path: path.into(), is_stream: true });
            }
            Ok(_) => {
                OpenOptions::new().append(true).open(path)?;
                // Through any link, so that the link stays one.
                Self { path: fs::canonicalize(path)?, is_stream: false }
            }
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            Err(_) if path.to_string_lossy().ends_with(std::path::is_separator) => {
                return Err(io::ErrorKind::IsADirectory.into());
            }
            Err(_) => Self { path: std::path::absolute(path)?, is_stream: false },
        };
        // The error of a temporary file would name it, which would only confuse.
        destination.draft().map_err(|error| error.kind())?;
        Ok(destination)
    }

    /// Writes the content beside the file, and then moves it into place.
    pub fn write(&self, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let fill = |file: &fs::File| {
            let mut writer = BufWriter::with_capacity(1 << 16, file);
            content(&mut writer)?;
            writer.flush()
        };
        if self.is_stream {
            return fill(&OpenOptions::new().write(true).open(&self.path)?);
        }
        let draft = self.draft()?;
        if let Ok(old) = fs::metadata(&self.path) {
            draft.as_file().set_permissions(old.permissions())?;
        }
        fill(draft.as_file())?;
        draft.as_file().sync_data()?;
        draft.persist(&self.path)?;
        Ok(())
    }

    /// Checks a path and writes bytes to it.
    pub fn replace(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> io::Result<()> {
        Self::new(path)?.write(|writer| writer.write_all(bytes.as_ref()))
    }

    /// A new file with the usual permissions, which a temporary one would not have.
    fn draft(&self) -> io::Result<NamedTempFile> {
        let folder = self.path.parent().unwrap_or(Path::new("."));
        tempfile::Builder::new()
            .prefix(".edgecp-")
            .make_in(folder, |path| fs::File::create_new(path))
    }
}
