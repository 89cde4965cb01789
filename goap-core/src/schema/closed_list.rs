//! The symbols that a variable, field or parameter may hold.

use std::ops::Deref;
use std::sync::Arc;

use crate::Symbol;
use crate::error::{Result, error};
use crate::names::closest;

/// Going through this many is quicker than a binary search.
const FEW: usize = 16;

/// It dereferences to the symbols in the order they were declared. Cloning is cheap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClosedList {
    symbols: Arc<[Symbol]>,
    /// Their indices in alphabetical order, since PDDL makes lists of thousands.
    sorted: Arc<[u32]>,
}

impl ClosedList {
    /// The list's own copy of `symbol`.
    pub(crate) fn find(&self, symbol: &Symbol) -> Result<&Symbol> {
        let at = |index: u32| &self.symbols[index as usize];
        if let Some(own) = self.iter().take(FEW).find(|&own| own == symbol) {
            return Ok(own);
        }
        match self.sorted.binary_search_by_key(&symbol.as_bytes(), |&index| at(index).as_bytes()) {
            Ok(rank) => Ok(at(self.sorted[rank])),
            Err(_) => {
                let quoted = |name: &str| format!("'{}'", name.escape_debug());
                let names = || self.iter().map(Symbol::as_str);
                let hint = match closest(symbol.as_str(), names()) {
                    Some(name) => format!("did you mean {}?", quoted(name)),
                    None => {
                        format!(
                            "it has {}",
                            Vec::from_iter(names().take(12).map(quoted)).join(", ")
                        )
                    }
                };
                Err(error!(InvalidValue, "{} is not on the list; {hint}", quoted(symbol.as_str())))
            }
        }
    }
}

impl Deref for ClosedList {
    type Target = [Symbol];

    fn deref(&self) -> &[Symbol] {
        &self.symbols
    }
}

#[doc(hidden)]
impl FromIterator<Symbol> for ClosedList {
    fn from_iter<I: IntoIterator<Item = Symbol>>(symbols: I) -> Self {
        let symbols = Arc::<[Symbol]>::from_iter(symbols);
        let mut sorted = Vec::from_iter(0..symbols.len() as u32);
        sorted.sort_by_key(|&index| symbols[index as usize].as_bytes());
        Self { symbols, sorted: sorted.into() }
    }
}
