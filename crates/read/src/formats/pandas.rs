//! The index of a pandas frame, which Parquet has after the other columns, or only in its metadata.

use edgecp_table::Column;
use serde_json::Value;

/// Puts the index first, as pandas' CSV has it. An unnamed one that only counts the rows is added if
/// `counts_label_rows`, or if the table may be a square matrix.
pub(super) fn put_index_first(columns: &mut Vec<Column>, metadata: &str, counts_label_rows: bool) {
    let metadata: Value = serde_json::from_str(metadata).unwrap_or_default();
    let rows = columns.first().map_or(0, |column| column.values.len());
    let counts_label_rows =
        counts_label_rows || columns.iter().map(|c| c.name.parse()).eq((0..rows).map(Ok));
    for level in metadata["index_columns"].as_array().into_iter().flatten().rev() {
        if let Some(at) = columns.iter().position(|column| *level == column.name) {
            columns[..=at].rotate_right(1);
            if columns[0].name.starts_with("__index_level_") {
                columns[0].name.clear();
            }
        } else if let [Some(start), Some(step)] =
            [&level["start"], &level["step"]].map(Value::as_i64)
        {
            let name = level["name"].as_str().unwrap_or_default();
            if counts_label_rows || !name.is_empty() {
                let labels = (0..rows as i64).map(|row| start.checked_add(row.checked_mul(step)?));
                columns.insert(0, Column::integers(name, labels));
                // An index of several levels is stored as columns.
                return;
            }
        }
    }
}
