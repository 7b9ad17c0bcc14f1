import { element } from "./dom.js";

/** @import { Row } from "./api.js" */
/** @import { Content } from "./dom.js" */
/** @typedef {Record<string, (row: Row) => Content | number | undefined>} Columns */

/** A table that is redrawn cell by cell, so that a click or a selection outlives a refresh. */
export class Table {
  #body = element("tbody", "");
  #note = element("p", "note");
  /** @type {Row[]} */
  #rows = [];

  /**
   * @param {string} empty what to say if there are no rows
   * @param {Columns} columns by their headings
   * @param {Record<string, (row: Row) => unknown>} actions by their buttons' texts
   */
  constructor(empty, columns, actions = {}) {
    this.empty = empty;
    this.columns = columns;
    this.actions = actions;
    const head = element("tr", "", ...[...Object.keys(columns), ""].map((heading) => element("th", "", heading)));
    this.node = element("div", "scroll", element("table", "", element("thead", "", head), this.#body), this.#note);
  }

  /** @param {Row} page */
  show({ rows, total = 0, silent = [] }) {
    this.#rows = rows;
    while (this.#body.rows.length > rows.length) this.#body.deleteRow(-1);
    this.#rows.forEach((row, i) => {
      const { cells } = this.#body.rows[i] ?? this.#addRow(i);
      Object.values(this.columns).forEach((column, j) => {
        const content = column(row) ?? "";
        const node = content instanceof Node ? content : new Text(String(content));
        if (node.isEqualNode(cells[j].firstChild)) return;
        cells[j].replaceChildren(node);
        cells[j].title = node.textContent ?? "";
      });
    });
    const notes = [rows.length === 0 && this.empty, total > rows.length && `These are ${rows.length} of ${total}.`];
    this.#note.textContent = [...notes, silent.length > 0 && `No answer from ${silent.join(", ")}.`].filter(Boolean).join(" ");
  }

  /** @param {number} i */
  #addRow(i) {
    const buttons = Object.entries(this.actions).map(([text, act]) => Object.assign(element("button", "", text), { onclick: () => act(this.#rows[i]) }));
    const cells = Object.keys(this.columns).map(() => element("td", ""));
    return this.#body.appendChild(element("tr", "", ...cells, element("td", "actions", ...buttons)));
  }
}
