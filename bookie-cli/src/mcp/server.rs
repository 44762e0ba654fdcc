//! Answers MCP requests from a grant.

use std::sync::Arc;

use bookie_core::CancelToken;
use rmcp::model::{
    CacheScope, CallToolRequestParams, CallToolResponse, GetPromptRequestParams, GetPromptResponse, GetPromptResult,
    Implementation, ListPromptsResult, ListResourcesResult, ListToolsResult, PaginatedRequestParams, Prompt,
    PromptArgument, PromptMessage, ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult, Resource,
    ResourceContents, Role, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::Value;

use super::{Grant, IdleDream};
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
}

struct CancelOnDrop(CancelToken);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Server {
    pub(super) fn new(grant: Grant, idle_dream: Option<IdleDream>) -> Self {
        Self { grant: grant.into(), idle_dream }
    }

    /// Runs disk work off the protocol's thread, and stops it when the client cancels or leaves.
    async fn run<T: Send + 'static>(
        &self,
        context: Context,
        work: impl FnOnce(&Grant, &CancelToken) -> T + Send + 'static,
    ) -> Answer<T> {
        let (grant, cancel) = (Arc::clone(&self.grant), CancelToken::new());
        let _cancel_on_drop = CancelOnDrop(cancel.clone());
        let task = tokio::task::spawn_blocking(move || work(&grant, &cancel));
        let finished = context.ct.run_until_cancelled(task).await.and_then(Result::ok);
        finished.ok_or_else(|| ErrorData::internal_error("the request did not finish", None))
    }

    async fn brief(&self, context: Context, prompt: String) -> Answer<String> {
        self.run(context, move |grant, cancel| grant.brief(&prompt, cancel)).await?.map_err(|cause| {
            tell(&format!("error: {cause}"));
            ErrorData::internal_error("the memory cannot be read; the server's log has the cause", None)
        })
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder().enable_tools().enable_resources().enable_prompts().build();
        let mut config =
            ServerConfig::new(capabilities).with_server_info(Implementation::new("bookie", env!("CARGO_PKG_VERSION")));
        config.instructions = self.grant.instructions();
        config
    }

    async fn list_tools(&self, _: Page, context: Context) -> Answer<ListToolsResult> {
        self.run(context, |grant, _| uncached!(ListToolsResult::with_all_items(grant.tools()))).await
    }

    async fn call_tool(&self, request: CallToolRequestParams, context: Context) -> Answer<CallToolResponse> {
        let CallToolRequestParams { name, arguments, .. } = request;
        let result =
            self.run(context, move |grant, cancel| grant.call(&name, arguments.unwrap_or_default(), cancel)).await;
        if let Some(idle_dream) = &self.idle_dream {
            idle_dream.reschedule();
        }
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
