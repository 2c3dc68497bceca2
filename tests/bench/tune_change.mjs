// Types each value into a setting of the live page. Prints, for each, the seconds until the new take is
// on the GPU, and the seconds of each stage that ran. usage: node tune_change.mjs ADDRESS KEY VALUE...
import { openPage } from "../outside/web/browser.mjs";

const [address, key, ...values] = process.argv.slice(2);
const { browser, page } = await openPage();
try {
  await page.goto(address);
  await page.locator("body[data-busy=false][data-take]").waitFor({ timeout: 120e3 });
  await page.locator("#scrub").fill("40"); // playing would take the cores, as there is no GPU to draw with
  const runs = [];
  for (const value of values) {
    await page.waitForTimeout(1000);
    runs.push(await page.evaluate(async ([id, text]) => {
      const shown = new Promise((done) => new MutationObserver(done).observe(document.body, { attributeFilter: ["data-take"] }));
      const start = performance.now();
      Object.assign(document.getElementById(id), { value: text }).dispatchEvent(new Event("change"));
      await shown;
      return [(performance.now() - start) / 1000, (await (await fetch(`/state${location.search}`)).json()).report.stages];
    }, [`setting-${key}`, value]));
  }
  console.log(JSON.stringify(runs));
} finally {
  await browser.close();
}
