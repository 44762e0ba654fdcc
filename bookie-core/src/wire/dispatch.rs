//! What a line of the table becomes, and running one by name.

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Serialize;

use crate::{Destination, Error, ErrorCode, Result};

/// A type whose operations are in the table.
pub trait Operations: Sized + 'static {
    /// In the table's order.
    const ALL: &[Operation<Self>];
}

/// One line of the table.
pub struct Operation<Handle> {
    pub(super) signature: Signature,
    pub(super) run: fn(&Handle, &str, &Destination) -> Result<String>,
}

/// What the bindings are generated from.
pub struct Signature {
    /// `Memory`, `Vault` or `Session`.
    pub handle: &'static str,
    /// The Rust method's name.
    pub method: &'static str,
    /// The doc comment, a line to an item.
    pub doc: &'static [&'static str],
    /// Whether it may change a stored file other than a cache.
    pub writes: bool,
    /// What it takes, if anything.
    pub request: Option<Parameter>,
    /// Whether its result is for a model.
    pub has_destination: bool,
    /// What it gives.
    pub result: Type,
}

/// An operation's request.
pub struct Parameter {
    /// Its name in TypeScript.
    pub name: &'static str,
    /// Its type.
    pub of: Type,
    /// Whether a Node caller may leave it out.
    pub is_optional: bool,
}

/// The type of a request or a result.
pub struct Type {
    /// As the table writes it.
    pub name: &'static str,
    pub(super) schema: fn(&mut SchemaGenerator) -> Schema,
}

impl Type {
    pub(super) const fn new<T: JsonSchema>(name: &'static str) -> Self {
        Self { name, schema: SchemaGenerator::subschema_for::<T> }
    }
}

/// Runs the operation that has this camel-case name on a JSON request. One that takes no request ignores it.
pub fn dispatch(handle: &impl Operations, name: &str, request: &str) -> Result<String> {
    // No session is ever granted to an empty name, so what needs a destination is refused.
    disclose(handle, name, request, &Destination::opaque(""))
}

/// As [`dispatch`], for an operation whose result is for the model at `to`.
pub fn disclose<Handle: Operations>(handle: &Handle, name: &str, request: &str, to: &Destination) -> Result<String> {
    let operation = Handle::ALL.iter().find(|operation| camel_case(operation.signature.method).eq(name.chars()));
    (operation.ok_or_else(|| unknown(name))?.run)(handle, request, to)
}

/// Only the Node package meets this, when its JavaScript is newer than its addon.
pub fn unknown(name: &str) -> Error {
    Error::new(ErrorCode::Internal, format!("the addon has no operation {name}; rebuild it with `npm run build`"))
}

impl Signature {
    /// The name that [`dispatch`] and TypeScript know it by.
    pub fn name(&self) -> String {
        camel_case(self.method).collect()
    }
}

fn camel_case(method: &str) -> impl Iterator<Item = char> {
    let letters = method.char_indices().filter(|&(_, letter)| letter != '_');
    letters.map(|(at, letter)| if method[..at].ends_with('_') { letter.to_ascii_uppercase() } else { letter })
}

/// Lets the table name a result alike whether or not its method can fail.
pub(super) trait Returned<T> {
    fn into_result(self) -> Result<T>;
}

impl<T> Returned<T> for T {
    fn into_result(self) -> Result<T> {
        Ok(self)
    }
}

impl<T> Returned<T> for Result<T> {
    fn into_result(self) -> Result<T> {
        self
    }
}

pub(super) fn reply<T: Serialize>(returned: impl Returned<T>) -> Result<String> {
    super::encode(&returned.into_result()?)
}

/// Declares one handle's operations. A line that disagrees with its method's types does not compile.
macro_rules! operations {
    ($handle:ident; $(
        $(#[doc = $doc:literal])+
        $effect:ident $method:ident($($parameter:ident: $request:ty $(= $empty:tt)?)?) $(for $to:ident)?
            -> $result:ty $(, by $adapter:ident)?;
    )+) => {
        impl Operations for $handle {
            const ALL: &[Operation<Self>] = &[$(Operation {
                signature: Signature {
                    handle: stringify!($handle),
                    method: stringify!($method),
                    doc: &[$($doc),+],
                    writes: operations!(@$effect),
                    request: operations!(@first $(Some(Parameter {
                        name: stringify!($parameter),
                        of: Type::new::<$request>(stringify!($request)),
                        is_optional: operations!(@given $($empty)?),
                    }),)? None),
                    has_destination: operations!(@given $($to)?),
                    result: Type::new::<$result>(stringify!($result)),
                },
                run: |handle, _json, _destination| {
                    $(let $parameter: $request = decode(_json)?;)?
                    $(let $to = _destination;)?
                    let method = operations!(@first $($adapter,)? $handle::$method);
                    reply::<$result>(method(handle $(, $parameter)? $(, $to)?))
                },
            }),+];
        }
    };
    (@reads) => { false };
    (@writes) => { true };
    (@given) => { false };
    (@given $any:tt) => { true };
    (@first $first:expr $(, $fallback:expr)?) => { $first };
}

pub(super) use operations;
