// <paraph-pad>: a form control to sign in with a pen, a finger or a mouse.
//
//   <script type="module" src="paraph-pad.js"></script>
//   <paraph-pad name="signature" required aria-label="Your signature"></paraph-pad>
//
// paraph-pad.d.ts describes its members. This file imports nothing, so that it can be copied alone.

// Positions are in thousandths of the pad's width, so they keep their meaning when it is resized.
const UNITS = 1000;
// Ink that spans less than this is a click or a resting hand, and not yet writing.
const SLIGHT = 30;
// The empty picture gives the pad a width of its own, where the layout gives it none. A change of
// colour ends a transition, which is the only way to hear of a new theme whatever set it.
const STYLE = `
  :host { display: block; position: relative; aspect-ratio: 2 / 1; box-sizing: border-box;
    min-width: 0; max-width: 100%; }
  :host([hidden]) { display: none; }
  :host(:disabled) canvas { opacity: 0.5; cursor: not-allowed; touch-action: auto; }
  svg { display: block; max-width: 100%; }
  canvas { position: absolute; inset: 0; width: 100%; height: 100%; cursor: crosshair; outline: none;
    transition: color 1ms; touch-action: none; user-select: none; -webkit-user-select: none;
    -webkit-touch-callout: none; }
`;

// A server that renders pages has no DOM, and must still be able to import this.
export class ParaphPad extends (globalThis.HTMLElement ?? class {}) {
  static formAssociated = true;
  static observedAttributes = ["required"];

  #internals = this.attachInternals();
  #canvas = document.createElement("canvas");
  #resizes = new ResizeObserver(() => this.#redraw());
  #strokes = [];
  // The stroke being written, and the touches that landed meanwhile and may be the real writer.
  #current = null;
  #rivals = new Map();
  #pixelsAUnit = 1;

