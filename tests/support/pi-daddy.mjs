// A Pi extension that stands in for Pi Daddy. `/daddy ["action", ...arguments]` runs an action and notifies its result.
import { createHash } from "node:crypto";

const sha256 = (text) => createHash("sha256").update(text).digest("hex");

export default function daddy(pi) {
  const results = new Map();
  const state = { isAuto: false, isSilent: false, items: [] };
  let owner;
  let resolved;

  const ask = (name, request) =>
    new Promise((reply) => pi.events.emit(name, { version: 1, ...owner, ...request, reply }));
  const controls = () => ask("pi-daddy:bookie-choice-controls:v1", { sourceGeneration: 1 });

  pi.events.on("pi-daddy:request-project-memory-owner-v1", ({ sessionId, cwd, reply }) => {
    reply({ version: 1, sessionId, cwd, isCurrent: () => state.isAuto });
  });

  pi.events.on("pi-daddy:dashboard-source:v1", ({ reply }) => {
    const publish = ({ items }) => Object.assign(state, { items });
    reply({ version: 1, ok: true, publish, close: () => publish({ items: [] }) });
  });

  pi.events.on("pi-daddy:operation-artifacts:v1", ({ version, requestId, sessionId, cwd, reply, ...request }) => {
    if (state.isSilent) return;
    const send = (fields) => reply({ version, requestId, sessionId, cwd, producerInstance: "one", ...fields });
    if (request.action === "list") {
      // One result a page, so that the cursor is needed.
      const next = Number(request.cursor ?? 0) + 1;
      const references = [...results.values()].slice(next - 1, next).map(({ reference }) => reference);
      const cursor = next < results.size ? String(next) : undefined;
      return send({ ok: true, references, uncertain: [], issues: [], complete: !cursor, cursor });
    }
    const { manifest, text } = results.get(request.reference.executionId) ?? {};
    send(manifest ? { ok: true, manifest, final: { text } } : { ok: false, code: "not-found" });
  });

  const actions = {
    set: (fields) => Object.assign(state, fields),
    items: () => state.items,
    auto(isAuto) {
      state.isAuto = isAuto;
      pi.events.emit("pi-daddy:project-memory-owner-v1", { version: 1, ...owner });
    },
    finish(executionId, text) {
      const manifest = { state: "completed", final: { sha256: sha256(text) } };
      const file = `${JSON.stringify(manifest)}\n`;
      const stored = { path: `results/${executionId}`, sha256: sha256(file), bytes: file.length };
      const reference = {
        version: 1,
        producer: "pi-daddy",
        owner,
        operationId: "survey",
        executionId,
        manifest: stored,
      };
      results.set(executionId, { reference, manifest, text });
    },
    alter: (executionId, text) => Object.assign(results.get(executionId), { text }),
    announce(executionId) {
      const { reference } = results.get(executionId);
      pi.events.emit("pi-daddy:operation-artifact-ready:v1", { version: 1, reference });
    },
    settle(executionId, task) {
      const { reference } = results.get(executionId);
      pi.events.emit("pi-daddy:initiative-settled:v1", { version: 1, ...owner, task, reference });
    },
    async resolve(request, sensitivity) {
      const authorizeBody = sensitivity ? () => ({ sensitivity }) : undefined;
      resolved = await ask("bookie:resolve:v1", { requestId: "r1", authorizeBody, ...request });
      return resolved;
    },
    isCurrent: () =>
      resolved.assertCurrent().then(
        () => true,
        () => false,
      ),
    renew: async () => (await controls()).renew(),
    inspect: async (id) => (await controls()).inspect(id, () => {}),
    answer: async (id, revision, given, isOutOfDate) =>
      (await controls()).answer(id, revision, given, () => {
        if (isOutOfDate) throw new Error("the dashboard has moved on");
      }),
  };

  pi.registerCommand("daddy", {
    async handler(args, ctx) {
      owner = { sessionId: ctx.sessionManager.getSessionId(), cwd: ctx.cwd };
      const [name, ...rest] = JSON.parse(args);
      ctx.ui.notify(`daddy ${JSON.stringify((await actions[name](...rest)) ?? null)}`);
    },
  });
}
