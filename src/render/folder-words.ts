// What the terminal, the Markdown and the HTML report word alike about a folder of jobs.
import type { Brief, Diagnosis, Group, SuspectHost } from "../advice/diagnosis.js";
import { counted, grouped, shellWord } from "../text/words.js";

export const SHOWN_GROUPS = 20;
const SHOWN_NAMES = 3;
const SHOWN_HOSTS = 4;
const SHOWN_FIXES = 2;

function someOf(texts: readonly string[], most: number): string {
  return texts.slice(0, most).join(", ") + (texts.length > most ? ` and ${grouped(texts.length - most)} more` : "");
}

function durationText(seconds: number): string {
  const minutes = Math.round(seconds / 60);
  if (seconds < 90) return `${seconds} s`;
  return minutes < 90 ? `${minutes} min` : `${grouped(Math.floor(minutes / 60))} h ${minutes % 60} min`;
}

export function folderTitle({ jobs, groups }: Diagnosis): string {
  const failed = groups.reduce((sum, { count }) => sum + count, 0);
  const ways = groups.length > 1 ? `, in ${grouped(groups.length)} ways` : failed > 1 ? ", all in the same way" : "";
  return `${grouped(jobs.length)} separate jobs, of which ${failed > 0 ? grouped(failed) : "none"} failed${ways}`;
}

/** A cause that is only possible is no heading for a group. */
export function causeText({ cause, certainty }: Group): string {
  if (cause === null) return "cause unknown";
  return certainty === "possible" ? `cause open, perhaps ${cause}` : `${cause} (${certainty})`;
}

function lostText({ timeLost, count }: Group): string[] {
  if (!timeLost) return [];
  const known = timeLost.jobs < count ? ` in the ${counted(timeLost.jobs, "job")} whose time is known` : "";
  return [durationText(timeLost.seconds) + known];
}

/** Labels with their texts. None is empty. */
export function groupRows(group: Group, mostJobs = SHOWN_NAMES): [label: string, texts: string[]][] {
  const { jobs, hosts, fix } = group;
  const named = hosts.map(({ host, count }) => (count > 1 ? `${host} (${grouped(count)})` : host));
  const rows: [string, string[]][] = [
    [group.count > 1 ? "jobs" : "job", [someOf(jobs, mostJobs)]],
    ["hosts", named.length > 0 ? [someOf(named, SHOWN_HOSTS)] : []],
    ["time lost", lostText(group)],
    ["fix", fix.slice(0, group.count > 1 ? SHOWN_FIXES : 1)],
  ];
  return rows.filter(([, texts]) => texts.length > 0);
}

export function suspectText({ host, jobs, failed, elsewhere }: SuspectHost): string {
  const others =
    elsewhere.jobs > 0 ? `, against ${grouped(elsewhere.failed)} of ${grouped(elsewhere.jobs)} elsewhere` : "";
  return (
    `${host} fails more than its share: ${grouped(failed)} of its ${counted(jobs, "job")} failed in ways that a host ` +
    `can cause${others}. Have it checked, and meanwhile avoid it, as with \`sbatch --exclude=${shellWord(host)}\``
  );
}

/** What the groups that are shown leave unsaid: the smaller groups, and the jobs that did not fail. */
export function otherRows({ jobs, groups }: Diagnosis, mostJobs = SHOWN_NAMES): [label: string, text: string][] {
  const hidden = groups.slice(SHOWN_GROUPS);
  const named = (fits: (job: Brief) => unknown): string[] => jobs.filter(fits).map(({ name }) => name);
  const isOpen = ({ outcome }: Brief): boolean => outcome === "no-fault-seen";
  const rows: [string, string, string[]][] = [
    ["also", ` failed in ${counted(hidden.length, "other way")}`, hidden.flatMap((group) => group.jobs)],
    ["warning", " whose curves look wrong", named(({ warnings }) => warnings)],
    ["finished", "", named(({ outcome }) => outcome === "finished")],
    ["no ending", ", still running or killed from outside", named((job) => isOpen(job) && !job.lacksLog)],
    ["no log", ", with no fault in the history", named((job) => isOpen(job) && job.lacksLog)],
  ];
  return rows
    .filter(([, , names]) => names.length > 0)
    .map(([label, how, names]) => [label, `${counted(names.length, "job")}${how}: ${someOf(names, mostJobs)}`]);
}
