// Draws the README's chart from the benchmark's output.
// Usage: benches/run --runs 3 --shapes generated --sizes 50000 | node benches/chart.mjs > docs/speed.svg
import { text } from "node:stream/consumers";

const HEADING = "## Generated, 50000 records";
/** The benchmark's name for each row, and the chart's for it and for what it is beside. */
const ROWS = [
  ["Warm search", "A search, on an open handle", "tantivy"],
  ["Save one note", "A save", "one durable write"],
  ["A prompt's hook", "A prompt's hook, a new process", "node -e 0"],
  ["`bookie search`, new process", "bookie search, a new process", "stat every file"],
];
const [WIDTH, LABELS, BARS, PITCH, TOP] = [720, 230, 300, 52, 44];

/** @param {string} time */
const milliseconds = (time) => Number.parseFloat(time) * (time.endsWith(" ms") ? 1 : 1000);

const table = (await text(process.stdin)).split(HEADING)[1]?.split("\n## ")[0];
if (!table) throw new Error(`the input has no table "${HEADING}"`);
const lines = table.split("\n").map((line) => line.split("|").map((cell) => cell.trim()));

const groups = ROWS.map(([name, label, rival], index) => {
  // Where a row has two rivals, the last is the faster.
  const cells = lines.findLast((line) => line[1] === name);
  if (!cells) throw new Error(`the table has no row "${name}"`);
  const times = [milliseconds(cells[2]), milliseconds(cells[4])];
  const y = TOP + index * PITCH;
  const bars = ["Bookie", rival].map((who, bar) => {
    const width = Math.round((BARS * times[bar]) / Math.max(...times));
    const figure = `${Number(times[bar].toPrecision(2))} ms, ${who}`;
    return `<rect x="${LABELS}" y="${y + bar * 19}" width="${width}" height="16" fill="${bar ? "#afb8c1" : "#0969da"}"/>
<text x="${LABELS + width + 6}" y="${y + bar * 19 + 13}">${figure}</text>`;
  });
  return [`<text x="12" y="${y + 22}">${label}</text>`, ...bars].join("\n");
});

const height = TOP + ROWS.length * PITCH;
console.log(`<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" font-family="sans-serif" font-size="13">
<title>Bookie's times with 50,000 notes</title>
<rect width="100%" height="100%" fill="white"/>
<text x="12" y="24" font-weight="bold">With 50,000 notes. Shorter is faster, and each pair has its own scale.</text>
${groups.join("\n")}
</svg>`);
