import { fileOrigin } from "../parse/file-origin.js";
import { recordsOf } from "../parse/record-store.js";
import type { Run } from "../parse/run-reader.js";
import type { Origin } from "../text/prefixes.js";

/** A process of the job, as far as the logs identify it. */
export interface Process {
  rank: number | null;
  host: string | null;
}

/** Turns what prefixes and file names say into global ranks, for one run in one file. */
export class RankResolver {
  private readonly file: Origin;
  /** Origins that give both ranks, from torchrun's table and from stacked prefixes. */
  private readonly bridges: Origin[];
  private readonly hosts = new Map<number, string>();
  private readonly tasksAreLaunchers: boolean;
  /** The rank whose own log this is. */
  readonly owner: number | null;

  /** `number` is the file's place in a numbered series. */
  constructor(name: string, run: Run, number?: number) {
    const file = fileOrigin(name);
    this.file = { ...file, task: file.task ?? number ?? null };
    const records = recordsOf(run);
    const origins = [...run.exits, ...records, ...run.progress.ranks].map(({ origin }) => origin);
    this.bridges = origins.filter(({ rank, localRank }) => rank !== null && localRank !== null);
    this.tasksAreLaunchers =
      run.exits.some(({ launcher }) => launcher !== "srun" && launcher !== "mpirun") ||
      origins.some(({ rank, localRank, task }) => task !== null && (localRank !== null || (rank ?? task) !== task));
    for (const { rank, host } of origins) if (rank !== null && host !== null) this.hosts.set(rank, host);
    const named = new Set([...records, ...run.progress.ranks].flatMap(({ origin }) => origin.rank ?? []));
    const ownRank = this.file.localRank ?? (this.tasksAreLaunchers || named.size > 1 ? null : this.file.task);
    this.owner = this.file.rank ?? (ownRank !== null && named.size === 1 ? [...named][0] : ownRank) ?? null;
  }

  resolve(origin: Origin): Process {
    const rank = origin.rank ?? this.fromLocalRank(origin) ?? this.fromTask(origin) ?? this.owner;
    return { rank, host: origin.host ?? this.hosts.get(rank ?? -1) ?? this.file.host };
  }

  private fromLocalRank({ localRank, task, host }: Origin): number | null {
    if (localRank === null) return null;
    const sameNode = this.bridges.filter((bridge) => bridge.task === task && (host === null || bridge.host === host));
    const offsets = new Set(sameNode.map((bridge) => (bridge.rank ?? 0) - (bridge.localRank ?? 0)));
    if (offsets.size === 1) return localRank + ([...offsets][0] ?? 0);
    // With no sign of a second node, the two ranks are the same.
    return offsets.size === 0 && !task && host === null ? localRank : null;
  }

  private fromTask({ task, localRank }: Origin): number | null {
    return localRank === null && !this.tasksAreLaunchers ? task : null;
  }
}
