//! Downloads the datasets that are not bundled. Nothing else in the project uses the network.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use edgecp::Progress;
use edgecp_cli::Display;
use edgecp_store::Destination;

use crate::datasets::{self, Dataset, MOST_BYTES};

/// How long the server may keep silent, and how long a whole download may take.
const SILENCE: Duration = Duration::from_secs(30);
const WHOLE: Duration = Duration::from_secs(900);

#[derive(Debug, clap::Args)]
pub struct Flags {
    /// The datasets to download [default: all that are not bundled]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    datasets: Vec<String>,
    /// Where to put them [default: datasets/downloads]
    #[arg(long, value_name = "DIR")]
    data_dir: Option<PathBuf>,
    /// Download URL/FILE instead of from each publisher
    #[arg(long, value_name = "URL")]
    mirror: Option<String>,
}

pub fn run(flags: &Flags) -> Result<()> {
    let mut datasets = datasets::chosen(&flags.datasets)?;
    if let Some(mirror) = &flags.mirror {
        for Dataset { url, file, .. } in &mut datasets {
            *url = url.is_some().then(|| format!("{}/{file}", mirror.trim_end_matches('/')));
        }
    }
    missing(&datasets, flags.data_dir.as_deref())
}

/// Downloads each dataset that is absent or damaged. One failure does not stop the others.
pub fn missing(datasets: &[Dataset], data_dir: Option<&Path>) -> Result<()> {
    let (display, mut failed) = (Display::start(), Vec::new());
    for dataset in datasets {
        let (Some(url), path) = (&dataset.url, dataset.path(data_dir)) else {
            continue;
        };
        let outcome = match dataset.load(data_dir) {
            Ok(Some(_)) => Ok("is already in"),
            _ => {
                download(dataset, url, &path, SILENCE, &display.listener()).map(|()| "was saved to")
            }
        };
        match outcome {
            Ok(what) => display.note(format_args!("{} {what} {}", dataset.name, path.display())),
            Err(error) => {
                failed.push(format!("cannot fetch {} from {url}: {error:#}", dataset.name))
            }
        }
    }
    if failed.is_empty() { Ok(()) } else { bail!(failed.join("\n")) }
}

fn download(
    dataset: &Dataset,
    url: &str,
    path: &Path,
    silence: Duration,
    progress: &Progress,
) -> Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    let destination =
        Destination::new(path).with_context(|| format!("cannot write to {}", path.display()))?;
    let config = ureq::Agent::config_builder().timeout_global(Some(WHOLE));
    let config = config.timeout_connect(Some(silence)).timeout_per_read(Some(silence)).build();
    let body = ureq::Agent::new_with_config(config).get(url).call()?.into_body();
    let (stage, total) =
        (format!("downloading {} (kB)", dataset.name), body.content_length().unwrap_or(0));
    let (mut reader, mut bytes) = (body.into_with_config().limit(MOST_BYTES).reader(), Vec::new());
    while reader.by_ref().take(1 << 16).read_to_end(&mut bytes).context("the download broke off")?
        > 0
    {
        progress.report(&stage, bytes.len() / 1000, total as usize / 1000);
    }
    dataset.parse(&bytes).context("the download is not the dataset")?;
    Ok(destination.write(|out| out.write_all(&bytes))?)
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpListener;

    use super::*;

    const ROWS: &str = "1\t2\t1.8\n2\t3\t4.9\n";

    /// Downloads from a loopback server that sends `response`, or nothing. Returns the outcome and
    /// the contents of the files that are left.
    fn fetch(response: Option<String>) -> (Result<(), String>, Vec<String>) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/x.tsv", listener.local_addr().unwrap());
        let silence = if response.is_some() { SILENCE } else { Duration::from_millis(200) };
        let server = std::thread::spawn(move || {
            let (mut stream, _) = listener.accept().unwrap();
            let mut lines =
                BufReader::new(stream.try_clone().unwrap()).lines().map_while(Result::ok);
            lines.find(String::is_empty);
            match response {
                Some(response) => stream.write_all(response.as_bytes()).unwrap(),
                None => lines.for_each(drop),
            }
        });
        let folder = tempfile::tempdir().unwrap();
        let dataset = Dataset {
            name: "x".into(),
            file: "x.tsv".into(),
            nodes: 3,
            rows: 2,
            edges: None,
            url: None,
        };
        let outcome =
            download(&dataset, &url, &folder.path().join("x.tsv"), silence, &Progress::default());
        server.join().unwrap();
        let files = fs::read_dir(&folder)
            .unwrap()
            .map(|file| fs::read_to_string(file.unwrap().path()).unwrap());
        (outcome.map_err(|error| format!("{error:#}")), files.collect())
    }

    fn response(status: &str, length: usize, body: &str) -> Option<String> {
        Some(format!("HTTP/1.1 {status}\r\nContent-Length: {length}\r\n\r\n{body}"))
    }

    #[test]
    fn a_download_is_saved() {
        assert_eq!(fetch(response("200 OK", ROWS.len(), ROWS)), (Ok(()), vec![ROWS.into()]));
    }

    #[test]
    fn a_failed_download_names_its_cause_and_leaves_nothing() {
        for (response, cause) in [
            (response("404 Not Found", 0, ""), "404"),
            (response("200 OK", ROWS.len() + 9, ROWS), "broke off"),
            (response("200 OK", 8, &ROWS[..8]), "not the dataset"),
            (response("200 OK", 13, "<html></html>"), "not the dataset"),
            (None, "timeout"),
        ] {
            let (outcome, files) = fetch(response);
            assert!(
                outcome.as_ref().is_err_and(|error| error.contains(cause)),
                "{cause}: {outcome:?}"
            );
            assert_eq!(files, [""; 0]);
        }
    }
}
