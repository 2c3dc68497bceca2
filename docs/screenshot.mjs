// Takes a picture of a preview page, paused part of the way through. usage: node screenshot.mjs ADDRESS PICTURE
import { openPage } from "../tests/outside/web/browser.mjs";

const share = 0.4; // of the clip

const { browser, page } = await openPage({ width: 1100, height: 680 });
try {
  await page.goto(process.argv[2]);
  await page.locator("#play[aria-pressed=true]").waitFor({ timeout: 120e3 });
  await page.locator("#clock", { hasText: "frame" }).waitFor();
  const frame = Math.round(share * Number(await page.getAttribute("#scrub", "max")));
  await page.locator("#scrub").fill(String(frame));
  await page.locator("#scrub").blur();
  await page.locator("#clock", { hasText: `frame ${frame} ` }).waitFor();
  // Chromium repaints only around the slider's thumb, so some edge pixels depend on where the thumb has been.
  // Hiding the page and showing it again repaints all of it, and gives the same bytes each time.
  for (const display of ["none", ""]) {
    await page.evaluate((value) => (document.body.style.display = value), display);
    await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  }
  await page.screenshot({ path: process.argv[3], animations: "disabled" });
} finally {
  await browser.close();
}
