//! Answers MCP requests from a grant.

use std::sync::Arc;

use bookie_core::CancelToken;
use rmcp::model::{
    CacheScope, CallToolRequestParams, CallToolResponse, CustomRequest, CustomResult, ErrorCode,
    GetPromptRequestParams, GetPromptResponse, GetPromptResult, Implementation, ListPromptsResult, ListResourcesResult,
    ListToolsResult, PaginatedRequestParams, Prompt, PromptArgument, PromptMessage, ReadResourceRequestParams,
    ReadResourceResponse, ReadResourceResult, Resource, ResourceContents, Role, ServerCapabilities, ServerConfig,
    SubscriptionFilter,
};
use rmcp::service::{NotificationContext, RequestContext, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::Value;

use super::lanes::Lane;
use super::switch::Switch;
use super::{Grant, IdleDream, IdleSync};
use crate::output::tell;

const BRIEF: &str = "brief";
const BRIEF_URI: &str = "bookie://brief";
const BRIEF_TYPE: &str = "text/plain";
const BRIEF_DESCRIPTION: &str = "The project's memory, pinned notes, recent work and open choices";
const PROMPT_ARGUMENT: &str = "prompt";

type Context = RequestContext<RoleServer>;
type Page = Option<PaginatedRequestParams>;
type Answer<T> = Result<T, ErrorData>;

/// Newer clients need both fields. A cached answer would outlast a forgotten note, or a memory that is turned off.
macro_rules! uncached {
    ($result:expr) => {
        $result.with_ttl_ms(0).with_cache_scope(CacheScope::Private)
    };
}

pub(super) struct Server {
    grant: Arc<Grant>,
    idle_dream: Option<IdleDream>,
    idle_sync: Option<IdleSync>,
    switch: Arc<Switch>,
    looks: Lane,
    writes: Lane,
}

impl Server {
    pub(super) fn new(grant: Grant, idle_dream: Option<IdleDream>, idle_sync: Option<IdleSync>) -> Self {
        let grant = Arc::new(grant);
        Self {
            switch: Switch::watching(&grant),
            grant,
            idle_dream,
            idle_sync,
            looks: Lane::for_looks(),
            writes: Lane::for_writes(),
        }
    }

    /// The work stops when the client cancels or leaves.
    async fn run<T: Send + 'static>(
        &self,
        lane: &Lane,
        context: Context,
        work: impl FnOnce(&Grant, &CancelToken) -> T + Send + 'static,
    ) -> Answer<T> {
        // A client of the newer protocol has no handshake, and names itself in each request.
        self.meet(context.client_info().as_ref());
        let grant = Arc::clone(&self.grant);
        let finished = context.ct.run_until_cancelled(lane.run(move |cancel| work(&grant, cancel))).await.flatten();
        finished.ok_or_else(|| ErrorData::internal_error("the request did not finish", None))
    }

    fn meet(&self, client: Option<&Implementation>) {
        if let Some((idle_dream, client)) = self.idle_dream.as_ref().zip(client) {
            idle_dream.serve(&client.name);
        }
    }

    async fn brief(&self, context: Context, prompt: String) -> Answer<String> {
        self.run(&self.looks, context, move |grant, cancel| grant.brief(&prompt, cancel)).await?.map_err(|cause| {
            tell(&format!("error: {cause}"));
            ErrorData::internal_error("the memory cannot be read; the server's log has the cause", None)
        })
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder()
            .enable_tools()
            .enable_tool_list_changed()
            .enable_resources()
            .enable_prompts()
            .build();
        let mut config =
            ServerConfig::new(capabilities).with_server_info(Implementation::new("bookie", env!("CARGO_PKG_VERSION")));
        config.instructions = self.grant.instructions();
        config
    }

    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        self.meet(context.peer.peer_info().as_ref().map(|info| &info.client_info));
        let mut changes = self.switch.changes();
        tokio::spawn(async move {
            while changes.changed().await.is_ok() && context.peer.notify_tool_list_changed().await.is_ok() {}
        });
    }

    fn accepted_subscription_filter(&self, requested: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        // rmcp narrows it to the capabilities.
        Some(requested.clone())
    }

    /// How a client of the newer protocol hears of a change.
    async fn listen(&self, context: SubscriptionContext) -> Answer<()> {
        let mut changes = self.switch.changes();
        while let Some(Ok(())) = context.request_context().ct.run_until_cancelled(changes.changed()).await {
            // It fails for a client that did not ask for this kind.
            let _ = context.sink().notify_tool_list_changed().await;
        }
        Ok(())
    }

    /// rmcp also sends a known method here when its params do not fit.
    async fn on_custom_request(&self, request: CustomRequest, _: Context) -> Answer<CustomResult> {
        let known = ["initialize", "tools/list", "resources/list", "resources/read", "prompts/list", "prompts/get"];
        Err(if known.contains(&request.method.as_str()) {
            ErrorData::invalid_params("the params do not fit the method", None)
        } else {
            ErrorData::new(ErrorCode::METHOD_NOT_FOUND, request.method, None)
        })
    }

    async fn list_tools(&self, _: Page, context: Context) -> Answer<ListToolsResult> {
        let tools = self.run(&self.looks, context, |grant, _| grant.tools()).await?;
        self.switch.saw(!tools.is_empty());
        Ok(uncached!(ListToolsResult::with_all_items(tools)))
    }

    async fn call_tool(&self, request: CallToolRequestParams, context: Context) -> Answer<CallToolResponse> {
        let CallToolRequestParams { name, arguments, .. } = request;
        let writes = self.grant.writes(&name);
        let lane = if writes { &self.writes } else { &self.looks };
        let client = context.client_info().map(|client| client.name);
        let result = self
            .run(lane, context, move |grant, cancel| grant.call(&name, arguments.unwrap_or_default(), client, cancel))
            .await;
        if let Some(idle_dream) = &self.idle_dream {
            idle_dream.reschedule();
        }
        self.idle_sync.iter().filter(|_| writes).for_each(IdleSync::soon);
        result.map(Into::into)
    }

    async fn list_resources(&self, _: Page, _: Context) -> Answer<ListResourcesResult> {
        let brief = Resource::new(BRIEF_URI, BRIEF).with_description(BRIEF_DESCRIPTION).with_mime_type(BRIEF_TYPE);
        Ok(uncached!(ListResourcesResult::with_all_items(vec![brief])))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        context: Context,
    ) -> Answer<ReadResourceResponse> {
        if request.uri != BRIEF_URI {
            return Err(ErrorData::resource_not_found(format!("the only resource is {BRIEF_URI}"), None));
        }
        let contents = ResourceContents::text(self.brief(context, String::new()).await?, BRIEF_URI);
        let result = ReadResourceResult::new(vec![contents.with_mime_type(BRIEF_TYPE)]);
        Ok(uncached!(result).into())
    }

    async fn list_prompts(&self, _: Page, _: Context) -> Answer<ListPromptsResult> {
        let argument =
            PromptArgument::new(PROMPT_ARGUMENT).with_description("Adds the notes that match it").with_required(false);
        let brief = Prompt::new(BRIEF, Some(BRIEF_DESCRIPTION), Some(vec![argument]));
        Ok(uncached!(ListPromptsResult::with_all_items(vec![brief])))
    }

    async fn get_prompt(&self, request: GetPromptRequestParams, context: Context) -> Answer<GetPromptResponse> {
        if request.name != BRIEF {
            return Err(ErrorData::invalid_params(format!("the only prompt is {BRIEF}"), None));
        }
        let prompt = match request.arguments.and_then(|mut arguments| arguments.remove(PROMPT_ARGUMENT)) {
            Some(Value::String(prompt)) => prompt,
            None | Some(Value::Null) => String::new(),
            Some(_) => return Err(ErrorData::invalid_params(format!("{PROMPT_ARGUMENT} must be a string"), None)),
        };
        Ok(GetPromptResult::new(vec![PromptMessage::new_text(Role::User, self.brief(context, prompt).await?)]).into())
    }
}
