import assert from "node:assert/strict";

const operators = {
  $regex: (actual, pattern, path) => assert.match(actual, new RegExp(pattern), `${path}: ${actual} lacks ${pattern}`),
  $json: (actual, expected, path) => match(JSON.parse(actual), expected, path),
  $first: (actual, expected, path) => match(actual[0], expected, `${path}[0]`),
  $some: (actual, expected, path) =>
    assert.ok(
      actual.some((item) => matches(item, expected)),
      `${path} has no ${JSON.stringify(expected)}`,
    ),
  $not: (actual, expected, path) =>
    assert.ok(actual !== undefined && !matches(actual, expected), `${path} is missing or ${JSON.stringify(expected)}`),
};

function matches(actual, expected) {
  try {
    match(actual, expected, "");
    return true;
  } catch (error) {
    if (error instanceof assert.AssertionError) return false;
    throw error;
  }
}

/** An object must have the keys named, and may have more. An array must have exactly the items named, in order. */
export function match(actual, expected, path) {
  const mismatch = `${path} is ${JSON.stringify(actual)}, not ${JSON.stringify(expected)}`;
  if (expected === null || typeof expected !== "object") return assert.equal(actual, expected, mismatch);
  if (Array.isArray(expected)) assert.ok(Array.isArray(actual) && actual.length === expected.length, mismatch);
  for (const [key, value] of Object.entries(expected)) {
    if (key.startsWith("$")) operators[key](actual, value, path);
    else match(actual?.[key], value, `${path}.${key}`);
  }
}
