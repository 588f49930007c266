//! Replacing a file in one step.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// As many links as Linux follows before it takes them for a loop.
const MOST_LINKS: usize = 40;

/// A path that could be written when it was checked.
#[derive(Debug, Clone)]
pub struct Destination {
    path: PathBuf,
    /// A pipe, a device or a file that the process already has open is added to, not replaced.
    is_stream: bool,
    /// The Unix permissions of what the content was made from.
    source_permissions: Option<u32>,
}

impl Destination {
    /// Checks that the path can be written, and changes nothing.
    pub fn new(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = follow_links(path.as_ref())?;
        let is_stream = match fs::metadata(&path) {
            Ok(found) if found.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
            Ok(found) if !found.is_file() || is_open_file(&path) => true,
            Ok(_) => OpenOptions::new().append(true).open(&path).map(|_| false)?,
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            Err(_) if path.to_string_lossy().ends_with(std::path::is_separator) => {
                return Err(io::ErrorKind::IsADirectory.into());
            }
            Err(_) => false,
        };
        let destination = Self { path, is_stream, source_permissions: None };
        if !is_stream {
            // The error of a temporary file would name it, which would only confuse.
            destination.draft().map_err(|error| error.kind())?;
        }
        Ok(destination)
    }

    /// The same, for a file that nobody may read who could not read one with these Unix permissions.
    pub fn no_more_readable_than(self, permissions: Option<u32>) -> Self {
        Self { source_permissions: permissions, ..self }
    }

    /// Writes the content beside the file, and then moves it into place.
    pub fn write(&self, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let fill = |file: &File| {
            let mut writer = BufWriter::with_capacity(1 << 16, file);
            content(&mut writer)?;
            writer.flush()
        };
        if self.is_stream {
            return fill(&OpenOptions::new().append(true).open(&self.path)?);
        }
        let draft = self.draft()?;
        fill(draft.as_file())?;
        draft.as_file().sync_data()?;
        draft.persist(&self.path)?;
        Ok(())
    }

    /// Checks a path and writes bytes to it.
    pub fn replace(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> io::Result<()> {
        Self::new(path)?.write(|writer| writer.write_all(bytes.as_ref()))
    }

    /// A new file beside the path.
    fn draft(&self) -> io::Result<NamedTempFile> {
        let folder = self.path.parent().unwrap_or(Path::new("."));
        tempfile::Builder::new().prefix(".edgecp-").make_in(folder, |path| self.create(path))
    }

    /// Creates a file with the permissions of the one that it will replace, or else the usual ones.
    #[cfg(unix)]
    fn create(&self, path: &Path) -> io::Result<File> {
        use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt};
        const USUAL: u32 = 0o666;
        // For the group and for others: the bit that lets them read, and all of their bits.
        const CLASSES: [(u32, u32); 2] = [(0o040, 0o070), (0o004, 0o007)];

        let source = self.source_permissions.unwrap_or(USUAL);
        let barred = CLASSES.iter().filter(|(read, _)| source & read == 0).map(|(_, all)| all);
        let old = fs::metadata(&self.path).map(|old| old.mode()).ok();
        let mode = old.unwrap_or(USUAL) & !barred.sum::<u32>();
        let file = OpenOptions::new().write(true).create_new(true).mode(mode).open(path)?;
        if old.is_some() {
            // The umask is for new files.
            file.set_permissions(fs::Permissions::from_mode(mode))?;
        }
        Ok(file)
    }

    #[cfg(not(unix))]
    fn create(&self, path: &Path) -> io::Result<File> {
        File::create_new(path)
    }
}

/// Where a path leads, whether or not anything is there. Writing there keeps the links as they are.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        match fs::read_link(&path) {
            Ok(target) if !is_open_file(&path) => path.set_file_name(target),
            _ => break,
        }
    }
    Ok(path)
}

/// Whether a path names one of a process's open files, as `/dev/stdout` comes to.
fn is_open_file(path: &Path) -> bool {
    let folder = path.parent().and_then(|folder| fs::canonicalize(folder).ok()).unwrap_or_default();
    folder.ends_with("fd") && (folder.starts_with("/proc") || folder.starts_with("/dev"))
}
