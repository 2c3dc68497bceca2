// Starts the live page, follows the server's state, and sends it what the artist does.
import { control, element, isTextField, tell } from "../../preview/page/dom.js";
import { Viewer } from "../../preview/page/viewer.js";
import { Panel } from "./panel.js";
import { Shapes } from "./shapes.js";
import { Tools } from "./tools.js";

/**
 * @typedef {object} State
 * @property {number} revision
 * @property {string} job
 * @property {{kind: string, rows: import("./values.js").Row[]}} panel
 * @property {boolean} busy
 * @property {boolean} unsaved
 * @property {boolean} conflict
 * @property {string} disk
 * @property {boolean} undo
 * @property {boolean} redo
 * @property {{key: string, message: string} | null} failure
 * @property {{id: number, label: string}[]} takes
 * @property {number} take
 * @property {{notes: {level: string, message: string}[], seconds: number} | null} report
 */

const viewer = new Viewer();
const panel = new Panel((changes) => act({ action: "set", changes }, changes[0][0]));
const shapes = new Shapes(viewer, panel);
const tools = new Tools(viewer, panel);
/** @type {State | undefined} */
let state;
/** @type {State["failure"]} What the server last refused. */
let refusal = null;
let sending = Promise.resolve();

/** @param {string} path @param {Record<string, string | number>} query @param {RequestInit} [options] */
function ask(path, query, options) {
  const url = new URL(path + location.search, location.href); // which has the token
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, String(value));
  return fetch(url, options);
}

/** One at a time, so that they are done in order. @param {object} request @param {string} [key] The setting to blame. */
function act(request, key = "") {
  sending = sending.then(async () => {
    const answer = await ask("/act", {}, { method: "POST", body: JSON.stringify(request) });
    refusal = answer.ok ? null : { key, message: answer.status === 400 ? (await answer.json()).error : await answer.text() };
    showFailure();
  }).catch(() => {}); // `follow` says that the server has gone
}

function showFailure() {
  const failure = refusal ?? state?.failure;
  const isBeside = panel.complain(failure?.key, failure?.message);
  Object.assign(control("failure"), { textContent: failure?.message ?? "", hidden: !failure || isBeside });
  if (state) panel.show(state.panel.rows);
}

/** @param {State} now */
function showState(now) {
  state = now;
  panel.show(now.panel.rows);
  showFailure();
  shapes.show();
  const baked = now.report ? `Baked in ${now.report.seconds.toFixed(2)} s` : "";
  control("status").value = now.busy ? "Baking…" : now.failure ? "The bake failed" : baked;
  control("save").textContent = now.unsaved ? "Save" : "Saved";
  control("save").title = `Write ${now.job} and bake its output (Ctrl+S)`;
  control("conflict").hidden = !now.conflict;
  control("undo").disabled = !now.undo;
  control("again").disabled = !now.redo;
  control("lock").textContent = tools.isLocked ? "Unlock" : "Lock";
  control("aim").disabled = control("pin").disabled = tools.isLocked;
  control("takes").replaceChildren(...now.takes.map(({ id, label }) => new Option(`${id} · ${label}`, String(id), false, id === now.take)));
  control("notes").replaceChildren(...(now.report?.notes ?? []).map(({ level, message }) => element("li", { className: level }, message)));
  control("warning").hidden = !now.report?.notes.some(({ level }) => level === "warning");
  control("warning").textContent = now.report?.notes.find(({ level }) => level === "warning")?.message ?? "";
  Object.assign(document.body.dataset, { kind: now.panel.kind, busy: now.busy, unsaved: now.unsaved });
}

/** @param {number} take */
async function showTake(take) {
  const old = viewer.scene;
  const answer = await ask("/scene", { take, mesh: old?.meshHash ?? "" });
  if (!answer.ok) return;
  const scene = await answer.json();
  scene.mesh ??= old?.mesh;
  await viewer.show(scene);
  document.body.dataset.take = String(take);
}

async function follow() {
  for (let shown = 0; ;) {
    const answer = await ask("/state", { known: state?.revision ?? 0 });
    /** @type {State} */
    const now = await answer.json();
    if (now.revision === state?.revision) continue;
    const loading = now.take !== shown && showTake(shown = now.take);
    showState(now);
    await loading;
  }
}

/** @param {number} by */
function flip(by) {
  const take = state?.takes[state.takes.findIndex(({ id }) => id === state?.take) + by];
  if (take) act({ action: "take", take: take.id });
}

/** @param {boolean} isOn */
function setAiming(isOn) {
  control("aim").ariaPressed = String(isOn);
  document.body.classList.toggle("aiming", isOn);
}

function listenToTools() {
  const chosenName = () => (viewer.chosen ? viewer.nameOf(viewer.chosen) : "");
  control("pieceActions").append(control("pin"), control("remove"), control("redo"));
  control("stage").append(control("tools"), control("status"));
  control("pin").onclick = () => panel.set(tools.pin(chosenName()));
  control("remove").onclick = () => panel.set(tools.remove(chosenName()));
  control("redo").onclick = () => act({ action: "redo piece", changes: tools.redo(chosenName()) }, "redo");
  control("aim").onclick = () => setAiming(control("aim").ariaPressed !== "true");
  control("add").onchange = () => {
    panel.set(tools.add(control("add").value));
    control("add").selectedIndex = 0;
  };
  viewer.onTap = (hit) => {
    if (control("aim").ariaPressed !== "true" || tools.isLocked) return false;
    if (hit) panel.set(tools.aim(hit.atRest, shapes.touched));
    return true;
  };
  viewer.onFrame = () => {
    const text = tools.isPinned(chosenName()) ? "Unpin" : "Pin";
    if (control("pin").textContent !== text) control("pin").textContent = text;
    return shapes.lines();
  };
}

function listenToHistory() {
  control("save").onclick = () => act({ action: "save" });
  control("overwrite").onclick = () => act({ action: "save", over: state?.disk });
  control("reload").onclick = () => act({ action: "reload" });
  control("undo").onclick = () => act({ action: "undo" });
  control("again").onclick = () => act({ action: "redo" });
  control("lock").onclick = () => act({ action: tools.isLocked ? "unlock" : "lock" });
  control("takes").onchange = () => act({ action: "take", take: Number(control("takes").value) });
  control("earlier").onclick = () => flip(-1);
  control("later").onclick = () => flip(1);
  addEventListener("keydown", (event) => {
    const key = (event.ctrlKey || event.metaKey ? "^" : "") + event.key.toLowerCase();
    const id = { "^s": "save", "^z": event.shiftKey ? "again" : "undo", "^y": "again", "[": "earlier", "]": "later" }[key];
    if (key === "escape") setAiming(false);
    if (!id || (isTextField(event.target) && id !== "save")) return;
    if (event.target instanceof HTMLElement) event.target.blur(); // which sends what was being typed
    control(id).click();
    event.preventDefault();
  });
}

listenToTools();
listenToHistory();
follow().catch(() => tell("vatbake tune has stopped. Start it again, and open the address that it prints."));
