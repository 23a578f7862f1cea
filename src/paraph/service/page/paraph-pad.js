// <paraph-pad>: a box to sign in with a pen, a finger or a mouse.
//
//   <script type="module" src="paraph-pad.js"></script>
//   <paraph-pad aria-label="Your signature"></paraph-pad>
//
// `signature` is paraph's JSON, or null while the pad is empty. `clear()` empties it. It fires
// `change` after each stroke and on clearing. Its `color` is the ink's.

// Positions are in thousandths of the pad's width, so they keep their meaning when it is resized.
const UNITS = 1000;
const STYLE = new CSSStyleSheet();
STYLE.replaceSync(`
  :host { display: block; position: relative; aspect-ratio: 2 / 1; }
  :host([hidden]) { display: none; }
  canvas { position: absolute; inset: 0; width: 100%; height: 100%; cursor: crosshair;
    touch-action: none; user-select: none; -webkit-user-select: none; -webkit-touch-callout: none; }
`);

class ParaphPad extends HTMLElement {
  #canvas = document.createElement("canvas");
  #resizes = new ResizeObserver(() => this.#redraw());
  #strokes = [];
  #pointer = null;
  #pointerType = null;
  #device = null;

  constructor() {
    super();
    const root = this.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [STYLE];
    root.append(this.#canvas);
    this.#canvas.addEventListener("pointerdown", (event) => this.#begin(event));
    this.#canvas.addEventListener("pointermove", (event) => this.#extend(event));
    for (const ending of ["pointerup", "pointercancel", "lostpointercapture"]) {
      this.#canvas.addEventListener(ending, (event) => this.#end(event));
    }
    this.#canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  connectedCallback() {
    if (!this.hasAttribute("role")) this.setAttribute("role", "img");
    if (!this.hasAttribute("aria-label")) this.setAttribute("aria-label", "Signature pad");
    try {
      // This also tells when the window moves to a screen of another density.
      this.#resizes.observe(this.#canvas, { box: "device-pixel-content-box" });
    } catch {
      this.#resizes.observe(this.#canvas);
    }
  }

  disconnectedCallback() {
    this.#resizes.disconnect();
  }

  get signature() {
    if (!this.#strokes.length) return null;
    // A stroke's last point, repeated in the air, marks the lift.
    const points = this.#strokes.flatMap((stroke) => [...stroke, { ...stroke.at(-1), up: true }]);
    points.pop();
    const column = (read) => points.map((point) => Math.round(read(point) * 1e4) / 1e4);
    const varies = (name) => points.some((point) => point[name] !== points[0][name]);
    const signature = {
      format: "paraph",
      version: 1,
      device: this.#device,
      x: column((point) => point.x),
      y: column((point) => -point.y),
      t: column((point) => (point.time - points[0].time) / 1000),
      pen_down: points.map((point) => !point.up),
    };
    if (varies("pressure")) signature.pressure = column((point) => point.pressure);
    if (varies("azimuth") || varies("altitude")) {
      signature.azimuth = column((point) => point.azimuth);
      signature.altitude = column((point) => point.altitude);
    }
    return signature;
  }

  clear() {
    this.#strokes = [];
    this.#pointer = this.#pointerType = this.#device = null;
    this.#redraw();
    this.dispatchEvent(new Event("change", { bubbles: true }));
  }

  #begin(event) {
    if (event.button !== 0) return;
    // A palm may land before the pen does, and stays after it.
    if (event.pointerType === "pen" && this.#pointerType === "touch") this.clear();
    if (this.#pointer !== null || (this.#pointerType === "pen" && event.pointerType === "touch")) return;
    event.preventDefault();
    this.#canvas.setPointerCapture(event.pointerId);
    this.#pointer = event.pointerId;
    this.#pointerType = event.pointerType;
    this.#device ??= this.getAttribute("device") ?? this.#guessDevice();
    this.#strokes.push([]);
    this.#record([event]);
  }

  #extend(event) {
    if (event.pointerId !== this.#pointer) return;
    // Browsers merge the events of one frame. Only secure pages can take them apart.
    const merged = event.getCoalescedEvents?.() ?? [];
    this.#record(merged.length ? merged : [event]);
  }

  #end(event) {
    if (event.pointerId !== this.#pointer) return;
    this.#pointer = null;
    this.dispatchEvent(new Event("change", { bubbles: true }));
  }

  #record(events) {
    const box = this.#canvas.getBoundingClientRect();
    const stroke = this.#strokes.at(-1);
    const from = stroke.length;
    for (const event of events) {
      stroke.push({
        x: ((event.clientX - box.left) * UNITS) / box.width,
        y: ((event.clientY - box.top) * UNITS) / box.width,
        time: event.timeStamp,
        pressure: event.pressure,
        ...penAngles(event),
      });
    }
    this.#draw(stroke, from);
  }

  // The same name promises the same units, so it holds all that they depend on.
  #guessDevice() {
    const sides = [screen.width, screen.height].sort((a, b) => a - b).join("x");
    return `web ${this.#pointerType} ${sides}@${devicePixelRatio} ${this.#canvas.clientWidth}`;
  }

  #redraw() {
    this.#canvas.width = Math.round(this.#canvas.clientWidth * devicePixelRatio);
    this.#canvas.height = Math.round(this.#canvas.clientHeight * devicePixelRatio);
    for (const stroke of this.#strokes) this.#draw(stroke, 0);
  }

  #draw(stroke, from) {
    const pen = this.#canvas.getContext("2d");
    const scale = this.#canvas.width / UNITS;
    pen.setTransform(scale, 0, 0, scale, 0, 0);
    pen.strokeStyle = getComputedStyle(this).color;
    pen.lineCap = "round";
    for (let n = from; n < stroke.length; n++) {
      const [start, end] = [stroke[Math.max(n - 1, 0)], stroke[n]];
      pen.lineWidth = ((1.2 + 2.4 * (end.pressure || 0.5)) * devicePixelRatio) / scale;
      pen.beginPath();
      pen.moveTo(start.x, start.y);
      pen.lineTo(end.x + 0.01, end.y);
      pen.stroke();
    }
  }
}

// In degrees. Browsers give either the two angles or the two tilts.
function penAngles({ azimuthAngle, altitudeAngle, tiltX = 0, tiltY = 0 }) {
  const degree = Math.PI / 180;
  const [x, y] = [Math.tan(tiltX * degree), Math.tan(tiltY * degree)];
  return {
    azimuth: ((azimuthAngle ?? Math.atan2(y, x)) / degree + 360) % 360,
    altitude: (altitudeAngle ?? Math.atan2(1, Math.hypot(x, y))) / degree,
  };
}

if (!customElements.get("paraph-pad")) customElements.define("paraph-pad", ParaphPad);
