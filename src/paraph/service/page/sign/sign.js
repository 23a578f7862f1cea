// The signing page. The link's token comes after the #, which a browser never sends.

import { call } from "../common/api.js";
import { button } from "../common/dom.js";
import { action, countDown, say } from "../common/notice.js";
import { guardWork, signingBox } from "../common/signing-box.js";
import { pictureOf, specimens, withNames } from "../common/specimens.js";
import { keptSignatures } from "./kept.js";

const $ = (id) => document.getElementById(id);
const token = location.hash.slice(1);
const ask = (method, path, body) => call(token, method, `signing${path}`, { body });
const kept = keptSignatures(token);
const box = signingBox("Sign", (signature) => unlessOver(() => give(signature)));
let link;

const nameOf = (index) => `Signature ${index + 1}`;

function show() {
  const enrols = link.purpose === "enrol";
  const number = kept.all.length + 1;
  $("task").textContent = enrols ? `Signature ${number} of ${link.signatures}` : "Please sign";
  $("instructions").textContent = [
    link.document && `You are signing ${link.document}.`,
    "Sign in the box as you usually do.",
  ]
    .filter(Boolean)
    .join(" ");
  box.main.textContent = !enrols ? "Sign" : number < link.signatures ? "Next" : "Finish";
  const items = kept.all.map((each, index) => ({
    index,
    name: nameOf(index),
    picture: pictureOf(each),
  }));
  $("given").replaceChildren(...specimens(items, action(remove)));
}

function remove({ index }) {
  kept.set(kept.all.toSpliced(index, 1));
  show();
}

async function give(signature) {
  const references = [...kept.all, signature];
  const isLast = references.length >= link.signatures;
  try {
    await ask(
      "POST",
      isLast ? "" : "/checks",
      link.purpose === "enrol" ? { references } : { signature },
    );
  } catch (error) {
    if (error.status === 422) error.message = advice(error.message, references.length);
    throw error;
  }
  if (isLast) return finish();
  kept.set(references);
  show();
}

function advice(message, count) {
  if (/too simple/.test(message))
    return "that is too little to be a signature. Press Clear and sign your name";
  if (/so unlike/.test(message)) {
    const odd = Number(/^reference (\d+)/.exec(message)[1]);
    if (odd < count) return `${nameOf(odd - 1)} is unlike the others. Remove it, then go on`;
    return "that looks unlike your other signatures. Press Clear and sign again, or remove a poor one";
  }
  const names = Array.from({ length: count }, (_, n) => (n + 1 < count ? nameOf(n) : "this one"));
  return `${withNames(message, names).replace(": ", " ")}. Press Clear and sign again`;
}

function end(heading, instructions) {
  kept.set([]);
  box.pad.clear();
  for (const id of ["pad", "buttons", "given"]) $(id).replaceChildren();
  $("task").textContent = heading;
  $("instructions").textContent = instructions;
  $("task").focus();
}

function finish() {
  end("Thank you", "Your signature has been sent. You can close this page.");
  parent.postMessage({ type: "paraph-signed" }, "*");
}

// A link may have expired meanwhile, or been used by a request whose reply was lost.
async function unlessOver(step) {
  try {
    await step();
  } catch (error) {
    if (![401, 409].includes(error.status)) throw error;
    const state = await ask("GET", "").catch(() => null);
    if (state?.status === "done") finish();
    else end("This link no longer works", "Ask whoever sent it to you for a new one.");
  }
}

const start = action(() =>
  unlessOver(async () => {
    $("buttons").replaceChildren(button("Try again", start));
    link = await ask("GET", "");
    if (link.status === "done") return finish();
    $("pad").replaceChildren(box.pad);
    $("buttons").replaceChildren(box.buttons);
    show();
    if (link.wait) countDown(link.wait);
    else if (kept.all.length) say("Your earlier signatures are kept.");
  }),
);

guardWork(() => box.pad.signature !== null);
addEventListener("hashchange", () => location.reload());
start();
