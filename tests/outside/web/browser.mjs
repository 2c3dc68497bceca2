// Opens Chromium on the current folder, with no server, and prints what a page's module returns.
// usage: node browser.mjs MODULE   It exports `run`, which is given the contents of request.json.
import { existsSync, readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const here = dirname(fileURLToPath(import.meta.url));
const imports = { three: "/three/build/three.module.js", "three/addons/": "/three/examples/jsm/" };

/** Any error in the page fails the process, unless it is `expected`. The other options are Playwright's. */
export async function openPage(viewport = { width: 960, height: 600 }, { expected, ...options } = {}) {
  const executablePath = process.env.PATH.split(delimiter).map((path) => join(path, "chromium")).find(existsSync);
  const browser = await chromium.launch({ executablePath, args: ["--enable-unsafe-swiftshader"] });
  const page = await browser.newPage({ viewport, ...options });
  const fail = (message) => {
    if (expected?.test(message)) return;
    console.error(message);
    process.exitCode = 1;
  };
  page.on("pageerror", fail);
  page.on("console", (message) => (message.type() === "error" || /GL_INVALID/.test(message.text())) && fail(message.text()));
  return { browser, page };
}

function serve(route) {
  const path = decodeURIComponent(new URL(route.request().url()).pathname);
  const body = `<script type="importmap">${JSON.stringify({ imports })}</script>`;
  if (path === "/") return route.fulfill({ contentType: "text/html", body });
  const found = [".", here, join(here, "../../node_modules")].map((root) => join(root, path)).find(existsSync);
  return route.fulfill(found ? { path: found } : { status: 404 });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { browser, page } = await openPage();
  await page.route("**/*", serve);
  await page.goto("http://localhost/");
  console.log(await page.evaluate(
    async ([name, request]) => JSON.stringify(await (await import(`/${name}`)).run(JSON.parse(request))),
    [process.argv[2], readFileSync("request.json", "utf8")]));
  await browser.close();
}
