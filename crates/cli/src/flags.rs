//! The command line.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use edgecp::{
    DateOrder, Decimal, Decisions, Hiding, Kind, METHODS, Options, ReadOptions, Repeats, Side,
    names,
};

/// What a saved model has settled about its graph, and about any fit.
const SETTLED_GRAPH: [&str; 10] = [
    "seed",
    "directed",
    "undirected",
    "bipartite",
    "matrix",
    "ignore",
    "categorical",
    "combine",
    "prediction",
    "split",
];
const SETTLED_FIT: [&str; 3] = ["edges", "method", "weight"];

/// Predicts the unknown edge weights of a graph, each with an interval that holds the truth with a
/// stated probability.
#[derive(Debug, Parser)]
#[command(
    name = "edgecp",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  edgecp predict edges.csv --output answers.csv
  edgecp predict weekly.csv --ahead 4
  edgecp predict edges.csv --above 100 --fdr 0.1
  edgecp evaluate edges.csv --report report.html
  edgecp audit edges.csv
  edgecp fit edges.csv --save model.edgecp
  edgecp predict --model model.edgecp --pairs pairs.csv"
)]
pub struct Flags {
    #[command(subcommand)]
    pub command: Command,
    /// The most threads to use; results do not depend on it [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Learn from the rows with a weight, and answer the rows without one
    Predict(Predict),
    /// Hide known weights, and report how methods do on this graph
    Evaluate(Evaluate),
    /// List the known weights, from the most surprising
    Audit(Audit),
    /// Train a model and save it, to answer pairs later
    Fit(Fit),
}

#[derive(Debug, Args)]
pub struct Predict {
    /// The edge list or matrix, or - for standard input
    #[arg(required_unless_present = "model")]
    pub edges: Option<PathBuf>,
    /// Write the answers to this file instead of standard output: CSV, or .gz or .parquet by its name
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Write each answered row with all of its own columns
    #[arg(long)]
    pub all_columns: bool,
    /// Further pairs to answer, after the blank rows; they never alter the graph
    #[arg(long, value_name = "FILE")]
    pub pairs: Option<PathBuf>,
    /// Forecast the next N periods of the pairs that were recently active
    #[arg(long, value_name = "N", conflicts_with = "pairs", value_parser = periods())]
    pub ahead: Option<usize>,
    /// Answer with a saved model: the pairs if any are given, or else its graph's blank rows
    #[arg(long, value_name = "FILE", conflicts_with_all = SETTLED_GRAPH, conflicts_with_all = SETTLED_FIT)]
    pub model: Option<PathBuf>,
    #[command(flatten)]
    pub choice: Choice,
    #[command(flatten)]
    pub training: Training,
    #[command(flatten)]
    pub deciding: Deciding,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Decisions")]
pub struct Deciding {
    /// Add a calibrated quantile for each share, such as 0.1,0.9
    #[arg(long, value_name = "A,B", value_delimiter = ',', allow_negative_numbers = true)]
    quantiles: Vec<f64>,
    /// Add the chance that the weight is greater than T
    #[arg(long, value_name = "T", allow_negative_numbers = true, conflicts_with = "below")]
    above: Option<f64>,
    /// Add the chance that the weight is less than T
    #[arg(long, value_name = "T", allow_negative_numbers = true)]
    below: Option<f64>,
    /// Select the rows beyond T, of which at most a share Q are expected to be false
    #[arg(long, value_name = "Q", allow_negative_numbers = true)]
    fdr: Option<f64>,
}

#[derive(Debug, Args)]
pub struct Audit {
    /// The edge list or matrix, or - for standard input; with --model, fresh measurements
    pub edges: PathBuf,
    /// Write the rows to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Judge the rows against this trusted model, with p-values and flags
    #[arg(long, value_name = "FILE", conflicts_with_all = SETTLED_GRAPH)]
    pub model: Option<PathBuf>,
    /// The share of the flagged rows that may be sound [default: 0.1]
    #[arg(long, value_name = "Q", allow_negative_numbers = true)]
    pub fdr: Option<f64>,
    #[command(flatten)]
    pub training: Training,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Debug, Args)]
pub struct Evaluate {
    /// The edge list or matrix, or - for standard input
    pub edges: PathBuf,
    /// The methods to compare [default: context,no-model]
    #[arg(long, alias = "method", value_name = "A,B", value_delimiter = ',', value_parser = methods(), ignore_case = true)]
    pub methods: Vec<String>,
    /// How to hide about a fifth of the weights: at random, all those of some nodes, mostly around hubs
    /// or leaves, or in one region [default: like the file's own blanks]
    #[arg(long, value_name = "PATTERN", value_parser = one_of(names::HIDINGS))]
    pub blank: Option<Hiding>,
    /// Take edges like these pairs out of the graph, and ask about them as pairs
    #[arg(long, value_name = "FILE", conflicts_with = "blank")]
    pub pairs: Option<PathBuf>,
    /// Backtest forecasts of the next N periods [default: as far as the blanks lie ahead]
    #[arg(long, value_name = "N", conflicts_with_all = ["blank", "pairs"], value_parser = periods())]
    pub ahead: Option<usize>,
    /// Also give the coverage for each value of this column
    #[arg(long, value_name = "COLUMN")]
    pub by: Option<String>,
    /// Write the hidden rows with the first method's answers to this file
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Print JSON instead of a table
    #[arg(long)]
    pub json: bool,
    /// Also write a self-contained page with plots
    #[arg(long, value_name = "FILE.html")]
    pub report: Option<PathBuf>,
    #[command(flatten)]
    pub training: Training,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Debug, Args)]
