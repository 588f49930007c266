//! `edgecp fit`.

use std::path::Path;

use anyhow::{Result, bail};
use edgecp::Model;

use super::{load, read};
use crate::files::Output;
use crate::flags::Fit;
use crate::{Display, summary};

pub fn run(flags: &Fit, display: &Display) -> Result<()> {
    if flags.save == Path::new("-") {
        bail!("a model is saved to a file; give --save a path");
    }
    let inputs = [&flags.edges, &flags.model, &flags.reading.nodes].map(Option::as_deref);
    Output::new(Some(&flags.save), &inputs)?;
    let model = match (&flags.model, &flags.edges) {
        (Some(path), _) => load(path, flags.training.alpha, display)?,
        (None, Some(edges)) => {
            let options = flags.training.options()?.method(&flags.choice.method)?.savable()?;
            let (data, ..) = read(edges, &flags.reading, false, display)?;
            Model::fit(&data, &options.progress(display.listener()))?
        }
        (None, None) => bail!("give an edge list or --model"),
    };
    model.save(&flags.save)?;
    display.note(summary::of_model(&model).join("\n"));
    display.note(format_args!("saved the model to {}", flags.save.display()));
    Ok(())
}
