// Talks to `solver board`, which alone knows the rules.

/** @import {Source} from "../common/types.js" */

/** The server refused a person's input, or could not do a job. The message is for them. */
export class Refusal extends Error {}
export class ServerGone extends Error {}

/** Names this page to the server, which keeps an engine for it. */
const PAGE = crypto.randomUUID();

export const connection = {
  /** @type {(isGone: boolean) => void} */
  onChange: () => {},
  isGone: false,
  /** How many calls that should outlive the page are under way, and too large to do so. */
  atRisk: 0,
};

const PING_MS = 2000;
const MAX_KEEPALIVE_BYTES = 30_000;

/** @param {boolean} isGone */
function report(isGone) {
  if (isGone === connection.isGone) return;
  connection.isGone = isGone;
  connection.onChange(isGone);
}

/**
 * @template T
 * @param {Promise<T>} transfer
 * @param {AbortSignal | null} [signal]
 */
async function overNetwork(transfer, signal) {
  try {
    return await transfer;
  } catch (error) {
    if (signal?.aborted) throw error;
    report(true);
    throw new ServerGone();
  }
}

/** @param {string} path @param {RequestInit} request */
async function post(path, request) {
  const sent = fetch(`api/${path}`, { method: "POST", ...request });
  const response = await overNetwork(sent, request.signal);
  report(response.status === 403); // Another run has the port now.
  if (response.status === 403) throw new ServerGone();
  if (!response.ok) throw new Refusal(await response.text());
  return response;
}

/** @param {Response} response */
async function value(response) {
  const answer = await overNetwork(response.json());
  if (answer.error) throw new Refusal(answer.error);
  return answer.value;
}

/**
 * @param {string} name
 * @param {object} asked
 * @param {boolean} outlivesPage Whether to finish it even if the page closes, where browsers can.
 */
export async function call(name, asked = {}, outlivesPage = false) {
  const body = JSON.stringify(asked);
  const keepalive = outlivesPage && new TextEncoder().encode(body).length < MAX_KEEPALIVE_BYTES;
  const isAtRisk = outlivesPage && !keepalive;
  if (isAtRisk) connection.atRisk += 1;
  try {
    return await value(await post(name, { body, keepalive }));
  } finally {
    if (isAtRisk) connection.atRisk -= 1;
  }
}

/** @param {Blob} file @param {Record<string, string>} query */
export async function read(file, query) {
  return value(await post(`read?${new URLSearchParams(query)}`, { body: file }));
}

/**
 * Runs a job until it ends or `signal` aborts. After that, nothing more is heard of it.
 * @param {string} name @param {object} asked @param {AbortSignal} signal
 * @param {(message: any) => void} onMessage
 * @returns {Promise<any>} The last message, or nothing if it was aborted.
 */
export async function job(name, asked, signal, onMessage = () => {}) {
  let last;
  let text = "";
  try {
    const { body } = await post(name, { body: JSON.stringify({ ...asked, page: PAGE }), signal });
    const reader = /** @type {ReadableStream} */ (body).getReader();
    const decoder = new TextDecoder();
    for (;;) {
      const chunk = await overNetwork(reader.read(), signal);
      signal.throwIfAborted();
      if (chunk.done) return last;
      const lines = (text + decoder.decode(chunk.value, { stream: true })).split("\n");
      text = lines.pop() ?? "";
      if (!lines.length) continue;
      last = JSON.parse(lines[lines.length - 1]); // Each replaces those before it.
      if (last.error) throw new Refusal(last.error);
      onMessage(last);
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}

/** @type {Source} */
export const source = {
  rules: (game) => call("rules", { game }),
  view: (place, draft) => call("view", { place, draft }),
};

/** @param {() => unknown} ping Asks the server something, which fails if it has gone. */
export function watchConnection(ping) {
  setInterval(() => document.hidden || ping(), PING_MS);
  addEventListener("pagehide", () => {
    if (!connection.isGone) navigator.sendBeacon("api/leave", JSON.stringify({ id: PAGE }));
  });
}
