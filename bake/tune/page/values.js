// Settings' values, as the server sends them and as a job file spells them.

/**
 * One setting. docs/internals/tune.md says what each field is.
 * @typedef {{key: string, help: string, allowed: string, choices: string[], example: string, fixed: boolean,
 *            given: boolean, value: any, brief: any, text: string, label?: string, slider?: number[]}} Row
 * @typedef {[string, string | null][]} Changes Keys, each with its new value as TOML, or null for its default.
 * @typedef {(string | number)[]} Steps From a setting's key to something within its value.
 */

/** @param {unknown} value @returns {string} */
export function toToml(value) {
  if (Array.isArray(value)) return `[${value.map(toToml).join(", ")}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  return `{${Object.entries(value).map(([key, item]) => `${key} = ${toToml(item)}`).join(", ")}}`;
}

/** A job may give one item in place of a list of one. @param {any} value @returns {any[]} */
export const asList = (value) => [value ?? []].flat();

/** To about a thousandth of `size`, so that the job stays easy to read. @param {number} value @param {number} size */
export const rounded = (value, size) => Number(value.toFixed(Math.min(Math.max(3 - Math.floor(Math.log10(size)), 0), 9)));

/** @param {any} holder @param {Steps} steps @param {(old: any) => unknown} change @returns {any} */
function changedAt(holder, [step, ...rest], change) {
  if (step === undefined) return change(holder);
  if (typeof step === "number") return asList(holder).map((item, i) => (i === step ? changedAt(item, rest, change) : item));
  // A dotted key stands for tables within tables, unless it is there as it is.
  const [key, ...deeper] = holder && step in holder ? [step] : step.split(".");
  return { ...holder, [key]: changedAt(holder?.[key], [...deeper, ...rest], change) };
}

/**
 * The change to a setting that changes one thing within it.
 * @param {Map<string, Row>} rows @param {Steps} steps @param {(old: any) => unknown} change @returns {Changes[0]}
 */
export function changeOf(rows, [key, ...rest], change) {
  return [String(key), toToml(changedAt(rows.get(String(key))?.brief, rest, change))];
}
