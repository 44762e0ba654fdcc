//! Canonical JSON: what JavaScript's `JSON.stringify` prints once the keys are sorted at every depth.

use serde_json::Value;

use super::path::utf16_order;

pub(crate) fn canonical(value: &Value) -> Vec<u8> {
    let mut out = Vec::with_capacity(2_048);
    write(&mut out, value);
    out
}

fn write(out: &mut Vec<u8>, value: &Value) {
    match value {
        Value::Object(mapping) => {
            let mut entries: Vec<_> = mapping.iter().collect();
            entries.sort_unstable_by(|a, b| utf16_order(a.0, b.0));
            write_all(out, *b"{}", entries, |out, (key, value)| {
                plain(out, key);
                out.push(b':');
                write(out, value);
            });
        }
        Value::Array(items) => write_all(out, *b"[]", items, write),
        Value::Number(number) => out.extend(ryu_js::Buffer::new().format(number.as_f64().unwrap_or_default()).bytes()),
        // serde_json escapes exactly the characters that JavaScript does.
        Value::String(_) | Value::Bool(_) | Value::Null => plain(out, value),
    }
}

fn write_all<T>(
    out: &mut Vec<u8>,
    [open, close]: [u8; 2],
    items: impl IntoIterator<Item = T>,
    write: impl Fn(&mut Vec<u8>, T),
) {
    out.push(open);
    for (index, item) in items.into_iter().enumerate() {
        out.extend((index > 0).then_some(b','));
        write(out, item);
    }
    out.push(close);
}

fn plain(out: &mut Vec<u8>, value: &impl serde::Serialize) {
    serde_json::to_writer(out, value).expect("a scalar can be written to memory");
}
