//! The C functions of the table's operations, as Rust for cbindgen to read, and the C driver's calls of them.

use std::fs;

use bookie_core::wire::{Signature, signatures};

use crate::shape::Shape;
use crate::{BANNER, Outcome, scenario_name};

const IMPORTS: &str = "
use std::ffi::c_char;

use crate::boundary::operate;
use crate::{BookieCancelToken, BookieMemory, BookieSession, BookieStatus, BookieVault};
";

/// Leaves out a function that its handle's own file defines.
pub(crate) fn functions() -> Outcome<String> {
    let mut source = format!("{BANNER}{IMPORTS}");
    for operation in signatures() {
        let by_hand = fs::read_to_string(format!("bookie-ffi/src/{}.rs", operation.handle.to_lowercase()))?;
        if !by_hand.contains(&format!("fn {}(", symbol(operation))) {
            source += &function(operation);
        }
    }
    Ok(source)
}

/// A line for each operation, which `driver.c` includes.
pub(crate) fn driver_calls() -> String {
    let call = |operation: &Signature| {
        let handle = operation.handle.to_lowercase();
        let texts: String = texts(operation).map(|name| format!("{name}, ")).collect();
        format!("ON(\"{}\", {}(slot->{handle}, {texts}cancel, out));\n", scenario_name(operation), symbol(operation))
    };
    BANNER.to_owned() + &signatures().map(call).collect::<String>()
}

fn symbol(operation: &Signature) -> String {
    format!("bookie_{}_{}", operation.handle.to_lowercase(), operation.method)
}

/// The parameters between the handle and the token.
fn texts(operation: &Signature) -> impl Iterator<Item = &'static str> {
    let request = operation.request.is_some().then_some("request");
    request.into_iter().chain(operation.has_destination.then_some("destination"))
}

fn function(operation: &Signature) -> String {
    let (symbol, name, class) = (symbol(operation), operation.name(), operation.handle);
    let handle = class.to_lowercase();
    let doc: String = operation.doc.iter().map(|line| format!("///{line}\n")).collect();
    let takes = operation.request.as_ref().map(|request| format!("`{}` in, ", request.of.name)).unwrap_or_default();
    let gives = describe(&Shape::of(operation.result.name));
    let parameters: String = texts(operation).map(|name| format!("    {name}: *const c_char,\n")).collect();
    let request = if operation.request.is_some() { "Some(request)" } else { "None" };
    let destination = if operation.has_destination { "Some(destination)" } else { "None" };
    format!(
        r#"
{doc}/// {takes}{gives} out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn {symbol}(
    {handle}: *const Bookie{class},
{parameters}    cancel: *const BookieCancelToken,
    out: *mut *mut c_char,
) -> BookieStatus {{
    // SAFETY: the header's contract.
    unsafe {{ operate({handle}, "{name}", {request}, {destination}, cancel, out) }}
}}
"#
    )
}

fn describe(shape: &Shape) -> String {
    match shape {
        Shape::Nothing => "JSON `null`".into(),
        Shape::Text => "a JSON string".into(),
        Shape::Named(name) => format!("`{name}`"),
        Shape::Nullable(inner) => format!("{} or JSON `null`", describe(inner)),
    }
}
