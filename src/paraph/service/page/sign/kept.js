// The signatures given so far. The tab keeps them over a reload, as phones reload without asking.

export function keptSignatures(token) {
  const kept = {
    all: [],
    set(signatures) {
      kept.all = signatures;
      withStorage((storage) => {
        if (signatures.length) storage.setItem(token, JSON.stringify(signatures));
        else storage.removeItem(token);
      });
    },
  };
  withStorage((storage) => (kept.all = JSON.parse(storage.getItem(token) ?? "[]")));
  return kept;
}

function withStorage(use) {
  try {
    use(sessionStorage);
  } catch {
    // A frame in another site's page may have no storage. Signing works without it.
  }
}
