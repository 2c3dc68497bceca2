// Works each control of a preview page, offline. usage: node preview_controls.mjs PAGE TITLE
import assert from "node:assert/strict";
import { openPage } from "./browser.mjs";
import { lookingAt } from "./looking.mjs";

const { browser, page } = await openPage();
const { open, picture, changes, drag, seek, clock } = lookingAt(page);
await page.context().setOffline(true);
await open(process.argv[2]);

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
  await changes("dragging the rewind point", () => drag(handle.x + 11, handle.y + 11, 90));
  assert.ok(Math.abs((await page.locator("#handle").boundingBox()).x - handle.x - 90) < 2, "the point left the pointer");
  await changes("the rewind's reach", () => page.locator("#reach").fill("1.2"));
} finally {
  await browser.close();
}
