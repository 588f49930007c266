//! From keyword arguments to the library's settings.

use edgecp::names::{self, Names};
use edgecp::{Decisions, Kind, Options, ReadOptions};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::{Error, exception};

/// A call's keywords, which are taken one by one. `None` is the same as leaving one out.
pub struct Keywords<'py>(Bound<'py, PyDict>);

impl<'py> Keywords<'py> {
    pub fn new(given: &Bound<'py, PyDict>) -> PyResult<Self> {
        Ok(Self(given.copy()?))
    }

    pub fn take<T: FromPyObjectOwned<'py>>(&self, name: &str) -> PyResult<Option<T>> {
        self.take_with(name, |value| value.extract().map_err(Into::into))
    }

    fn take_with<T>(
        &self,
        name: &str,
        read: impl Fn(&Bound<'py, PyAny>) -> PyResult<T>,
    ) -> PyResult<Option<T>> {
        let Some(value) = self.0.get_item(name)? else {
            return Ok(None);
        };
        self.0.del_item(name)?;
        let unsuitable =
            |why| PyTypeError::new_err(format!("{name}={value:?} does not suit: {why}"));
        (!value.is_none()).then(|| read(&value).map_err(unsuitable)).transpose()
    }

    /// A list, or a single value for a list of one.
    fn list<T>(
        &self,
        name: &str,
        read: impl Fn(&Bound<'py, PyAny>) -> PyResult<T>,
    ) -> PyResult<Vec<T>> {
        let read_all = |value: &Bound<'py, PyAny>| match value.extract::<Vec<Bound<'py, PyAny>>>() {
            Ok(values) => values.iter().map(&read).collect(),
            Err(_) => Ok(vec![read(value)?]),
        };
        Ok(self.take_with(name, read_all)?.unwrap_or_default())
    }

    /// A column's name, which in a frame may be a number.
    pub fn column(&self, name: &str) -> PyResult<Option<String>> {
        self.take_with(name, text)
    }

    pub fn texts(&self, name: &str) -> PyResult<Vec<String>> {
        self.list(name, text)
    }

    pub fn choice<T: Copy>(&self, name: &str, choices: Names<T>) -> PyResult<Option<T>> {
        let choose = |given: String| {
            let found = choices.iter().find(|(own, _)| own.eq_ignore_ascii_case(&given));
            found.map(|&(_, choice)| choice).ok_or_else(|| {
                let all: Vec<_> = choices.iter().map(|(own, _)| own).collect();
                Error::new_err(format!("{name} must be one of {all:?}, but it is {given:?}"))
            })
        };
        self.take(name)?.map(choose).transpose()
    }

    /// How to read any table: its columns and its spelling.
    pub fn of_table(&self) -> PyResult<ReadOptions> {
        let mut options = ReadOptions::default();
        options.source = self.column("source")?;
        options.target = self.column("target")?;
        options.weight = self.column("weight")?;
        options.time = self.column("time")?;
        options.node_side = self.choice("node_side", names::SIDES)?;
        options.decimal = self.choice("decimal", names::DECIMALS)?;
        options.date_order = self.choice("date_order", names::DATE_ORDERS)?;
        options.header = self.take("header")?;
        options.na = self.texts("na")?;
        Ok(options)
    }

    /// How to read a graph.
    pub fn of_graph(&self) -> PyResult<ReadOptions> {
        let mut options = self.of_table()?;
        let directed: Option<bool> = self.take("directed")?;
        let undirected = self.take("undirected")?.unwrap_or(false);
        let bipartite = self.take("bipartite")?.unwrap_or(false);
        if undirected && (directed == Some(true) || bipartite) {
            return Err(Error::new_err(
                "undirected=True contradicts directed=True and bipartite=True",
            ));
        }
        options.kind =
            Kind::chosen(directed == Some(true), undirected || directed == Some(false), bipartite);
        options.matrix = self.take("matrix")?.unwrap_or(false);
        options.prediction = self.column("prediction")?;
        options.split = self.column("split")?;
        options.ignore = self.texts("ignore")?;
        options.categorical = self.texts("categorical")?;
        options.combine = self.choice("combine", names::REPEATS)?.unwrap_or_default();
        Ok(options)
    }

    pub fn of_training(&self) -> PyResult<Options> {
        let options = Options::default().seed(self.take("seed")?.unwrap_or(0));
        self.take("alpha")?.into_iter().try_fold(options, Options::alpha).map_err(exception)
    }

    /// The same with a method.
    pub fn of_method(&self) -> PyResult<Options> {
        let method: Option<String> = self.take("method")?;
        method
            .as_deref()
            .into_iter()
            .try_fold(self.of_training()?, Options::method)
            .map_err(exception)
    }

    pub fn of_decisions(&self) -> PyResult<Decisions> {
        let quantiles = self.list("quantiles", |value| value.extract())?;
        Decisions::new(&quantiles, [self.take("above")?, self.take("below")?], self.take("fdr")?)
            .map_err(exception)
    }

    /// The number of periods to forecast.
    pub fn ahead(&self) -> PyResult<Option<usize>> {
        match self.take("ahead")? {
            Some(0) => Err(Error::new_err("ahead must be at least 1")),
            ahead => Ok(ahead),
        }
    }

    /// The keywords that have not been taken.
    pub fn rest(self) -> Bound<'py, PyDict> {
        self.0
    }

    /// Refuses any keyword that has not been taken.
    pub fn finish(self) -> PyResult<()> {
        match self.0.iter().find(|(_, value)| !value.is_none()) {
            Some((name, _)) => {
                Err(PyTypeError::new_err(format!("unexpected keyword argument {name:?}")))
            }
            None => Ok(()),
        }
    }
}

fn text(value: &Bound<'_, PyAny>) -> PyResult<String> {
    value.str()?.extract()
}
