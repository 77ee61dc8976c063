import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { diagnose, InputError } from "../../src/index.js";
import { folderWith } from "../support/folder.js";
import { ranksUpTo, verdictOf, watchdog } from "../support/hangs.js";
import { log, OOM, steps, traceback } from "../support/logs.js";

const RECORDED = "test/fixtures/lab/torchrun-stalled-rank-traces/traces";
const pickleOf = (rank) => readFileSync(`${RECORDED}/pickle/nccl_trace_rank_${rank}`);
const WORLD = { 0: ranksUpTo(4) };

/** `done` collectives of a group, then `waiting` unfinished ones. */
function calls(done, waiting = 0, { group = "0", last = {} } = {}) {
  return ranksUpTo(done + waiting).map((index) => ({
    process_group: [group, ""],
    collective_seq_id: index + 1,
    profiling_name: "nccl:all_reduce",
    input_sizes: [[64]],
    state: index < done ? "completed" : "scheduled",
    retired: index < done,
    ...(index === done + waiting - 1 ? last : {}),
  }));
}

function dumps(entriesOf, groups = WORLD) {
  const pg_config = Object.fromEntries(
    Object.entries(groups).map(([name, ranks]) => [name, { name, ranks: JSON.stringify(ranks) }]),
  );
  const files = groups[0].flatMap((rank) => {
    const entries = entriesOf(rank);
    return entries ? [[`trace_${rank}.json`, JSON.stringify({ version: "2.10", pg_config, entries })]] : [];
  });
  return Object.fromEntries(files);
}

const inFolder = (files) => diagnose([folderWith(files)]);

test.each([
  ["a rank that never entered", (rank) => calls(5, rank === 2 ? 0 : 1), ["distributed.straggler", "likely", 2]],
  ["a rank that recorded nothing", (rank) => calls(0, rank === 0 ? 0 : 1), ["distributed.straggler", "likely", 0]],
  ["a rank that entered alone", (rank) => calls(5, rank === 1 ? 1 : 0), ["distributed.desync", "likely", 1]],
  [
    "another size",
    (rank) => calls(5, 1, { last: rank === 3 ? { input_sizes: [[8]] } : {} }),
    ["distributed.desync", "confirmed", 3],
  ],
  [
    "sizes that may differ",
    (rank) => calls(5, 1, { last: { profiling_name: "nccl:all_to_all", input_sizes: [[rank]] } }),
    ["distributed.network", "possible", null],
  ],
  ["a missing dump", (rank) => rank !== 3 && calls(5, 1), ["distributed.straggler", "possible", 3]],
])("dumps alone show %s", async (_, entriesOf, expected) => {
  expect(verdictOf(await inFolder(dumps(entriesOf)))).toEqual(expected);
});

test("a rank that waits in another group is a victim of the one that it waits for", async () => {
  const entriesOf = (rank) => (rank < 2 ? calls(5, 1) : [...calls(5), ...calls(3, rank === 2 ? 1 : 0, { group: "1" })]);
  expect(verdictOf(await inFolder(dumps(entriesOf, { ...WORLD, 1: [2, 3] })))).toEqual([
    "distributed.straggler",
    "likely",
    3,
  ]);
});

test("with a timeout in the log, a collective that all entered points to the transport", async () => {
  const diagnosis = await inFolder({ ...dumps(() => calls(5, 1)), "train.log": log(watchdog(0)) });
  expect(verdictOf(diagnosis)).toEqual(["distributed.network", "likely", null]);
});

test.each([
  ["at its end", () => calls(9)],
  ["at different moments", (rank) => calls(5 + 3 * rank, 1)],
  ["by one rank", (rank) => rank === 0 && calls(5, 1)],
])("dumps of a healthy run made %s raise no alarm", async (_, entriesOf) => {
  expect(await inFolder(dumps(entriesOf))).toMatchObject({ outcome: "no-fault-seen", causes: [] });
});

test("old dumps do not unseat a log that finished or states its fault", async () => {
  const stale = dumps((rank) => calls(5, rank === 2 ? 0 : 1));
  expect((await inFolder({ ...stale, "train.log": log(steps(1, 9, { total: 9 })) })).outcome).toBe("finished");
  expect((await inFolder({ ...stale, "train.log": log(traceback(OOM)) })).causes[0].id).toBe("memory.gpu-oom");
});

