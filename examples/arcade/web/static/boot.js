// Starts the page's Go program, and does for it what is slow from WebAssembly or may throw.

import { paint } from "./paint.js";

/** @param {string} id */
const byID = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

const script = {
  /** @type {(canvas: HTMLCanvasElement, width: number, height: number, bytes: Uint8Array, count: number, texts: string) => void} */
  paint(canvas, width, height, bytes, count, texts) {
    paint(canvas, width, height, new Float32Array(bytes.buffer, 0, count), texts.split("\n"));
  },

  /** Only the standard layout says which axes are the second stick. */
  pads() {
    try {
      return navigator.getGamepads().filter((pad) => pad !== null).filter((pad) => pad.connected).map((pad) => {
        const [moveX = 0, moveY = 0, aimX = 0, aimY = 0] = pad.axes.slice(0, pad.mapping === "standard" ? 4 : 2);
        const buttons = pad.buttons.slice(0, 16).reduce((all, button, i) => all | (Number(button.pressed) << i), 0);
        return { slot: pad.index, name: pad.id, moveX, moveY, aimX, aimY, buttons };
      });
    } catch {
      return []; // some browsers have pads only in a secure context
    }
  },

  /** @param {string} key */
  load(key) {
    try {
      return localStorage.getItem("arcade/1/" + key) ?? "";
    } catch {
      return "";
    }
  },

  /** @type {(key: string, value: string) => void} */
  save(key, value) {
    try {
      localStorage.setItem("arcade/1/" + key, value);
    } catch {
      // The program remembers it for this visit.
    }
  },

  /** @type {(name: string, bytes: Uint8Array<ArrayBuffer>) => void} */
  download(name, bytes) {
    const href = URL.createObjectURL(new Blob([bytes]));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  },

  /** @type {(text: string, button: HTMLElement) => Promise<void>} */
  async copy(text, button) {
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      // A page that is no secure context has only the old way.
      const field = document.body.appendChild(Object.assign(document.createElement("textarea"), { value: text }));
      field.select();
      const copied = document.execCommand("copy");
      field.remove();
      if (!copied) return void prompt("Copy this link", text);
    }
    button.classList.add("copied");
    setTimeout(() => button.classList.remove("copied"), 1500);
  },
};

/** @type {(heading: string, detail: string) => void} */
function fail(heading, detail) {
  const reload = Object.assign(document.createElement("button"), { className: "primary", textContent: "Reload" });
  reload.onclick = () => location.reload();
  byID("notice").dataset.kind = "error";
  byID("notice-heading").textContent = heading;
  byID("notice-detail").textContent = detail;
  byID("notice-ways").replaceChildren(reload);
}

try {
  Object.assign(globalThis, { arcadeScript: script });
  const go = new Go();
  const { instance } = await WebAssembly.instantiateStreaming(fetch("arcade.wasm"), go.importObject);
  await go.run(instance);
  fail("The arcade has stopped", "The browser’s console says why.");
} catch (error) {
  fail("The arcade did not load", String(error));
}
