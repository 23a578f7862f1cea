// Signatures as small pictures, each with its name.

import { button, el } from "./dom.js";

// Each item has a `name` and a `picture`, and may have a `note`.
export function specimens(items, remove) {
  return items.map((item) =>
    el(
      "li",
      {},
      el("img", { src: item.picture, alt: item.name }),
      el("span", {}, item.name, item.note && el("small", {}, item.note)),
      remove &&
        button("×", () => remove(item), { ariaLabel: `Remove ${item.name}`, title: "Remove" }),
    ),
  );
}

export function pictureOf({ x, y, pen_down: down }) {
  const path = x.map((_, n) => `${down[n] && down[n - 1] ? "L" : "M"}${x[n] | 0} ${-y[n] | 0}`);
  const [left, top] = [Math.min(...x), -Math.max(...y)];
  const box = [left - 20, top - 20, Math.max(...x) - left + 40, -Math.min(...y) - top + 40];
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="${box.join(" ")}">
    <path d="${path.join("")}" fill="none" stroke="black" vector-effect="non-scaling-stroke"/></svg>`;
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

// The service calls the items of a request "reference 1" and so on.
export function withNames(message, names) {
  return message.replace(/reference (\d+)/g, (whole, number) => names[number - 1] ?? whole);
}
