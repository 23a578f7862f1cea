// The console: unlocks it, and shows the view that the address names.

import { button } from "../common/dom.js";
import { action, complain, say } from "../common/notice.js";
import { guardWork } from "../common/signing-box.js";
import { checkView } from "./check.js";
import { caseView, queueView } from "./review.js";
import { events, hasKey, lock, may, unlock } from "./session.js";
import { signerView } from "./signer.js";
import { signersView } from "./signers.js";

const $ = (selector) => document.querySelector(selector);
// A view has `nodes`, and may have `hasWork`, `onFiles` and `onKey`.
const VIEWS = {
  signers: (id) => (id ? signerView(id) : signersView()),
  check: checkView,
  review: (id) => (id ? caseView(id) : queueView()),
};
let [view, shownHash, turn] = [{}, null, 0];

async function show() {
  const mine = ++turn;
  const [, section, id = ""] = location.hash.split("/");
  const name = may("review") ? (Object.hasOwn(VIEWS, section) ? section : "signers") : "check";
  [view, shownHash] = [{}, location.hash];
  $("main").replaceChildren();
  for (const link of $("nav").children)
    link.ariaCurrent = link.hash === `#/${name}` ? "page" : null;
  try {
    const made = await VIEWS[name](decodeURIComponent(id));
    if (mine !== turn) return;
    $("main").replaceChildren(...(view = made).nodes.filter(Boolean));
    Object.assign($("main h1"), { tabIndex: -1 }).focus();
  } catch (error) {
    if (mine === turn) offerRetry(error, show);
  }
}

function offerRetry(error, retry) {
  complain(error);
  $("main").replaceChildren(button("Try again", () => (say(), retry())));
}

// The key comes after the #, which a browser never sends, and is taken out of the address at once.
async function start() {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (key) history.replaceState(null, "", shownHash || location.pathname);
  if (!key && !hasKey()) return lock();
  await unlock(key ?? undefined).catch((error) => offerRetry(error, start));
}

events.addEventListener("change", () => {
  $("#unlock").hidden = hasKey();
  $("main").hidden = $("nav").hidden = $("#lock").hidden = !hasKey();
  for (const link of $("nav").children) link.hidden = !may(link.dataset.role);
  if (!hasKey()) $("#key").focus();
  else if (!view.hasWork?.()) show();
});

addEventListener("hashchange", () => {
  if (location.hash.startsWith("#key=")) return (say(), start());
  if (view.hasWork?.() && !confirm("Leave, and discard the signatures that are not sent yet?")) {
    return history.replaceState(null, "", shownHash || location.pathname);
  }
  $("#alert").textContent && say();
  if (hasKey()) show();
});

$("#unlock").onsubmit = action(async () => {
  await unlock($("#key").value.trim());
  $("#unlock").reset();
});
$("#lock").onclick = () => {
  view = {};
  $("main").replaceChildren();
  lock();
};
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    event.preventDefault(); // or else the browser would leave the page for the file
    document.body.classList.toggle("dropping", type === "dragover");
    if (type === "drop" && event.dataTransfer.files.length)
      view.onFiles?.([...event.dataTransfer.files]);
  });
}
addEventListener("keydown", (event) => {
  const isPlain = !(
    event.ctrlKey ||
    event.metaKey ||
    event.altKey ||
    event.target.matches?.("input")
  );
  if (isPlain) view.onKey?.(event);
});
guardWork(() => view.hasWork?.());
start();
