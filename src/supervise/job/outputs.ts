import { fstatSync } from "node:fs";
import { attempted } from "../../errors.js";
import { type Channel, openPipe, openTerminal } from "./channel.js";
import { pathOfDescriptor } from "./processes.js";
import { type Destination, type Listener, Relay } from "./relay.js";

/** Output that was joined with 2>&1 stays one stream, so that its order holds. */
function shareOneFile(): boolean {
  const [out, err] = [1, 2].map((descriptor) => attempted(() => fstatSync(descriptor, { bigint: true })));
  return out !== undefined && out.ino !== 0n && out.dev === err?.dev && out.ino === err.ino;
}

/** The job's standard output and standard error. */
export class Outputs {
  /** For `spawn`. Where no channel could be made, the job writes directly and nothing is recorded. */
  readonly stdio: number[];
  /** Whether a terminal had to be replaced by a pipe. */
  readonly lostTerminal: boolean;
  private readonly shown: Destination[] = shareOneFile() ? [process.stdout] : [process.stdout, process.stderr];
  private readonly channels: Channel[] = [];
  private readonly relays: Relay[] = [];

  constructor(isShown: boolean, listen: (isErrorStream: boolean) => Listener) {
    const { shown } = this;
    const ends = (isShown ? shown : [null]).map((destination) => this.connect(destination, listen));
    this.stdio = [ends[0] ?? 1, ends.at(-1) ?? 2];
    this.lostTerminal = isShown && shown.some(({ isTTY }, index) => isTTY && !this.channels[index]?.resize);
  }

  get areRead(): boolean {
    return this.relays.length > 0;
  }

  get areHeldUp(): boolean {
    return this.relays.some(({ isHeldUp }) => isHeldUp);
  }

  /** What /proc calls the job's ends. */
  get paths(): string[] {
    return this.channels.flatMap(({ writeEnd }) => pathOfDescriptor(process.pid, writeEnd) ?? []);
  }

  /** Returns whether there is a terminal to resize. */
  resize(): boolean {
    for (const channel of this.channels) channel.resize?.();
    return this.channels.some(({ resize }) => resize);
  }

  async finish(): Promise<void> {
    await Promise.all(this.relays.map((relay) => relay.drain()));
    for (const relay of this.relays) relay.close();
  }

  private connect(destination: Destination | null, listen: (isErrorStream: boolean) => Listener): number | undefined {
    const channel = (destination?.isTTY ? openTerminal(destination) : undefined) ?? openPipe();
    if (!channel) return undefined;
    this.channels.push(channel);
    this.relays.push(
      new Relay(channel, destination, listen(destination !== null && destination === this.shown.at(-1))),
    );
    return channel.writeEnd;
  }
}
