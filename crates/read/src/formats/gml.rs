//! GML: nested lists of keys and values.

use std::borrow::Cow;

use edgecp_graph::Kind;

use super::records::{Direction, LineCounter, Records};
use crate::document::Document;
use crate::error::Fault;
use crate::{Problem, limits};

const NODES: usize = 0;
const EDGES: usize = 1;

/// The keys of the ids in each table.
const IDS: [&[&str]; 2] = [&["id"], &["source", "target"]];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Token<'a> {
    Open,
    Close,
    Word(&'a str),
    Text(&'a str),
}

/// The tokens of a text, each with its position. A quote that is never closed ends them.
fn tokens(text: &str) -> impl Iterator<Item = (usize, Token<'_>)> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        while rest.starts_with('#') {
            rest = rest[rest.find(['\n', '\r'])?..].trim_start();
        }
        let (token, len) = match rest.chars().next()? {
            '[' => (Token::Open, 1),
            ']' => (Token::Close, 1),
            '"' => rest[1..].find('"').map(|len| (Token::Text(&rest[1..=len]), len + 2))?,
            _ => {
                let len = rest
                    .find(|c: char| c.is_whitespace() || c == '[' || c == ']')
                    .unwrap_or(rest.len());
                (Token::Word(&rest[..len]), len)
            }
        };
        let position = text.len() - rest.len();
        rest = &rest[len..];
        Some((position, token))
    })
}

/// Whether a text opens the list `graph`, after at most a few keys such as `Creator`.
pub(crate) fn is_gml(head: &str) -> bool {
    let first: Vec<_> = tokens(head).take(20).map(|(_, token)| token).collect();
    first.chunks(2).any(
        |pair| matches!(pair, [Token::Word(key), Token::Open] if key.eq_ignore_ascii_case("graph")),
    )
}

struct Parser<'a> {
    tables: [Records<'a>; 2],
    /// The keys of the open lists, in lower case.
    path: Vec<String>,
    graphs: usize,
    /// The direction of the edges that have none of their own.
    default_kind: Option<Kind>,
    /// Each edge's line, and its own direction.
    edge_kinds: Vec<(u32, Option<Kind>)>,
}

pub(crate) fn parse(text: &str) -> Result<Document, Fault> {
    let mut parser = Parser {
        tables: IDS.map(Records::with_ids),
        path: Vec::new(),
        graphs: 0,
        default_kind: None,
        edge_kinds: Vec::new(),
    };
    let mut lines = LineCounter::new(text);
    let mut tokens = tokens(text);
    while let Some((position, token)) = tokens.next() {
        let line = lines.line_at(position);
        let outcome = match token {
            Token::Close if parser.path.pop().is_some() => Ok(()),
            Token::Word(key) => parser.see(key, tokens.next().map(|(_, value)| value), line),
            _ => Err(Problem::malformed("a key is expected here")),
        };
        outcome.map_err(|problem| problem.on_line(line))?;
    }
    if !parser.path.is_empty() {
        let why = "the file ends inside a list or a quote; it may be cut short";
        return Err(Problem::malformed(why).into());
    }
    if parser.graphs > 1 {
        return Err(Problem::malformed("the file holds several graphs; keep one").into());
    }
    let mut direction = Direction::default();
    for (line, own) in parser.edge_kinds {
        direction.see(own.or(parser.default_kind)).map_err(|problem| problem.on_line(line))?;
    }
    let [nodes, edges] = parser.tables.map(|table| table.into_rows(text.len()));
    let mut document = Document::new("GML", edges?);
    document.nodes = Some(nodes?);
    document.declared.kind = direction.0;
    document.declared.points_are_decimal = true;
    Ok(document)
}

impl<'a> Parser<'a> {
    fn see(&mut self, key: &str, value: Option<Token<'a>>, line: u32) -> Result<(), Problem> {
        match value {
            Some(Token::Word(word)) => self.set(key, word.into()),
            Some(Token::Text(text)) => {
                self.set(key, quick_xml::escape::unescape(text).unwrap_or(text.into()))
            }
            Some(Token::Open) => self.open(key, line),
            _ => Err(Problem::malformed("a value is expected here")),
        }
    }

    /// The table of which the innermost list is a row.
    fn table(&self) -> Option<usize> {
        match &self.path[..] {
            [graph, list] if graph == "graph" && list == "node" => Some(NODES),
            [graph, list] if graph == "graph" && list == "edge" => Some(EDGES),
            _ => None,
        }
    }

    fn open(&mut self, key: &str, line: u32) -> Result<(), Problem> {
        self.path.push(key.to_lowercase());
        limits::check("nested lists", self.path.len() as u64, limits::NESTING)?;
        self.graphs += usize::from(self.path == ["graph"]);
        match self.table() {
            Some(table) => self.tables[table].begin_row(line),
            None if key.eq_ignore_ascii_case("edge") => {
                return Err(Problem::malformed("an edge must lie directly in a graph"));
            }
            None => {}
        }
        if self.table() == Some(EDGES) {
            self.edge_kinds.push((line, None));
        }
        Ok(())
    }

    fn set(&mut self, key: &str, value: Cow<'a, str>) -> Result<(), Problem> {
        let kind = Some(if value == "0" { Kind::Undirected } else { Kind::Directed });
        let is_direction = key.eq_ignore_ascii_case("directed");
        match (self.table(), self.edge_kinds.last_mut()) {
            (Some(EDGES), Some((_, own))) if is_direction => *own = kind,
            (Some(table), _) => {
                let id = IDS[table].iter().position(|&id| id == key);
                let column = id.map_or_else(|| self.tables[table].column(key), Ok)?;
                self.tables[table].set(column, value);
            }
            (None, _) if is_direction && self.path == ["graph"] => self.default_kind = kind,
            (None, _) => {}
        }
        Ok(())
    }
}
