// Holds a job's checkpoints until it has shown that it resumed, so that a script that starts over destroys none.
import { constants, existsSync, readdirSync, readFileSync, statfsSync, statSync } from "node:fs";
import { copyFile, cp, link, mkdir, realpath, rename, rm, utimes } from "node:fs/promises";
import { basename, dirname, join, relative, resolve } from "node:path";
import * as v from "valibot";
import { attempted, errorCode } from "../../errors.js";
import { PRIVATE_FOLDER, randomName, writeJson } from "../../runs/write.js";
import { sized } from "../../text/sizes.js";
import { filesIn, isFolder, timeOf } from "./places.js";

/** So much is copied. Beyond it, hard links guard against deletion and against a rename over the file. */
const COPY_BUDGET = 2 ** 31;
const HELD = /^\.held-\w+\.json$/;

const Held = v.object({ path: v.string(), copy: v.string(), time: v.number(), copyTime: v.number() });
type Held = v.InferOutput<typeof Held>;
/** The first of `held` is the checkpoint that the job resumes from. */
const Manifest = v.object({ resumed: v.string(), home: v.string(), held: v.array(Held) });

const sizeOf = (path: string): number => filesIn(path).reduce((sum, { size }) => sum + size, 0);
const succeeds = (work: Promise<void>): Promise<boolean> =>
  work.then(
    () => true,
    () => false,
  );

/** A checkpoint's time says which attempt wrote it, so a copy keeps it. */
async function copyTimes(from: string, to: string): Promise<void> {
  for (const name of isFolder(from) ? readdirSync(from) : []) await copyTimes(join(from, name), join(to, name));
  const { atimeMs, mtimeMs } = statSync(from);
  if (existsSync(to) && statSync(to).mtimeMs !== mtimeMs) await utimes(to, atimeMs / 1000, mtimeMs / 1000);
}

type Way = "copy" | "link";

async function duplicate(path: string, copy: string, way: Way): Promise<void> {
  for (const file of filesIn(path)) {
    const target = join(copy, relative(path, file.path));
    await mkdir(dirname(target), { recursive: true });
    if (await succeeds(copyFile(file.path, target, constants.COPYFILE_FICLONE_FORCE))) continue;
    const { bavail, bsize } = statfsSync(dirname(target));
    // The job's next save must fit too.
    if (way === "copy" && bavail * bsize < 2 * file.size)
      throw new Error(`that needs ${sized(2 * sizeOf(path))} of free space`);
    await (way === "copy" ? copyFile(file.path, target) : link(await realpath(file.path), target));
  }
  await copyTimes(path, copy);
}

/** Takes the first of `ways` that works. */
async function hold(path: string, copy: string, [way = "copy", ...others]: readonly Way[]): Promise<void> {
  try {
    await duplicate(path, copy, way);
  } catch (error) {
    await rm(copy, { recursive: true, force: true });
    if (others.length === 0) throw error;
    await hold(path, copy, others);
  }
}

async function move(from: string, to: string): Promise<void> {
  await mkdir(dirname(to), { recursive: true });
  await rename(from, to).catch(async (error) => {
    if (errorCode(error) !== "EXDEV") throw error;
    await cp(from, to, { recursive: true });
    await copyTimes(from, to);
    await rm(from, { recursive: true });
  });
}

export class Safekeeping {
  private constructor(
    private readonly manifest: string,
    private readonly home: string,
    private readonly held: Held[],
  ) {}

