// A project's instances and quota or, with `name` in the address, one instance and why it is where it is.

import { call, hasStatus, list } from "../api.js";
import { h, patch } from "../dom.js";
import { explain } from "../explanation.js";
import { bytes, capitalized, counted, number } from "../format.js";
import { linkTo } from "../route.js";
import { badge, card, empty, gauge, heading, named, pager, projectPicker, sledLink, stateBadge, table } from "../widgets.js";

/** @import {Instance, Project, Session, View} from "../types.js" */

const limits = /** @type {const} */ ([
  ["instances", "Instances", number], ["threads", "Threads", number], ["memory", "Memory", bytes], ["accelerators", "Accelerators", number],
]);

/** @param {Session} session @returns {View} */
export function instancesView(session) {
  const picker = projectPicker(session, false);
  const shown = pager(session, 100);
  const content = h("div", { class: "stack" });

  /** @param {string} project @param {AbortSignal} signal */
  async function all(project, signal) {
    const [{ items, more }, settings] = await Promise.all([
      list("instances", { project }, shown.most, signal),
      call(`projects/${encodeURIComponent(project)}`, {}, signal),
    ]);
    return [
      quota(settings),
      card(`In project ${project}`, items.length > 0
        ? [instanceTable(session, items), shown.button(more)]
        : empty("No instances yet", "See ", h("a", { href: linkTo("fit", { project }) }, "whether one would fit"), ".")),
    ];
  }

  /** @param {string} project @param {string} name @param {AbortSignal} signal */
  async function one(project, name, signal) {
    const path = `instances/${encodeURIComponent(name)}`;
    const back = h("p", {}, h("a", { href: linkTo("instances", { project }) }, `All instances in project ${project}`));
    try {
      const instance = await call(path, { project }, signal);
      const { detail, refusal } = await call(`${path}/placement`, { project }, signal);
      return [
        back,
        card(name, instanceTable(session, [instance])),
        card("Placement", h("p", {}, detail), refusal && explain(session, refusal)),
      ];
    } catch (error) {
      if (hasStatus(error, 400, 404)) return [back, empty("There is no such instance", capitalized(error.message))];
      throw error;
    }
  }

  return {
    element: h("div", {}, heading("Instances", "Where each instance runs. Open one to see why.", picker.element), content),
    async load(params, signal) {
      const project = picker.follow(params);
      const name = params.get("name");
      patch(content, await (name ? one(project, name, signal) : all(project, signal)));
    },
  };
}

/** @param {Project} project */
function quota({ quota, usage }) {
  return usage && h("section", { class: "totals", "aria-label": "Quota" }, limits.map(([field, label, format]) => {
    const limit = quota?.[field];
    return limit !== undefined && gauge(`${label} quota`, usage[field] ?? 0, limit, format);
  }));
}

/** @param {Session} session @param {Instance[]} instances */
function instanceTable(session, instances) {
  return table("Instances", ["Name", "State", "Sled", "Size", "Groups"], instances.map((instance) => ({
    key: instance.name,
    cells: [
      named(h("a", { href: linkTo("instances", { project: instance.project, name: instance.name }) }, instance.name), instance.description),
      [stateBadge(instance.run_state), " ", instance.last_refusal && badge("last start refused", "warn")],
      [instance.sled && sledLink(session, instance.sled), instance.target && [" to ", sledLink(session, instance.target.sled)]],
      size(instance),
      [...instance.affinity_groups ?? [], ...instance.anti_affinity_groups ?? []].join(", "),
    ],
  })));
}

/** @param {Instance} instance */
function size({ ncpus, memory, reservation }) {
  if (!ncpus || !memory) return "a whole sled";
  const accelerators = reservation?.accelerators.reduce((sum, { share }) => sum + share, 0);
  return [counted(ncpus, "vCPU"), bytes(memory), accelerators && counted(accelerators, "accelerator")].filter(Boolean).join(", ");
}
