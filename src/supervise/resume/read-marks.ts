// Shows whether any program has read a checkpoint, by the access times of its files.
import { closeSync, fchmodSync, fstatSync, openSync, readSync, statfsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { attempted } from "../../errors.js";
import { filesIn } from "./places.js";

/** ext4, XFS, Btrfs, ZFS, tmpfs and overlayfs. A network's file system answers reads from caches that tell nobody. */
const LOCAL_FILE_SYSTEMS = [0xef53, 0x58465342, 0x9123683e, 0x2fc12fc1, 0x01021994, 0x794c7630];
const MOST_FILES = 256;
const CLOCK_TICK_MS = 15;

const accessTime = (descriptor: number): bigint => fstatSync(descriptor, { bigint: true }).atimeNs;

/** Under relatime a read counts only if the file's status has changed since the last. Giving it its own mode does that. */
async function armed(descriptors: readonly number[]): Promise<bigint[]> {
  for (const descriptor of descriptors) fchmodSync(descriptor, fstatSync(descriptor).mode);
  await sleep(CLOCK_TICK_MS);
  return descriptors.map(accessTime);
}

/** The files stay open, since the job may replace them before we look. */
export class ReadMarks {
  private readonly descriptors: number[] = [];
  private times: bigint[] = [];

  /** Undefined where a read would leave no mark, which is tried out. */
  static async on(checkpoint: string): Promise<ReadMarks | undefined> {
    const marks = new ReadMarks();
    if (await marks.arm(checkpoint).catch(() => false)) return marks;
    marks.close();
    return undefined;
  }

  get showRead(): boolean {
    return this.descriptors.some((descriptor, index) => accessTime(descriptor) !== this.times[index]);
  }

  close(): void {
    for (const descriptor of this.descriptors.splice(0)) attempted(() => closeSync(descriptor));
  }

  private async arm(checkpoint: string): Promise<boolean> {
    const files = filesIn(checkpoint);
    if (files.length > MOST_FILES || !LOCAL_FILE_SYSTEMS.includes(statfsSync(checkpoint).type)) return false;
    for (const { path } of files) this.descriptors.push(openSync(path, "r"));
    this.times = await armed(this.descriptors);
    for (const descriptor of this.descriptors) readSync(descriptor, Buffer.alloc(1));
    if (!this.showRead) return false;
    this.times = await armed(this.descriptors);
    return true;
  }
}
