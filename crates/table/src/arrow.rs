//! From and to Arrow's arrays.

use std::fmt::{Display, Write};
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::{
    Array, ArrayRef, ArrowPrimitiveType, BooleanArray, Float64Array, Int64Array, RecordBatch,
    StringArray, TimestampMicrosecondArray, downcast_integer_array,
};
use arrow_schema::{ArrowError, DataType, TimeUnit};
use jiff::SignedDuration;

use crate::dates::EPOCH;
use crate::{Categories, Table, Texts, Values};

const SECOND: i128 = 1_000_000_000;
const MILLISECOND: i128 = SECOND / 1000;
const MICROSECOND: i128 = MILLISECOND / 1000;
const DAY: i128 = 86_400 * SECOND;

impl Values {
    /// The values of an array, unless they are of a type that no column holds, such as lists.
    pub fn from_arrow(array: &dyn Array) -> Option<Self> {
        use TimeUnit::{Microsecond, Millisecond, Nanosecond, Second};
        Some(downcast_integer_array!(
            array => integers(array.iter()),
            DataType::Null => Self::Numbers(vec![f64::NAN; array.len()]),
            DataType::Boolean => cells(array.as_boolean().iter()),
            DataType::Utf8 => texts(array.as_string::<i32>().iter()),
            DataType::LargeUtf8 => texts(array.as_string::<i64>().iter()),
            DataType::Utf8View => texts(array.as_string_view().iter()),
            DataType::Binary => utf8(array.as_binary::<i32>().iter())?,
            DataType::Float64 => numbers::<Float64Type>(array, |number| number),
            DataType::Float32 => numbers::<Float32Type>(array, shortest_decimal()),
            DataType::Float16 => numbers::<Float16Type>(array, f64::from),
            DataType::Decimal32(_, scale) => decimals::<Decimal32Type>(array, *scale),
            DataType::Decimal64(_, scale) => decimals::<Decimal64Type>(array, *scale),
            DataType::Decimal128(_, scale) => decimals::<Decimal128Type>(array, *scale),
            DataType::Date32 => dates::<Date32Type>(array, DAY),
            DataType::Date64 => dates::<Date64Type>(array, MILLISECOND),
            DataType::Timestamp(Second, _) => dates::<TimestampSecondType>(array, SECOND),
            DataType::Timestamp(Millisecond, _) => {
                dates::<TimestampMillisecondType>(array, MILLISECOND)
            }
            DataType::Timestamp(Microsecond, _) => {
                dates::<TimestampMicrosecondType>(array, MICROSECOND)
            }
            DataType::Timestamp(Nanosecond, _) => dates::<TimestampNanosecondType>(array, 1),
            DataType::Time32(Second) => dates::<Time32SecondType>(array, SECOND),
            DataType::Time32(_) => dates::<Time32MillisecondType>(array, MILLISECOND),
            DataType::Time64(Nanosecond) => dates::<Time64NanosecondType>(array, 1),
            DataType::Time64(_) => dates::<Time64MicrosecondType>(array, MICROSECOND),
            DataType::Duration(Second) => seconds::<DurationSecondType>(array, SECOND),
            DataType::Duration(Millisecond) => seconds::<DurationMillisecondType>(array, MILLISECOND),
            DataType::Duration(Microsecond) => seconds::<DurationMicrosecondType>(array, MICROSECOND),
            DataType::Duration(Nanosecond) => seconds::<DurationNanosecondType>(array, 1),
            DataType::Dictionary(..) => categories(array)?,
            _ => return None
        ))
    }

    /// The values as an array in which gaps are null. Categories become text.
    pub fn to_arrow(&self) -> ArrayRef {
        match self {
            Self::Integers(integers) => Arc::new(Int64Array::from_iter(integers)),
            Self::Numbers(numbers) => {
                let numbers = numbers.iter().map(|&number| (!number.is_nan()).then_some(number));
                Arc::new(Float64Array::from_iter(numbers))
            }
            Self::Flags(flags) => Arc::new(BooleanArray::from_iter(flags)),
            Self::Dates(dates) => {
                let micros = |date: &Option<crate::DateTime>| {
                    date.map(|date| date.duration_since(EPOCH).as_micros() as i64)
                };
                Arc::new(TimestampMicrosecondArray::from_iter(dates.iter().map(micros)))
            }
            Self::Text(_) | Self::Categories(_) => {
                let cell = |row| Some(self.cell(row)).filter(|cell| !cell.is_empty());
                Arc::new(StringArray::from_iter((0..self.len()).map(cell)))
            }
        }
    }
}

