/** @typedef {Record<string, any>} Row */
/** @typedef {Record<string, string | number | boolean | undefined>} Parameters */

const tokenKey = "tandem-admin-token";

/** The token lasts as long as the tab. */
export const token = {
  get: () => sessionStorage.getItem(tokenKey) ?? "",
  set: (/** @type {string} */ value) => sessionStorage.setItem(tokenKey, value),
};

/** Tells of a token that the server refused, with the reason as its detail. */
export const refusals = new EventTarget();

/**
 * @param {string} method
 * @param {string} route
 * @param {Parameters} parameters
 */
async function call(method, route, parameters) {
  const query = new URLSearchParams(Object.entries(parameters).map(([name, value]) => [name, String(value ?? "")]));
  const response = await fetch(`api/${route}?${query}`, { method, headers: { Authorization: `Bearer ${token.get()}` } }).catch(() => {
    throw new Error("The server does not answer.");
  });
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({ detail: `The server answers ${response.status}.` }));
  if (response.status === 401) refusals.dispatchEvent(new CustomEvent("refused", { detail }));
  throw new Error(detail);
}

/** @type {(route: string, parameters?: Parameters) => Promise<Row>} */
export const get = async (route, parameters = {}) => (await call("GET", route, parameters)).json();

/** @type {(route: string, parameters: Parameters) => Promise<Row>} */
export const post = async (route, parameters) => (await call("POST", route, parameters)).json();

/** @type {(route: string, parameters: Parameters, name: string) => Promise<void>} */
export async function download(route, parameters, name) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await (await call("GET", route, parameters)).blob());
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
