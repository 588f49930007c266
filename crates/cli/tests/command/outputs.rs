//! Where answers go, and in what form.

use std::fs;
use std::io::Read;

use crate::{Folder, edges};

const PREDICT: &str = "predict edges.csv --method no-model";

#[test]
fn the_name_of_an_output_gives_its_format() {
    let folder = Folder::new();
    let expected = folder.succeed(PREDICT).out;
    folder.succeed(&format!("{PREDICT} -o out.csv.gz"));
    let mut unpacked = String::new();
    let packed = fs::File::open(folder.path("out.csv.gz")).unwrap();
    flate2::read::GzDecoder::new(packed).read_to_string(&mut unpacked).unwrap();
    assert_eq!(unpacked, expected);

    folder.succeed(&format!("{PREDICT} -o out.parquet"));
    assert!(fs::read(folder.path("out.parquet")).unwrap().starts_with(b"PAR1"));
    folder.succeed("fit edges.csv --method no-model --save model");
    assert_eq!(folder.succeed("predict --model model --pairs out.parquet").out, expected);
    folder.refuse(&format!("{PREDICT} -o out.xlsx"), ".xlsx files are not written");
}

#[test]
fn all_columns_keeps_each_rows_own_cells() {
    let folder = Folder::new();
    let noted = |(row, line): (usize, &str)| format!("{line},note {row}\n");
    let text: String = edges().lines().enumerate().map(noted).collect();
    folder.write("edges.csv", &text.replace("note 0", "note"));
    folder.write("pairs.csv", "to,from,lower\nm5,n1,=1\n");
    let out = folder.succeed(&format!("{PREDICT} --pairs pairs.csv --all-columns")).out;
    let lines: Vec<_> = out.lines().collect();
    assert!(lines[0].starts_with("source,target,weight,note,input_lower,prediction,lower,upper"));
    assert!(lines[2].starts_with("n7,m2,,note 8,,"), "{}", lines[2]);
    assert!(lines[44].starts_with("n1,m5,,,'=1,"), "{}", lines[44]);
}

#[test]
fn a_formula_after_a_semicolon_stays_text() {
    let folder = Folder::new();
    folder.write("edges.csv", &(edges() + "x;=1+1,n1,\n"));
    assert!(folder.succeed(PREDICT).out.contains("\n\"x;=1+1\",n1,"));
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn standard_output_by_name_is_appended_to() {
        let folder = Folder::new();
        folder.write("log", "before\n");
        let log = fs::File::options().append(true).open(folder.path("log")).unwrap();
        folder.command(&format!("{PREDICT} -o /dev/stdout")).stdout(log).output().unwrap();
        assert_eq!(folder.read("log"), format!("before\n{}", folder.succeed(PREDICT).out));
    }

    #[test]
    fn a_dangling_link_is_followed() {
        let folder = Folder::new();
        symlink("answers.csv", folder.path("link")).unwrap();
        folder.succeed(&format!("{PREDICT} -o link"));
        assert!(folder.path("link").is_symlink());
        assert_eq!(folder.read("answers.csv"), folder.succeed(PREDICT).out);
    }

    #[test]
    fn outputs_are_no_more_readable_than_their_input() {
        let folder = Folder::new();
        fs::set_permissions(folder.path("edges.csv"), fs::Permissions::from_mode(0o600)).unwrap();
        folder.write("old", "old");
        for (arguments, output) in [
            ("fit edges.csv --method no-model --save", "model"),
            ("fit edges.csv --method no-model --save", "old"),
            ("predict --model model -o", "answers.csv"),
            ("evaluate edges.csv --methods no-model --report", "page.html"),
        ] {
            folder.succeed(&format!("{arguments} {output}"));
            let mode = fs::metadata(folder.path(output)).unwrap().permissions().mode();
            assert_eq!(mode & 0o777, 0o600, "{output}");
        }
    }
}
