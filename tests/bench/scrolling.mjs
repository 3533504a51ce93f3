// Opens and scrolls a page in Chromium, and prints a row of timings for each run. scrolling.py
// starts it, with the page's URL and the number of runs.
import { launchBrowser } from "../browser/visiting.mjs";

const FRAME_MS = 1000 / 60;
const FRAMES = 180;
const JUMPS = 30;

/** Runs in the page. */
async function settle() {
  for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
}

/** Runs in the page: the time that each frame takes, while it scrolls in that manner. */
async function frameTimes([manner, count]) {
  const frame = () => new Promise(requestAnimationFrame);
  const height = document.documentElement.scrollHeight;
  const times = [];
  for (let index = 0, before = await frame(); index < count; index++) {
    if (manner === "wheel") scrollBy(0, 120);
    else scrollTo(0, (height * ((index * 7) % count)) / count);
    const now = await frame();
    times.push(now - before);
    before = now;
  }
  return times;
}

function summary(times) {
  times.sort((a, b) => a - b);
  const at = (share) => times[Math.floor(share * (times.length - 1))].toFixed(0);
  const late = times.filter((time) => time > 1.5 * FRAME_MS).length;
  return `${at(0.5)} / ${at(0.95)} / ${at(1)} ms, ${late} of ${times.length} late`;
}

/** Gives a function for the CPU time of the page's main thread since it was last called. */
async function cpuClock(page) {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  let before = 0;
  return async () => {
    const { metrics } = await session.send("Performance.getMetrics");
    const now = 1000 * metrics.find(({ name }) => name === "TaskDuration").value;
    const spent = now - before;
    before = now;
    return spent;
  };
}

async function measure(browser, url) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const cpu = await cpuClock(page);
  await page.goto(url, { timeout: 0 });
  await page.evaluate(settle);
  const [ready, painted] = await page.evaluate(() => [
    performance.now(),
    performance.getEntriesByName("first-contentful-paint")[0]?.startTime,
  ]);
  const cells = [`${painted?.toFixed(0)} ms`, `${ready.toFixed(0)} ms`, `${(await cpu()).toFixed(0)} ms`];
  for (const [manner, count] of [["wheel", FRAMES], ["jump", JUMPS]]) {
    await page.evaluate(() => scrollTo(0, document.documentElement.scrollHeight / 4));
    await page.evaluate(settle);
    await cpu();
    cells.push(summary(await page.evaluate(frameTimes, [manner, count])));
    cells.push(`${((await cpu()) / count).toFixed(1)} ms`);
  }
  await page.close();
  return `| ${cells.join(" | ")} |`;
}

const [url, runs] = process.argv.slice(2);
const browser = await launchBrowser();
for (let run = 0; run < Number(runs); run++) console.log(await measure(browser, url));
await browser.close();
