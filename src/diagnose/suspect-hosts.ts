// The hosts of a folder of jobs that fail more than their share.
import type { SuspectHost } from "../advice/diagnosis.js";
import type { JudgedJob } from "./judged-jobs.js";

/** No host causes these. */
const OF_THE_JOB =
  /^(?:code|config|model|training)\.|^scheduler\.(?:time-limit|interrupted)|^data\.(?!missing|corrupt)/;
const FEWEST_FAILURES = 3;
/** The chance of pointing at any host of a folder in which all are alike. */
const FALSE_ALARMS = 0.05;
const MOST_SUSPECTS = 5;

interface Tally {
  jobs: number;
  failed: number;
}

/** Fisher's exact test, one-sided: the chance that so many of all failures, or more, fall on one host. */
function chanceOf(own: Tally, all: Tally, logFactorials: readonly number[]): number {
  const logChoose = (n: number, k: number): number =>
    (logFactorials[n] ?? 0) - (logFactorials[k] ?? 0) - (logFactorials[n - k] ?? 0);
  let chance = 0;
  for (let failed = own.failed; failed <= Math.min(own.jobs, all.failed); failed++) {
    const ways = logChoose(all.failed, failed) + logChoose(all.jobs - all.failed, own.jobs - failed);
    chance += Math.exp(ways - logChoose(all.jobs, own.jobs));
  }
  return chance;
}

function isHostsFailure({ verdict, best }: JudgedJob): boolean {
  return verdict.outcome === "failed" && !OF_THE_JOB.test(best?.id ?? "");
}

/** Jobs whose logs name no host are left out. Most of those are healthy, so this errs towards silence. */
export function suspectHostsOf(jobs: readonly JudgedJob[]): SuspectHost[] {
  const placed = jobs.filter(({ hosts }) => hosts.length > 0);
  const failures = placed.filter(isHostsFailure);
  const tallies = new Map<string, Tally>();
  // Wide jobs fail more often, and failed ones name more of their hosts, so each job counts once for each host.
  const all = { jobs: 0, failed: 0 };
  for (const job of placed) {
    for (const host of job.hosts) {
      const own = tallies.get(host) ?? { jobs: 0, failed: 0 };
      tallies.set(host, own);
      for (const tally of [own, all]) {
        tally.jobs++;
        tally.failed += Number(isHostsFailure(job));
      }
    }
  }
  const logFactorials = [0];
  for (let n = 1; n <= all.jobs; n++) logFactorials.push((logFactorials.at(-1) ?? 0) + Math.log(n));
  const tested = [...tallies].filter(([, own]) => own.jobs >= FEWEST_FAILURES);
  const broken = failures.filter(({ best }) => best?.id.startsWith("hardware.") && best.certainty !== "possible");
  const brokeOn = (host: string): number =>
    broken.filter(({ verdict, hosts }) => (verdict.fault?.host?.split(".")[0] ?? hosts.join()) === host).length;
  const standsOut = (own: Tally): boolean =>
    own.failed >= FEWEST_FAILURES && chanceOf(own, all, logFactorials) * tested.length < FALSE_ALARMS;
  // Hardware is its host's own, so it needs no statistics once it has failed twice and holds most of such faults.
  const keepsBreaking = (host: string): boolean => brokeOn(host) >= 2 && 2 * brokeOn(host) > broken.length;
  return [...tallies]
    .filter(([host, own]) => standsOut(own) || keepsBreaking(host))
    .sort(([, a], [, b]) => b.failed - a.failed)
    .slice(0, MOST_SUSPECTS)
    .map(([host, own]) => ({
      host,
      ...own,
      elsewhere: { jobs: placed.length - own.jobs, failed: failures.length - own.failed },
    }));
}