test("real pickles give the waiting call, and a damaged one is a note", async () => {
  const files = ranksUpTo(4).map((rank) => [
    `nccl_trace_rank_${rank}`,
    pickleOf(rank).subarray(0, rank === 3 ? 900 : undefined),
  ]);
  const diagnosis = await inFolder(Object.fromEntries(files));
  expect(diagnosis.firstFault).toMatchObject({ rank: 1, frame: { path: "/home/user/project/model.py" } });
  expect(diagnosis.notes).toEqual([
    expect.stringMatching(/nccl_trace_rank_3 could not be used/),
    "there is no flight-recorder dump of rank 3",
  ]);
});

test("a damaged dump with nothing beside it is an error that names it", async () => {
  const failure = await inFolder({ nccl_trace_rank_0: pickleOf(0).subarray(0, 900) }).catch((error) => error);
  expect(failure).toBeInstanceOf(InputError);
  expect(failure.message).toContain("nccl_trace_rank_0");
});

test("JSON dumps are read with a byte order mark and in UTF-16", async () => {
  const text = (rank) => `\ufeff${readFileSync(`${RECORDED}/json/trace_${rank}.json`, "utf8")}`;
  const files = ranksUpTo(4).map((rank) => [
    `trace_${rank}.json`,
    Buffer.from(text(rank), rank % 2 ? "utf16le" : "utf8"),
  ]);
  expect(verdictOf(await inFolder(Object.fromEntries(files)))).toEqual(["distributed.straggler", "likely", 1]);
});

test("one late rank among 1,024 dumps is named", async () => {
  const diagnosis = await inFolder(dumps((rank) => calls(2, rank === 713 ? 0 : 1), { 0: ranksUpTo(1024) }));
  expect(verdictOf(diagnosis)).toEqual(["distributed.straggler", "likely", 713]);
});

