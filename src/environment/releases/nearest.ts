// The name that was probably meant.

function editDistance(left: string, right: string): number {
  let row = Array.from({ length: right.length + 1 }, (_, index) => index);
  for (const [index, letter] of [...left].entries()) {
    const next = [index + 1];
    for (const [place, other] of [...right].entries()) {
      const kept = (row[place] ?? 0) + Number(letter !== other);
      next.push(Math.min(kept, (row[place + 1] ?? 0) + 1, (next[place] ?? 0) + 1));
    }
    row = next;
  }
  return row.at(-1) ?? 0;
}

const lettersOf = (name: string): string => name.toLowerCase().replaceAll("_", "");

/** A slip of the fingers. Names that differ in a digit, as Qwen2Model and Qwen3Model do, are different things. */
export function isMisspelling(name: string, other: string): boolean {
  const [typed, meant] = [lettersOf(name), lettersOf(other)];
  if (typed.replace(/\D/g, "") !== meant.replace(/\D/g, "")) return false;
  const isSwap = [...typed].sort().join() === [...meant].sort().join();
  return editDistance(typed, meant) <= (isSwap ? 2 : Number(typed.length >= 6));
}

/** The one name that differs least, if it is close enough to be worth a look. */
export function nearestTo(name: string, names: Iterable<string>): string | undefined {
  const typed = lettersOf(name);
  const ranked = [...new Set(names)]
    .filter((other) => other !== name && other.replace(/\D/g, "") === name.replace(/\D/g, ""))
    .filter((other) => Math.abs(other.length - name.length) <= name.length / 2)
    .map((other) => ({ other, distance: isMisspelling(name, other) ? 0 : editDistance(typed, lettersOf(other)) }))
    .sort((a, b) => a.distance - b.distance);
  const [best, second] = ranked;
  return best && best.distance <= typed.length / 2.8 && best.distance !== second?.distance ? best.other : undefined;
}
