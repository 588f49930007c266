//! GraphML. Nested graphs are read as one, and entities that a document defines are refused.

use edgecp_graph::Kind;
use foldhash::HashMap;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::records::{Direction, LineCounter, Records};
use crate::document::Document;
use crate::error::{Fault, excerpt};
use crate::{Problem, limits};

const NODES: usize = 0;
const EDGES: usize = 1;

/// A key's column in the table of nodes and in that of edges.
type Columns = [Option<usize>; 2];

/// The columns of ids in each table.
const IDS: [&[&str]; 2] = [&["id"], &["source", "target"]];

/// An element that is open.
#[derive(Clone, Copy)]
enum Open {
    /// With the direction of its edges, unless they have their own.
    Graph(Option<Kind>),
    Key(Columns),
    Default(Columns),
    Row(usize),
    /// With its column, unless it is a drawing.
    Data(Option<usize>),
    Other,
}

struct Parser {
    tables: [Records<'static>; 2],
    keys: HashMap<String, Columns>,
    open: Vec<Open>,
    /// The line and the cells of each open node or edge. A node's data may follow a graph in it.
    rows: Vec<(u32, Vec<(usize, String)>)>,
    /// The text of the innermost `data` or `default`.
    content: String,
    direction: Direction,
    graphs: usize,
}

pub(crate) fn parse(text: &str) -> Result<Document, Fault> {
    let mut parser = Parser {
        tables: IDS.map(Records::with_ids),
        rows: Vec::new(),
        keys: HashMap::default(),
        open: Vec::new(),
        content: String::new(),
        direction: Direction::default(),
        graphs: 0,
    };
    let mut lines = LineCounter::new(text);
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    loop {
        let line = lines.line_at(reader.buffer_position() as usize);
        match reader.read_event().map_err(ill_formed) {
            Ok(Event::Eof) => break,
            event => {
                event.and_then(|event| parser.see(event, line)).map_err(|p| p.on_line(line))?
            }
        }
    }
    if !parser.open.is_empty() {
        return Err(
            Problem::malformed("the file ends inside an element; it may be cut short").into()
        );
    }
    let [nodes, edges] = parser.tables.map(|table| table.into_rows(text.len()));
    let mut document = Document::new("GraphML", edges?);
    document.nodes = Some(nodes?);
    document.declared.kind = parser.direction.0;
    document.declared.points_are_decimal = true;
    Ok(document)
}

/// The XML library names the cause only further down its chain of errors.
fn ill_formed(error: impl std::error::Error) -> Problem {
    let mut cause: &dyn std::error::Error = &error;
    while let Some(deeper) = cause.source() {
        cause = deeper;
    }
    Problem::Malformed(format!("the XML is ill-formed: {}", excerpt(&cause.to_string())))
}

fn attribute(element: &BytesStart, name: &str) -> Result<Option<String>, Problem> {
    let Some(found) = element.try_get_attribute(name).map_err(ill_formed)? else {
        return Ok(None);
    };
    Ok(Some(found.normalized_value(XmlVersion::Implicit1_0).map_err(ill_formed)?.trim().to_owned()))
}

impl Parser {
    fn see(&mut self, event: Event, line: u32) -> Result<(), Problem> {
        let collecting =
            self.open.iter().any(|open| matches!(open, Open::Data(_) | Open::Default(_)));
        match event {
            Event::Start(element) => {
                let open = if collecting { Open::Other } else { self.start(&element, line)? };
                self.open.push(open);
                limits::check("nested elements", self.open.len() as u64, limits::NESTING)?;
            }
            Event::End(_) => match self.open.pop() {
                Some(Open::Data(column)) => {
                    let value = std::mem::take(&mut self.content);
                    if let (Some(column), Some((_, cells))) = (column, self.rows.last_mut()) {
                        cells.push((column, value));
                    }
                }
                Some(Open::Row(table)) => {
                    let (line, cells) = self.rows.pop().unwrap_or_default();
                    self.tables[table].begin_row(line);
                    for (column, value) in cells {
                        self.tables[table].set(column, value);
                    }
                }
                Some(Open::Default(columns)) => {
                    let default = std::mem::take(&mut self.content);
                    for (table, column) in self.tables.iter_mut().zip(columns) {
                        if let Some(column) = column {
                            table.defaults[column].clone_from(&default);
                        }
                    }
                }
                _ => {}
            },
            Event::Text(text) if collecting => self.content.push_str(&text),
            Event::CData(text) if collecting => self.content.push_str(&text),
            Event::GeneralRef(name) if collecting => {
                let reference = format!("&{};", &*name);
                self.content
                    .push_str(&quick_xml::escape::unescape(&reference).map_err(ill_formed)?);
            }
            _ => {}
        }
        Ok(())
    }

