import { workerData } from "node:worker_threads";
import { KeywordAutomaton } from "./automaton.js";
import { LineTable } from "./line-table.js";
import type { ScanRequest, ScanThreadData } from "./scan-thread.js";
import { SegmentFinder } from "./segments.js";

const { keywords, port, replies }: ScanThreadData = workerData;
const table = LineTable.of(new KeywordAutomaton(keywords));
const finders: SegmentFinder[] = [];

function tell(): void {
  Atomics.add(replies, 0, 1);
  Atomics.notify(replies, 0);
}

port.on("message", (request: ScanRequest) => {
  const finder = finders[request.slot] ?? new SegmentFinder(table);
  finders[request.slot] = finder;
  port.postMessage(finder.find(request));
  tell();
});
tell();
