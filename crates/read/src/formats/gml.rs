//! GML: nested lists of keys and values.

use std::borrow::Cow;

use edgecp_graph::Kind;

use super::{Document, LineCounter};
use crate::error::Fault;
use crate::table::Records;
use crate::{Problem, limits};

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
pub(super) fn is_gml(head: &str) -> bool {
    let first: Vec<_> = tokens(head).take(20).map(|(_, token)| token).collect();
    first.chunks(2).any(
        |pair| matches!(pair, [Token::Word(key), Token::Open] if key.eq_ignore_ascii_case("graph")),
    )
}

pub(super) fn parse(text: &str) -> Result<Document<'_>, Fault> {
    let mut tables = [Records::with_ids(&["id"]), Records::with_ids(&["source", "target"])];
    let (mut lines, mut tokens) = (LineCounter::new(text), tokens(text));
    let (mut path, mut kind, mut graphs): (Vec<String>, _, _) = (Vec::new(), None, 0);
    let table_at = |path: &[String]| match path {
        [graph, element] if graph == "graph" => {
            ["node", "edge"].iter().position(|name| name == element)
        }
        _ => None,
    };
    while let Some((position, token)) = tokens.next() {
        let line = lines.line_at(position);
        let key = match token {
            Token::Close if path.pop().is_some() => continue,
            Token::Word(key) => key,
            _ => return Err(Problem::malformed("a key is expected here").on_line(line)),
        };
        let value: Cow<_> = match tokens.next() {
            Some((_, Token::Word(word))) => word.into(),
            Some((_, Token::Text(text))) => {
                quick_xml::escape::unescape(text).unwrap_or(text.into())
            }
            Some((_, Token::Open)) => {
                path.push(key.to_lowercase());
                limits::check("nested lists", path.len() as u64, limits::NESTING)
                    .map_err(|p| p.on_line(line))?;
                if key.eq_ignore_ascii_case("edge") && table_at(&path).is_none() {
                    return Err(
                        Problem::malformed("an edge must lie directly in a graph").on_line(line)
                    );
                }
                graphs += usize::from(path == ["graph"]);
                table_at(&path).into_iter().for_each(|table| tables[table].begin_row(line));
                continue;
            }
            _ => return Err(Problem::malformed("a value is expected here").on_line(line)),
        };
        if let Some(table) = table_at(&path).map(|table| &mut tables[table]) {
            let column = table.column(key, 0).map_err(|p| p.on_line(line))?;
            table.set(column, value);
        } else if path == ["graph"] && key.eq_ignore_ascii_case("directed") {
            kind = Some(if value == "0" { Kind::Undirected } else { Kind::Directed });
        }
    }
    if !path.is_empty() {
        return Err(Problem::malformed(
            "the file ends inside a list or a quote; it may be cut short",
        )
        .into());
    }
    if graphs > 1 {
        return Err(Problem::malformed("the file holds several graphs; keep one").into());
    }
    let [nodes, table] = tables.map(Records::into_table);
    Ok(Document { format: "GML".into(), table, nodes: Some(nodes), kind, skipped_lines: 0 })
}
