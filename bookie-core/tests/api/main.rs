//! Drives the library through its public interface.

mod fixture;
mod hand_edits;
mod notes;
mod recall;