describe("waits across groups", () => {
  const guiltyOf = ({ causes, firstFault }) => [causes[0]?.id, firstFault?.ranks];
  const withTimeout = (files) => inFolder({ ...files, "train.log": log(watchdog(0)) });
  /** A send or receive in a group whose ranks are `ranks`. Its name holds places in the group. */
  const transfer = (direction, rank, peer, { group = "0", ranks = WORLD[0], sequence = 1, done = false } = {}) => ({
    process_group: [group, ""],
    pg_id: Number(group),
    collective_seq_id: 0,
    p2p_seq_id: sequence,
    is_p2p: true,
    profiling_name: `nccl:${direction} ${ranks.indexOf(rank)}${direction === "send" ? "->" : "<-"}${ranks.indexOf(peer)}`,
    state: done ? "completed" : "scheduled",
    retired: done,
  });
  const active = (entries) => entries.filter(({ retired }) => !retired);
  const edited = (files, edit) =>
    Object.fromEntries(
      Object.entries(files).map(([name, text], rank) => [name, JSON.stringify({ ...JSON.parse(text), ...edit(rank) })]),
    );
  const counters = (enqueued, completed) => ({
    last_enqueued_collective: enqueued,
    last_completed_collective: completed,
  });

  test("lead along a pipeline to its stalled stage", async () => {
    const line = { group: "7", ranks: [3, 2, 1, 0] };
    const entriesOf = (rank) => (rank === 3 ? [] : [transfer("recv", rank, rank + 1, line), ...calls(0, 1)]);
    const diagnosis = await withTimeout(dumps(entriesOf, { ...WORLD, 7: line.ranks }));
    expect(guiltyOf(diagnosis)).toEqual(["distributed.straggler", [3]]);
    expect(JSON.stringify(diagnosis)).toContain("rank 2 entered a receive from rank 3 in group 7");
  });

  test("a collective that is only queued behind a wait does not blame the network", async () => {
    const entriesOf = (rank) =>
      rank === 3 ? [] : [...(rank === 2 ? [transfer("recv", 2, 3)] : []), ...calls(0, 1, { group: "1" })];
    expect(guiltyOf(await withTimeout(dumps(entriesOf, { ...WORLD, 1: [0, 1, 2] })))).toEqual([
      "distributed.straggler",
      [3],
    ]);
  });

  test("every stalled rank is named, in siblings that share a name too", async () => {
    const entriesOf = (rank) => calls(rank < 2 ? 5 : 9, rank % 2, { group: "split" });
    const ranksOf = (rank) => ({ pg_config: { split: { ranks: rank < 2 ? "[0, 1]" : "[2, 3]" } } });
    const diagnosis = await inFolder(edited(dumps(entriesOf), ranksOf));
    expect(guiltyOf(diagnosis)).toEqual(["distributed.straggler", [0, 2]]);
    expect(diagnosis.summary).toContain("ranks 0, 2 kept the others waiting");
    expect(diagnosis.causes[0].fix[0]).toContain("what ranks 0, 2 share");
  });

  test("a rank that never finished what its peers did is named, though it queued as much", async () => {
    const entriesOf = (rank) => active(rank === 1 ? calls(5, 6) : calls(8, 3));
    const diagnosis = await inFolder(dumps(entriesOf));
    expect(guiltyOf(diagnosis)).toEqual(["distributed.straggler", [1]]);
    expect(diagnosis.summary).toContain("rank 1 stopped inside a collective: a GPU may have failed");
    expect(diagnosis.causes[0].fix[0]).toMatch(/Xid .* host of rank 1/);
  });

  test("counters show that a peer without entries in a group is past the collective", async () => {
    const pair = active(calls(5, 1, { group: "1" })).map((entry) => ({ ...entry, pg_id: 1 }));
    const files = dumps((rank) => (rank === 0 ? pair : active(calls(2, 1))), { ...WORLD, 1: [0, 1] });
    const statusOf = (rank) => ({ pg_status: { 0: counters(rank ? 3 : 2, 2), 1: counters(6, rank ? 6 : 5) } });
    expect(guiltyOf(await withTimeout(edited(files, statusOf)))).toEqual(["distributed.straggler", [0]]);
  });

  test.each([
    ["all entries", (entries) => entries],
    ["only the active ones", active],
  ])("a finished batch of transfers is no wait, in a dump of %s", async (_, kept) => {
    const batch = (rank) => {
      const send = transfer("send", rank, rank ^ 1, { group: "1" });
      return [send, { ...send, profiling_name: "nccl:coalesced", state: "completed", retired: true }];
    };
    const files = dumps((rank) => kept([...batch(rank), ...calls(0, rank === 2 ? 0 : 1)]), { ...WORLD, 1: WORLD[0] });
    const diagnosis = await withTimeout(edited(files, () => ({ pg_status: { 1: counters(1, 1) } })));
    expect(guiltyOf(diagnosis)).toEqual(["distributed.straggler", [2]]);
  });

  test.each([
    ["two ranks that both send first", "distributed.desync", (rank) => [transfer("send", rank, rank ^ 1)]],
    [
      "a send that meets its receive",
      "distributed.network",
      (rank) => [transfer(rank % 2 ? "recv" : "send", rank, rank ^ 1)],
    ],
  ])("%s: %s, and no rank", async (_, cause, entriesOf) => {
    expect(guiltyOf(await inFolder(dumps(entriesOf)))).toEqual([cause, []]);
  });

  test("a rank that calls two groups in the other order is a desync", async () => {
    const both = [...calls(0, 1), ...calls(0, 1, { group: "1" })];
    const files = dumps((rank) => (rank === 2 ? both.toReversed() : both), { ...WORLD, 1: WORLD[0] });
    expect(guiltyOf(await withTimeout(files))).toEqual(["distributed.desync", [2]]);
  });

  test.each([
    ["a few collectives apart, with work queued", (rank) => calls(5 + rank, 9)],
    ["far apart, of active entries only", (rank) => active(calls(5 + 3 * rank, 1))],
    ["by one stage of a pipeline", (rank) => rank === 0 && [transfer("recv", 0, 1)]],
  ])("dumps of a healthy run made %s raise no alarm", async (_, entriesOf) => {
    expect(await inFolder(dumps(entriesOf))).toMatchObject({ outcome: "no-fault-seen", causes: [] });
  });
});
