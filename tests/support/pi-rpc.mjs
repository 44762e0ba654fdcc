// A client for `pi --mode rpc`.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

const dialogMethods = ["select", "confirm", "input", "editor"];

/** Polls until `check` gives something. The deadline only turns a hang into a failure that says why. */
export async function until(check, describe = () => String(check)) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(10)) {
    const value = await check();
    if (value) return value;
  }
  assert.fail(`gave up waiting for ${describe()}`);
}

function respond(dialog, answer) {
  if (answer === undefined) return { cancelled: true };
  if (dialog.method === "confirm") return { confirmed: answer };
  if (dialog.method !== "select") return { value: answer };
  const fits = (option) => (answer instanceof RegExp ? answer.test(option) : option.startsWith(answer));
  const value = dialog.options.find(fits);
  assert.ok(value, `no option is like ${answer}: ${dialog.options.join(" | ")}`);
  return { value };
}

export class Rpc {
  /** Everything that Pi printed. */
  events = [];
  /** Each dialog that Pi opened: `{ method, title, message, options }`. */
  dialogs = [];
  /** Each notification: `{ message, notifyType }`. */
  notifications = [];
  #process;
  #answers = [];
  #failure;
  #sent = 0;

  constructor(process) {
    this.#process = process;
    let partial = "";
    // Not readline: it also splits at U+2028, which JSON leaves unescaped.
    process.child.stdout.on("data", (chunk) => {
      const lines = (partial + chunk).split("\n");
      partial = lines.pop();
      for (const line of lines) {
        this.#receive(line).catch((error) => {
          this.#failure ??= error;
        });
      }
    });
    process.ended.then(({ code, stderr }) => {
      this.#failure ??= new Error(`Pi exited with ${code}: ${stderr}`);
    });
  }

  /**
   * Queues answers for the next dialogs: the start of an option or a RegExp for `select`, a boolean for `confirm`, a
   * text for `input`, `undefined` to cancel, or a function from the dialog to one of these. A dialog that has no answer
   * fails the test.
   */
  answer(...answers) {
    this.#answers.push(...answers);
    return this;
  }

  /** Sends an RPC command, such as `{ type: "compact" }`, and gives its data. */
  async send(command) {
    const id = String(++this.#sent);
    this.#write({ id, ...command });
    const response = await this.waitFor((event) => event.type === "response" && event.id === id);
    assert.ok(response.success, `${command.type} failed: ${response.error}`);
    return response.data;
  }

  /** Sends a prompt or a slash command, waits for its end, and gives the text of its notifications. */
  async prompt(message) {
    const [from, notified] = [this.events.length, this.notifications.length];
    const data = await this.send({ type: "prompt", message });
    if (data?.disposition !== "handled") await this.waitFor((event) => event.type === "agent_settled", from);
    return this.notifications
      .slice(notified)
      .map((notification) => notification.message)
      .join("\n");
  }

  setModel(modelId) {
    return this.send({ type: "set_model", provider: "mock", modelId });
  }

  waitFor(matches, from = 0) {
    const find = () => {
      if (this.#failure) throw this.#failure;
      return this.events.slice(from).find(matches);
    };
    return until(find, () => `${matches}; the last event was ${JSON.stringify(this.events.at(-1))}`);
  }

  /** Ends Pi as a crash would. */
  async kill() {
    this.#process.child.kill("SIGKILL");
    await this.#process.ended;
  }

  /** Quits Pi, and checks that it ends well and that no handler threw. */
  async close() {
    if (this.#failure) throw this.#failure;
    this.#process.child.stdin.end();
    const { code, stderr } = await this.#process.ended;
    assert.equal(code, 0, stderr);
    assert.deepEqual(
      this.events.filter((event) => event.type === "extension_error"),
      [],
    );
  }

  async #receive(line) {
    const event = JSON.parse(line);
    this.events.push(event);
    if (event.type !== "extension_ui_request") return;
    if (event.method === "notify") this.notifications.push(event);
    if (!dialogMethods.includes(event.method)) return;
    this.dialogs.push(event);
    assert.ok(this.#answers.length > 0, `an unexpected dialog: ${line}`);
    const next = this.#answers.shift();
    const answer = typeof next === "function" ? await next(event) : next;
    this.#write({ type: "extension_ui_response", id: event.id, ...respond(event, answer) });
  }

  #write(message) {
    this.#process.child.stdin.write(`${JSON.stringify(message)}\n`);
  }
}
