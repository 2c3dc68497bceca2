// What an artist needs of a preview page, a check for each. usage: node preview_faults.mjs
// The folder holds wall.html, panes.html, bones.html and loops.html, which test_preview.py describes.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openPage } from "./browser.mjs";
import { lookingAt } from "./looking.mjs";

const RED = "r > 150 && g < 70 && b < 70";
const PHONE = [{ width: 390, height: 700 }, { hasTouch: true, isMobile: true }];

function check(name, file, body, [viewport, options] = [{ width: 800, height: 520 }]) {
  test(name, async () => {
    const { browser, page } = await openPage(viewport, options);
    try {
      const look = lookingAt(page);
      if (file) await look.open(file);
      if (file) await look.seek(0);
      await body(page, look);
    } finally {
      await browser.close();
    }
  });
}

check("a piece is named, marked and copied", "panes.html", async (page, look) => {
  const { x, y } = await look.find(RED);
  await page.mouse.move(x, y);
  await page.locator("#piece", { hasText: /lamp\s*index 0 · glow/ }).waitFor();
  await page.mouse.click(x, y);
  await page.mouse.move(5, 200);
  assert.ok(Math.abs((await look.find("r > 200 && g > 70 && b < 60")).x - x) < 3, "it is not marked");
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.click("#copy");
  await page.getByText("Copied").waitFor();
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), "lamp");
});

check("a pause stops on a whole frame, and keys work after any control", "wall.html", async (page, look) => {
  await page.selectOption("#speed", "0.1");
  await look.seek(20);
  await page.click("#play");
  await look.clock(/frame 2[1-9] /);
  await page.keyboard.press("Space");
  await page.locator("#play[aria-pressed=false]").waitFor();
  const [frame, paused] = [Number(await page.inputValue("#scrub")), await look.picture()];
  await look.seek(0);
  await look.seek(frame);
  assert.ok(paused === await look.picture(), "two pictures of one frame differ");
  for (const [i, id] of ["#ground", "#reset", "#half"].entries()) {
    await page.click(id);
    await page.keyboard.press("ArrowRight");
    await look.clock(`frame ${frame + i + 1} `);
  }
  await page.click("#back");
  await look.clock(`frame ${frame + 2} `);
  await page.selectOption("#mode", "Ping-pong");
  await page.check("#rewind");
  await page.click("#forward");
  await look.clock(`frame ${frame + 3} `);
  assert.match(await page.innerText("#hint"), /Space/);
});

check("fingers zoom and pan, and the panel folds", "panes.html", async (page, look) => {
  const cdp = await page.context().newCDPSession(page);
  async function fingers(from, to) {
    const send = (type, xs) => cdp.send("Input.dispatchTouchEvent", { type, touchPoints: xs.map(([x, y], id) => ({ x, y, id })) });
    await send("touchStart", from);
    await send("touchMove", to);
    await send("touchEnd", []);
    return look.find(RED);
  }
  const start = await look.find(RED);
  const pair = (gap, down) => [[start.x - gap, start.y + down], [start.x + gap, start.y + down]];
  const pinched = await fingers(pair(30, 0), pair(45, 0));
  assert.ok(Math.abs(pinched.count / start.count - 2.25) < 0.4 && Math.abs(pinched.x - start.x) < 12, JSON.stringify([start, pinched]));
  const panned = await fingers(pair(40, 0), pair(40, 50));
  assert.ok(Math.abs(panned.y - pinched.y - 50) < 10 && Math.abs(panned.count / pinched.count - 1) < 0.15);
  await page.touchscreen.tap(panned.x, panned.y);
  await page.locator("#piece.chosen", { hasText: "lamp" }).waitFor();
  assert.ok(await page.isHidden("aside"));
  await page.tap("#fold");
  assert.ok(await page.isVisible("#ground"));
  assert.match(await page.innerText("#hint"), /Two fingers/);
}, PHONE);

