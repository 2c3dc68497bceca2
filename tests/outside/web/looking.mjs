// Ways to look at a preview page from a test.
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";

export function lookingAt(page) {
  const twoFrames = () => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

  /** The canvas alone, as a PNG in base64. */
  async function picture() {
    await twoFrames();
    const style = "#stage > :not(canvas) { opacity: 0 } canvas { outline: none }";
    return (await page.locator("#view").screenshot({ style })).toString("base64");
  }

  return {
    picture,
    twoFrames,
    seek: (frame) => page.locator("#scrub").fill(String(frame)),
    clock: (text) => page.locator("#clock", { hasText: text }).waitFor(),

    async open(file) {
      await page.goto(pathToFileURL(file).href);
      await page.locator("#play[aria-pressed=true]").waitFor();
    },

    async changes(what, action) {
      const before = await picture();
      await action();
      assert.ok(before !== await picture(), `${what} changed nothing`);
    },

    async drag(x, y, by) {
      await page.mouse.move(x, y);
      await page.mouse.down();
      await page.mouse.move(x + by, y, { steps: 2 });
      await page.mouse.up();
    },

    /** Where the pixels are that pass a test of r, g and b, which is given as text. */
    async find(test) {
      return page.evaluate(async ([png, body]) => {
        const image = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (c) => c.charCodeAt(0))]));
        const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
        context.drawImage(image, 0, 0);
        const { data } = context.getImageData(0, 0, image.width, image.height);
        const passes = new Function("r", "g", "b", `return ${body}`);
        const found = { count: 0, x: 0, y: 0, top: Infinity, bottom: 0 };
        for (let i = 0; i < data.length / 4; ++i) {
          if (!passes(...data.subarray(4 * i, 4 * i + 3))) continue;
          const [x, y] = [i % image.width, Math.floor(i / image.width)];
          Object.assign(found, { count: found.count + 1, x: found.x + x, y: found.y + y, top: Math.min(found.top, y), bottom: y });
        }
        return { ...found, x: found.x / found.count, y: found.y / found.count };
      }, [await picture(), test]);
    },
  };
}
