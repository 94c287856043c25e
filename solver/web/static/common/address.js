// The part of the address after #, which is how reload and Back keep the place.

const RETRY_MS = 2000;
let retry = 0;

export function readAddress() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/**
 * @param {Record<string, string>} fields Empty ones are left out.
 * @param {boolean} isNew Whether Back should lead to the present address.
 */
export function writeAddress(fields, isNew = false) {
  const hash = `#${new URLSearchParams(Object.entries(fields).filter(([, value]) => value))}`;
  clearTimeout(retry);
  if (hash === location.hash) return;
  try {
    history[isNew ? "pushState" : "replaceState"](null, "", hash);
  } catch {
    retry = setTimeout(writeAddress, RETRY_MS, fields, isNew); // Safari limits how often.
  }
}
