/** The port of the first argument, which must be 127.0.0.1:PORT. */
export function loopbackPort() {
  const match = /^127\.0\.0\.1:(\d+)$/.exec(process.argv[2] ?? "");
  if (!match) throw new Error("the first argument must be 127.0.0.1:PORT");
  return Number(match[1]);
}

/**
 * The number after a flag.
 * @param {string} flag
 * @param {string} unit what must follow the number, as in "10s"
 * @param {number} least
 * @param {number} most
 */
export function numberFlag(flag, unit, least, most) {
  const text = process.argv[process.argv.indexOf(flag) + 1] ?? "";
  const value = text.endsWith(unit) ? Number(text.slice(0, text.length - unit.length)) : NaN;
  if (!(value >= least && value <= most)) {
    throw new Error(`${flag} needs a value from ${least}${unit} to ${most}${unit}`);
  }
  return value;
}
