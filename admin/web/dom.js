// Players choose most of what is shown, so all of it goes into the page as text, here.

/** @typedef {Node | string} Content */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {Content[]} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** @type {(id: string) => HTMLElement} */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(error: unknown) => string} */
export const explain = (error) => (error instanceof Error ? error.message : String(error));

/** @type {(text: string, view: string, parameters: Record<string, string>) => Node} */
export const link = (text, view, parameters) => Object.assign(element("a", "", text), { href: `#${view}?${new URLSearchParams(parameters)}` });

/** @type {(text: string, onclick: () => unknown) => HTMLButtonElement} */
export const button = (text, onclick) => Object.assign(element("button", "", text), { type: "button", onclick });

/** @type {(title: Content, tools: Content[], ...body: Content[]) => HTMLElement} */
export const card = (title, tools, ...body) => element("section", "card", element("div", "bar", element("h2", "", title), ...tools), ...body);

/**
 * Asks before an action, and stays open with its error if it fails.
 * @param {string} verb
 * @param {string} question
 * @param {Record<string, string>} fields the label of each parameter to ask for
 * @param {(values: Record<string, string>) => Promise<unknown>} act
 */
export function confirmThen(verb, question, fields, act) {
  const inputs = Object.keys(fields).map((name) => Object.assign(element("input", ""), { name }));
  const problem = element("p", "bad");
  const submit = element("button", "primary", verb);
  const form = element("form", "", element("h2", "", question), ...inputs.map((input) => element("label", "", fields[input.name], input)), problem);
  const dialog = element("dialog", "", form);
  form.append(element("div", "bar", button("Cancel", () => dialog.close()), submit));
  form.onsubmit = (event) => {
    event.preventDefault();
    submit.disabled = true;
    act(Object.fromEntries(inputs.map((input) => [input.name, input.value.trim()]))).then(
      () => dialog.close(),
      (error) => {
        problem.textContent = explain(error);
        submit.disabled = false;
      },
    );
  };
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
}
