//! What a trained model is stored as: named arrays, and the recipe that gives them their meaning.

use std::collections::BTreeMap;
use std::sync::Arc;

use edgecp_graph::Graph;
use edgecp_linalg::{Layer, Mlp};

use crate::{Error, Forecaster};

/// One way to train a forecaster and to answer with it.
#[derive(Debug, Clone, Copy)]
pub struct Recipe {
    /// The kind of forecaster.
    pub name: &'static str,
    /// Raised by any change after which stored arrays would answer differently.
    pub number: u32,
    /// Makes the forecaster of a graph from its arrays, which it must distrust.
    pub restore: Restore,
}

type Restore = fn(&Arc<Graph>, &mut Arrays) -> Result<Box<dyn Forecaster>, Error>;

/// A flat list of numbers of one type.
#[derive(Debug, Clone, PartialEq)]
pub enum Array {
    /// Single precision.
    F32(Vec<f32>),
    /// Double precision.
    F64(Vec<f64>),
    /// Counts, positions and flags.
    U32(Vec<u32>),
}

/// A type of which there are [`Array`]s.
pub trait Element: Sized {
    /// The array of these values.
    fn wrap(values: Vec<Self>) -> Array;
    /// The values, if the array has this type.
    fn unwrap(array: Array) -> Option<Vec<Self>>;
}

macro_rules! elements {
    ($($element:ty: $variant:ident),*) => {$(
        impl Element for $element {
            fn wrap(values: Vec<Self>) -> Array {
                Array::$variant(values)
            }

            fn unwrap(array: Array) -> Option<Vec<Self>> {
                if let Array::$variant(values) = array { Some(values) } else { None }
            }
        }
    )*};
}
elements!(f32: F32, f64: F64, u32: U32);

impl Element for bool {
    fn wrap(flags: Vec<Self>) -> Array {
        Array::U32(flags.into_iter().map(u32::from).collect())
    }

    fn unwrap(array: Array) -> Option<Vec<Self>> {
        Some(u32::unwrap(array)?.into_iter().map(|flag| flag != 0).collect())
    }
}

/// Arrays by name. Taking one that is missing, or has another type or length, is an error that
/// names it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Arrays(pub BTreeMap<String, Array>);

impl Arrays {
    /// Adds an array.
    pub fn put<T: Element>(&mut self, name: &str, values: impl Into<Vec<T>>) {
        self.0.insert(name.into(), T::wrap(values.into()));
    }

    /// Whether there is an array of this name.
    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// Takes an array of any length.
    pub fn take<T: Element>(&mut self, name: &str) -> Result<Vec<T>, Error> {
        self.0.remove(name).and_then(T::unwrap).ok_or_else(|| Error::BadArray(name.into()))
    }

    /// Takes an array of a given length.
    pub fn take_exactly<T: Element>(&mut self, name: &str, len: usize) -> Result<Vec<T>, Error> {
        let values = self.take(name)?;
        if values.len() == len { Ok(values) } else { Err(Error::BadArray(name.into())) }
    }

    /// Takes an array of a fixed length.
    pub fn take_fixed<T: Element, const N: usize>(&mut self, name: &str) -> Result<[T; N], Error> {
        self.take(name)?.try_into().map_err(|_| Error::BadArray(name.into()))
    }

    /// Adds one of several choices, as its position among them.
    pub fn put_choice<T: PartialEq>(&mut self, name: &str, choice: T, choices: &[T]) {
        let position = choices.iter().position(|other| *other == choice);
        self.put(name, [position.map_or(u32::MAX, |position| position as u32)]);
    }

    /// Takes one of several choices.
    pub fn take_choice<T: Copy>(&mut self, name: &str, choices: &[T]) -> Result<T, Error> {
        let [position]: [u32; 1] = self.take_fixed(name)?;
        choices.get(position as usize).copied().ok_or_else(|| Error::BadArray(name.into()))
    }

    /// Adds a network as `NAME.0.weight`, `NAME.0.bias`, `NAME.1.weight` and so on. The weights have
    /// a row for each input.
    pub fn put_network(&mut self, name: &str, network: &Mlp) {
        for (depth, layer) in network.layers().iter().enumerate() {
            let (weight, bias): (Vec<f32>, Vec<f32>) = layer.clone().into();
            self.put(&format!("{name}.{depth}.weight"), weight);
            self.put(&format!("{name}.{depth}.bias"), bias);
        }
    }

    /// Takes a network.
    pub fn take_network(&mut self, name: &str) -> Result<Mlp, Error> {
        let misshapen = |_| Error::BadArray(name.into());
        let mut layers = Vec::new();
        while let Ok(weight) = self.take(&format!("{name}.{}.weight", layers.len())) {
            let bias = self.take(&format!("{name}.{}.bias", layers.len()))?;
            layers.push(Layer::new(weight, bias).map_err(misshapen)?);
        }
        Mlp::new(layers).map_err(misshapen)
    }
}