    fn start(&mut self, element: &BytesStart, line: u32) -> Result<Open, Problem> {
        let get = |name| attribute(element, name);
        Ok(match (element.local_name().as_ref(), self.open.last().copied()) {
            ("graphml", None) => Open::Other,
            (other, None) => {
                return Err(Problem::Malformed(format!(
                    "this XML is {:?}, not GraphML",
                    excerpt(other)
                )));
            }
            ("key", _) if self.open.len() == 1 => {
                let id = get("id")?.unwrap_or_default();
                let name = get("attr.name")?.unwrap_or(id.clone());
                let domain = get("for")?.unwrap_or("all".into());
                let is_drawing = get("yfiles.type")?.is_some();
                let mut columns = [None; 2];
                for (table, own) in [(NODES, "node"), (EDGES, "edge")] {
                    // networkx declares a name once for each type of value, so keys share columns.
                    if !is_drawing && (domain == own || domain == "all") {
                        columns[table] = Some(self.tables[table].column(&name)?);
                    }
                }
                self.keys.insert(id, columns);
                Open::Key(columns)
            }
            ("default", Some(Open::Key(columns))) => Open::Default(columns),
            ("graph", parent) => {
                self.graphs += usize::from(!matches!(parent, Some(Open::Row(_))));
                if self.graphs > 1 {
                    return Err(Problem::malformed("the file holds several graphs; keep one"));
                }
                Open::Graph(match get("edgedefault")?.map(|word| word.to_lowercase()).as_deref() {
                    Some("directed") => Some(Kind::Directed),
                    Some("undirected") => Some(Kind::Undirected),
                    _ => None,
                })
            }
            ("node", Some(Open::Graph(_))) => self.row(NODES, line, [get("id")?]),
            ("edge", Some(Open::Graph(default))) => {
                let own = get("directed")?.map(|flag| {
                    if flag == "true" || flag == "1" { Kind::Directed } else { Kind::Undirected }
                });
                self.direction.see(own.or(default))?;
                self.row(EDGES, line, [get("source")?, get("target")?])
            }
            ("hyperedge", Some(Open::Graph(_))) => {
                return Err(Problem::malformed("a hyperedge is no pair of nodes"));
            }
            ("edge", _) => {
                return Err(Problem::malformed("an edge must lie directly in a graph"));
            }
            ("data", Some(Open::Row(table))) => {
                let key = get("key")?.unwrap_or_default();
                Open::Data(match self.keys.get(&key) {
                    Some([None, None]) => None,
                    Some(columns) if columns[table].is_some() => columns[table],
                    // Some writers leave out the declaration.
                    _ => Some(self.tables[table].column(&key)?),
                })
            }
            ("data", _) => Open::Data(None),
            _ => Open::Other,
        })
    }

    fn row<const N: usize>(&mut self, table: usize, line: u32, ids: [Option<String>; N]) -> Open {
        let cells = ids.into_iter().map(Option::unwrap_or_default).enumerate();
        self.rows.push((line, cells.collect()));
        Open::Row(table)
    }
}
