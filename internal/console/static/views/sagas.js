// The starts, stops and migrations under way, and those that were lately undone.

import { list } from "../api.js";
import { h, patch } from "../dom.js";
import { capitalized, counted, words } from "../format.js";
import { badge, card, empty, heading, named, pager, projectPicker, stateBadge, table, when } from "../widgets.js";

/** @import {Saga, Session, View} from "../types.js" */

const recentlyUnwound = 10;

/** @param {Session} session @returns {View} */
export function sagasView(session) {
  const picker = projectPicker(session, true);
  const shown = pager(session, 100);
  const content = h("div", { class: "stack" });
  return {
    element: h("div", {}, heading("Sagas", "Starts, stops and migrations, step by step.", picker.element), content),
    async load(params, signal) {
      const project = picker.follow(params);
      // Stuck sagas are the oldest, so they are asked for apart lest they fall off the end.
      const [unwound, ...inFlight] = await Promise.all([
        list("sagas", { project, state: "unwound" }, recentlyUnwound, signal),
        ...[{ stuck: true }, { state: "unwinding" }, { state: "running" }]
          .map((filter) => list("sagas", { project, ...filter }, shown.most, signal)),
      ]);
      const sagas = [...new Map(inFlight.flatMap(({ items }) => items).map((saga) => [saga.id, saga])).values()];
      patch(content,
        card("In flight", sagas.length > 0
          ? [sagaTable("Sagas in flight", sagas), shown.button(inFlight.some(({ more }) => more))]
          : empty("Nothing is in flight", "Most sagas finish in moments. Those that take longer appear here.")),
        unwound.items.length > 0 && card("Recently unwound", sagaTable("Unwound sagas", unwound.items)));
    },
  };
}

/** @param {string} label @param {Saga[]} sagas */
function sagaTable(label, sagas) {
  return table(label, ["Instance", "Kind", "State", "Steps", "Began"], sagas.map((saga) => ({
    key: saga.id,
    cells: [
      named(saga.instance, saga.project),
      saga.kind,
      [saga.state === "running" ? badge("running", "busy") : stateBadge(saga.state), " ", saga.stuck && stateBadge("stuck")],
      steps(saga),
      when(saga.created_at),
    ],
  })));
}

/** @param {Saga} saga */
function steps({ id, steps, error }) {
  return [
    h("ol", { class: "steps" }, steps.map(({ name, state }) =>
      h("li", { "data-step": state, title: state }, words(name), h("span", { class: "unseen" }, `: ${state}`)))),
    error && h("div", { class: "note" }, capitalized(error.detail)),
    steps.map(({ name, attempts, last_error: why }) =>
      why && h("div", { class: "note" }, `${capitalized(words(name))} failed ${counted(attempts ?? 1, "time")}: ${why}`)),
    h("div", { class: "muted note" }, `Saga ${id}`),
  ];
}
