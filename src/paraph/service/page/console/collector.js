// Collects new references from the pad and from files. Each is checked when it is given.

import { newRetryKey } from "../common/api.js";
import { button, el } from "../common/dom.js";
import { action } from "../common/notice.js";
import { signingBox } from "../common/signing-box.js";
import { specimens, withNames } from "../common/specimens.js";
import { ask } from "./session.js";
import { asFile, card, dropZone, form } from "./widgets.js";

// `save` gets the options of the request, and gives what to do once the items are safely stored.
export function collector(save) {
  const [heading, list] = [
    el("h2"),
    el("ul", { className: "specimens", ariaLabel: "Not saved yet" }),
  ];
  const saving = button("", action(send), { className: "primary" });
  let [items, retryKey, drawn] = [[], null, 0];

  function hold(changed) {
    [items, retryKey] = [changed, newRetryKey()];
    list.replaceChildren(
      ...specimens(items, (item) => hold(items.filter((each) => each !== item))),
    );
    saving.hidden = !items.length;
    saving.textContent = `Save ${items.length} ${items.length > 1 ? "signatures" : "signature"}`;
  }

  async function named(files, request) {
    try {
      return await request(form("references", files));
    } catch (error) {
      error.message = withNames(
        error.message,
        files.map((file) => file.name),
      );
      throw error;
    }
  }

  async function add(file) {
    const files = [...items.map((item) => item.file), file];
    const { picture } = await named(files, (body) => ask("POST", "checks", { body }));
    hold([...items, { file, picture, name: file.name }]);
  }

  async function send() {
    const then = await named(
      items.map((item) => item.file),
      (body) => save({ body, retryKey }),
    );
    hold([]);
    await then();
  }

  const box = signingBox("Next", async (signature) => {
    await add(asFile(signature, `Signature ${drawn + 1}`)).catch((error) => {
      if (error.status === 422) error.message += ". Press Clear and sign again";
      throw error;
    });
    drawn++;
  });
  const onFiles = action(async (files) => {
    const faults = [];
    for (const file of files) await add(file).catch((error) => faults.push(error.message));
    if (faults.length) throw new Error(`left out ${faults.slice(0, 3).join("; ")}`);
  });
  hold([]);
  return {
    node: card(
      heading,
      box.pad,
      box.buttons,
      dropZone("Or drop or choose files: scans or pen data", onFiles),
      list,
      saving,
    ),
    setTask: (task) => (heading.textContent = task),
    hasWork: () => items.length > 0 || box.pad.signature !== null,
    onFiles,
  };
}