check("keys move the camera, zoom aims at the pointer, and the view resets", "panes.html", async (page, look) => {
  const [opening, start] = [await look.picture(), await look.find(RED)];
  for (const key of ["a", "w", "Shift+D", "+"]) await look.changes(key, () => page.keyboard.press(key));
  await page.keyboard.press("r");
  assert.ok(opening === await look.picture());
  await page.mouse.move(start.x, start.y);
  for (let i = 0; i < 3; ++i) await page.mouse.wheel(0, -120);
  await page.mouse.move(5, 200);
  const zoomed = await look.find(RED);
  assert.ok(zoomed.count > 2 * start.count && Math.hypot(zoomed.x - start.x, zoomed.y - start.y) < 8);
  await page.click("#reset");
  assert.ok(opening === await look.picture());
});

check("glass shows what is behind it, and a lamp glows", "panes.html", async (page, look) => {
  assert.ok((await look.find(RED)).count > 500, "the black lamp does not glow red");
  assert.ok((await look.find("g > r + 25 && g > b + 10")).count > 500, "the pane of 30% cannot be seen");
  assert.equal((await look.find("g > 200 && r < 40")).count, 0, "the pane is opaque");
});

check("events, blasts and spheres are drawn, and marked on the timeline", "wall.html", async (page, look) => {
  assert.deepEqual(await page.locator("#marks div:has(i)").evaluateAll((rows) => rows.map(({ title }) => title)), ["Blasts", "Releases", "Impacts"]);
  await look.seek(8);
  for (const label of ["Blasts", "Sweep spheres", "Dust"]) await look.changes(label, () => page.getByLabel(label).uncheck());
  await page.getByLabel("Releases").check();
  assert.ok((await look.find("b > 200 && r < 140")).count > 100);
  await page.getByLabel("Releases").uncheck();
  const marks = await page.locator('#marks [title="Impacts"] i').evaluateAll((ticks) => ticks.map(({ style }) => parseFloat(style.left)));
  await look.seek(Math.min(Math.ceil(0.59 * marks[marks.length >> 1]) + 2, 59));
  await page.getByLabel("Impacts").check();
  assert.ok((await look.find("r > 220 && g > 200 && b < 120")).count > 100);
});

check("the figures are labelled from any side, and before can be a ghost", "bones.html", async (page, look) => {
  const isBeforeLeft = async () => {
    await look.twoFrames();
    return (await page.locator("#beforeLabel").boundingBox()).x < (await page.locator("#afterLabel").boundingBox()).x;
  };
  assert.ok(await isBeforeLeft());
  await look.drag(100, 100, 0.6 * (await page.locator("#view").boundingBox()).width);
  assert.ok(!await isBeforeLeft());
  await look.seek(15);
  await look.changes("the ghost", () => page.check("#ghost"));
  assert.ok(await page.isHidden("#beforeLabel"));
});

check("a clip fills the view, has a name that can be told apart, and stepping stays within it", "loops.html", async (page, look) => {
  const { top, bottom } = await look.find(RED);
  assert.ok(bottom - top > 0.5 * (await page.locator("#view").boundingBox()).height, "it is framed for the clip that travels");
  assert.deepEqual(await page.locator("#clip option").allTextContents(), ["…Sway", "…Leave"]);
  assert.equal(await page.textContent("#clipName"), "CharacterArmature|CharacterArmature|Sway");
  await page.keyboard.press("End");
  await page.keyboard.press("ArrowRight");
  await look.clock("frame 29 ");
});

check("a lost context and a texture over the limit are explained", null, async (page, look) => {
  await look.open("panes.html");
  await look.seek(0);
  const before = await look.picture();
  await page.evaluate(() => (globalThis.loss = document.getElementById("view").getContext("webgl2").getExtension("WEBGL_lose_context")).loseContext());
  await page.getByText("WebGL context").waitFor();
  await page.evaluate(() => globalThis.loss.restoreContext());
  await page.locator("#trouble").waitFor({ state: "hidden" });
  assert.ok(before === await look.picture(), "the picture did not come back");

  await page.addInitScript(() => {
    const { getParameter } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.getParameter = function (name) {
      return name === this.MAX_TEXTURE_SIZE ? 64 : getParameter.call(this, name);
    };
  });
  await page.goto(page.url().replace("panes", "wall"));
  await page.getByText(/168 × 60.* limit is 64/).waitFor();
});
