// Finds out what the user's token may see, and asks for one when the API does.

import { call, hasStatus, list, token } from "./api.js";
import { h } from "./dom.js";
import { field } from "./widgets.js";

/** @import {Session} from "./types.js" */

const maxProjects = 5000;

/** @param {() => void} refresh @param {AbortSignal} signal @returns {Promise<Session>} */
export async function openSession(refresh, signal) {
  const projects = (await list("projects", {}, maxProjects, signal)).items.map(({ name }) => name);
  // The API alone decides what a role may do, so ask it.
  const operator = await call("sleds", { limit: 1 }, signal).then(() => true, (error) => {
    if (hasStatus(error, 403)) return false;
    throw error;
  });
  return { operator, projects, home: operator ? "default" : projects[0], refresh };
}

/** @param {string} complaint Why the last token did not do, if there was one. @param {() => void} signedIn */
export function signInForm(complaint, signedIn) {
  const input = h("input", {
    type: "password", name: "token", required: true, autocomplete: "off", maxlength: 4096,
    pattern: "\\s*[ -~]*[!-~]\\s*", title: "A token has only ASCII letters, digits and punctuation.",
  });
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    token.set(input.value.trim());
    signedIn();
  };
  return h("form", { class: "card sign-in", onsubmit },
    h("h1", {}, "Sign in"),
    h("p", { class: "muted" }, "Use an admin, viewer or project token. It is kept only in this tab."),
    field("API token", input),
    complaint && h("p", { class: "complaint", role: "alert" }, complaint),
    h("button", { class: "primary" }, "Sign in"));
}
