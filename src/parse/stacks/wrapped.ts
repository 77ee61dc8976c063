// Hydra, Inductor, Ray, JAX and many programs raise an error of their own whose message only quotes the real one.
import type { Raised } from "../record.js";
import { ERROR_NAME } from "./exception-line.js";

/** "Type: text" or "Type('text')", at the start of the message's text, of one of its lines, or after a colon. */
const QUOTED = new RegExp(
  String.raw`(?:^|: |\n[ \t]{0,8})((?:[a-z_]\w{0,40}\.){0,8}[A-Z]\w{0,60}${ERROR_NAME})(?:: |\((?:\d{1,4}, )?["'])`,
);
/** Ray names the worker's exception in its own type, which matters when the worker's last line is lost. */
const RAY_TYPE = /RayTaskError\((\w{1,60})\)$/;
const MOST_LAYERS = 3;

function quotedIn({ type, message }: Raised): Pick<Raised, "type" | "message"> | null {
  const found = message.includes(": ") ? QUOTED.exec(message.slice(message.indexOf(": ") + 2)) : null;
  if (found?.[1]) {
    const text = found.input.slice(found.index + found[0].length);
    return {
      type: found[1],
      message: `${found[1]}: ${found[0].endsWith(": ") ? text : text.split(/["']\)(?=\n|$)/)[0]}`,
    };
  }
  const named = RAY_TYPE.exec(type ?? "")?.[1];
  return named ? { type: named, message: named } : null;
}

/** Makes the exception that a message quotes its cause, unless the traceback of that very exception was printed too. */
export function unwrapped(raised: Raised, layers = MOST_LAYERS): Raised {
  const quoted = layers > 0 ? quotedIn(raised) : null;
  if (!quoted) return raised;
  const isPrinted = raised.cause?.type?.endsWith(quoted.type ?? "") === true;
  return {
    ...raised,
    isWrapper: true,
    cause: isPrinted ? raised.cause : unwrapped({ ...raised, ...quoted }, layers - 1),
  };
}