impl Table {
    /// The table as a record batch, in which every column may hold nulls.
    pub fn to_arrow(&self) -> Result<RecordBatch, ArrowError> {
        let arrays =
            self.columns().iter().map(|column| (&column.name, column.values.to_arrow(), true));
        RecordBatch::try_from_iter_with_nullable(arrays)
    }
}

fn texts<'a>(texts: impl Iterator<Item = Option<&'a str>>) -> Values {
    Values::Text(texts.map(Option::unwrap_or_default).collect())
}

/// Older writers of Parquet do not mark their text as such.
fn utf8<'a>(bytes: impl Iterator<Item = Option<&'a [u8]>>) -> Option<Values> {
    let texts = bytes.map(|bytes| str::from_utf8(bytes.unwrap_or_default()).ok());
    texts.collect::<Option<Texts>>().map(Values::Text)
}

fn cells(values: impl Iterator<Item = Option<impl Display>>) -> Values {
    let cells = values.map(|value| value.map(|value| value.to_string()).unwrap_or_default());
    Values::Text(cells.collect())
}

/// Integers past the range of `i64`, such as hashes, keep their digits as text.
fn integers<T: TryInto<i64> + Display>(values: impl Iterator<Item = Option<T>> + Clone) -> Values {
    let mut narrowed = Vec::with_capacity(values.size_hint().0);
    for value in values.clone() {
        match value.map(T::try_into).transpose() {
            Ok(integer) => narrowed.push(integer),
            Err(_) => return cells(values),
        }
    }
    Values::Integers(narrowed)
}

fn numbers<T: ArrowPrimitiveType>(
    array: &dyn Array,
    mut widen: impl FnMut(T::Native) -> f64,
) -> Values {
    let values = array.as_primitive::<T>().iter();
    Values::Numbers(values.map(|value| value.map_or(f64::NAN, &mut widen)).collect())
}

/// Widens an `f32` to the number that it prints as, so that 3.34 is not 3.3399999141693115.
fn shortest_decimal() -> impl FnMut(f32) -> f64 {
    let mut digits = String::new();
    move |number| {
        digits.clear();
        write!(digits, "{number}").ok();
        digits.parse().unwrap_or(f64::NAN)
    }
}

fn decimals<T: ArrowPrimitiveType<Native: Into<i128>>>(array: &dyn Array, scale: i8) -> Values {
    if scale == 0 {
        return integers(
            array.as_primitive::<T>().iter().map(|units| units.map(Into::<i128>::into)),
        );
    }
    let parse = |units: i128| format!("{units}e{}", -i32::from(scale)).parse();
    numbers::<T>(array, |units| parse(units.into()).unwrap_or(f64::NAN))
}

/// `tick` is the nanoseconds in one of the array's units. A date past the year 9999 is a gap.
fn dates<T: ArrowPrimitiveType<Native: Into<i128>>>(array: &dyn Array, tick: i128) -> Values {
    let date = |ticks: T::Native| {
        let nanoseconds = ticks.into() * tick;
        let whole_seconds = (nanoseconds / SECOND).try_into().ok()?;
        EPOCH.checked_add(SignedDuration::new(whole_seconds, (nanoseconds % SECOND) as i32)).ok()
    };
    Values::Dates(array.as_primitive::<T>().iter().map(|ticks| date(ticks?)).collect())
}

fn seconds<T: ArrowPrimitiveType<Native = i64>>(array: &dyn Array, tick: i128) -> Values {
    numbers::<T>(array, |ticks| ticks as f64 / (SECOND / tick) as f64)
}

fn categories(array: &dyn Array) -> Option<Values> {
    let dictionary = array.as_any_dictionary();
    let names = Values::from_arrow(dictionary.values())?;
    let keys = Values::from_arrow(dictionary.keys())?;
    let code = |key: &Option<i64>| key.and_then(|key| key.try_into().ok());
    let codes = keys.as_integers()?.iter().map(|key| code(key).unwrap_or(Categories::GAP));
    Some(Values::Categories(Categories::from_codes(&names.to_texts(), codes.collect())))
}
