// The one line that tells what happened, which the layout keeps in view.

import { sentence } from "./dom.js";

const [status, alert] = ["status", "alert"].map((id) => document.getElementById(id));
const SHOWN_MS = 8000;
let ticking, fading;

export function say(text = "", problem = "") {
  clearInterval(ticking);
  clearTimeout(fading);
  ticking = null;
  fading = text && setTimeout(say, SHOWN_MS);
  alert.ariaLive = null;
  status.textContent = text;
  alert.textContent = problem;
}

// An error is out of date once the user acts on it. A lockout is not.
export function dismissError() {
  if (!ticking) alert.textContent = "";
}

export function complain(error) {
  if (error.status === 429) countDown(error.wait);
  else say("", sentence(error.message));
}

export function countDown(seconds) {
  const end = Date.now() + 1000 * seconds;
  const left = () => Math.ceil((end - Date.now()) / 1000);
  const text = () => {
    const clock = `${Math.floor(left() / 60)}:${String(left() % 60).padStart(2, "0")}`;
    return `Too many attempts have failed. Try again in ${clock}.`;
  };
  say("", text());
  ticking = setInterval(() => {
    alert.ariaLive = "off"; // a screen reader must not read out every second
    if (left() > 0) alert.textContent = text();
    else say("You can try again now.");
  }, 500);
}

// Makes a handler that runs one step at a time, and shows what went wrong.
let busy = false;
export function action(step) {
  return async (...given) => {
    given[0]?.preventDefault?.();
    if (busy) return;
    document.body.ariaBusy = busy = true;
    say();
    try {
      await step(...given);
    } catch (error) {
      complain(error);
    }
    document.body.ariaBusy = busy = false;
  };
}
