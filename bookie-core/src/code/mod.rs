//! What does the project's code say now?
//!
//! Every look at the user's files goes through [`Codebase`](codebase::Codebase), to which a file that is outside the
//! project, behind a link or ignored by Git does not exist.

pub(crate) mod anchoring;
pub(crate) mod codebase;
pub(crate) mod findings;
mod history;
mod ignored;
mod moves;
pub(crate) mod stamps;
pub(crate) mod state;
mod usage;
