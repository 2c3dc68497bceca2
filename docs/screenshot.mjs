// Takes a picture of a preview page, paused part of the way through. usage: node screenshot.mjs PAGE PICTURE
import { pathToFileURL } from "node:url";
import { openPage } from "../tests/outside/web/browser.mjs";

const share = 0.4; // of the clip

const { browser, page } = await openPage();
try {
  await page.goto(pathToFileURL(process.argv[2]).href);
  await page.locator("#play[aria-pressed=true]").waitFor();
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