  constructor() {
    super();
    const root = this.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [new CSSStyleSheet()];
    root.adoptedStyleSheets[0].replaceSync(STYLE);
    const spacer = document.createElementNS("http://www.w3.org/2000/svg", "svg");
    spacer.setAttribute("width", 480);
    spacer.setAttribute("height", 0);
    root.append(spacer, this.#canvas);
    this.#canvas.tabIndex = -1;

    const on = (type, handle) => this.#canvas.addEventListener(type, handle, { passive: false });
    on("pointerdown", (event) => this.#begin(event));
    on("pointermove", (event) => this.#extend(event));
    for (const type of ["pointerup", "pointercancel", "lostpointercapture"]) {
      on(type, (event) => this.#end(event));
    }
    on("transitionend", () => this.#redraw());
    on("contextmenu", (event) => event.preventDefault());
    // Otherwise a fast stroke counts as a fling, and the browser swallows the next tap.
    on("touchstart", (event) => this.matches(":disabled") || event.preventDefault());
  }

  connectedCallback() {
    if (!this.hasAttribute("role")) this.setAttribute("role", "img");
    if (!this.hasAttribute("aria-label") && !this.labels.length) {
      this.setAttribute("aria-label", "Signature pad");
    }
    try {
      // This also tells when the window moves to a screen of another density.
      this.#resizes.observe(this.#canvas, { box: "device-pixel-content-box" });
    } catch {
      this.#resizes.observe(this.#canvas);
    }
    this.#tellForm();
  }

  disconnectedCallback() {
    this.#resizes.disconnect();
  }

  attributeChangedCallback() {
    this.#tellForm();
  }

  formResetCallback() {
    this.clear();
  }

  get name() {
    return this.getAttribute("name") ?? "";
  }
  set name(value) {
    this.setAttribute("name", value);
  }
  get required() {
    return this.hasAttribute("required");
  }
  set required(value) {
    this.toggleAttribute("required", Boolean(value));
  }
  get disabled() {
    return this.hasAttribute("disabled");
  }
  set disabled(value) {
    this.toggleAttribute("disabled", Boolean(value));
  }
  get form() {
    return this.#internals.form;
  }
  get labels() {
    return this.#internals.labels;
  }
  get validity() {
    return this.#internals.validity;
  }
  checkValidity() {
    return this.#internals.checkValidity();
  }
  reportValidity() {
    return this.#internals.reportValidity();
  }

  get value() {
    return this.#strokes.length ? JSON.stringify(this.signature) : "";
  }

  get signature() {
    return this.#strokes.length ? signatureOf(this.#strokes) : null;
  }

  clear() {
    this.#keep([]);
  }

  undo() {
    this.#keep(this.#strokes.slice(0, -1));
  }

  #keep(strokes) {
    this.#strokes = strokes;
    this.#current = null;
    this.#rivals.clear();
    this.#redraw();
    this.#changed();
  }

  #changed() {
    this.#tellForm();
    this.dispatchEvent(new Event("change", { bubbles: true }));
  }

  #tellForm() {
    this.#internals.setFormValue(this.value);
    const valueMissing = this.required && !this.#strokes.length;
    this.#internals.setValidity({ valueMissing }, "Please sign here.", this.#canvas);
  }

  #begin(event) {
    if (event.button !== 0 || this.matches(":disabled")) return;
    const type = event.pointerType;
    const earlier = this.#strokes[0]?.type ?? type;
    // One signature has one instrument. A pen takes over from a palm, and anything from a click.
    if (earlier !== type) {
      const written = span(this.#strokes.flatMap((stroke) => stroke.points)) > SLIGHT;
      const isPalm = earlier === "touch" && type === "pen";
      if (!isPalm && (written || (earlier === "pen" && type === "touch"))) return;
      this.clear();
    }
    event.preventDefault();
    this.#canvas.setPointerCapture(event.pointerId);
    const device = this.getAttribute("device") ?? this.#guessDevice(type);
    const stroke = { id: event.pointerId, type, device, points: [], right: 0, bottom: 0 };
    if (this.#current) {
      this.#rivals.set(stroke.id, stroke);
    } else {
      this.#strokes.push((this.#current = stroke));
    }
    this.#record(stroke, [event]);
  }

  #extend(event) {
    const isCurrent = event.pointerId === this.#current?.id;
    const stroke = isCurrent ? this.#current : this.#rivals.get(event.pointerId);
    if (!stroke) return;
    // Browsers merge the events of one frame. Only secure pages can take them apart.
    const merged = event.getCoalescedEvents?.() ?? [];
    this.#record(stroke, merged.length ? merged : [event]);
    if (isCurrent) return;
    // Of two touches, the one that moves is the finger, and the one that rests is the palm.
    const meanwhile = this.#current.points.filter((point) => point.time >= stroke.points[0].time);
    if (span(stroke.points) > Math.max(SLIGHT, 3 * span(meanwhile))) {
      this.#rivals.delete(stroke.id);
      this.#strokes[this.#strokes.length - 1] = this.#current = stroke;
      this.#redraw();
    }
  }

  #end(event) {
    this.#rivals.delete(event.pointerId);
    if (event.pointerId !== this.#current?.id) return;
    // A system cancels a touch that it finds to be a palm.
    if (event.type === "pointercancel" && event.pointerType === "touch") return this.undo();
    this.#current = null;
    this.#rivals.clear();
    this.#changed();
  }

  #record(stroke, events) {
    const box = this.#canvas.getBoundingClientRect();
    const scale = (this.#pixelsAUnit * box.width) / this.#canvas.clientWidth;
    const from = stroke.points.length;
    for (const event of events) {
      const [x, y] = [(event.clientX - box.left) / scale, (event.clientY - box.top) / scale];
      stroke.points.push({
        x,
        y,
        time: event.timeStamp,
        pressure: event.pressure,
        ...penAngles(event),
      });
      stroke.right = Math.max(stroke.right, Math.min(x + 5, box.width / scale));
      stroke.bottom = Math.max(stroke.bottom, Math.min(y + 5, box.height / scale));
    }
    if (stroke === this.#current) this.#draw(stroke.points, from);
  }

  // The same name promises the same units, so it holds all that they depend on.
  #guessDevice(type) {
    const sides = [screen.width, screen.height].sort((a, b) => a - b).join("x");
    return `web ${type} ${sides}@${devicePixelRatio} ${this.#canvas.clientWidth}`;
  }

  // If the pad's shape has changed, the ink shrinks to stay in view.
  #redraw() {
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    const fits = this.#strokes.flatMap((stroke) => [width / stroke.right, height / stroke.bottom]);
    this.#pixelsAUnit = Math.min(width / UNITS, ...fits) || 1;
    this.#canvas.width = Math.round(width * devicePixelRatio);
    this.#canvas.height = Math.round(height * devicePixelRatio);
    for (const stroke of this.#strokes) this.#draw(stroke.points, 0);
  }

  #draw(points, from) {
    const pen = this.#canvas.getContext("2d");
    const scale = this.#pixelsAUnit * devicePixelRatio;
    pen.setTransform(scale, 0, 0, scale, 0, 0);
    pen.strokeStyle = getComputedStyle(this).color;
    pen.lineCap = "round";
    for (let n = from; n < points.length; n++) {
      const [start, end] = [points[Math.max(n - 1, 0)], points[n]];
      pen.lineWidth = (1.2 + 2.4 * (end.pressure || 0.5)) / this.#pixelsAUnit;
      pen.beginPath();
      pen.moveTo(start.x, start.y);
      pen.lineTo(end.x + 0.01, end.y);
      pen.stroke();
    }
  }
}

// How far the points reach from the first.
function span(points) {
  const reach = (point) => Math.hypot(point.x - points[0].x, point.y - points[0].y);
  return points.reduce((most, point) => Math.max(most, reach(point)), 0);
}

function signatureOf(strokes) {
  // A stroke's last point, repeated in the air, marks the lift.
  const points = strokes.flatMap(({ points }) => [...points, { ...points.at(-1), up: true }]);
  points.pop();
  const column = (read) => points.map((point) => Math.round(read(point) * 1e4) / 1e4);
  const varies = (name) => points.some((point) => point[name] !== points[0][name]);
  const signature = {
    format: "paraph",
    version: 1,
    device: strokes[0].device,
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

// In degrees. Browsers give either the two angles or the two tilts.
function penAngles({ azimuthAngle, altitudeAngle, tiltX = 0, tiltY = 0 }) {
  const degree = Math.PI / 180;
  const [x, y] = [Math.tan(tiltX * degree), Math.tan(tiltY * degree)];
  return {
    azimuth: ((azimuthAngle ?? Math.atan2(y, x)) / degree + 360) % 360,
    altitude: (altitudeAngle ?? Math.atan2(1, Math.hypot(x, y))) / degree,
  };
}

if (globalThis.customElements && !customElements.get("paraph-pad")) {
  customElements.define("paraph-pad", ParaphPad);
}
