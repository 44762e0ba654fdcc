// A Pi extension that lets a test reach a time limit without waiting for it.
export default function clock(pi) {
  const limits = new AbortController();
  const timeout = AbortSignal.timeout;
  AbortSignal.timeout = (delay) => AbortSignal.any([limits.signal, timeout(delay)]);
  pi.registerCommand("time-out", {
    description: "Ends every time limit now",
    handler: async () => limits.abort(new DOMException("The time is up", "TimeoutError")),
  });
}
