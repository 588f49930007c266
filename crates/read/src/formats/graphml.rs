//! GraphML. Nested graphs are read as one, and entities that a document defines are refused.

use edgecp_graph::Kind;
use foldhash::HashMap;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::{Document, LineCounter};
use crate::columns::declared_kind;
use crate::error::{Fault, excerpt};
use crate::table::Records;
use crate::{Problem, limits};

const NODES: usize = 0;
const EDGES: usize = 1;

/// A key's column in the table of nodes and in that of edges.
type Columns = [Option<usize>; 2];

/// An element that is open.
#[derive(Clone, Copy)]
enum Open {
    /// With the direction of its edges, unless they have their own.
    Graph(Option<Kind>),
    Key(Columns),
    Default(Columns),
    Row(usize),
    Data {
        table: usize,
        column: usize,
    },
    Other,
}

struct Parser {
    tables: [Records<'static>; 2],
    keys: HashMap<String, Columns>,
    open: Vec<Open>,
    /// The text of the innermost `data` or `default`.
    content: String,
    kind: Option<Kind>,
    graphs: usize,
}

pub(super) fn parse(text: &str) -> Result<Document<'static>, Fault> {
    let mut parser = Parser {
        tables: [
            Records::with_ids(&["id"]),
            Records::with_ids(&["source", "target"]),
        ],
        keys: HashMap::default(),
        open: Vec::new(),
        content: String::new(),
        kind: None,
        graphs: 0,
    };
    let (mut reader, mut lines) = (Reader::from_str(text), LineCounter::new(text));
    reader.config_mut().expand_empty_elements = true;
    loop {
        let line = lines.line_at(reader.buffer_position() as usize);
        match reader.read_event().map_err(Problem::malformed) {
            Ok(Event::Eof) => break,
            event => event
                .and_then(|event| parser.see(event, line))
                .map_err(|p| p.on_line(line))?,
        }
    }
    if !parser.open.is_empty() {
        return Err(
            Problem::malformed("the file ends inside an element; it may be cut short").into(),
        );
    }
    let [nodes, table] = parser.tables.map(Records::into_table);
    Ok(Document {
        format: "GraphML".into(),
        table,
        nodes: Some(nodes),
        kind: parser.kind,
        skipped_lines: 0,
    })
}

fn attribute(element: &BytesStart, name: &str) -> Result<Option<String>, Problem> {
    let Some(found) = element
        .try_get_attribute(name)
        .map_err(Problem::malformed)?
    else {
        return Ok(None);
    };
    Ok(Some(
        found
            .normalized_value(XmlVersion::Implicit1_0)
            .map_err(Problem::malformed)?
            .trim()
            .to_owned(),
    ))
}

impl Parser {
    fn see(&mut self, event: Event, line: u32) -> Result<(), Problem> {
        let collecting = matches!(self.open.last(), Some(Open::Data { .. } | Open::Default(_)));
        match event {
            Event::Start(element) => {
                let open = self.start(&element, line)?;
                self.open.push(open);
                limits::check("nested elements", self.open.len() as u64, limits::NESTING)?;
            }
            Event::End(_) => match self.open.pop() {
                Some(Open::Data { table, column }) => {
                    self.tables[table].set(column, std::mem::take(&mut self.content))
                }
                Some(Open::Default(columns)) => {
                    let default = std::mem::take(&mut self.content);
                    for (table, column) in self.tables.iter_mut().zip(columns) {
                        column
                            .into_iter()
                            .for_each(|column| table.columns[column].1.clone_from(&default));
                    }
                }
                _ => {}
            },
            Event::Text(text) if collecting => self.content.push_str(&text),
            Event::CData(text) if collecting => self.content.push_str(&text),
            Event::GeneralRef(name) if collecting => {
                let reference = format!("&{};", &*name);
                self.content.push_str(
                    &quick_xml::escape::unescape(&reference).map_err(Problem::malformed)?,
                );
            }
            _ => {}
        }
        Ok(())
    }

    fn start(&mut self, element: &BytesStart, line: u32) -> Result<Open, Problem> {
        let get = |name| attribute(element, name);
        Ok(
            match (element.local_name().as_ref(), self.open.last().copied()) {
                ("graphml", None) => Open::Other,
                (other, None) => {
                    return Err(Problem::Malformed(format!(
                        "this XML is {:?}, not GraphML",
                        excerpt(other)
                    )));
                }
                ("key", _) if self.open.len() == 1 => {
                    let id = get("id")?.unwrap_or_default();
                    let (name, domain) = (
                        get("attr.name")?.unwrap_or(id.clone()),
                        get("for")?.unwrap_or("all".into()),
                    );
                    let mut columns = [None; 2];
                    for (table, own) in [(NODES, "node"), (EDGES, "edge")] {
                        if domain == own || domain == "all" {
                            columns[table] = Some(self.tables[table].add_column(&name)?);
                        }
                    }
                    self.keys.insert(id, columns);
                    Open::Key(columns)
                }
                ("default", Some(Open::Key(columns))) => Open::Default(columns),
                ("graph", parent) => {
                    self.graphs += usize::from(!matches!(parent, Some(Open::Row(_))));
                    if self.graphs > 1 {
                        return Err(Problem::malformed(
                            "the file holds several graphs; keep one",
                        ));
                    }
                    Open::Graph(get("edgedefault")?.as_deref().and_then(declared_kind))
                }
                ("node", Some(Open::Graph(_))) => self.row(NODES, line, [get("id")?]),
                ("edge", Some(Open::Graph(default))) => {
                    let own = get("directed")?.map(|flag| {
                        if flag == "true" || flag == "1" {
                            Kind::Directed
                        } else {
                            Kind::Undirected
                        }
                    });
                    if let Some(kind) = own.or(default)
                        && self
                            .kind
                            .replace(kind)
                            .is_some_and(|earlier| earlier != kind)
                    {
                        return Err(Problem::MixedDirections);
                    }
                    self.row(EDGES, line, [get("source")?, get("target")?])
                }
                ("hyperedge", Some(Open::Graph(_))) => {
                    return Err(Problem::malformed("a hyperedge is no pair of nodes"));
                }
                ("edge", Some(Open::Row(_))) => {
                    return Err(Problem::malformed("an edge must lie directly in a graph"));
                }
                ("data", Some(Open::Row(table))) => {
                    let key = get("key")?.unwrap_or_default();
                    let undeclared = || {
                        Problem::Malformed(format!(
                            "the key {:?} is not declared for this element",
                            excerpt(&key)
                        ))
                    };
                    Open::Data {
                        table,
                        column: self
                            .keys
                            .get(&key)
                            .and_then(|columns| columns[table])
                            .ok_or_else(undeclared)?,
                    }
                }
                _ => Open::Other,
            },
        )
    }

    fn row<const N: usize>(&mut self, table: usize, line: u32, ids: [Option<String>; N]) -> Open {
        self.tables[table].begin_row(line);
        for (column, id) in ids.into_iter().enumerate() {
            self.tables[table].set(column, id.unwrap_or_default());
        }
        Open::Row(table)
    }
}
