/** The ordered frames that were sent, and that the server may not have. */
export class Log {
  frames: Uint8Array[] = [];
  /** How many came before them. */
  first = 0;
  bytes = 0;

  add(frame: Uint8Array): void {
    this.frames.push(frame);
    this.bytes += frame.length;
  }

  /** Forgets the first `count` frames ever sent, and reports whether that is where the log now starts. */
  confirm(count: number): boolean {
    if (count < this.first || count > this.first + this.frames.length) return false;
    for (const frame of this.frames.splice(0, count - this.first)) this.bytes -= frame.length;
    this.first = count;
    return true;
  }
}
