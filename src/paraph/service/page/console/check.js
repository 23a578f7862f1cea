// Checks a document or a fresh signature against a signer.

import { newRetryKey } from "../common/api.js";
import { button, el, sentence } from "../common/dom.js";
import { action, countDown } from "../common/notice.js";
import { signingBox } from "../common/signing-box.js";
import { ask, may, requireId, signerPath } from "./session.js";
import { sheets } from "./sheets.js";
import { OUTCOMES, asFile, card, columns, dropZone, form, link, query, row } from "./widgets.js";

export async function checkView(id) {
  const signer = el("input", {
    value: id,
    maxLength: 200,
    autocomplete: "off",
    autocapitalize: "off",
  });
  const known = el("datalist", { id: "known" });
  const shapeOnly = el("input", { type: "checkbox" });
  const [result, pages, examples] = [card(), card(), row()];
  let attempt = {};

  const forget = () => [result, pages].forEach((each) => each.replaceChildren());
  signer.setAttribute("list", known.id);
  signer.oninput = () => (forget(), suggest().catch(() => {}));

  async function suggest() {
    if (!may("review")) return;
    const { signers } = await ask(
      "GET",
      `signers?${query({ search: signer.value.trim(), limit: 20 })}`,
    );
    known.replaceChildren(...signers.map((each) => new Option(each.id)));
  }

  // The name is read when the signature is sent, so it cannot go to an earlier one.
  async function verify(file, content, options) {
    const name = requireId(signer.value.trim());
    const path = `${signerPath(name)}/verifications`;
    options = { ...options, shape_only: shapeOnly.checked };
    const request = JSON.stringify([name, content, options]);
    if (attempt.request !== request) attempt = { request, retryKey: newRetryKey() };
    const send = (explain) =>
      ask("POST", `${path}?${query({ ...options, explain })}`, {
        body: form("signature", [file]),
        retryKey: attempt.retryKey,
      });
    const verdict = await send(may("review")).catch((error) => {
      if (!error.message.includes("can explain")) throw error;
      return send(false);
    });
    attempt = {};
    if (verdict.code === "too_simple")
      throw new Error(`${verdict.reason}. That was no attempt, so sign again`);
    showVerdict(result, name, verdict);
    if (verdict.wait) countDown(verdict.wait);
    return verdict;
  }

  async function checkFiles([file, ...others]) {
    forget();
    if (others.length) throw new Error("check one file at a time");
    const finding = ask("POST", "findings?previews=true", { body: form("document", [file]) });
    const found = await finding.catch(() => null); // pen data has no pages, and verifying tells the rest
    if (found) pages.replaceChildren(...sheets(found));
    // A file may well be checked twice, and that is neither a replay nor a guess.
    const options = { document: file.name.slice(-200), guarded: !may("review") };
    const verdict = await verify(file, [file.size, file.lastModified], options).catch((error) => {
      error.message = error.message.replace(/^signature\b/, () => file.name);
      throw error;
    });
    if (found) pages.replaceChildren(...sheets(found, verdict));
  }

  async function offerExamples() {
    const { documents } = await ask("POST", "demo");
    const tryOne = ({ name, signer: whose, file }) => {
      const bytes = Uint8Array.from(atob(file.split(",")[1]), (letter) => letter.charCodeAt(0));
      return button(
        name,
        action(() => ((signer.value = whose), checkFiles([new File([bytes], name)]))),
      );
    };
    examples.replaceChildren(...documents.map(tryOne));
  }

  const box = signingBox(
    "Verify",
    (signature) => (forget(), verify(asFile(signature, "pad"), signature)),
  );
  const onFiles = action(checkFiles);
  if (may("administer")) examples.append(button("Try synthetic documents", action(offerExamples)));
  await suggest();
  const asking = card(
    el("label", {}, "Signer", signer),
    known,
    dropZone("Drop or choose a document, a scan or pen data", onFiles),
    el("label", {}, shapeOnly, " Compare shape only, to check paper against pen references"),
    box.pad,
    box.buttons,
    examples,
  );
  const stack = (...parts) => el("div", { className: "stack" }, parts);
  return {
    nodes: [el("h1", {}, "Check a signature"), columns(stack(asking), stack(result, pages))],
    hasWork: () => box.pad.signature !== null,
    onFiles,
  };
}

function showVerdict(result, name, verdict) {
  const heading = el(
    "h2",
    { className: verdict.outcome, tabIndex: -1 },
    `${OUTCOMES[verdict.outcome]} for ${name}`,
  );
  const seen = verdict.seen_before ? " The store has seen this signature before." : "";
  const why = el("details", {}, el("summary", {}, "Why"));
  // This is the service's own markup, in which all of a user's text is escaped.
  why.insertAdjacentHTML("beforeend", verdict.explanation?.html ?? "");
  why.open = !verdict.box;
  const parts = [
    heading,
    el("p", {}, `${sentence(verdict.reason)} The score is ${verdict.score.toFixed(2)}.${seen}`),
    verdict.outcome === "review" &&
      may("review") &&
      el("p", {}, link("Review it now", "review", verdict.id)),
    verdict.explanation && why,
  ];
  result.replaceChildren(...parts.filter(Boolean));
  heading.focus({ preventScroll: true });
  heading.scrollIntoView({ block: "nearest" });
}
