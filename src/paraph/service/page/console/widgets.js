// The parts that several views of the console are made of.

import { button, el } from "../common/dom.js";
import { action } from "../common/notice.js";

const MOST_BYTES = 32 * 2 ** 20;
export const OUTCOMES = { accepted: "Accepted", review: "Needs review", rejected: "Rejected" };

export const card = (...children) => el("section", { className: "card" }, ...children);
export const row = (...children) => el("div", { className: "row" }, ...children);
export const columns = (...children) => el("div", { className: "columns" }, ...children);
export const hint = (text) => el("p", { className: "hint" }, text);
export const link = (text, ...path) => el("a", { href: address(...path) }, text);
export const address = (...path) => `#/${path.map(encodeURIComponent).join("/")}`;

// A table that gets more rows on request. `fetchPage(next)` gives `rows`, and `next` if there are more.
export async function pagedTable(headings, fetchPage, ifEmpty) {
  const body = el("tbody");
  const more = button("Show more", action(load));
  let next = null;
  async function load() {
    const page = await fetchPage(next);
    body.append(
      ...page.rows.map((cells) =>
        el(
          "tr",
          {},
          cells.map((cell) => el("td", {}, cell)),
        ),
      ),
    );
    more.hidden = (next = page.next) === null;
  }
  await load();
  if (!body.rows.length) return hint(ifEmpty);
  const head = el(
    "thead",
    {},
    el(
      "tr",
      {},
      headings.map((text) => el("th", { scope: "col" }, text)),
    ),
  );
  return el("div", { className: "scrolls" }, el("table", { className: "list" }, head, body), more);
}

export function query(parameters) {
  return new URLSearchParams(
    Object.entries(parameters).filter(([, value]) => value || value === false),
  );
}

export function dropZone(label, onFiles) {
  const input = el("input", { type: "file", multiple: true });
  input.onchange = () => {
    onFiles([...input.files]);
    input.value = "";
  };
  return el("label", { className: "drop" }, label, input);
}

export function form(field, files) {
  if (files.reduce((total, file) => total + file.size, 0) > MOST_BYTES) {
    throw new Error(`${files.at(-1).name}: at most 32 MB can be sent at once. Scan at 300 dpi`);
  }
  const body = new FormData();
  for (const file of files) body.append(field, file);
  return body;
}

export const asFile = (signature, name) => new File([JSON.stringify(signature)], name);

export function referenceItem({ id, picture, added, origin, doubtful }) {
  const note = `${origin} ${new Date(added).toLocaleDateString([], { dateStyle: "medium" })}`;
  return {
    id,
    picture,
    name: `Reference ${id}`,
    note: doubtful ? `${note}; set aside, as it fits badly` : note,
  };
}
