// Finds the training command inside `sh -c '...'`, where words added at the end would go to $0 and never reach it.
import { readFileSync, statSync } from "node:fs";
import { basename } from "node:path";
import { type Command, splitWords } from "../../config/command-line.js";
import { attempted } from "../../errors.js";
import { shellWord } from "../../text/words.js";
import { looksLikePython } from "../python.js";

/** The words that the training program is started with. */
export interface Inner {
  words: Command;
  /** The whole command, with other words in their place. */
  rebuild(words: Command): string[];
  /** Whether the shell changes folder, so that a relative path would lead elsewhere. */
  changesFolder: boolean;
}

interface Token {
  text: string;
  start: number;
}

const SHELL = /^(?:ba|da|a|z|k)?sh$/;
const WORD = String.raw`(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\[^\n]|\$\((?:[^()]|\([^()]*\))*\)|\$\{[^{}]*\}|[^\s'"\\;&|<>()\x60])+`;
const TOKEN = new RegExp(
  String.raw`(?<blank>[ \t]+|\\\n|#[^\n]*)|(?<redirection>(?:\d*[<>]{1,2}&?|&>>?)[ \t]*${WORD})|(?<end>[;&|\n()])|${WORD}`,
  "gsy",
);
const READS_ARGUMENTS = /\$\{?[@*1-9]|\bgetopts\b|\bfor \w+\s*(?:;|\bdo\b)/;
/** These prepare for the training or look after its output. */
const CHORE =
  /^(?:cd|pushd|popd|source|\.|export|set|unset|ulimit|umask|trap|wait|exit|true|sleep|echo|printf|date|tee|cat|grep|tail|mkdir|touch|cp|mv|rm|module|conda|pip3?|nvidia-smi|fi|done|\})$/;
const LARGEST_SCRIPT = 1 << 20;

const unquoted = ({ text }: Token): string => attempted(() => splitWords(text).join(" ")) ?? text;

/** The words of each simple command. Undefined for syntax beyond that, such as backquotes and here-documents. */
function simpleCommands(script: string): Token[][] | undefined {
  const commands: Token[][] = [[]];
  let length = 0;
  for (const { 0: text, index: start, groups } of script.matchAll(TOKEN)) {
    if (groups?.redirection?.includes("<<")) return undefined;
    if (groups?.end) commands.push([]);
    else if (!groups?.blank && !groups?.redirection) commands.at(-1)?.push({ text, start });
    length += text.length;
  }
  return length === script.length ? commands : undefined;
}

function programOf(tokens: readonly Token[]): string | undefined {
  return tokens.map(unquoted).find((word) => !/^\w+=|^(?:then|do|else|\{)$/.test(word));
}

function trainingIn(commands: readonly Token[][]): Token[] | undefined {
  const programs = commands.filter((tokens) => !CHORE.test(programOf(tokens) ?? "true"));
  const python = programs.filter((tokens) => looksLikePython(tokens.map(unquoted)));
  return [programs, python].find((some) => some.length === 1)?.[0];
}

/** Words that stay keep their spelling, and so their variables. New ones are quoted. */
function withWords(script: string, tokens: readonly Token[], words: Command): string {
  const spellings = new Map(tokens.map((token) => [unquoted(token), token.text]));
  const spelt = words.map((word) => spellings.get(word) ?? shellWord(word));
  return tokens.reduceRight((sofar, { text, start }, index) => {
    const now = spelt.slice(index, index === tokens.length - 1 ? undefined : index + 1).join(" ");
    return sofar.slice(0, start) + now + sofar.slice(start + text.length);
  }, script);
}

function scriptIndex(command: Command): number | undefined {
  const shell = command.findIndex((word) => SHELL.test(basename(word)));
  const isOption = (index: number): boolean =>
    /^[-+]/.test(command[index] ?? "") || /^[-+][a-z]*o$/.test(command[index - 1] ?? "");
  const script = command.findIndex((_, index) => index > shell && !isOption(index));
  const isInline =
    shell >= 0 && script > 0 && command.slice(shell, script).some((word) => /^-[a-z]*c[a-z]*$/.test(word));
  return isInline ? script : undefined;
}

/** Undefined where a shell's script has several commands that could be the training. */
export function innerOf(command: Command): Inner | undefined {
  const at = scriptIndex(command);
  const script = command[at ?? -1];
  const plain = { words: command, rebuild: (words: Command): string[] => [...words], changesFolder: false };
  if (at === undefined || script === undefined) return plain;
  const changesFolder = /(?:^|[\s;&(])(?:cd|pushd)\s/.test(script);
  const hasName = command.length > at + 1;
  // In single quotes, $1 is awk's.
  if (READS_ARGUMENTS.test(script.replace(/"[^"]*"|'[^']*'/g, (quoted) => (quoted[0] === '"' ? quoted : ""))))
    return { ...plain, words: hasName ? command : [...command, "sh"], changesFolder };
  if (!hasName && /\$\{?0/.test(script)) return { ...plain, changesFolder };
  const tokens = trainingIn(simpleCommands(script) ?? []);
  const words = tokens?.map(unquoted) ?? [];
  // Quoting a script within the script anew would change who expands its variables.
  const inner = tokens && !words[scriptIndex(words) ?? -1]?.includes("$") ? innerOf(words) : undefined;
  if (!tokens) return undefined;
  return (
    inner && {
      words: inner.words,
      rebuild: (words) => command.with(at, withWords(script, tokens, inner.rebuild(words))),
      changesFolder: changesFolder || inner.changesFolder,
    }
  );
}

/** A shell script among the first words that never looks at its arguments. */
export function deafScriptIn(words: Command): string | undefined {
  const at = words.findIndex((word) => /\.(?:sh|sbatch|slurm)$/.test(word));
  const path = words[at];
  const isRun = words.slice(0, at).every((word) => SHELL.test(basename(word)) || /^-[a-z]+$/.test(word));
  if (path === undefined || !isRun) return undefined;
  const text = attempted(() => (statSync(path).size < LARGEST_SCRIPT ? readFileSync(path, "latin1") : undefined));
  // A file that is sourced sees the same arguments.
  return text === undefined || READS_ARGUMENTS.test(text) || /(?:^|[\s;&])(?:source|\.)\s/.test(text)
    ? undefined
    : path;
}
