//! The parts that `--only` chooses among.

mod cold;
mod embed;
mod export;
mod hooks;
mod import;
mod meaning;
mod memory;
mod save;
mod search;
mod sync;
mod validate;

use std::path::Path;

use anyhow::{Context, Result};
use clap::ValueEnum;

use crate::fixture::Fixture;
use crate::report::Row;

#[derive(Clone, Copy, ValueEnum)]
pub enum Part {
    Hooks,
    Search,
    Others,
    Cold,
    Save,
    Validate,
    Export,
    Memory,
    Meaning,
    Embed,
    Import,
    Sync,
}

impl Part {
    pub fn measure(self, fixture: &Fixture, model: Option<&Path>) -> Result<Vec<Row>> {
        let model = model.context("the parts `meaning` and `embed` need --model");
        match self {
            Self::Hooks => hooks::measure(fixture),
            Self::Others => search::measure_others(fixture),
            Self::Embed => embed::measure(fixture, model?),
            Self::Search => search::measure(fixture),
            Self::Cold => cold::measure(fixture),
            Self::Save => save::measure(fixture),
            Self::Validate => validate::measure(fixture),
            Self::Export => export::measure(fixture),
            Self::Import => import::measure(fixture),
            Self::Sync => sync::measure(fixture),
            Self::Memory => memory::measure(fixture),
            Self::Meaning => meaning::measure(fixture, model?),
        }
    }
}
