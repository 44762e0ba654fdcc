//! The classes of a memory's notes, from the widest to the narrowest.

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

impl Sensitivity {
    /// No model may see a record whose class is unknown.
    pub(crate) fn named(name: Option<&str>) -> Self {
        match name {
            Some("public") => Self::Internal,
            name => name.and_then(|name| name.parse().ok()).unwrap_or(Self::Private),
        }
    }
}
