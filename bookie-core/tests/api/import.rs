//! Bringing notes in.
