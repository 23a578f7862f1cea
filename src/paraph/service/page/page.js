// The signing page: choose a signer, enrol them from five signatures, then verify.
import "./paraph-pad.js";

const WANTED = 5;
const $ = (id) => document.getElementById(id);
// `collected` holds files that are not yet enrolled.
const state = { signer: null, enrolled: false, collected: [], busy: false };

class Refusal extends Error {
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

async function call(method, path, files = {}) {
  const body = new FormData();
  for (const [field, list] of Object.entries(files)) list.forEach((file) => body.append(field, file));
  const reply = await fetch(`v1/${path}`, {
    method,
    headers: { Authorization: `Bearer ${sessionStorage.getItem("key")}` },
    body: Object.keys(files).length ? body : undefined,
  });
  const content = await reply.json().catch(() => ({}));
  // A last clause that ends in a query parameter is a remedy which this page does not have.
  if (!reply.ok) throw new Refusal(reply.status, content.detail?.replace(/; [^;]*`$/, "") ?? reply.statusText);
  return content;
}

const signerPath = (signer = state.signer) => `signers/${encodeURIComponent(signer)}`;

function show() {
  const { signer, enrolled, collected, busy } = state;
  const unlocked = sessionStorage.getItem("key") !== null;
  $("key-form").hidden = unlocked;
  $("signer-form").hidden = !unlocked;
  $("signing").hidden = !unlocked || signer === null;
  const number = Math.min(collected.length + 1, WANTED);
  $("task").textContent = enrolled ? `Sign as ${signer}` : `Enrol ${signer}: signature ${number} of ${WANTED}`;
  $("progress").hidden = enrolled;
  $("progress").value = collected.length;
  $("submit").textContent = enrolled ? "Verify" : number < WANTED ? "Next" : "Enrol";
  $("submit").disabled = $("clear").disabled = busy || $("pad").signature === null;
  $("restart").hidden = enrolled || !collected.length;
  $("remove").hidden = !enrolled;
}

// Runs one step at a time, and shows what went wrong.
async function act(step) {
  if (state.busy) return;
  state.busy = true;
  $("problem").textContent = $("status").textContent = "";
  show();
  try {
    await step();
  } catch (error) {
    if (error.status === 401) sessionStorage.removeItem("key");
    const cause = error.status === 401 ? "that API key is not right" : error.message;
    $("problem").textContent = `${cause[0].toUpperCase()}${cause.slice(1)}.`;
  }
  state.busy = false;
  show();
}

async function listSigners() {
  const { signers } = await call("GET", "signers?limit=1000");
  $("known").replaceChildren(...signers.map(({ id }) => new Option(id)));
}

async function choose(signer) {
  if (signer.includes("/") || /^\.{0,2}$/.test(signer)) throw new Error("a name needs letters, and no slash");
  const found = await call("GET", signerPath(signer)).catch((error) => {
    if (error.status !== 404) throw error;
  });
  Object.assign(state, { signer, enrolled: Boolean(found), collected: [] });
  $("result").hidden = true;
  $("pad").clear();
  $("task").focus();
}

async function collect(files) {
  state.collected.push(...files);
  if (state.collected.length < WANTED) return;
  try {
    await call("PUT", signerPath(), { references: state.collected });
  } catch (error) {
    // Only the signature at fault has to be given again.
    const number = /^reference (\d+)/.exec(error.message)?.[1] ?? state.collected.length;
    state.collected.splice(number - 1, 1);
    throw error;
  }
  Object.assign(state, { enrolled: true, collected: [] });
  $("status").textContent = "Enrolled. Sign once more to verify.";
  await listSigners();
}

async function verify(files) {
  if (files.length > 1) throw new Error("verify one file at a time");
  $("result").hidden = true;
  const send = (query) => call("POST", `${signerPath()}/verifications${query}`, { signature: files });
  const verdict = await send("?explain=true").catch((error) => {
    if (!error.message.includes("can explain")) throw error;
    return send("");
  });
  $("outcome").textContent = { accepted: "Accepted", review: "Needs review", rejected: "Rejected" }[verdict.outcome];
  $("outcome").className = verdict.outcome;
  $("reason").textContent = `Score ${verdict.score.toFixed(2)}: ${verdict.reason}.`;
  $("why").innerHTML = verdict.explanation?.html ?? ""; // the service's own markup, with no user's text
  $("result").hidden = false;
  $("outcome").focus();
}

function give(files) {
  if (files.length) act(() => (state.enrolled ? verify(files) : collect(files)));
}

function onSubmit(form, step) {
  $(form).addEventListener("submit", (event) => {
    event.preventDefault();
    act(step);
  });
}

onSubmit("key-form", async () => {
  sessionStorage.setItem("key", $("key").value.trim());
  await listSigners();
});
onSubmit("signer-form", () => choose($("signer").value.trim()));
$("pad").addEventListener("change", show);
$("clear").addEventListener("click", () => $("pad").clear());
$("restart").addEventListener("click", () => act(() => choose(state.signer)));
$("submit").addEventListener("click", () => {
  const file = new File([JSON.stringify($("pad").signature)], "signature.json");
  $("pad").clear();
  give([file]);
});
$("remove").addEventListener("click", () => {
  if (!confirm(`Delete ${state.signer}, with their signatures and their log?`)) return;
  act(async () => {
    await call("DELETE", signerPath());
    await Promise.all([choose(state.signer), listSigners()]);
    $("status").textContent = "Deleted.";
  });
});
$("files").addEventListener("change", () => {
  give([...$("files").files]);
  $("files").value = "";
});
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    event.preventDefault(); // or else the browser would leave the page for the file
    $("signing").classList.toggle("dropping", type === "dragover");
    if (type === "drop" && state.signer !== null) give([...event.dataTransfer.files]);
  });
}

// The key comes after the #, which a browser never sends, and is taken out of the address at once.
function takeKey() {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (key) {
    sessionStorage.setItem("key", key);
    history.replaceState(null, "", location.pathname);
  }
  if (sessionStorage.getItem("key") !== null) act(listSigners);
  show();
}
addEventListener("hashchange", takeKey);
takeKey();
