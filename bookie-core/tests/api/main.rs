//! Drives the library through its public interface.

mod approvals;
mod context;
mod diagnostics;
mod edits;
mod export;
mod fixture;
mod git_base;
mod guard;
mod hand_edits;
mod handoffs;
mod non_interference;
mod notes;
mod producers;
mod random_yaml;
mod recall;
mod refused_writes;
mod replay;
mod session_fixture;
mod tools;
mod vault_fixture;
mod written_vaults;
