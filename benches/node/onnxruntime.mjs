// Prints the seconds in which ONNX Runtime embeds some texts, at its best batch size. Tokenizing and pooling are not timed.
import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { Tokenizer } from "@huggingface/tokenizers";
import { InferenceSession, Tensor } from "onnxruntime-node";

const { tokenizer, weights, texts } = JSON.parse(process.argv[2]);
const splitter = new Tokenizer(JSON.parse(readFileSync(tokenizer, "utf8")), {});
/** @type {number[][]} */
const rows = JSON.parse(readFileSync(texts, "utf8")).map((text) => splitter.encode(text).ids.slice(0, 128));
// So that a batch has next to no padding.
rows.sort((a, b) => a.length - b.length);
const session = await InferenceSession.create(weights, { intraOpNumThreads: availableParallelism() });

/**
 * @param {number[][]} batch
 * @returns {Record<string, Tensor>}
 */
function inputs(batch) {
  const width = batch[batch.length - 1].length;
  /** @param {(id: number) => number} value */
  const tensor = (value) => {
    const padded = batch.flatMap((ids) => [...ids.map(value), ...Array(width - ids.length).fill(0)]);
    return new Tensor("int64", BigInt64Array.from(padded, BigInt), [batch.length, width]);
  };
  return { input_ids: tensor((id) => id), attention_mask: tensor(() => 1), token_type_ids: tensor(() => 0) };
}

const times = [];
for (const size of [1, 16]) {
  const starts = Array.from({ length: Math.ceil(rows.length / size) }, (_, batch) => batch * size);
  const batches = starts.map((start) => inputs(rows.slice(start, start + size)));
  const start = performance.now();
  for (const batch of batches) await session.run(batch);
  times.push((performance.now() - start) / 1000);
}
console.log(Math.min(...times));
