// Calls /v1 with the user's token, which lives in sessionStorage and travels only in a header.

/** @import {Cause} from "./types.js" */
/** @typedef {Record<string, string | number | boolean | null | undefined>} Query */

const tokenKey = "sledsched.token";
const timeoutMs = 60_000;
const maxPage = 1000;

export const token = {
  get: () => sessionStorage.getItem(tokenKey),
  /** @param {string} secret */
  set: (secret) => sessionStorage.setItem(tokenKey, secret),
  forget: () => sessionStorage.removeItem(tokenKey),
};

/** An answer that is not a success. */
export class ApiError extends Error {
  /** @param {number} status @param {Cause | null} problem Null if a proxy answered in the scheduler's place. */
  constructor(status, problem) {
    super(problem?.detail ?? `the server answered with status ${status}`);
    this.status = status;
    this.problem = problem;
  }
}

/** @param {unknown} error @param {...number} statuses @returns {error is ApiError} */
export const hasStatus = (error, ...statuses) => error instanceof ApiError && statuses.includes(error.status);

/** Leaves out what is empty. @param {Query} query */
export const queryOf = (query) =>
  new URLSearchParams(Object.entries(query).filter(([, value]) => value).map(([name, value]) => [name, String(value)]));

/**
 * Sends a GET or, with a body, a POST.
 * @param {string} path Below /v1.
 * @param {Query} query
 * @param {AbortSignal} signal
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export async function call(path, query, signal, body) {
  const headers = new Headers({ Accept: "application/json" });
  if (token.get()) headers.set("Authorization", `Bearer ${token.get()}`);
  if (body) headers.set("Content-Type", "application/json");
  // The address is relative, so that the console also works under a proxy's prefix.
  const response = await fetch(`v1/${path}?${queryOf(query)}`, {
    method: body ? "POST" : "GET",
    body: body && JSON.stringify(body),
    headers,
    cache: "no-store",
    signal: AbortSignal.any([signal, AbortSignal.timeout(timeoutMs)]),
  }).catch((cause) => {
    throw new Error("the scheduler does not answer", { cause });
  });
  const reply = await (response.ok ? response.json() : response.json().catch(() => null));
  signal.throwIfAborted();
  if (!response.ok) throw new ApiError(response.status, reply);
  return reply;
}

/**
 * Reads a list, page by page, up to a number of items.
 * @param {string} path @param {Query} query @param {number} most @param {AbortSignal} signal
 * @returns {Promise<{items: any[], more: boolean}>}
 */
export async function list(path, query, most, signal) {
  const items = [];
  let next = null;
  do {
    const page = await call(path, { ...query, limit: Math.min(most - items.length, maxPage), page_token: next }, signal);
    items.push(...page.items);
    next = page.next_page;
  } while (next && items.length < most);
  return { items, more: Boolean(next) };
}
