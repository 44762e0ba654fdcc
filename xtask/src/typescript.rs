//! The classes that `Memory`, `Vault` and `Session` get their methods from in Node.

use std::fs;

use bookie_core::wire::{Signature, signatures};

use crate::shape::Shape;
use crate::{BANNER, Outcome};

const IMPORTS: &str = r#"
import { type CallOptions, call } from "./call.js";
import { disclose } from "./disclose.js";
import type { NativeMemory, NativeSession, NativeVault } from "./native.js";
import type * as types from "./types.js";
"#;

pub(crate) fn classes() -> Outcome<String> {
    Ok([BANNER, IMPORTS, &class("Memory")?, &class("Vault")?, &class("Session")?].concat())
}

/// Leaves out a method that the handle's own class defines.
fn class(handle: &str) -> Outcome<String> {
    let by_hand = fs::read_to_string(format!("bookie-node/src/{}.ts", handle.to_lowercase()))?;
    let defined: Vec<_> = by_hand.lines().filter_map(method_defined_by).collect();
    let methods: String = signatures()
        .filter(|operation| operation.handle == handle && !defined.contains(&operation.name().as_str()))
        .map(method)
        .collect();
    Ok(format!(
        "
export abstract class {handle}Operations {{
  readonly #native: Native{handle};

  constructor(native: Native{handle}) {{
    this.#native = native;
  }}
{methods}}}
"
    ))
}

/// The formatter indents a method by two spaces, and its body by more.
fn method_defined_by(line: &str) -> Option<&str> {
    let (name, _) = line.strip_prefix("  ")?.trim_start_matches("async ").split_once('(')?;
    Some(name)
}

fn method(operation: &Signature) -> String {
    let (name, doc) = (operation.name(), operation.doc.concat());
    let request = operation.request.as_ref().map_or("{}", |request| request.name);
    let mut parameters = String::new();
    if let Some(parameter) = &operation.request {
        let default = if parameter.is_optional { " = {}" } else { "" };
        parameters += &format!("{request}: types.{}{default}, ", parameter.of.name);
    }
    let work = if operation.has_destination {
        parameters += "destination: types.Destination, ";
        format!(r#"disclose(this.#native, "{name}", {request}, destination, options)"#)
    } else {
        format!(r#"call(this.#native, "{name}", {request}, options)"#)
    };
    let shape = Shape::of(operation.result.name);
    // A promise of nothing resolves to `undefined`, not to JSON's `null`.
    let (modifier, verb) = if matches!(shape, Shape::Nothing) { ("async ", "await") } else { ("", "return") };
    let result = spell(&shape);
    format!(
        "
  /**{doc} */
  {modifier}{name}({parameters}options?: CallOptions): Promise<{result}> {{
    {verb} {work};
  }}
"
    )
}

fn spell(shape: &Shape) -> String {
    match shape {
        Shape::Nothing => "void".into(),
        Shape::Text => "string".into(),
        Shape::Named(name) => format!("types.{name}"),
        Shape::Nullable(inner) => format!("{} | null", spell(inner)),
    }
}