pub struct Fit {
    /// The edge list or matrix, or - for standard input
    #[arg(required_unless_present = "model")]
    pub edges: Option<PathBuf>,
    /// Save an older model in this release's format, in place of training on an edge list
    #[arg(long, value_name = "OLD", conflicts_with_all = SETTLED_GRAPH, conflicts_with_all = SETTLED_FIT, conflicts_with = "nodes")]
    pub model: Option<PathBuf>,
    /// Where to write the model, which holds the graph and its known weights
    #[arg(long, value_name = "MODEL")]
    pub save: PathBuf,
    #[command(flatten)]
    pub choice: Choice,
    #[command(flatten)]
    pub training: Training,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Debug, Args)]
pub struct Choice {
    /// The method; all but cqr, cqr-erc, cf-gnn and mc-dropout can be saved
    #[arg(long, value_name = "NAME", default_value = METHODS[0].name, value_parser = methods(), ignore_case = true)]
    pub method: String,
}

#[derive(Debug, Args)]
pub struct Training {
    /// The share of intervals that may miss [default: 0.1, or a saved model's own]
    #[arg(long, value_name = "A", allow_negative_numbers = true)]
    pub alpha: Option<f64>,
    /// The seed, which fixes every result
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Reading the graph")]
pub struct Reading {
    /// Each row leads from its source to its target
    #[arg(long)]
    directed: bool,
    /// The order of a row's ends means nothing [default, unless the file says otherwise]
    #[arg(long, conflicts_with_all = ["directed", "bipartite"])]
    undirected: bool,
    /// Sources and targets are different nodes, even where their ids are equal
    #[arg(long)]
    bipartite: bool,
    /// The file is a matrix, with a row for each source and a column for each target
    #[arg(long, conflicts_with_all = ["source", "target", "weight"])]
    matrix: bool,
    /// A table with an id and attributes for each node; with --model, for the nodes that it lacks
    #[arg(long, value_name = "FILE")]
    pub nodes: Option<PathBuf>,
    /// The side of a bipartite graph that the node table describes
    #[arg(long, value_name = "SIDE", requires = "nodes", value_parser = one_of(names::SIDES))]
    node_side: Option<Side>,
    /// The column of sources, by name or by number from 1
    #[arg(long, value_name = "COLUMN")]
    source: Option<String>,
    /// The column of targets
    #[arg(long, value_name = "COLUMN")]
    target: Option<String>,
    /// The column of weights
    #[arg(long, value_name = "COLUMN")]
    weight: Option<String>,
    /// The column of times, or none [default: one named time, date, year, month or the like]
    #[arg(long, value_name = "COLUMN")]
    time: Option<String>,
    /// The column of your own model's predictions, to improve on or to put intervals around
    #[arg(long, value_name = "COLUMN")]
    prediction: Option<String>,
    /// The column that marks each known row as train or calibration
    #[arg(long, value_name = "COLUMN")]
    split: Option<String>,
    /// Columns not to use as attributes
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    ignore: Vec<String>,
    /// Columns that hold categories, whatever they look like
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    categorical: Vec<String>,
    /// How to make one edge of rows that repeat it with different weights
    #[arg(long, value_name = "HOW", value_parser = one_of(names::REPEATS))]
    combine: Option<Repeats>,
    /// The decimal mark, where numbers such as 1,234 leave it open
    #[arg(long, value_name = "MARK", value_parser = one_of(names::DECIMALS))]
    decimal: Option<Decimal>,
    /// The order of day and month, where dates such as 01/02/2020 leave it open
    #[arg(long, value_name = "ORDER", value_parser = one_of(names::DATE_ORDERS))]
    date_order: Option<DateOrder>,
    /// Whether the first row holds the columns' names
    #[arg(long, value_name = "YES|NO", hide_possible_values = true, value_parser = one_of(&[("yes", true), ("no", false)]))]
    header: Option<bool>,
    /// A further text that stands for a blank; may be repeated
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    na: Vec<String>,
}

fn methods() -> PossibleValuesParser {
    PossibleValuesParser::new(edgecp::method_names())
}

fn periods() -> impl TypedValueParser<Value = usize> {
    clap::value_parser!(u32).range(1..).map(|periods| periods as usize)
}

fn one_of<T: Copy + Send + Sync>(choices: names::Names<T>) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|&(name, _)| name)).try_map(|given| {
        choices
            .iter()
            .find(|(name, _)| *name == given)
            .map(|&(_, choice)| choice)
            .ok_or("no such value")
    })
}

impl Training {
    pub fn options(&self) -> Result<Options, edgecp::Error> {
        let options = Options::default().seed(self.seed);
        self.alpha.into_iter().try_fold(options, Options::alpha)
    }
}

impl Deciding {
    pub fn decisions(&self) -> Result<Decisions, edgecp::Error> {
        Decisions::new(&self.quantiles, [self.above, self.below], self.fdr)
    }
}

impl Reading {
    pub fn options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.kind = Kind::chosen(self.directed, self.undirected, self.bipartite);
        options.matrix = self.matrix;
        options.node_side = self.node_side;
        options.source.clone_from(&self.source);
        options.target.clone_from(&self.target);
        options.weight.clone_from(&self.weight);
        options.time.clone_from(&self.time);
        options.prediction.clone_from(&self.prediction);
        options.split.clone_from(&self.split);
        options.ignore.clone_from(&self.ignore);
        options.combine = self.combine.unwrap_or_default();
        options.decimal = self.decimal;
        options.date_order = self.date_order;
        options.header = self.header;
        options.categorical.clone_from(&self.categorical);
        options.na.clone_from(&self.na);
        options
    }
}
