/** The same numbers from 0 to 1 for the same seed. */
export function seeded(seed) {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** A copy of the bytes with a few changed, added or cut off. */
export function mutate(bytes, random) {
  const pick = (count) => Math.floor(random() * count);
  const copy = [...bytes];
  for (let edits = 1 + pick(3); edits--; ) copy.splice(pick(copy.length + 1), [0, 1, 1, 1, 99][pick(5)], ...[[], [pick(256)], [pick(8)], [255]][pick(4)]);
  return Uint8Array.from(copy);
}
