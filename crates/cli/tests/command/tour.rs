//! The manual's tour runs, and prints what it shows.

use std::path::Path;
use std::process::Command;

/// Each number and each run of spaces as one sign, since processors round differently.
fn outline(text: &str) -> String {
    let sign =
        |letter: char| if letter.is_ascii_digit() || ".-".contains(letter) { '#' } else { letter };
    let mut signs: Vec<_> = text.trim().chars().map(sign).collect();
    signs.dedup_by(|a, b| a == b && "# ".contains(*a));
    signs.into_iter().collect()
}

#[test]
fn every_command_prints_what_the_page_shows() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(root.join("datasets"), folder.path().join("datasets")).unwrap();
    let programs = Path::new(env!("CARGO_BIN_EXE_edgecp")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());

    let page = std::fs::read_to_string(root.join("docs/tour.md")).unwrap();
    let blocks = page.split("```console").skip(1).map(|rest| rest.split_once("\n```").unwrap().0);
    let steps: Vec<_> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
    assert!(steps.len() > 10);
    for step in steps {
        let (line, shown) = step.split_once('\n').unwrap_or((step, ""));
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("exec 2>&1; {line}")]).env("PATH", &path).current_dir(&folder);
        let output = shell.output().unwrap();
        let printed = String::from_utf8(output.stdout).unwrap();
        // A slow machine also reports its progress.
        let is_shown = |line: &&str| outline(shown).lines().any(|own| own == outline(line));
        let kept: Vec<_> = printed.lines().filter(is_shown).collect();
        assert!(output.status.success(), "{line}: {printed}");
        assert_eq!(outline(&kept.join("\n")), outline(shown), "{line}: {printed}");
    }
}
