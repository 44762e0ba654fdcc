//! The classes of a memory's notes.

named_enum! {
    /// Who may see a note.
    pub enum Sensitivity {
        /// Any model that the owner has permitted.
        Internal = "internal",
        /// Only models that the owner has marked as local.
        Local = "local",
        /// No model. It is left out of searches too, and can only be read by its id.
        Private = "private",
    }
}
