// The list of signers, with search.

import { button, el, moment } from "../common/dom.js";
import { action, complain, say } from "../common/notice.js";
import { ask, may, requireId } from "./session.js";
import { address, card, link, pagedTable, query, row } from "./widgets.js";

export async function signersView() {
  const search = el("input", { type: "search", autocomplete: "off" });
  const list = el("div");

  async function refresh() {
    const text = search.value.trim();
    const fetchPage = async (after) => {
      const { signers, next } = await ask(
        "GET",
        `signers?${query({ search: text, after, limit: 50 })}`,
      );
      const cells = (each) => [
        link(each.id, "signers", each.id),
        each.kind,
        String(each.references),
        moment(each.updated),
      ];
      return { next, rows: signers.map(cells) };
    };
    const ifEmpty = text ? "No signer's id holds that text." : "Nobody is enrolled yet.";
    const table = await pagedTable(["Signer", "Kind", "References", "Changed"], fetchPage, ifEmpty);
    if (text === search.value.trim()) list.replaceChildren(table);
  }
  search.oninput = () => refresh().catch(complain);
  await refresh();

  const loadExamples = action(async () => {
    say("Making synthetic signers and documents…");
    await ask("POST", "demo");
    await refresh();
    say("Loaded. Open a signer, try the documents under Check, or see Review.");
  });
  const examples = may("administer") && button("Load synthetic examples", loadExamples);
  return {
    nodes: [
      row(el("h1", {}, "Signers"), examples),
      card(el("label", {}, "Search", search), list),
      may("administer") && card(newSigner()),
    ],
  };
}

function newSigner() {
  const id = el("input", {
    required: true,
    maxLength: 200,
    autocomplete: "off",
    autocapitalize: "off",
  });
  const onsubmit = action(() => (location.hash = address("signers", requireId(id.value.trim()))));
  return el(
    "form",
    { className: "row", onsubmit },
    el("label", {}, "New signer's id", id),
    el("button", {}, "Start enrolling"),
  );
}
