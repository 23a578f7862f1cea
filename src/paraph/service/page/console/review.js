// The review queue, and one case of it beside the signer's references.

import { button, el, moment, sentence } from "../common/dom.js";
import { action, say } from "../common/notice.js";
import { ask, signerPath } from "./session.js";
import {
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
import { zoomable } from "./zoom.js";

export async function queueView() {
  const fetchPage = async (after) => {
    const { cases, next } = await ask("GET", `cases?${query({ after, limit: 50 })}`);
    const cells = ({ id, verification: each }) => [
      link(`Case ${id}`, "review", id),
      each.signer,
      each.document,
      each.score.toFixed(2),
      moment(each.time),
    ];
    return { next, rows: cases.map(cells) };
  };
  const table = await pagedTable(
    ["Case", "Signer", "Document", "Score", "Time"],
    fetchPage,
    "Nothing waits for review.",
  );
  return { nodes: [el("h1", {}, "Review"), card(table)] };
}

export async function caseView(id) {
  const path = `cases/${encodeURIComponent(id)}`;
  const goOn = async () => {
    const [following] = (await ask("GET", `cases?${query({ after: id, limit: 1 })}`)).cases;
    location.hash = following ? address("review", following.id) : address("review");
  };
  const found = await ask("GET", path).catch((error) => {
    if (![404, 409].includes(error.status)) throw error;
  });
  if (!found) {
    return {
      nodes: [
        el("h1", {}, `Case ${id}`),
        card(hint("This case is decided or has expired."), link("Back to the queue", "review")),
      ],
    };
  }
  const entry = found.verification;
  const { references } = await ask("GET", `${signerPath(entry.signer)}/references?pictures=true`);

  const decide = (body, done) =>
    action(async () => {
      try {
        const { not_learned: cause } = await ask("POST", `${path}/decision`, { body });
        say(`Case ${id} is closed as ${done}.${cause ? ` It was not learned: ${cause}.` : ""}`);
      } catch (error) {
        if (error.status !== 409) throw error;
        say(`Case ${id} was decided already, and that decision stands.`);
      }
      await goOn();
    });
  const keyed = (key, label, onclick) =>
    button([label, el("kbd", { ariaHidden: true }, key.toUpperCase())], onclick, {
      ariaKeyShortcuts: key,
    });
  const decisions = {
    g: keyed("g", "Genuine", decide({ genuine: true }, "genuine")),
    l: keyed("l", "Genuine, and learn it", decide({ genuine: true, learn: true }, "genuine")),
    f: keyed("f", "Forged", decide({ genuine: false }, "forged")),
  };
  const zoom = zoomable();
  const others = {
    n: keyed("n", "Skip", action(goOn)),
    "+": keyed("+", "Zoom in", zoom.closer),
    "-": keyed("-", "Zoom out", zoom.further),
  };

  // A decision cannot be undone, so its key only chooses it.
  function onKey({ key }) {
    const pressed = key === "=" ? "+" : key.toLowerCase();
    others[pressed]?.click();
    if (!decisions[pressed]) return;
    decisions[pressed].focus({ focusVisible: true });
    say(`Press Enter to confirm: ${decisions[pressed].firstChild.textContent}.`);
  }

  const specimen = ({ name, note, picture }) =>
    el(
      "figure",
      {},
      zoom.frame(picture, name),
      el("figcaption", {}, `${name} `, el("small", {}, note)),
    );
  const questioned = card(
    el("h2", {}, "Questioned signature"),
    zoom.frame(found.picture, "Questioned signature"),
    row(Object.values(decisions)),
    row(Object.values(others)),
    hint(`${sentence(entry.reason)} Score ${entry.score.toFixed(2)}, ${moment(entry.time)}.`),
  );
  questioned.classList.add("stays");
  const held = card(
    el("h2", {}, "References"),
    el("div", { className: "frames" }, references.map(referenceItem).map(specimen)),
  );
  const heading = el(
    "h1",
    {},
    `Case ${id}: `,
    link(entry.signer, "signers", entry.signer),
    entry.document && `, ${entry.document}`,
  );
  return { nodes: [heading, columns(questioned, held)], onKey };
}
