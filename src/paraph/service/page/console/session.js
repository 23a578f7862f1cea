// The API key, which the tab keeps, and what it may do.

import { call } from "../common/api.js";

const ROLES = ["verify", "review", "administer"];
let role = null;

export const events = new EventTarget();
export const hasKey = () => sessionStorage.getItem("key") !== null;
export const may = (needed) => ROLES.indexOf(role) >= ROLES.indexOf(needed);
export const signerPath = (id) => `signers/${encodeURIComponent(id)}`;

export async function ask(method, path, options) {
  try {
    return await call(sessionStorage.getItem("key"), method, path, options);
  } catch (error) {
    if (error.status === 401) {
      error.message = "that API key is not right, or is no longer valid";
      lock();
    }
    throw error;
  }
}

export async function unlock(key = sessionStorage.getItem("key")) {
  sessionStorage.setItem("key", key);
  ({ role } = await ask("GET", "me"));
  events.dispatchEvent(new Event("change"));
}

export function lock() {
  sessionStorage.removeItem("key");
  role = null;
  events.dispatchEvent(new Event("change"));
}

// An id goes into a URL's path, where a browser would resolve dots and slashes.
export function requireId(id) {
  if (id.includes("/") || /^\.{0,2}$/.test(id))
    throw new Error("give a signer's id, with no slash");
  return id;
}
