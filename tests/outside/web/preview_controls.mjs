// Works each control of a preview page, offline. usage: node preview_controls.mjs PAGE TITLE
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { openPage } from "./browser.mjs";

const { browser, page } = await openPage();
await page.context().setOffline(true);
await page.goto(pathToFileURL(process.argv[2]).href);
await page.locator("#play[aria-pressed=true]").waitFor();
await page.addStyleTag({ content: ".bare :is(aside, footer, header, #handle) { opacity: 0 }" });

async function picture() {
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  await page.evaluate(() => document.body.classList.add("bare"));
  const bytes = await page.screenshot();
  await page.evaluate(() => document.body.classList.remove("bare"));
  return bytes.toString("base64");
}

async function changes(what, action) {
  const before = await picture();
  await action();
  assert.ok(before !== await picture(), `${what} changed nothing`);
}

async function drag(x, y, by) {
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + by, y, { steps: 2 });
  await page.mouse.up();
}

const seek = (frame) => page.locator("#scrub").fill(String(frame));
const clock = (text) => page.locator("#clock", { hasText: text }).waitFor();

try {
  assert.equal(await page.textContent("h1"), process.argv[3]);
  await seek(0);
  const standing = await picture();
  await changes("scrubbing", () => seek(45));
  await clock("frame 45 · 1.50 s");
  await page.keyboard.press("ArrowRight");
  await clock("frame 46");
  const paused = await picture();
  assert.ok(paused === await picture(), "it moves while paused");
  await page.selectOption("#mode", "Reverse");
  await seek(46);
  assert.ok(paused === await picture(), "the timeline and the shader disagree in reverse");
  await page.click("#play");
  await clock("frame 0 ");
  await page.locator("#play[aria-pressed=false]").waitFor();
  assert.ok(standing === await picture(), "reverse does not end at rest");

  await page.selectOption("#mode", "Once");
  await seek(60);
  for (const label of ["Half precision", "Ground level", "Sweep box", "Bowl", "Bounds"]) {
    await changes(label, () => page.getByLabel(label).click());
    await page.getByLabel(label).click();
  }
  for (const index of [2, 1, 0]) await changes(`colouring ${index}`, () => page.selectOption("#coloring", { index }));
  await changes("orbiting", () => drag(300, 300, 60));
  await changes("zooming", () => page.mouse.wheel(0, 120));

  await seek(118);
  await changes("the rewind", () => page.check("#rewind"));
  const handle = await page.locator("#handle").boundingBox();
  await changes("dragging the rewind point", () => drag(handle.x + 12, handle.y + 12, 90));
  assert.ok(Math.abs((await page.locator("#handle").boundingBox()).x - handle.x - 90) < 2, "the point left the pointer");
  await changes("the rewind's reach", () => page.locator("#reach").fill("1.2"));
} finally {
  await browser.close();
}
