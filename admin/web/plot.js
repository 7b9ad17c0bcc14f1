import { element } from "./dom.js";

/** @typedef {{ at: number, values: number[] }} Point at is in seconds */

const span = 120;
const colours = ["first", "second"];

/** @type {(tag: string, attributes: Record<string, string>) => SVGElement} */
function shape(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

/** The last two minutes of one or two figures. */
export class Plot {
  /** @type {Point[]} */
  #points = [];
  #now = element("div", "now", "–");
  #scale = element("div", "scale", "\u00a0");
  #lines = shape("svg", { viewBox: `0 0 ${span} 1`, preserveAspectRatio: "none", "aria-hidden": "true" });

  /**
   * @param {string} title
   * @param {string[]} labels one for each figure
   * @param {(value: number) => string} format
   */
  constructor(title, labels, format) {
    this.labels = labels;
    this.format = format;
    this.node = element("section", "card plot", element("h2", "", title), this.#now, this.#scale, this.#lines);
  }

  /** @param {number[]} values */
  add(...values) {
    const at = performance.now() / 1000;
    this.#points = [...this.#points.filter((point) => point.at > at - span), { at, values }];
    const top = Math.max(1, ...this.#points.flatMap((point) => point.values));
    this.#scale.textContent = `2 min, 0 to ${this.format(top)}`;
    this.#now.replaceChildren(...values.map((value, i) => element("span", colours[i], this.format(value), element("small", "", this.labels[i]))));
    this.#lines.replaceChildren(
      ...values.flatMap((_, i) => {
        const points = this.#points.map((point) => `${span + point.at - at},${1 - point.values[i] / top}`).join(" ");
        const area = `${span + this.#points[0].at - at},1 ${points} ${span},1`;
        return [shape("polygon", { class: colours[i], points: area }), shape("polyline", { class: colours[i], points })];
      }),
    );
  }
}
