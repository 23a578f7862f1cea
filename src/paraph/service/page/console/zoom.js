// Pictures that zoom and scroll together, so that the same stroke is in view in each.

import { el } from "../common/dom.js";

const [STEP, MOST] = [1.5, 8];

export function zoomable() {
  const frames = [];
  let [zoom, centre] = [1, [0.5, 0.5]];

  function place(frame) {
    frame.style.setProperty("--zoom", zoom);
    frame.scrollLeft = centre[0] * frame.scrollWidth - frame.clientWidth / 2;
    frame.scrollTop = centre[1] * frame.scrollHeight - frame.clientHeight / 2;
    frame.placedAt = [frame.scrollLeft, frame.scrollTop].join();
  }

  function follow({ target: frame }) {
    if (frame.placedAt === [frame.scrollLeft, frame.scrollTop].join()) return; // not the user's doing
    centre = [
      (frame.scrollLeft + frame.clientWidth / 2) / frame.scrollWidth,
      (frame.scrollTop + frame.clientHeight / 2) / frame.scrollHeight,
    ];
    frames.filter((other) => other !== frame).forEach(place);
  }

  function zoomBy(factor) {
    zoom = Math.min(Math.max(zoom * factor, 1), MOST);
    frames.forEach(place);
  }

  return {
    frame(src, alt) {
      frames.push(el("div", { className: "frame", onscroll: follow }, el("img", { src, alt })));
      return frames.at(-1);
    },
    closer: () => zoomBy(STEP),
    further: () => zoomBy(1 / STEP),
  };
}
