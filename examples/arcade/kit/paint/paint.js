// Paints the ops of a kit.Canvas. Their numbers and arguments are in canvas.go.

const family = 'ui-rounded, "SF Pro Rounded", Nunito, Inter, system-ui, "Segoe UI", Roboto, sans-serif';
/** @type {CanvasTextAlign[]} */
const aligns = ["center", "left", "right"];

/** One frame's ops, read from the front. */
class Frame {
  at = 0;
  pushed = 0;

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {ArrayLike<number>} ops
   * @param {string[]} texts
   */
  constructor(pen, ops, texts) {
    this.pen = pen;
    this.ops = ops;
    this.texts = texts;
  }

  /** A number that is not finite reads as NaN, which a canvas ignores. */
  number() {
    const n = this.ops[this.at++];
    return Number.isFinite(n) ? n : NaN;
  }

  /** A radius or a thickness, on which a canvas would throw if it were below 0. */
  size() {
    return Math.max(this.number(), 0) || 0;
  }

  colour() {
    return css(this.number(), this.number());
  }

  /** @returns {[number, number, number, number]} */
  box() {
    return [this.number(), this.number(), this.number(), this.number()];
  }

  path() {
    this.pen.beginPath();
    for (let left = this.size(); left > 0 && this.at < this.ops.length; left--) {
      this.pen.lineTo(this.number(), this.number());
    }
  }

  /** @param {number} thickness */
  stroke(thickness) {
    if (thickness === 0) return;
    this.pen.lineWidth = thickness;
    this.pen.stroke();
  }
}

/**
 * @param {number} rgb
 * @param {number} opacity
 */
function css(rgb, opacity) {
  const alpha = Math.round(Math.min(Math.max(opacity, 0), 1) * 255) || 0;
  return "#" + ((rgb & 0xffffff) * 256 + alpha).toString(16).padStart(8, "0");
}

/**
 * Text is set in device pixels, since browsers round and clamp tiny font sizes.
 * @param {Frame} f
 */
function text(f) {
  const pen = f.pen;
  pen.fillStyle = f.colour();
  const size = f.size(), align = f.number(), bold = f.number(), x = f.number(), y = f.number();
  const line = f.texts[f.number()];
  const m = pen.getTransform();
  // Quarter pixels keep the browser's cache of glyphs useful while a camera zooms.
  const pixels = Math.round(size * Math.hypot(m.c, m.d) * 4) / 4;
  if (!line || !(pixels >= 1 && pixels < 2000) || Number.isNaN(x + y)) return;
  const mirrored = m.a * m.d < m.b * m.c && m.a < 0;
  const angle = mirrored ? Math.atan2(-m.b, -m.a) : Math.atan2(m.b, m.a);
  const cos = Math.cos(angle), sin = Math.sin(angle);
  pen.setTransform(cos, sin, -sin, cos, m.a * x + m.c * y + m.e, m.b * x + m.d * y + m.f);
  pen.font = `${bold ? 800 : 500} ${pixels}px ${family}`;
  pen.textAlign = aligns[align] ?? "center";
  pen.fillText(line, 0, pixels * 0.35);
  pen.setTransform(m);
}

/** @type {((f: Frame) => void)[]} */
const painters = [
  function push(f) {
    f.pushed++;
    f.pen.save();
  },
  function pop(f) {
    if (f.pushed === 0) return;
    f.pushed--;
    f.pen.restore();
  },
  function translate(f) {
    f.pen.translate(f.number(), f.number());
  },
  function scale(f) {
    f.pen.scale(f.number(), f.number());
  },
  function rotate(f) {
    f.pen.rotate(f.number());
  },
  function clip(f) {
    f.pen.beginPath();
    f.pen.rect(...f.box());
    f.pen.clip();
  },
  function fade(f) {
    f.pen.globalAlpha *= Math.min(f.size(), 1);
  },
  function box(f) {
    f.pen.fillStyle = f.colour();
    const place = f.box(), radius = f.size();
    if (radius === 0) return f.pen.fillRect(...place);
    f.pen.beginPath();
    f.pen.roundRect(...place, radius);
    f.pen.fill();
  },
  function gradient(f) {
    const from = f.colour(), to = f.colour(), [x, y, width, height] = f.box();
    if (Number.isNaN(y + height)) return;
    const fill = f.pen.createLinearGradient(0, y, 0, y + height);
    fill.addColorStop(0, from);
    fill.addColorStop(1, to);
    f.pen.fillStyle = fill;
    f.pen.fillRect(x, y, width, height);
  },
  function ellipse(f) {
    f.pen.fillStyle = f.colour();
    f.pen.beginPath();
    f.pen.ellipse(f.number(), f.number(), f.size(), f.size(), 0, 0, 2 * Math.PI);
    f.pen.fill();
  },
  function arc(f) {
    f.pen.strokeStyle = f.colour();
    const thickness = f.size();
    f.pen.beginPath();
    f.pen.arc(f.number(), f.number(), f.size(), f.number(), f.number());
    f.stroke(thickness);
  },
  function polygon(f) {
    f.pen.fillStyle = f.colour();
    f.path();
    f.pen.fill();
  },
  function line(f) {
    f.pen.strokeStyle = f.colour();
    const thickness = f.size();
    f.path();
    f.stroke(thickness);
  },
  text,
  function glow(f) {
    const rgb = f.number(), opacity = f.number(), x = f.number(), y = f.number(), radius = f.size();
    if (Number.isNaN(x + y)) return;
    const fill = f.pen.createRadialGradient(x, y, 0, x, y, radius);
    fill.addColorStop(0, css(rgb, opacity));
    fill.addColorStop(0.5, css(rgb, opacity * 0.35));
    fill.addColorStop(1, css(rgb, 0));
    f.pen.fillStyle = fill;
    f.pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
  },
];

/**
 * Paints one frame. The width and height are in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 * @param {ArrayLike<number>} ops
 * @param {string[]} texts
 */
export function paint(canvas, width, height, ops, texts) {
  const across = Math.round(width * devicePixelRatio), down = Math.round(height * devicePixelRatio);
  const pen = canvas.getContext("2d", { alpha: false });
  if (!pen || !(across > 0 && down > 0)) return;
  if (canvas.width !== across) canvas.width = across;
  if (canvas.height !== down) canvas.height = down;

  pen.save();
  pen.scale(across / width, down / height);
  pen.fillStyle = "#14172b";
  pen.fillRect(0, 0, width, height);
  pen.lineCap = pen.lineJoin = "round";
  const frame = new Frame(pen, ops, texts);
  while (frame.at < ops.length) {
    const painter = painters[frame.number()];
    if (!painter) break;
    painter(frame);
  }
  for (let left = frame.pushed; left >= 0; left--) pen.restore();
}
