// The pad with its buttons.

import "../paraph-pad.js";
import { button, el } from "./dom.js";
import { action, dismissError } from "./notice.js";

// `send` gets the signature. The pad keeps it until that succeeds, so a failure loses nothing.
export function signingBox(label, send) {
  const pad = el("paraph-pad");
  pad.setAttribute("aria-label", "Sign here with a pen, a finger or a mouse");
  pad.onpointerdown = dismissError;
  const submit = action(async () => {
    if (!pad.signature) throw new Error("the box is empty. Sign in it first");
    pad.disabled = true;
    await send(pad.signature).finally(() => (pad.disabled = false));
    pad.clear();
  });
  const main = button(label, submit, { className: "primary" });
  const others = [button("Undo", () => pad.undo()), button("Clear", () => pad.clear())];
  return { pad, main, buttons: el("div", { className: "row" }, main, others) };
}

// Asks before the tab is closed or reloaded while `hasWork` says so.
export function guardWork(hasWork) {
  addEventListener("beforeunload", (event) => hasWork() && event.preventDefault());
}
