//! The command, as a user runs it.

mod answers;
mod decisions;
mod files;
mod outputs;
#[cfg(unix)]
mod tour;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

/// A folder with `edges.csv`, in which every seventh weight of 300 is blank.
struct Folder(TempDir);

struct Outcome {
    code: Option<i32>,
    out: String,
    err: String,
}

fn edges() -> String {
    let row = |i: usize| {
        format!(
            "n{},m{},{}\n",
            i % 20,
            i / 3,
            if i.is_multiple_of(7) { String::new() } else { (i % 20 + i % 3).to_string() }
        )
    };
    format!("source,target,weight\n{}", (0..300).map(row).collect::<String>())
}

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("edges.csv", &edges());
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: &(impl AsRef<[u8]> + ?Sized)) {
        fs::write(self.path(name), content).unwrap();
    }

    /// Copies every file from one of the folders of fixtures.
    fn with_fixtures(self, folder: &str) -> Self {
        let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures");
        for file in fs::read_dir(fixtures.join(folder)).unwrap().map(Result::unwrap) {
            fs::copy(file.path(), self.0.path().join(file.file_name())).unwrap();
        }
        self
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_edgecp"));
        command
            .args(arguments.split(' '))
            .current_dir(&self.0)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    fn run(&self, arguments: &str) -> Outcome {
        let output = self.command(arguments).output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome { code: output.status.code(), out, err }
    }

    fn succeed(&self, arguments: &str) -> Outcome {
        let outcome = self.run(arguments);
        assert_eq!(outcome.code, Some(0), "{arguments}: {}", outcome.err);
        outcome
    }

    /// Expects an error that names the cause, and no answer.
    #[track_caller]
    fn refuse(&self, arguments: &str, cause: &str) {
        let Outcome { code, out, err } = self.run(arguments);
        let names_cause = err.split_once("error: ").is_some_and(|(_, why)| why.contains(cause));
        assert!(code == Some(2) && out.is_empty() && names_cause, "{arguments}: {err}");
    }
}
