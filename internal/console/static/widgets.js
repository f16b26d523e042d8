// The small pieces that views share.

import { h, patch } from "./dom.js";
import { ago, percent, words } from "./format.js";
import { linkTo, navigate } from "./route.js";

/** @import {Child} from "./dom.js" */
/** @import {Session} from "./types.js" */

/** @param {string} title @param {string} lead @param {...Child} controls */
export const heading = (title, lead, ...controls) =>
  h("div", { class: "heading" }, h("div", {}, h("h1", {}, title), h("p", { class: "muted" }, lead)), controls);

/** @param {string} title @param {...Child} content */
export const card = (title, ...content) => h("section", { class: "card", "data-key": title }, h("h2", {}, title), content);

/** @param {string} title @param {...Child} advice */
export const empty = (title, ...advice) => h("div", { class: "empty" }, h("strong", {}, title), h("p", {}, advice));

/** @param {string} text @param {"good" | "busy" | "warn" | "bad" | "plain"} tone */
export const badge = (text, tone = "plain") => h("span", { class: `badge ${tone}` }, text);

/** @type {Record<string, "good" | "busy" | "warn" | "bad">} */
const tones = {
  running: "good", healthy: "good", in_service: "good", done: "good",
  starting: "busy", stopping: "busy", migrating: "busy",
  cordoned: "warn", unwinding: "warn", unwound: "warn",
  failed: "bad", unreachable: "bad", over_capacity: "bad", stuck: "bad",
};

/** @param {string} state Of an instance, a sled or a saga. */
export const stateBadge = (state) => badge(words(state), tones[state]);

/** @param {string} label @param {number} part From 0 to 1. */
export const meter = (label, part) => h("meter", { value: part || 0, "aria-label": label });

/**
 * A figure for how much of something is taken.
 * @param {string} label @param {number} used @param {number} total @param {(amount: number) => string} format
 * @param {...Child} notes
 */
export function gauge(label, used, total, format, ...notes) {
  return h("div", { class: "gauge" },
    h("div", { class: "split" }, h("span", { class: "label" }, label), h("b", {}, total ? percent(used / total) : "none")),
    meter(label, total && used / total),
    h("p", {}, `${format(used)} of ${format(total)}`),
    notes.map((note) => h("p", { class: "muted" }, note)));
}

/** @param {string} label @param {string[]} columns @param {{key: string, cells: Child[]}[]} rows */
export function table(label, columns, rows) {
  return h("div", { class: "scroller" }, h("table", { "aria-label": label },
    h("thead", {}, h("tr", {}, columns.map((column) => h("th", { scope: "col" }, column)))),
    h("tbody", {}, rows.map(({ key, cells }) => h("tr", { "data-key": key }, cells.map((cell) => h("td", {}, cell)))))));
}

/** @param {Child} name @param {string} [note] */
export const named = (name, note) => [h("b", {}, name), note && h("div", { class: "muted note" }, note)];

/** @param {string} time */
export const when = (time) => h("time", { class: "muted", datetime: time, title: new Date(time).toLocaleString() }, ago(time));

/** A link for those who may see sleds, and a plain name for others. @param {Session} session @param {string} sled */
export const sledLink = (session, sled) => (session.operator ? h("a", { href: linkTo("fleet", { sled }) }, sled) : sled);

/** @param {string} label @param {HTMLElement} control */
export const field = (label, control) => h("label", { class: "field" }, h("span", {}, label), control);

/**
 * Chooses the `project` in the address.
 * @param {Session} session
 * @param {boolean} spanning Whether the view can show all projects at once.
 */
export function projectPicker(session, spanning) {
  const select = h("select", { name: "project", onchange: () => navigate({ project: select.value }) });
  const element = field("Project", select);
  element.hidden = !session.operator;
  return {
    element,
    /** Shows the address's project, and returns it. @param {URLSearchParams} params */
    follow(params) {
      const project = params.get("project") || (spanning ? "" : session.home);
      const names = new Set([...(spanning ? [""] : []), ...session.projects, project]);
      patch(select, [...names].map((name) => h("option", { value: name }, name || "All projects")));
      if (select.value !== project) select.value = project;
      return project;
    },
  };
}

/** Tracks how much of a long list is shown. @param {Session} session @param {number} step */
export function pager(session, step) {
  const grow = () => {
    state.most += step;
    session.refresh();
  };
  const state = {
    most: step,
    /** @param {boolean} more */
    button: (more) => more && h("button", { type: "button", class: "more", "data-key": "more", onclick: grow }, "Show more"),
  };
  return state;
}
