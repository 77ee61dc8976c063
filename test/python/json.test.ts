import fc from "fast-check";
import { expect, test } from "vitest";
import { parseJson } from "../../src/python/json.js";

test("reads the constants that Python writes, and leaves strings alone", () => {
  expect(parseJson('{"a": [NaN, Infinity, -Infinity], "NaN": "say \\"NaN\\" or -Infinity\\\\", "b": NaN}')).toEqual({
    a: [Number.NaN, Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY],
    NaN: 'say "NaN" or -Infinity\\',
    b: Number.NaN,
  });
});

test.each([
  "[-NaN]",
  "[1NaN]",
  "[NaN1]",
  "[1Infinity]",
  "[Infinity1]",
  "[- Infinity]",
  "{NaN: 1}",
  "[nan]",
  "[NaN",
  '[NaN, "a',
])("refuses %s, as Python does", (text) => expect(() => parseJson(text)).toThrow(SyntaxError));

test("an error's position is that in the text", () => {
  expect(() => parseJson("[NaN, -Infinity, Infinity 1]")).toThrow(/position 26/);
});

test("any JSON value survives beside a NaN", () => {
  fc.assert(
    fc.property(fc.json(), (json) => {
      expect(parseJson(`[NaN, ${json}]`)).toEqual([Number.NaN, JSON.parse(json)]);
    }),
    { seed: 1 },
  );
});
