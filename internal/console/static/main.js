// The shell: picks the view for the address, keeps it fresh, and reports what goes wrong.

import { ApiError, hasStatus, token } from "./api.js";
import { h, patch } from "./dom.js";
import { capitalized } from "./format.js";
import { currentRoute, linkTo } from "./route.js";
import { openSession, signInForm } from "./session.js";
import { installThemeSwitch } from "./theme.js";
import { fitView } from "./views/fit.js";
import { fleetView } from "./views/fleet.js";
import { groupsView } from "./views/groups.js";
import { instancesView } from "./views/instances.js";
import { refusalsView } from "./views/refusals.js";
import { sagasView } from "./views/sagas.js";
import { empty } from "./widgets.js";

/** @import {Session, View} from "./types.js" */

const refreshMs = 5000;
// A slow answer is asked for less often, so that open consoles add little to a server's load.
const restPerWork = 10;
const maxRefreshMs = 60_000;

const pages = [
  { name: "fleet", title: "Fleet", create: fleetView, operatorsOnly: true },
  { name: "instances", title: "Instances", create: instancesView },
  { name: "groups", title: "Groups", create: groupsView },
  { name: "refusals", title: "Refusals", create: refusalsView },
  { name: "sagas", title: "Sagas", create: sagasView },
  { name: "fit", title: "Would it fit?", create: fitView, still: true },
];

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const main = byId("main");

/** @type {Session | null} */
let session = null;
/** @type {{name: string, view: View, live: boolean} | null} */
let shown = null;
let loading = new AbortController();
let timer = 0;
let paused = false;

/** Loads the view for the address, in place of any load under way. @param {boolean} navigated */
async function load(navigated) {
  clearTimeout(timer);
  loading.abort();
  const { signal } = (loading = new AbortController());
  const began = performance.now();
  main.ariaBusy = String(navigated);
  try {
    session ??= await openSession(refresh, signal);
    await show(session).load(currentRoute().params, signal, navigated);
    if (signal.aborted) return;
    patch(byId("trouble"));
    patch(byId("updated"), shown?.live && `Updated ${new Date().toLocaleTimeString([], { hourCycle: "h23" })}`);
  } catch (error) {
    if (signal.aborted) return;
    if (hasStatus(error, 401) || (!session && hasStatus(error, 403))) {
      askForToken(token.get() ? `That token was not accepted: ${/** @type {Error} */ (error).message}.` : "");
      return;
    }
    report(/** @type {Error} */ (error));
  }
  main.ariaBusy = "false";
  const rest = Math.min(Math.max(refreshMs, restPerWork * (performance.now() - began)), maxRefreshMs);
  timer = setTimeout(refreshIfWatched, rest);
}

function refresh() {
  load(false);
}

function refreshIfWatched() {
  const signingIn = main.querySelector(".sign-in");
  if (!paused && !document.hidden && !signingIn && shown?.live !== false) refresh();
}

/** Puts the address's view on the page, unless it is there already. @param {Session} session */
function show(session) {
  const allowed = pages.filter((page) => session.operator || !page.operatorsOnly);
  if (!currentRoute().name) history.replaceState(null, "", linkTo(allowed[0].name));
  const { name, params } = currentRoute();
  const page = allowed.find((page) => page.name === name);
  patch(byId("nav"), allowed.map((each) => h("a", {
    href: linkTo(each.name, { project: params.get("project") }), "aria-current": each === page && "page",
  }, each.title)));
  if (shown?.name === name) return shown.view;

  const focusWouldBeLost = main.contains(document.activeElement);
  shown = { name, view: page ? page.create(session) : deadEnd(name), live: Boolean(page && !page.still) };
  document.title = `${page?.title ?? "Not here"} · sledsched`;
  byId("pause").hidden = !shown.live;
  byId("sign-out").hidden = !token.get();
  clearStatus();
  main.replaceChildren(shown.view.element);
  scrollTo(0, 0);
  if (focusWouldBeLost) main.focus({ preventScroll: true });
  return shown.view;
}

/** @param {string} name @returns {View} */
function deadEnd(name) {
  const element = pages.some((page) => page.name === name)
    ? empty("This view is for operators", "It needs an admin or viewer token. Yours is for one project.")
    : empty("There is no such view", "Choose one from the bar above.");
  return { element, load: async () => {} };
}

function clearStatus() {
  patch(byId("trouble"));
  patch(byId("updated"));
}

/** @param {Error} error */
function report(error) {
  // The request's id changes with each try, and would have a screen reader repeat the alert, so it is a tooltip.
  const request = error instanceof ApiError && error.problem?.request_id;
  patch(byId("trouble"), h("p", { title: request && `Request ${request}` },
    h("b", {}, `${capitalized(error.message)}.`),
    byId("updated").textContent && " What is shown may be out of date.",
    h("button", { type: "button", onclick: refresh }, "Try again")));
}

/** @param {string} complaint */
function askForToken(complaint) {
  token.forget();
  session = shown = null;
  clearStatus();
  patch(byId("nav"));
  byId("pause").hidden = byId("sign-out").hidden = true;
  document.title = "Sign in · sledsched";
  main.ariaBusy = "false";
  main.replaceChildren(signInForm(complaint, () => load(true)));
  main.querySelector("input")?.focus();
}

byId("skip").addEventListener("click", () => main.focus());
byId("pause").addEventListener("click", () => {
  paused = !paused;
  byId("pause").textContent = paused ? "Resume" : "Pause";
  refreshIfWatched();
});
byId("sign-out").addEventListener("click", () => {
  token.forget();
  location.reload();
});
addEventListener("keydown", (event) => shown?.view.onkeydown?.(event));
addEventListener("hashchange", () => load(true));
document.addEventListener("visibilitychange", refreshIfWatched);
installThemeSwitch(byId("theme"));
load(true);
