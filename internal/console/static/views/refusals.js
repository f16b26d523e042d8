// Recent refusals, each with its explanation.

import { list } from "../api.js";
import { h, patch } from "../dom.js";
import { explain } from "../explanation.js";
import { capitalized, words } from "../format.js";
import { badge, empty, heading, pager, projectPicker, when } from "../widgets.js";

/** @import {RefusalEvent, Session, View} from "../types.js" */

/** @param {Session} session @returns {View} */
export function refusalsView(session) {
  const picker = projectPicker(session, true);
  const shown = pager(session, 50);
  const content = h("div", { class: "stack" });
  return {
    element: h("div", {}, heading("Refusals", "Starts that could not be placed, newest first.", picker.element), content),
    async load(params, signal) {
      const query = { type: "instance.refused", newest_first: true, project: picker.follow(params) };
      const { items, more } = await list("events", query, shown.most, signal);
      // Opening a later arrival would push away what the user is reading.
      const firstLook = !content.querySelector("details");
      patch(content,
        items.map((event, i) => refusal(session, event, firstLook && i === 0)),
        items.length === 0 && empty("No recent refusals", "When a start cannot be placed, the reasons appear here."),
        shown.button(more));
    },
  };
}

/** @param {Session} session @param {RefusalEvent} event @param {boolean} open */
function refusal(session, { id, time, actor, project, name, error }, open) {
  return h("details", { class: "card refusal", "data-key": id, open },
    h("summary", {},
      h("b", {}, name), badge(words(error.code), error.retryable ? "warn" : "bad"),
      h("span", { class: "muted" }, `in ${project}, asked by ${actor}`), when(time),
      h("span", { class: "detail" }, capitalized(error.detail))),
    explain(session, error));
}
