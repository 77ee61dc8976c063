import { expect, test } from "vitest";
import { loopAround } from "../../src/supervise/watch/loops.js";

test.each([
  ["while not ready():\n    time.sleep(1)  # here", "idle"],
  ["while not ready(): time.sleep(1)  # here", "idle"],
  ["while not flags[:1]: pass  # here", "idle"],
  ["while True:\n\tif ready():  # here\n\t\tbreak\n\n\t# again\n\tawait asyncio.sleep(1)", "idle"],
  ["for _ in itertools.count():\n  if ready():\n    return\n  sleep(1)  # here", "idle"],
  ["for step in range(9):\n  time.sleep(1)  # here", "counted"],
  ["for step in range(9): time.sleep(1)  # here", "counted"],
  ["while self.step < 9:\n  self.step += 1\n  time.sleep(1)  # here", "counted"],
  ["while True:\n  for batch in (\n    loader\n  ):\n    train(batch)  # here", "counted"],
  ["while True:\n  tries += 1\n  time.sleep(1)  # here", "open"],
  ["while True:\n  step += 1\n  time.sleep(1)  # here\n  if step >= steps:\n    break", "counted"],
  ["while True:\n  tries += 1\n  if tries % 9 == 0: log()\n  if ready(): break\n  time.sleep(1)  # here", "open"],
  ["while True: train()  # here", "open"],
  ["while True:\n  for each in items:\n    use(each)\n  time.sleep(1)  # here", "open"],
  ["for each in items:\n  use(each)\ntime.sleep(1)  # here", undefined],
  ["for each in items:\n  def wait():\n    time.sleep(1)  # here", undefined],
  ["format(x)  # here", undefined],
])("the loop around the marked line of %j is %s", (source, kind) => {
  const lines = source.split("\n");
  expect(loopAround(lines, lines.findIndex((line) => line.includes("# here")) + 1)?.kind).toBe(kind);
});
