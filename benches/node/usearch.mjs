// Prints the median seconds of usearch's exact top 10 among int8 vectors, with its fastest metric and number of threads.
import { availableParallelism } from "node:os";
import { exactSearch } from "usearch";
import { perQuery } from "./timing.mjs";

const { count, dimensions } = JSON.parse(process.argv[2]);
// An exact search takes as long whatever the numbers are.
const vectors = Int8Array.from({ length: count * dimensions }, () => Math.random() * 255 - 127);
const query = vectors.slice(0, dimensions);

const times = [];
for (const metric of ["cos", "ip"]) {
  for (const threads of [1, availableParallelism()]) {
    times.push(await perQuery([""], () => exactSearch(vectors, query, dimensions, 10, metric, threads)));
  }
}
console.log(Math.min(...times));
