// The settings, a row each, made from what the server says of them.
import { control, element } from "../../preview/page/dom.js";

/** @typedef {import("./values.js").Row} Row */

const toSrgb = (/** @type {number} */ v) => (v <= 0.0031308 ? 12.92 * v : 1.055 * v ** (1 / 2.4) - 0.055);
const toLinear = (/** @type {number} */ v) => (v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4);

/** @typedef {{inputs: HTMLElement[], fill: (row: Row) => void}} Field */

/** @param {Row} row @param {(typed: string | null) => void} set @returns {Field} */
function choiceField(row, set) {
  const words = new Set([...row.allowed.match(/(?<=or ")(none|auto)(?="$)/) ?? [], ...row.choices]);
  const select = element("select", { onchange: () => set(select.value) }, ...[...words].map((word) => new Option(word)));
  return { inputs: [select], fill: ({ text }) => (select.value = text) };
}

/** @param {(typed: string | null) => void} set @returns {Field} */
function switchField(set) {
  const box = element("input", { type: "checkbox", onchange: () => set(String(box.checked)) });
  return { inputs: [box], fill: ({ value }) => (box.checked = value) };
}

/** @param {(typed: string | null) => void} set @returns {Field} */
function colorField(set) {
  const picker = element("input", { type: "color", ariaLabel: "Pick a colour" });
  picker.onchange = () => set(`[${[1, 3, 5].map((at) => toLinear(parseInt(picker.value.slice(at, at + 2), 16) / 255).toFixed(3))}]`);
  const hex = (/** @type {number} */ v) => Math.round(255 * toSrgb(v)).toString(16).padStart(2, "0");
  return { inputs: [picker], fill: ({ value }) => (picker.value = `#${(Array.isArray(value) ? value : [0.3, 0.3, 0.3]).map(hex).join("")}`) };
}

/** @param {Row} row @param {(typed: string | null) => void} set @returns {Field} */
function textField(row, set) {
  const isLong = row.allowed.includes("a table of");
  const box = isLong ? element("textarea", { rows: 2 }) : element("input", { type: "text" });
  Object.assign(box, { spellcheck: false, disabled: row.fixed, onchange: () => set(box.value.trim() || null) });
  const fill = (/** @type {Row} */ now) => {
    const text = isLong ? now.text.replaceAll("}, {", "},\n {") : now.text;
    box.placeholder = text === "[]" && now.example ? now.example : text;
    // What is being typed, or was refused, stays to be finished.
    if (document.activeElement !== box || box.value === box.dataset.shown) box.value = box.dataset.shown = text === "[]" ? "" : text;
  };
  if (!row.slider) return { inputs: [box], fill };
  const [min, max, step] = row.slider.map(String);
  const slider = element("input", { type: "range", min, max, step, ariaLabel: `${row.label} slider` });
  slider.oninput = () => (box.value = slider.value);
  slider.onchange = () => set(slider.value);
  return {
    inputs: [slider, box],
    fill: (now) => {
      fill(now);
      slider.value = String({ "+x": 0, "+z": 90, "-x": 180, "-z": -90 }[now.text] ?? (Number(now.text) || min));
    },
  };
}

/** @param {Row} row @param {(typed: string | null) => void} set @returns {Field[]} */
function fieldsFor(row, set) {
  if (row.fixed) return [textField(row, set)];
  if (typeof row.value === "boolean") return [switchField(set)];
  if (row.choices.length > 0 && /^("[^"]*"|,| |or)+$/.test(row.allowed)) return [choiceField(row, set)];
  return row.key.endsWith(".color") ? [colorField(set), textField(row, set)] : [textField(row, set)];
}

export class Panel {
  /** @type {Map<string, Row>} */
  rows = new Map();
  /** @type {Map<string, {box: HTMLElement, error: HTMLElement, fields: Field[]}>} */
  #made = new Map();

  /** @param {(changes: import("./values.js").Changes) => void} set */
  constructor(set) {
    this.set = set;
    control("search").oninput = () => this.#filter();
  }

  /** @param {Row[]} rows */
  show(rows) {
    if (rows.map(({ key }) => key).join() !== [...this.rows.keys()].join()) this.#build(rows);
    this.rows = new Map(rows.map((row) => [row.key, row]));
    for (const row of rows) {
      const made = this.#made.get(row.key);
      made?.box.classList.toggle("given", row.given && !row.fixed);
      if (made?.error.hidden) for (const field of made.fields) field.fill(row);
    }
    this.#filter();
  }

  /** Beside its setting, if it has one. With no message, it clears them all. @param {string} [key] @param {string} [message] */
  complain(key = "", message = "") {
    for (const [own, { box, error }] of this.#made) {
      Object.assign(error, { textContent: own === key ? message : "", hidden: own !== key || !message });
      if (error.hidden) continue;
      box.hidden = false;
      box.closest("details")?.setAttribute("open", "");
      box.scrollIntoView({ block: "nearest" });
    }
    return this.#made.has(key);
  }

  /** @param {Row[]} rows */
  #build(rows) {
    this.#made = new Map(rows.map((row) => {
      const set = (/** @type {string | null} */ typed) => this.set([[row.key, typed]]);
      const fields = fieldsFor(row, set);
      const inputs = fields.flatMap((field) => field.inputs);
      const id = inputs[inputs.length - 1].id = `setting-${row.key}`;
      const help = `${row.help} ${row.fixed ? "Set it in the job file." : `Takes ${row.allowed}.`}`;
      const error = element("p", { className: "error", role: "alert", hidden: true });
      const box = element("div", { className: "setting" },
        element("label", { htmlFor: id, title: `${row.key}: ${help}` }, row.label ?? row.key),
        element("div", {}, ...inputs),
        element("button", { title: "Back to the default", ariaLabel: `Reset ${row.key}`, onclick: () => set(null) }, "×"),
        element("p", { className: "help" }, help), error);
      return [row.key, { box, error, fields }];
    }));
    const boxesOf = (/** @type {boolean} */ isDial) =>
      rows.filter(({ label }) => Boolean(label) === isDial).flatMap(({ key }) => this.#made.get(key)?.box ?? []);
    control("dials").replaceChildren(...boxesOf(true));
    control("rest").replaceChildren(...boxesOf(false));
  }

  #filter() {
    const words = control("search").value.toLowerCase().split(/\s+/).filter(Boolean);
    control("panel").classList.toggle("searching", words.length > 0);
    if (words.length > 0) control("all").setAttribute("open", "");
    for (const { key, label, help } of this.rows.values()) {
      const text = `${key} ${label ?? ""} ${help}`.toLowerCase();
      const made = this.#made.get(key);
      if (made) made.box.hidden = made.error.hidden && !words.every((word) => text.includes(word));
    }
  }
}
