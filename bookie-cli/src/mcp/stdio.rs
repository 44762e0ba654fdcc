//! Standard input and output, with a reply to every request. rmcp's own transport drops what it cannot parse, has no
//! batches, and abandons the queue soon after the input ends.

use std::collections::{HashMap, VecDeque};
use std::io::{self, Write};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use parking_lot::Mutex;
use rmcp::model::{
    ClientJsonRpcMessage, ClientNotification, ClientRequest, JsonRpcMessage, RequestId, ServerJsonRpcMessage,
};
use rmcp::transport::Transport;
use rmcp::{ErrorData, RoleServer};
use serde_json::{Value, json};
use tokio::sync::mpsc::{self, UnboundedReceiver};
use tokio::time::{Instant, sleep_until};

use super::incoming::{self, Incoming, Line};

/// Once the input has ended, the queue is worked off for as long as replies keep coming this often.
const PATIENCE_AT_END: Duration = Duration::from_secs(3);

/// The replies so far. Each request that is still open holds a share, and the last one writes them.
type Batch = Arc<Mutex<Vec<Value>>>;

pub(super) struct Stdio {
    lines: UnboundedReceiver<Line>,
    ready: VecDeque<ClientJsonRpcMessage>,
    open: HashMap<RequestId, Option<Batch>>,
    /// Requests that stay open until they are cancelled.
    subscriptions: Vec<RequestId>,
    last_progress: Instant,
    is_output_closed: bool,
}

impl Stdio {
    pub(super) fn start() -> Self {
        // Unbounded, because a client may write all of its requests before it reads a reply.
        let (sender, lines) = mpsc::unbounded_channel();
        thread::spawn(move || {
            let mut input = io::stdin().lock();
            while let Ok(Some(line)) = incoming::read_line(&mut input)
                && sender.send(line).is_ok()
            {}
        });
        let (ready, open, subscriptions) = Default::default();
        Self { lines, ready, open, subscriptions, last_progress: Instant::now(), is_output_closed: false }
    }

    fn accept(&mut self, Line { items, is_batch }: Line) {
        self.last_progress = Instant::now();
        let batch = is_batch.then(Batch::default);
        for item in items {
            match item {
                Incoming::Refused(reply) => self.finish(batch.clone(), Some(reply)),
                Incoming::Message(message) => self.admit(*message, batch.clone()),
            }
        }
        self.finish(batch, None);
    }

    fn admit(&mut self, message: ClientJsonRpcMessage, batch: Option<Batch>) {
        match &message {
            JsonRpcMessage::Request(request) if self.open.contains_key(&request.id) => {
                let error = ErrorData::invalid_request("a request with this id is still open", None);
                return self.finish(batch, Some(incoming::refusal(&json!(request.id), &error)));
            }
            JsonRpcMessage::Request(request) => {
                if matches!(request.request, ClientRequest::SubscriptionsListenRequest(_)) {
                    self.subscriptions.push(request.id.clone());
                }
                self.open.insert(request.id.clone(), batch);
            }
            // A cancelled request gets no reply.
            JsonRpcMessage::Notification(notice) => {
                if let ClientNotification::CancelledNotification(cancelled) = &notice.notification
                    && let Some(batch) = cancelled.params.request_id.as_ref().and_then(|id| self.open.remove(id))
                {
                    self.finish(batch, None);
                }
            }
            _ => {}
        }
        self.ready.push_back(message);
    }

    fn finish(&mut self, batch: Option<Batch>, reply: Option<Value>) {
        let whole = match batch {
            None => reply,
            Some(batch) => {
                batch.lock().extend(reply);
                Arc::into_inner(batch).map(Mutex::into_inner).filter(|replies| !replies.is_empty()).map(Value::Array)
            }
        };
        if let Some(whole) = whole {
            self.is_output_closed |= io::stdout().write_all(format!("{whole}\n").as_bytes()).is_err();
        }
        self.last_progress = Instant::now();
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let id = match &message {
            JsonRpcMessage::Response(response) => Some(&response.id),
            JsonRpcMessage::Error(error) => error.id.as_ref(),
            _ => None,
        };
        let batch = id.and_then(|id| self.open.remove(id)).flatten();
        let sent = serde_json::to_value(&message).map(|message| self.finish(batch, Some(message)));
        std::future::ready(sent.map_err(io::Error::other))
    }

    /// rmcp drops this future whenever it has something to send, and then calls again.
    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        while !self.is_output_closed {
            if let Some(message) = self.ready.pop_front() {
                return Some(message);
            }
            let Some(line) = self.lines.recv().await else {
                if let Some(id) = self.subscriptions.pop() {
                    let params = json!({ "requestId": id });
                    let notice = json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": params });
                    self.admit(serde_json::from_value(notice).ok()?, None);
                    continue;
                }
                if !self.open.is_empty() {
                    sleep_until(self.last_progress + PATIENCE_AT_END).await;
                }
                break;
            };
            self.accept(line);
        }
        None
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
