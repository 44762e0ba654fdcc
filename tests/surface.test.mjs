// The comparison behind the snapshots in api/.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compare, schemaLines } from "../scripts/surface/compare.mjs";

const text = { type: "string" };
const before = { type: "object", properties: { id: text, mode: { enum: ["a"] } }, required: ["id"] };

function breaks(change, isInput) {
  const { text } = compare("", schemaLines("T", before, isInput));
  return compare(text, schemaLines("T", { ...before, ...change }, isInput)).gone.length > 0;
}

test("a schema may gain an optional field, a value or a description", () => {
  const properties = { id: { ...text, description: "New" }, mode: { enum: ["a", "b"] }, more: text };
  assert.deepEqual([breaks({ properties }, true), breaks({ properties }, false)], [false, false]);
});

test("a removed field or value, or another type, is a break", () => {
  for (const changed of [
    { id: text },
    { id: text, mode: { enum: ["b"] } },
    { ...before.properties, id: { type: "number" } },
  ]) {
    assert.equal(breaks({ properties: changed }, false), true);
  }
});

test("a request may not require more, and a result may not promise less", () => {
  assert.deepEqual(
    [breaks({ required: ["id", "mode"] }, true), breaks({ required: ["id", "mode"] }, false)],
    [true, false],
  );
  assert.equal(breaks({ required: [] }, false), true);
});

test("an update keeps what is gone, so that the check goes on failing", () => {
  assert.deepEqual(compare("old\r\n", ["new"]), { gone: ["old"], added: ["new"], text: "new\nold\n" });
});
