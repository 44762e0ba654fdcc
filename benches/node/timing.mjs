// Times queries in the way that src/timing.rs does.
const WARM_UP_MS = 200;
const MEASURE_MS = 500;

/**
 * The median time of a query, in seconds.
 * @param {string[]} queries
 * @param {(query: string) => unknown} search
 * @returns {Promise<number>}
 */
export async function perQuery(queries, search) {
  const warmUntil = performance.now() + WARM_UP_MS;
  for (const query of queries) {
    await search(query);
    if (performance.now() > warmUntil) break;
  }
  const times = [];
  const until = performance.now() + MEASURE_MS;
  do {
    for (const query of queries) {
      const start = performance.now();
      await search(query);
      times.push(performance.now() - start);
    }
  } while (performance.now() < until);
  return times.sort((a, b) => a - b)[times.length >> 1] / 1000;
}
