import { execFileSync } from "node:child_process";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { crashedProject, HOSTILE } from "../report/scenes.js";
import { firstfault } from "../support/cli.js";
import { folderWith } from "../support/folder.js";
import { jobFiles, SWEEP } from "../support/jobs.js";
import { log, prefixed, steps, traceback } from "../support/logs.js";
import { debianPackages } from "./support/system.js";

const QUIET = "--disable-gpu --disable-quic --disable-background-networking --disable-component-update --disable-sync";
const FULL = ["train.log", "--config", "run.py", "--thumbnails"];
let browser: Browser;

beforeAll(async () => {
  await debianPackages("chromium");
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  browser = await chromium.launch({ executablePath, args: QUIET.split(" ") });
});
afterAll(() => browser?.close());

/** Opens a report. The test fails if the page complains, breaks its policy or asks for anything. */
async function opened(cwd, args, options = {}) {
  expect(firstfault(["report", ...args, "--out", "crash.html"], { cwd }).status).toBe(0);
  const url = pathToFileURL(join(cwd, "crash.html")).href;
  const page = await browser.newPage({ viewport: { width: 1100, height: 800 }, offline: true, ...options });
  const troubles = [];
  page.on(
    "request",
    (request) => request.url() === url || request.url().startsWith("data:") || troubles.push(request.url()),
  );
  page.on("console", (message) => troubles.push(message.text()));
  page.on("pageerror", (error) => troubles.push(error.message));
  onTestFinished(async () => {
    await page.close();
    expect(troubles).toEqual([]);
  });
  await page.goto(url);
  return { page, troubles };
}

/** Set FIRSTFAULT_SCREENSHOTS to a folder to keep pictures. docs/images/report.png is the one called "top". */
async function picture(page, name, options = { fullPage: true }) {
  const folder = process.env.FIRSTFAULT_SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `${name}.png`), ...options });
}

/** How many pixels of the chart have the colour of this variable. */
function painted(page, variable) {
  return page
    .locator("canvas")
    .first()
    .evaluate((canvas, name) => {
      const colour = getComputedStyle(document.body).getPropertyValue(name);
      const wanted = colour.match(/\w\w/g).map((digits) => Number.parseInt(digits, 16));
      const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
      copy.drawImage(canvas, 0, 0);
      const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
      return data.filter((_, at) => at % 4 === 0 && wanted.every((value, channel) => data[at + channel] === value))
        .length;
    }, variable);
}

test("512 ranks fit one screen, with the curve, the classes and the masks, in light and dark", async () => {
  const { page } = await opened(crashedProject(512, 211), FULL);
  expect(await page.locator("h1").innerText()).toBe("A label has a value that the model has no class for");
  expect(await page.locator(".map i").count()).toBe(512);
  expect(await page.locator(".lane.first .who b").allInnerTexts()).toEqual(["rank 211"]);
  expect((await page.locator("#ranks").boundingBox()).height).toBeLessThan(500);
  expect(await page.locator("tr.invalid th").innerText()).toMatch(/^38/);
  expect(await page.locator("img").evaluateAll((images) => images.map((image) => image.naturalWidth))).toEqual([
    256, 256,
  ]);
  await picture(page, "top", { fullPage: true, clip: { x: 0, y: 0, width: 1100, height: 1168 } });
  const backgrounds = [];
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    await expect.poll(() => painted(page, "--fault")).toBeGreaterThan(100);
    expect(await painted(page, "--accent")).toBeGreaterThan(100);
    backgrounds.push(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
    await picture(page, colorScheme);
  }
  expect(backgrounds[0]).not.toBe(backgrounds[1]);
});

test("a ruined run's loss, gradient norm and learning rate are plotted", async () => {
  const { page } = await opened(folderWith(), [resolve("test/fixtures/curves/trainer-diverged")]);
  expect(await page.locator("#loss h3").allTextContents()).toEqual(["loss", "gradient norm", "learning rate"]);
  expect(await page.locator("canvas").count()).toBe(3);
  await expect.poll(() => painted(page, "--fault")).toBeGreaterThan(100);
  expect(await page.locator(".readout").nth(1).innerText()).toMatch(/^step 40.*: gradient norm \d/);
  await picture(page, "curves");
});

test("the keyboard opens the lanes and walks the curve", async () => {
  const { page } = await opened(crashedProject(32, 5), FULL);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press("Tab", "Enter", "Tab", "Enter");
  expect(await page.locator(".lane.victim:visible").count()).toBe(1 + 27);
  await press("Tab", "Tab", "Tab", "ArrowLeft");
  expect(await page.locator(".readout").first().innerText()).toMatch(/^step 239: loss 0\.\d+$/);
});

test.each([4, 512])("%i ranks need no sideways scrolling on a phone", async (size) => {
  const { page } = await opened(crashedProject(size, 2), FULL, { viewport: { width: 340, height: 700 } });
  await picture(page, `narrow-${size}`);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(340);
});

test("a recorded crash has a lane for each rank, also without scripts", async () => {
  const fixture = join(process.cwd(), "test/fixtures/lab/torchrun-blames-a-victim");
  const { page } = await opened(folderWith(), [fixture], { javaScriptEnabled: false });
  await picture(page, "recorded");
  expect(await page.locator(".what b").allInnerTexts()).toEqual(["followed", "followed", "followed", "fell first"]);
});

test("hostile log text stays text, and the policy stops a script that is not the page's own", async () => {
  const name = "<img src=a onerror=alert(1)>\"'.log";
  const crash = traceback(`KeyError: ${HOSTILE}`, [`/work/<b>.py:1 train ${HOSTILE}`]);
  const text = log(`+ python train.py ${HOSTILE}`, steps(1, 9), prefixed("[rank1]: ", crash));
  const { page, troubles } = await opened(folderWith({ [name]: text }), [name]);
  expect(await page.locator(".quote").innerText()).toContain("</pre></script><script>document.title='ran'</script>");
  expect(await page.locator(".place").innerText()).toContain(name);
  expect(await page.locator("script, img, [onerror], a:not([href^='#'])").count()).toBe(1);
  expect(troubles).toEqual([]);
  await page.evaluate(() =>
    document.body.append(Object.assign(document.createElement("script"), { text: "document.title='ran'" })),
  );
  expect(await page.title()).not.toBe("ran");
  await expect.poll(() => troubles.length).toBe(1);
  expect(troubles.pop()).toContain("Content Security Policy");
});

test("a folder of jobs opens with its groups, and fits a phone", async () => {
  const cwd = folderWith(jobFiles([...SWEEP, { ending: traceback("ValueError: <img src=x onerror=alert(1)>") }]));
  const { page } = await opened(cwd, ["."]);
  expect(await page.locator("h1").innerText()).toBe("17 separate jobs, of which 11 failed, in 5 ways");
  expect(await page.locator(".suspect").innerText()).toMatch(/^host-\d+ fails more than its share/);
  expect(await page.locator(".group .count").allInnerTexts()).toEqual(["4 jobs", "3 jobs", "2 jobs", "1 job", "1 job"]);
  const bars = await page.locator(".group rect").evaluateAll((all) => all.map((bar) => bar.getBBox().width));
  expect(bars.map((width) => Math.round((4 * width) / bars[0]))).toEqual([4, 3, 2, 1, 1]);
  expect(await page.locator("img").count()).toBe(0);
  await picture(page, "folder");
  await page.setViewportSize({ width: 360, height: 700 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
  await picture(page, "folder-phone");
});
