// A document's pages, with the signatures that were found on them in boxes.

import { el } from "../common/dom.js";
import { OUTCOMES, hint } from "./widgets.js";

export function sheets({ signatures, pages }, verdict) {
  const isJudged = (each) =>
    each.page === verdict?.page && String(each.box) === String(verdict.box);
  // A verdict may be on a find that was too faint to be listed.
  const all = verdict?.box && !signatures.some(isJudged) ? [...signatures, verdict] : signatures;
  const count = hint(`Signatures found: ${all.length}.`);
  return [
    count,
    ...pages.flatMap((page) => [
      el("h2", {}, `Page ${page.page}`),
      el(
        "div",
        { className: "sheet" },
        el("img", { src: page.picture, alt: `Page ${page.page}` }),
        all
          .filter((each) => each.page === page.page)
          .map((each) => box(each.box, page.box, isJudged(each) && OUTCOMES[verdict.outcome])),
      ),
    ]),
  ];
}

function box([left, top, right, bottom], [x, y, pageRight, pageBottom], judged) {
  const across = (length) => `${(100 * length) / (pageRight - x)}%`;
  const down = (length) => `${(100 * length) / (pageBottom - y)}%`;
  const element = el(
    "div",
    { className: judged ? "judged" : "" },
    el("span", {}, judged || "Signature"),
  );
  Object.assign(element.style, {
    left: across(left - x),
    top: down(top - y),
    width: across(right - left),
    height: down(bottom - top),
  });
  return element;
}
