import { closeSync, openSync, renameSync, statSync, writeFileSync, writeSync } from "node:fs";
import { attempted } from "../errors.js";
import { REDACTED } from "../redact/redactor.js";
import { PRIVATE_FILE } from "../runs/write.js";
import { probe } from "../sources/collection.js";
import { NotALog } from "../sources/source.js";
import { fileSource } from "../sources/walk.js";
import { cleaned } from "../text/clean.js";
import { printable } from "../text/printable.js";
import type { Listener } from "./job/relay.js";

const [LF, CR] = [10, 13];
const LONGEST_HELD_LINE = 1 << 16;
/** Enough for the tracebacks of a whole node. */
const TAIL_BYTES = 4 << 20;
const HEAD_BYTES = 1 << 20;
/** An empty file would not be taken for a log. */
const NOTHING_PRINTED = "firstfault: the command printed nothing\n";
const NOT_TEXT = "firstfault: the output is not text; it is in the .bin file, and this is the text near its end\n";

/** Whatever the bytes are, this passes for a log. */
export function textIn(output: Buffer): string {
  const lines = cleaned(output)
    .toString()
    .split(/\r\n?|\n/);
  return lines.map((line) => printable(line.replace(/\ufffd.*\ufffd/s, "..."))).join("\n");
}

/** Joins the job's streams into one log, line by line. Its two ends stay in memory, in case the disk fails. */
export class OutputLog {
  isWhole = true;
  private descriptor: number | null = null;
  private readonly first: Buffer[] = [];
  private readonly last: Buffer[] = [];
  private total = 0;
  private tailBytes = 0;
  private hasText = false;

  /** `secrets` are left out of the file, since a later reader could not tell them from other words. */
  constructor(
    private readonly file: string | null,
    private readonly secrets: readonly string[],
    private readonly onFailure: (error: unknown) => void,
  ) {
    this.isWhole = file !== null;
    this.guarded(() => {
      if (file) this.descriptor = openSync(file, "a", PRIVATE_FILE.mode);
    });
  }

  get head(): string {
    return cleaned(Buffer.concat(this.first)).toString();
  }

  get tail(): Buffer {
    return Buffer.concat(this.last);
  }

  get lastLine(): string {
    const lines = cleaned(Buffer.concat(this.last.slice(-8)).subarray(-4096))
      .toString()
      .split(/[\r\n]/)
      .filter((line) => !/\ufffd.*\ufffd/s.test(line));
    return lines.findLast((line) => line.trim() !== "")?.trim() ?? "";
  }

  /** A listener for one stream. It holds back an unfinished line, so that the other stream cannot cut into it. */
  listener(onLines: (lines: Buffer) => void): Listener {
    let held: Buffer = Buffer.alloc(0);
    const pass = (lines: Buffer): void => {
      if (lines.length === 0) return;
      this.add(this.withoutSecrets(lines));
      onLines(lines);
    };
    return {
      bytes: (chunk): void => {
        const end = Math.max(chunk.lastIndexOf(LF), chunk.lastIndexOf(CR)) + 1;
        const cut = end === 0 && held.length >= LONGEST_HELD_LINE ? chunk.length : end;
        if (cut > 0) pass(held.length > 0 ? Buffer.concat([held, chunk.subarray(0, cut)]) : chunk.subarray(0, cut));
        held = cut > 0 ? chunk.subarray(cut) : Buffer.concat([held, chunk]);
      },
      end: (): void => pass(held.length > 0 ? Buffer.concat([held, Buffer.of(LF)]) : held),
    };
  }

  async close(): Promise<void> {
    if (!this.hasText) this.write(Buffer.from(NOTHING_PRINTED));
    const { descriptor } = this;
    this.descriptor = null;
    // A network file system may report a full quota only now.
    if (descriptor !== null) this.guarded(() => closeSync(descriptor));
    const { file } = this;
    const stats = file && this.isWhole ? attempted(() => statSync(file, { bigint: true })) : undefined;
    if (file && stats?.isFile() && (await probe(fileSource(Buffer.from(file), stats, file))) instanceof NotALog)
      this.guarded(() => this.replaceByText(file));
  }

  private replaceByText(file: string): void {
    renameSync(file, file.replace(/\.log$/, ".bin"));
    writeFileSync(file, `${NOT_TEXT}${textIn(this.tail)}\n`, PRIVATE_FILE);
  }

  private withoutSecrets(lines: Buffer): Buffer {
    const held = this.secrets.filter((secret) => lines.includes(secret));
    if (held.length === 0) return lines;
    const asBytes = held.map((secret) => Buffer.from(secret).toString("latin1"));
    const text = asBytes.reduce((sofar, secret) => sofar.replaceAll(secret, REDACTED), lines.toString("latin1"));
    return Buffer.from(text, "latin1");
  }

  private add(lines: Buffer): void {
    this.write(lines);
    this.hasText ||= lines.some((byte) => byte > 32);
    if (this.total < HEAD_BYTES) this.first.push(lines);
    this.total += lines.length;
    this.last.push(lines);
    this.tailBytes += lines.length;
    if (this.tailBytes < 2 * TAIL_BYTES) return;
    let dropped = 0;
    while (this.tailBytes > TAIL_BYTES) this.tailBytes -= this.last[dropped++]?.length ?? 0;
    this.last.splice(0, dropped);
  }

  private write(bytes: Buffer): void {
    const { descriptor } = this;
    if (descriptor === null || !this.isWhole) return;
    this.guarded(() => {
      for (let done = 0; done < bytes.length; ) done += writeSync(descriptor, bytes, done);
    });
  }

  private guarded(work: () => void): void {
    try {
      work();
    } catch (error) {
      if (this.isWhole) this.onFailure(error);
      this.isWhole = false;
    }
  }
}
