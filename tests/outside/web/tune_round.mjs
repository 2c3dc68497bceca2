// Opens the live page of the wall sample, changes it in every way that an artist would, and saves.
// usage: node tune_round.mjs ADDRESS
import assert from "node:assert/strict";
import { openPage } from "./browser.mjs";

const { browser, page } = await openPage({ width: 1100, height: 640 }, { expected: /status of 400/ });
const setting = (key) => page.locator(`[id="setting-${key}"]`);
const valueOf = async (key) => (await setting(key).inputValue());

/** Waits until the take that the action leads to is on show. */
async function rebake(action) {
  const before = await page.getAttribute("body", "data-take");
  await action();
  await page.locator(`body[data-busy=false]:not([data-take="${before}"])`).waitFor();
  await page.waitForFunction(() => document.body.dataset.take === document.getElementById("takes").value);
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
}

async function type(key, text) {
  await setting(key).fill(text);
  await setting(key).press("Enter");
}

async function drag(locator, right) {
  const { x, y, width, height } = await locator.boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width / 2 + right, y + height / 2, { steps: 2 });
  await page.mouse.up();
}

const middleOf = ({ x, y, width, height }) => [x + width / 2, y + height / 2];
const seek = (frame) => page.locator("#scrub").fill(String(frame));

try {
  await rebake(() => page.goto(process.argv[2]));
  await seek(12);
  await page.keyboard.press("d");
  const [x, y] = middleOf(await page.locator("#view").boundingBox());

  await type("physics.gravity_scale", "-3");
  await page.locator(".setting", { has: setting("physics.gravity_scale") }).locator(".error", { hasText: "must be" }).waitFor();
  await rebake(() => type("physics.gravity_scale", "1.5"));
  assert.equal(await page.locator(".error:visible").count(), 0);
  assert.match(await page.locator("#clock").innerText(), /^frame 12 /);

  await page.fill("#search", "friction");
  assert.ok(await setting("floor.friction").isVisible() && !await setting("frames").isVisible());
  await page.fill("#search", "");

  await seek(0);
  await page.click("#aim");
  await rebake(() => page.mouse.click(x - 30, y));
  const handle = page.locator(".shape:not(.sizer)");
  const [aimedX, aimedY] = middleOf(await handle.boundingBox());
  assert.ok(Math.hypot(aimedX - x + 30, aimedY - y) < 3, "the blast is not where the click was, or the camera moved");
  await page.click("#aim");
  const aimed = await valueOf("blast");
  await rebake(() => drag(handle, 40));
  assert.ok(Math.abs(middleOf(await handle.boundingBox())[0] - aimedX - 40) < 3, "the blast left the pointer");
  await rebake(() => page.keyboard.press("Control+z"));
  assert.equal(await valueOf("blast"), aimed);
  await rebake(() => page.keyboard.press("]"));
  assert.notEqual(await valueOf("blast"), aimed);

  for (const key of ["collider", "sweep.box"]) {
    await rebake(() => page.selectOption("#add", key));
    const added = await valueOf(key);
    await rebake(() => drag(page.locator(`.shape:not(.sizer)[title^="${key === "collider" ? "Collider" : "Sweep box"}"]`).last(), 20));
    assert.notEqual(await valueOf(key), added);
    await rebake(() => page.click("#undo"));
    await rebake(() => page.click("#undo"));
  }

  await page.uncheck("#handles");
  for (const [button, key, right] of [["#pin", "sweep.pin", -150], ["#remove", "remove", 150], ["#redo", "redo", 10]]) {
    await page.mouse.click(x + right, y);
    await page.locator("#piece.chosen").waitFor();
    const name = await page.textContent("#pieceName");
    await rebake(() => page.click(button));
    assert.ok((await valueOf(key)).includes(`"${name}"`), key);
    await page.keyboard.press("Escape");
  }
  assert.equal(await page.textContent("#lock"), "Unlock");
  await page.click("#save");
  await page.locator("body[data-unsaved=false][data-busy=false]").waitFor();
} finally {
  await browser.close();
}
