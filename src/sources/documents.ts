import { LARGEST_DOCUMENT } from "./limits.js";
import { type Chunks, NotALog } from "./source.js";

/** A JSON file with a job's output somewhere inside. */
interface DocumentForm {
  name: string;
  /** Each must occur in the first bytes. */
  marks: RegExp[];
  /** The output, or undefined if the document is of another form after all. */
  extract(document: unknown): string | undefined;
  note: string;
}

function field(value: unknown, key: string): unknown {
  return typeof value === "object" && value !== null ? (value as Record<string, unknown>)[key] : undefined;
}

function items(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [value];
}

/** nbformat stores text as one string or as a list of them. */
function joined(value: unknown, separator = ""): string {
  return items(value)
    .filter((part) => typeof part === "string")
    .join(separator);
}

function terminated(text: string): string {
  return text === "" || text.endsWith("\n") ? text : `${text}\n`;
}

function cellOutput(output: unknown): string {
  if (field(output, "output_type") !== "error") {
    return joined(field(output, "text") ?? field(field(output, "data"), "text/plain"));
  }
  return joined(field(output, "traceback"), "\n") || joined([field(output, "ename"), field(output, "evalue")], ": ");
}

function notebookOutput(notebook: unknown): string | undefined {
  const cells = field(notebook, "cells");
  if (!Array.isArray(cells)) return undefined;
  const outputs = cells.flatMap((cell) => items(field(cell, "outputs")));
  // A stream's text can be split over several outputs in the middle of a line.
  const goesOn = (index: number): boolean =>
    field(outputs[index], "name") !== undefined && field(outputs[index], "name") === field(outputs[index + 1], "name");
  const text = outputs.map((output, index) => (goesOn(index) ? cellOutput(output) : terminated(cellOutput(output))));
  if (text.every((part) => part.trim() === "")) throw new NotALog("is a notebook without saved output");
  return text.join("");
}

function recordedError(document: unknown): string | undefined {
  const message = field(document, "message");
  const stack = joined(field(field(message, "extraInfo"), "py_callstack"));
  return terminated(stack || joined(field(message, "message"))) || undefined;
}

const FORMS: DocumentForm[] = [
  {
    name: "notebook",
    marks: [/^\s{0,8}\{\s{0,8}"(?:cells|metadata|nbformat\w{0,6})"/, /"cells": ?\[|"nbformat"|"kernelspec"/],
    extract: notebookOutput,
    note: "line numbers count the notebook's output alone",
  },
  {
    name: "torchrun error file",
    marks: [/^\s{0,8}\{\s{0,8}"message": ?\{/, /"extraInfo"/],
    extract: recordedError,
    note: "line numbers count the recorded traceback alone",
  },
];

export function documentFormOf(head: string): DocumentForm | undefined {
  return FORMS.find(({ marks }) => marks.every((mark) => mark.test(head)));
}

function extracted(json: string, form: DocumentForm): string | undefined {
  try {
    return form.extract(JSON.parse(json));
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

export async function* documentOutput(chunks: Chunks, form: DocumentForm, notes: string[]): Chunks {
  const parts: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > LARGEST_DOCUMENT) throw new NotALog(`is a ${form.name} of over ${LARGEST_DOCUMENT >> 20} MB`);
    parts.push(Buffer.from(chunk));
  }
  const output = extracted(Buffer.concat(parts).toString(), form);
  notes.push(output === undefined ? `not a complete ${form.name}; read as plain text` : form.note);
  yield* output === undefined ? parts : [Buffer.from(output)];
}
