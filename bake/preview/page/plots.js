// The parameters of a clip, drawn under the timeline.

/**
 * Fills `box`, and gives a function that marks a frame.
 * @param {HTMLElement} box @param {HTMLElement} timeline @param {Record<string, number[]>} plots
 */
export function showPlots(box, timeline, plots) {
  box.replaceChildren();
  box.hidden = Object.keys(plots).length === 0;
  const rows = Object.entries(plots).map(([name, values]) => {
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const points = values.map((value, i) => `${i},${high > low ? (high - value) / (high - low) : 0.5}`).join(" ");
    const row = box.appendChild(document.createElement("div"));
    row.innerHTML = `<svg viewBox="0 0 ${values.length - 1} 1" preserveAspectRatio="none">` +
      `<polyline points="${points}"/><line y2="1"/></svg><span></span>`;
    return { name, values, svg: /** @type {SVGElement} */ (row.firstChild), label: /** @type {Element} */ (row.lastChild) };
  });
  return (/** @type {number} */ frame) => {
    const thumb = 8; // pixels by which a slider's ends lie within it
    for (const { name, values, svg, label } of rows) {
      svg.style.marginLeft = `${timeline.offsetLeft - box.offsetLeft + thumb}px`;
      svg.style.width = `${timeline.offsetWidth - 2 * thumb}px`;
      svg.lastElementChild?.setAttribute("transform", `translate(${frame})`);
      label.textContent = `${name} ${values[Math.min(Math.round(frame), values.length - 1)].toFixed(2)}`;
    }
  };
}
