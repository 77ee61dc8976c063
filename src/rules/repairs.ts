// What a message that no rule knows may have said before it was pasted.
import type { Rule } from "./schema.js";

const SHORTEST_STUB = 8;

/** Consoles wrap a message, between words or within one. */
function rejoined(message: string): string[] {
  return message.includes("\n") ? [" ", ""].map((joint) => message.replace(/ ?\n/g, joint)) : [];
}

/** A paste may end in the middle of a keyword. One that ends between two words may be another, whole message. */
function completed(message: string, rules: readonly Rule[]): string[] {
  const ending = message.slice(-SHORTEST_STUB);
  const endings = rules
    .flatMap(({ keyword }) => keyword)
    .filter((keyword) => keyword.length > SHORTEST_STUB && keyword.includes(ending))
    .flatMap((keyword) => {
      const start = message.lastIndexOf(keyword.slice(0, SHORTEST_STUB));
      const stub = message.slice(Math.max(start, 0));
      const endsMidWord = start >= 0 && keyword.startsWith(stub) && /^[a-z]{2}/i.test(keyword.slice(stub.length - 1));
      return endsMidWord ? message.slice(0, start) + keyword : [];
    });
  // "CUDA err" is "CUDA error", and says nothing of which error.
  return endings.filter((each) => !endings.some((other) => other !== each && each.startsWith(other)));
}

export function repairs(message: string, rules: readonly Rule[]): string[] {
  const withoutMarkdown = message.includes("**") ? [message.replaceAll("**", "")] : [];
  return [...rejoined(message), ...withoutMarkdown, ...completed(message, rules)];
}
