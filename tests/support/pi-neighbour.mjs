// Another Pi extension, which does what the RPC commands cannot.
export default function neighbour(pi) {
  pi.registerVirtualModel({
    provider: "mock",
    id: "routed",
    name: "Routed to main",
    route: (_request, ctx) => ({ model: ctx.modelRegistry.find("mock", "main"), thinkingLevel: "off" }),
  });

  let next;
  pi.registerCommand("switch-late", {
    description: "Selects a model just after Pi has chosen the one for its next request",
    handler: async (id, ctx) => {
      next = ctx.modelRegistry.find("mock", id);
    },
  });
  pi.on("context", async () => {
    if (next) await pi.setModel(next);
    next = undefined;
  });

  pi.registerCommand("drop-bash", {
    description: "Takes a tool away, which Pi tells the model in a further system message",
    handler: async () => pi.setActiveTools(pi.getActiveTools().filter((name) => name !== "bash")),
  });

  pi.registerCommand("undo-prompt", {
    description: "Goes back to before the last prompt",
    handler: async (_args, ctx) => {
      await ctx.navigateTree(ctx.sessionManager.getBranch().findLast((entry) => entry.message?.role === "user").id);
    },
  });

  pi.registerCommand("leave-branch", {
    description: "Goes back to the first prompt, with a summary of what came after it",
    handler: async (_args, ctx) => {
      const first = ctx.sessionManager.getBranch().find((entry) => entry.message?.role === "user");
      await ctx.navigateTree(first.id, { summarize: true });
    },
  });
}
