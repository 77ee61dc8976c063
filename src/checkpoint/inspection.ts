import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import * as v from "valibot";
import type { Finding } from "../causes/finding.js";
import { parseJson } from "../python/json.js";
import { type ByteSource, openFileSource } from "../text/byte-source.js";
import { decodeText } from "../text/encoding.js";
import { counted } from "../text/words.js";
import { type Contents, Damage, type Progress, type Tensor } from "./contents.js";
import { damageFinding, type Held, unreadFinding, valueFindings } from "./findings.js";
import { readContents } from "./read.js";
import type { CheckpointFormat, CheckpointOptions, CheckpointReport } from "./report.js";
import { HEAD_BYTES, impostorIn } from "./signature.js";

const LARGEST_JSON = 1 << 28;
const ShardIndex = v.object({ weight_map: v.record(v.string(), v.string()) });

/** Gathers what the files of one checkpoint hold and what is wrong with them. */
export class Inspection {
  readonly findings: Finding[] = [];
  readonly progress: Progress = {};
  private readonly tensors: Held[] = [];
  private readonly read = new Map<string, Contents | undefined>();
  private readonly opened: string[] = [];
  private bytes = 0;

  constructor(private readonly options: CheckpointOptions) {}

  get isEmpty(): boolean {
    return this.read.size + this.tensors.length + this.findings.length === 0;
  }

  /** Does `work` on a file's bytes. Damage becomes a finding, and the result is then undefined. */
  async open<T>(path: string, work: (source: ByteSource) => T | Promise<T>): Promise<T | undefined> {
    if (!existsSync(path)) return this.damaged(path, new Damage("checkpoint-incomplete", "is missing"));
    const file = openFileSource(path);
    this.opened.push(path);
    this.bytes += file.size;
    let done = 0;
    const read: ByteSource["read"] = (offset, length, scratch): Buffer => {
      const bytes = file.read(offset, length, scratch);
      done += bytes.length;
      this.options.onProgress?.(path, Math.min(done / (file.size || 1), 1));
      return bytes;
    };
    try {
      return await work({ size: file.size, read });
    } catch (error) {
      if (error instanceof Damage) return this.damaged(path, error);
      throw error;
    } finally {
      file.close();
    }
  }

  damaged(path: string, damage: Damage): undefined {
    this.findings.push(damageFinding(path, damage));
  }

  addTensors(file: string, tensors: readonly Tensor[]): void {
    for (const tensor of tensors) this.tensors.push({ ...tensor, file });
  }

  /** The first file to give a figure decides it. */
  addProgress({ step, epoch, ranks }: Progress): void {
    this.progress.step ??= step;
    this.progress.epoch ??= epoch;
    this.progress.ranks ??= ranks;
  }

  async addFile(path: string): Promise<Contents | undefined> {
    if (this.read.has(path)) return this.read.get(path);
    const contents = await this.open(path, async (source) => {
      const found = await readContents(source, path);
      const unread = found ? found.unread : "it is not in a format of PyTorch, safetensors or Paddle";
      if (unread) this.findings.push(unreadFinding(path, unread));
      return found;
    });
    this.read.set(path, contents);
    this.addTensors(path, contents?.tensors ?? []);
    this.addProgress(contents?.progress ?? {});
    return contents;
  }

  json<Schema extends v.GenericSchema>(path: string, schema: Schema): Promise<v.InferOutput<Schema> | undefined> {
    return this.open(path, (source) => {
      try {
        return v.parse(schema, parseJson(decodeText(source.read(0, LARGEST_JSON)).text));
      } catch (error) {
        if (!(error instanceof SyntaxError || v.isValiError(error))) throw error;
        const problem =
          error instanceof SyntaxError ? "is not complete, valid JSON" : "does not hold what its name promises";
        throw impostorIn(source.read(0, HEAD_BYTES)) ?? new Damage("checkpoint-malformed", problem);
      }
    });
  }

  /** Reads every shard that an index such as model.safetensors.index.json names. */
  async addShards(indexPath: string): Promise<void> {
    const places = Object.entries((await this.json(indexPath, ShardIndex))?.weight_map ?? {});
    for (const shard of new Set(places.map(([, file]) => file))) {
      const path = join(dirname(indexPath), shard);
      const contents = await this.addFile(path);
      const held = new Set(contents?.tensors.map(({ name }) => name));
      const lacking = places.filter(([name, file]) => file === shard && !held.has(name));
      // A pickle stores a tensor that has two names only once.
      if (contents?.format !== "safetensors" || !lacking[0]) continue;
      const what = `${counted(lacking.length, "tensor")} that ${basename(indexPath)} puts there, first ${lacking[0][0]}`;
      this.damaged(path, new Damage("checkpoint-incomplete", `lacks ${what}`));
    }
  }

  report(path: string, format: CheckpointFormat): CheckpointReport {
    const { step = null, epoch = null } = this.progress;
    const tensors = Object.fromEntries(this.tensors.map(({ name, shape, dtype }) => [name, { shape, dtype }]));
    return {
      checkpoint: { path, format, bytes: this.bytes, step, epoch, tensors },
      findings: [...merged(this.findings), ...valueFindings(this.tensors)],
      files: this.opened,
    };
  }
}

/** One finding for each rule, however many of a thousand shards break it. */
function merged(findings: readonly Finding[]): Finding[] {
  const kind = ({ rule, severity }: Finding): string => `${severity} ${rule}`;
  return [...new Set(findings.map(kind))].map((each) => {
    const [first, ...others] = findings.filter((finding) => kind(finding) === each) as [Finding, ...Finding[]];
    if (others.length === 0) return first;
    const examples = [first, ...others].flatMap((finding) => finding.examples);
    return {
      ...first,
      message: `${first.message} (and ${others.length} more like it)`,
      count: examples.length,
      examples,
    };
  });
}
