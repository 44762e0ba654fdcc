//! The parts that `--only` chooses among.

mod cold;
mod export;
mod memory;
mod save;
mod search;
mod validate;

use anyhow::Result;
use clap::ValueEnum;

use crate::fixture::Fixture;
use crate::report::Row;

#[derive(Clone, Copy, ValueEnum)]
pub enum Part {
    Search,
    Cold,
    Save,
    Validate,
    Export,
    Memory,
}

impl Part {
    pub fn measure(self, fixture: &Fixture) -> Result<Vec<Row>> {
        match self {
            Self::Search => search::measure(fixture),
            Self::Cold => cold::measure(fixture),
            Self::Save => save::measure(fixture),
            Self::Validate => validate::measure(fixture),
            Self::Export => export::measure(fixture),
            Self::Memory => memory::measure(fixture),
        }
    }
}
