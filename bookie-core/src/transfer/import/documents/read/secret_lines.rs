//! Takes the lines with a credential out of a text, so that the rest can come in.

use std::borrow::Cow;

use crate::format::secrets;
use crate::transfer::import::haul::Fault;

/// Taking a line out can bring a label and a value together.
const MAX_ROUNDS: usize = 3;

/// They are left blank, so that the others keep their numbers. Each is told to `skip`.
pub(super) fn without<'a>(text: &'a str, mut skip: impl FnMut(Fault)) -> Result<Cow<'a, str>, Fault> {
    let mut text = Cow::from(text);
    for _ in 0..MAX_ROUNDS {
        let found = secrets::find_all_new(&text);
        if found.is_empty() {
            return Ok(text);
        }
        let (mut kept, mut start, mut waiting, mut is_in_key) = (String::new(), 0, &found[..], false);
        let last_end = text.rfind("-----END");
        for (number, line) in (1..).zip(text.split_inclusive('\n')) {
            let end = start + line.len();
            waiting = &waiting[waiting.iter().take_while(|secret| secret.bytes.end <= start).count()..];
            let secret = waiting.first().filter(|secret| secret.bytes.start < end);
            if let Some(secret) = secret.filter(|secret| secret.bytes.start >= start && !is_in_key) {
                skip(Fault { line: Some(number), ..Fault::secret(secret.kind) });
            }
            // A key is known by its first line, and may have anything up to its last.
            is_in_key |= secret.is_some()
                && line.contains("-----BEGIN")
                && line.trim_end().ends_with("-----")
                && Some(end) <= last_end;
            kept.push_str(if secret.is_some() || is_in_key { "\n" } else { line });
            is_in_key &= !line.contains("-----END");
            start = end;
        }
        text = kept.into();
    }
    Fault::unless_clean(secrets::find_new(&text, String::new), &text).map(|()| text)
}
