import assert from "node:assert/strict";
import { test } from "node:test";
import { match } from "./support/match.mjs";

test("the scenario matcher rejects every kind of mismatch", () => {
  const actual = { name: "maps", hits: [{ rank: 1 }, { rank: 2 }] };
  match(actual, { name: { $regex: "^ma", $not: "map" }, hits: { $first: { rank: 1 }, $some: { rank: 2 } } }, "");
  for (const expected of [
    { name: "map" },
    { absent: null },
    { absent: { $not: 1 } },
    { hits: [] },
    { hits: [{ rank: 2 }, { rank: 1 }] },
    { name: { $regex: "^a" } },
    { name: { $not: "maps" } },
    { hits: { $first: { rank: 2 } } },
    { hits: { $some: { rank: 3 } } },
  ]) {
    assert.throws(() => match(actual, expected, ""), assert.AssertionError, JSON.stringify(expected));
  }
});
