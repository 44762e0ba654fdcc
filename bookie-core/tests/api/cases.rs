//! Inputs that break other memory tools.
