//! A report as HTML, as Markdown and as plain text.

use std::fmt;

use maud::{DOCTYPE, Html, html};

use crate::{Block, Cell, Mark, Report, Table};

impl Report {
    /// One self-contained page.
    pub fn to_html(&self) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (self.title) }
                    style { (Html::from_already_escaped_const(include_str!("report.css"))) }
                }
                body { main { h1 { (self.title) } @for block in &self.blocks { (block.to_html()) } } }
            }
        };
        page.into_string()
    }

    /// Markdown, and the `(path, SVG)` of each plot that it links to. The paths start with `stem`.
    pub fn to_markdown(&self, stem: &str) -> (String, Vec<(String, String)>) {
        let mut parts = vec![format!("# {}", self.title)];
        let mut files = Vec::new();
        for block in &self.blocks {
            parts.push(match block {
                Block::Heading(text) => format!("## {text}"),
                Block::Text(text) => text.clone(),
                Block::Verdict { claim, verdict, findings } => {
                    format!("**{claim}** {}.\n\n- {}", verdict.text, findings.join("\n- "))
                }
                Block::Table(table) => table.to_markdown(),
                Block::Figures(plots) => {
                    let link = |plot: &crate::plot::Plot| {
                        let path = format!("{stem}-{}.svg", files.len() + 1);
                        files.push((path.clone(), plot.svg.clone()));
                        format!("![{}]({path})", plot.title)
                    };
                    plots.iter().map(link).collect::<Vec<_>>().join("\n")
                }
            });
        }
        (parts.join("\n\n") + "\n", files)
    }
}

impl Block {
    fn to_html(&self) -> Html {
        html! {
            @match self {
                Self::Heading(text) => h2 { (text) },
                Self::Text(text) => p { (text) },
                Self::Verdict { claim, verdict, findings } => section class={ "verdict " (verdict.class()) } {
                    h3 { span { (verdict.text) } (claim) }
                    ul { @for finding in findings { li { (finding) } } }
                },
                Self::Table(table) => div.scroll { (table.to_html()) },
                Self::Figures(plots) => div.figures {
                    @for plot in plots { figure role="img" aria-label=(plot.title) { (Html::from_already_escaped(plot.svg.clone())) } }
                },
            }
        }
    }
}

impl Cell {
    fn class(&self) -> &'static str {
        match self.mark {
            Some(Mark::Good) => "good",
            Some(Mark::Mixed) => "mixed",
            Some(Mark::Bad) => "bad",
            None => "",
        }
    }

    /// The text with its mark as a sign, which does not rely on colour.
    fn signed(&self) -> String {
        let sign = match self.mark {
            Some(Mark::Good) => "★ ",
            Some(Mark::Bad) => "✗ ",
            _ => "",
        };
        format!("{sign}{}", self.text)
    }

    fn plain(&self) -> String {
        self.aside.as_ref().map_or(self.signed(), |aside| format!("{} ({aside})", self.signed()))
    }
}

impl Table {
    fn to_html(&self) -> Html {
        html! {
            table {
                thead { tr { @for (column, name) in self.head.iter().enumerate() { th.label[column < self.labels] { (name) } } } }
                tbody { @for row in &self.rows { tr { @for (column, cell) in row.iter().enumerate() {
                    td class=(if column < self.labels { "label" } else { cell.class() }) {
                        (cell.signed())
                        @if let Some(aside) = &cell.aside { small { (aside) } }
                    }
                } } } }
            }
        }
    }

    fn lines(&self) -> Vec<Vec<String>> {
        let rows = self.rows.iter().map(|row| row.iter().map(Cell::plain).collect());
        [self.head.clone()].into_iter().chain(rows).collect()
    }

    /// The table in Markdown.
    pub fn to_markdown(&self) -> String {
        let mut lines = self.lines();
        let rule = |column| if column < self.labels { "---" } else { "--:" }.to_owned();
        lines.insert(1, (0..self.head.len()).map(rule).collect());
        lines
            .iter()
            .map(|cells| format!("| {} |", cells.join(" | ")))
            .collect::<Vec<_>>()
            .join("\n")
    }
}

/// Aligned columns, for a terminal.
impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = self.lines();
        for line in &lines {
            for (column, cell) in line.iter().enumerate() {
                let lengths =
                    lines.iter().filter_map(|line| Some(line.get(column)?.chars().count()));
                let width = lengths.max().unwrap_or(0);
                let gap = if column > 0 { "  " } else { "" };
                if column < self.labels {
                    write!(f, "{gap}{cell:<width$}")?
                } else {
                    write!(f, "{gap}{cell:>width$}")?
                }
            }
            writeln!(f)?;
        }
        Ok(())
    }
}
