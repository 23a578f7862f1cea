// One signer: their references, and their history. The address fixes who that is.

import { button, el, moment, sentence } from "../common/dom.js";
import { action, say } from "../common/notice.js";
import { specimens } from "../common/specimens.js";
import { collector } from "./collector.js";
import { ask, may, requireId, signerPath } from "./session.js";
import {
  OUTCOMES,
  address,
  card,
  columns,
  hint,
  link,
  pagedTable,
  query,
  referenceItem,
  row,
} from "./widgets.js";

export async function signerView(id) {
  const path = signerPath(requireId(id));
  const [actions, held, history, linkCard] = [row(), card(), card(), card()];
  let enrolled = false;
  const adding = may("administer") && collector(save);

  async function refresh() {
    const found = await ask("GET", `${path}/references?pictures=true`).catch((error) => {
      if (error.status !== 404) throw error;
    });
    enrolled = Boolean(found);
    if (adding) adding.setTask(enrolled ? "Add references" : "Enrol");
    actions.replaceChildren(...buttons().filter(Boolean));
    if (!found)
      return held.replaceChildren(
        hint("This signer is not enrolled yet. Five signatures are a good number."),
      );
    const items = specimens(found.references.map(referenceItem), adding && action(remove));
    held.replaceChildren(el("h2", {}, "References"), el("ul", { className: "specimens" }, items));
    history.replaceChildren(el("h2", {}, "History"), await historyOf(id));
  }

  function buttons() {
    return [
      enrolled && Object.assign(link("Check a signature", "check", id), { className: "button" }),
      (enrolled || adding) && button("Make a signing link", action(makeLink)),
      enrolled && adding && button("Delete signer", action(erase)),
    ];
  }

  async function save(options) {
    await (enrolled ? ask("POST", `${path}/references`, options) : ask("PUT", path, options));
    say(enrolled ? "The references are added." : `${id} is enrolled.`);
    return refresh;
  }

  async function remove(reference) {
    if (!confirm(`Remove ${reference.name.toLowerCase()} of ${id}?`)) return;
    await ask("DELETE", `${path}/references/${reference.id}`);
    await refresh();
  }

  async function erase() {
    if (!confirm(`Delete ${id}, with their signatures and their history?`)) return;
    await ask("DELETE", path);
    location.hash = address("signers");
    say(`${id} is deleted.`);
  }

  async function makeLink() {
    const purpose = enrolled ? "verify" : "enrol";
    const { url, expires } = await ask("POST", "links", { body: { signer: id, purpose } });
    linkCard.replaceChildren(
      el(
        "p",
        {},
        `This link lets ${id} ${enrolled ? "sign" : "enrol"} once, until ${moment(expires)}:`,
      ),
      el("p", {}, el("a", { href: url, target: "_blank" }, url)),
      row(button("Look for the result", action(refresh))),
    );
  }

  await refresh();
  return {
    nodes: [
      row(el("h1", {}, id), actions),
      linkCard,
      columns(held, adding && adding.node),
      history,
    ],
    hasWork: adding ? adding.hasWork : undefined,
    onFiles: adding ? adding.onFiles : undefined,
  };
}

function historyOf(signer) {
  const fetchPage = async (before) => {
    const { entries, next } = await ask("GET", `log?${query({ signer, before, limit: 20 })}`);
    const cells = (each) => [
      moment(each.time),
      [
        each.outcome && el("strong", { className: each.outcome }, `${OUTCOMES[each.outcome]}. `),
        sentence(each.reason),
      ],
      each.score?.toFixed(2),
      each.document,
      each.key,
    ];
    return { next, rows: entries.map(cells) };
  };
  return pagedTable(
    ["Time", "What happened", "Score", "Document", "Key"],
    fetchPage,
    "Nothing yet.",
  );
}
