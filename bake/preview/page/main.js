// Starts a preview, whose scene is in the page.
import { control } from "./dom.js";
import { Viewer } from "./viewer.js";

await new Viewer().show(JSON.parse(control("scene").textContent ?? ""));
