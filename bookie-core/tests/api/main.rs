//! Drives the library through its public interface.

mod diagnostics;
mod edits;
mod export;
mod fixture;
mod git_base;
mod hand_edits;
mod notes;
mod random_yaml;
mod recall;
mod refused_writes;
mod vault_fixture;
mod written_vaults;