  /**
   * Rejects if `resumed` cannot be held; `others` are held as far as possible. `isRewritten` tells the checkpoints
   * that the job saves under the same name again, for which a link would not do.
   */
  static async of(
    resumed: string,
    others: readonly string[],
    isRewritten: (path: string) => boolean,
    runFolder: string | null,
  ): Promise<Safekeeping> {
    const name = `.held-${randomName()}`;
    // A home folder seldom has room for what was saved to a scratch disk, and no link leads from one to the other.
    const fits = runFolder && (sizeOf(resumed) <= COPY_BUDGET || statSync(runFolder).dev === statSync(resumed).dev);
    const home = resolve(fits ? runFolder : dirname(resumed), name);
    const keeping = new Safekeeping(join(runFolder ?? home, `${name}.json`), home, []);
    const left = runFolder ? Safekeeping.leftIn(runFolder, resumed) : undefined;
    if (left?.lost.length === 0) await left.release();
    const store = (): void => writeJson(keeping.manifest, { resumed: resolve(resumed), home, held: keeping.held });
    try {
      await mkdir(home, PRIVATE_FOLDER);
      // A wrapper that is killed while it copies must leave word of where.
      store();
      let budget = COPY_BUDGET;
      for (const [index, path] of [resumed, ...others].entries()) {
        const size = attempted(() => sizeOf(path)) ?? Number.POSITIVE_INFINITY;
        const ways: Way[] = size <= budget ? ["copy", "link"] : index === 0 ? ["link", "copy"] : ["link"];
        if (size <= budget) budget -= size;
        // A name without a suffix stays out of the job's own search for checkpoints.
        const copy = join(home, `${index}`);
        const holding = hold(path, copy, index === 0 && isRewritten(path) ? ["copy"] : ways);
        if (index === 0) await holding;
        if (await succeeds(holding))
          keeping.held.push({ path: resolve(path), copy, time: timeOf(path), copyTime: timeOf(copy) });
      }
      store();
      return keeping;
    } catch (error) {
      await keeping.release();
      throw error;
    }
  }

  /** What a wrapper that was killed outright still held, when its job had resumed from `resumed`. */
  static leftIn(runFolder: string, resumed: string): Safekeeping | undefined {
    for (const name of readdirSync(runFolder).filter((each) => HELD.test(each))) {
      const file = join(runFolder, name);
      const {
        home,
        held = [],
        resumed: from,
      } = attempted(() => v.parse(Manifest, JSON.parse(readFileSync(file, "utf8")))) ?? {};
      const isWhole =
        home && basename(home) === basename(name, ".json") && held.every(({ copy }) => dirname(copy) === home);
      if (isWhole && from === resolve(resumed)) return new Safekeeping(file, home, held);
    }
    return undefined;
  }

  /** The checkpoint that the job resumed from, as it was then. */
  get copyOfResumed(): string | undefined {
    return this.held[0]?.copy;
  }

  get hasLostResumed(): boolean {
    return this.held[0] !== undefined && this.lost.includes(this.held[0]);
  }

  /** Puts back what was overwritten or deleted. What stood in its place goes to `folder`. Returns what it did. */
  async restore(folder: string | undefined): Promise<string[]> {
    const done: string[] = [];
    for (const { path, copy } of this.lost) {
      const aside = existsSync(path) && this.freeName(folder, "replaced", path);
      if (aside) await move(path, aside);
      await move(copy, path);
      done.push(
        `${this.shown(path)} is back as it was${aside ? `; what had replaced it is now ${this.shown(aside)}` : ""}`,
      );
    }
    await this.release();
    return done;
  }

  /** Moves the copies of what was overwritten or deleted to `folder`. Returns what it did. */
  async keep(folder: string | undefined): Promise<string[]> {
    const done: string[] = [];
    for (const { path, copy } of this.lost) {
      const kept = this.freeName(folder, "before-resume", path);
      await move(copy, kept);
      done.push(`${this.shown(path)} as it was before is kept as ${this.shown(kept)}`);
    }
    await this.release();
    return done;
  }

  async release(): Promise<void> {
    this.held.length = 0;
    for (const path of [this.manifest, this.home]) await succeeds(rm(path, { recursive: true, force: true }));
  }

  /** A link has changed along with a file that was rewritten in place. */
  private get lost(): Held[] {
    const differs = (path: string, time: number): boolean => Math.abs(timeOf(path) - time) > 0.01;
    return this.held.filter(({ path, copy, time, copyTime }) => differs(path, time) && !differs(copy, copyTime));
  }

  private shown(path: string): string {
    return path.startsWith(`${process.cwd()}/`) ? relative(".", path) : path;
  }

  /** What did not fit into the run folder stays on its own disk, in a hidden folder. */
  private freeName(folder: string | undefined, prefix: string, path: string): string {
    const place = folder && resolve(dirname(folder)) === dirname(this.home) ? resolve(folder) : `${this.home}-kept`;
    const name = join(place, `${prefix}-${basename(path)}`);
    return existsSync(name) ? join(place, `${prefix}-${randomName()}-${basename(path)}`) : name;
  }
}
