export const { abs, ceil, floor, max, min, round, sqrt } = Math;

export const clamp = (value: number, least: number, most: number): number => min(max(value, least), most);

export const sorted = (values: number[]): number[] => values.toSorted((a, b) => a - b);

export const quantile = (values: number[], share: number): number => sorted(values)[floor(share * (values.length - 1))]!;

export const sameNumbers = (a: ArrayLike<number>, b: ArrayLike<number>): boolean => {
  let i = a.length;
  if (i !== b.length) return false;
  while (i-- && a[i] === b[i]);
  return i < 0;
};

/** Appends to a list that keeps only its latest items. */
export function pushWithin<T>(list: T[], item: T, most: number): void {
  if (list.push(item) > most) list.shift();
}
