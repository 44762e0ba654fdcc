//! Finds whom to answer in a line that no JSON parser takes. It keeps little, so the line may be of any length.

use serde_json::Value;

const MAX_MEMBER_BYTES: usize = 1_024;
const MAX_MESSAGES: usize = 10_000;

/// The outermost members of one message.
#[derive(Default)]
pub(super) struct Envelope {
    pub id: Option<Value>,
    pub has_method: bool,
    pub is_response: bool,
}

#[derive(Default)]
pub(super) struct Scanner {
    is_batch: bool,
    envelopes: Vec<Envelope>,
    depth: usize,
    is_in_string: bool,
    is_escaped: bool,
    /// The start of the current `"name": value`, without what is nested in it.
    member: Vec<u8>,
}

impl Scanner {
    pub(super) fn feed(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            let message_depth = 1 + usize::from(self.is_batch);
            let is_outermost = self.depth == message_depth;
            match byte {
                _ if self.is_escaped => self.is_escaped = false,
                b'\\' if self.is_in_string => self.is_escaped = true,
                b'"' => self.is_in_string = !self.is_in_string,
                _ if self.is_in_string => {}
                b'[' if self.depth == 0 && self.envelopes.is_empty() => (self.is_batch, self.depth) = (true, 1),
                b'{' | b'[' => {
                    self.depth += 1;
                    if self.depth == message_depth && self.envelopes.len() < MAX_MESSAGES {
                        self.envelopes.push(Envelope::default());
                    }
                }
                b',' | b'}' | b']' => {
                    if is_outermost {
                        self.end_member();
                    }
                    self.depth = self.depth.saturating_sub(usize::from(byte != b','));
                    continue;
                }
                _ => {}
            }
            if is_outermost && self.member.len() < MAX_MEMBER_BYTES {
                self.member.push(byte);
            }
        }
    }

    /// Also says whether the line was a batch.
    pub(super) fn finish(mut self) -> (Vec<Envelope>, bool) {
        self.end_member();
        (self.envelopes, self.is_batch)
    }

    fn end_member(&mut self) {
        let member = std::mem::take(&mut self.member);
        let member = String::from_utf8_lossy(&member);
        let (Some((name, value)), Some(envelope)) = (member.split_once(':'), self.envelopes.last_mut()) else { return };
        match name.trim() {
            "\"id\"" => {
                let first = serde_json::Deserializer::from_str(value).into_iter().next();
                envelope.id = Some(first.and_then(Result::ok).unwrap_or_default());
            }
            "\"method\"" => envelope.has_method = true,
            "\"result\"" | "\"error\"" => envelope.is_response = true,
            _ => {}
        }
    }
}
