//! How a result looks as JSON.

/// Anything else that an operation gives belongs in a struct, which can gain fields later.
pub(crate) enum Shape {
    Nothing,
    Text,
    /// A type of the schema.
    Named(&'static str),
    Nullable(Box<Shape>),
}

impl Shape {
    pub(crate) fn of(rust_type: &'static str) -> Self {
        if let Some(inner) = rust_type.strip_prefix("Option<").and_then(|rest| rest.strip_suffix('>')) {
            return Self::Nullable(Box::new(Self::of(inner)));
        }
        match rust_type {
            "()" => Self::Nothing,
            "String" | "PathBuf" => Self::Text,
            name => Self::Named(name),
        }
    }
}
