// Reads and changes a command's arguments. They stay a list throughout, and no shell ever sees them.
import { InputError } from "../errors.js";

export type Command = readonly string[];

const PIECE = /(\s+)|'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)|([^\s'"\\]+)/gsy;

/** Splits text at spaces, honouring quotes and backslashes as a shell does, but expanding nothing. */
export function splitWords(text: string): string[] {
  const words: string[] = [];
  let [isNewWord, length] = [true, 0];
  for (const [piece, space, single, double, escaped, plain] of text.matchAll(PIECE)) {
    const value = single ?? double?.replace(/\\(["\\$`])/g, "$1") ?? escaped ?? plain;
    if (value !== undefined) words.push((isNewWord ? "" : words.pop()) + value);
    isNewWord = space !== undefined;
    length += piece.length;
  }
  if (length < text.length) throw new InputError(`--resume-with: ${text} has a quote that is not closed`);
  return words;
}

/** A value among the arguments: "--name VALUE", "--name=VALUE", "name=VALUE", or a bare word. */
export interface Setting {
  /** Without dashes in front, and with underscores for those inside. Empty for a bare word. */
  name: string;
  value: string;
  /** The place of the word that holds the value. */
  index: number;
  /** The command with another value in this place. */
  changed(value: string, command?: Command): string[];
}

const nameOf = (flag: string): string => flag.replace(/^-+/, "").replaceAll("-", "_");

export function settingsOf(command: Command): Setting[] {
  return command.flatMap((word, index): Setting[] => {
    const prefix = /^[\w.+-]+=/.exec(word)?.[0] ?? "";
    const before = command[index - 1] ?? "";
    if (index === 0 || (!prefix && word.startsWith("-"))) return [];
    const name = nameOf(prefix ? prefix.slice(0, -1) : /^-[^=]*$/.test(before) ? before : "");
    const changed = (value: string, target = command): string[] => target.with(index, prefix + value);
    return [{ name, value: word.slice(prefix.length), index, changed }];
  });
}

/** The one in force, which is the last. */
export function settingOf(command: Command, name: string): Setting | undefined {
  return settingsOf(command).findLast((setting) => setting.name === nameOf(name));
}

/** Gives a flag such as "--work-dir", or a key such as "model", this value. */
export function withSetting(command: Command, name: string, value: string): string[] {
  const added = name.startsWith("-") ? [name, value] : [`${name}=${value}`];
  return settingOf(command, name)?.changed(value) ?? [...command, ...added];
}

export function withFlag(command: Command, flag: string): string[] {
  return command.includes(flag) ? [...command] : [...command, flag];
}

/** The words that follow --cfg-options, or PaddleSeg's --opts. */
export function cfgOptionsOf(command: Command): string[] {
  const start = command.findLastIndex((word) => /^--(?:cfg-options|options|opts)$/.test(word));
  const rest = start < 0 ? [] : command.slice(start + 1);
  const end = rest.findIndex((word) => word.startsWith("-"));
  return end < 0 ? rest : rest.slice(0, end);
}
