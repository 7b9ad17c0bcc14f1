/** Makes a secret for the option `identity`. Whoever has it is that player. */
export const newIdentity = (): string => btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(18))));

/** The identity that a page keeps in its storage. If there is none, it first puts a new one there. */
export function loadIdentity(key = "tandem-identity", storage: { getItem(key: string): string | null; setItem(key: string, value: string): void } = localStorage): string {
  const identity = storage.getItem(key) || newIdentity();
  storage.setItem(key, identity);
  return identity;
}
