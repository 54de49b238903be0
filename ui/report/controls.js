// Zooms and moves the timeline by pointer, keys and buttons. It follows readout.js in one script.

function setView(from, to) {
  const length = Math.min(Math.max(to - from, CLOSEST), data.length - data.start);
  view.from = clamp((from + to - length) / 2, data.start, data.length - length);
  view.to = view.from + length;
  draw();
}

const viewState = () => ({ from: view.from, to: view.to, pinned: view.pinned });

// show adds the new view to the browser's history, so that Back undoes it.
function show(from, to, pinned = view.pinned) {
  const before = viewState();
  view.pinned = pinned;
  setView(from, to);
  if (view.from === before.from && view.to === before.to) return;
  history.replaceState(before, "");
  history.pushState(viewState(), "");
}

addEventListener("popstate", ({ state }) => {
  if (!state) return;
  view.pinned = state.pinned;
  setView(state.from, state.to);
});

// A hand moves a little after a click. Until it has clearly moved on, the readout stays with what was clicked.
const SLIGHT_MOVE = 16;
let lastClick = null;
addEventListener("pointerup", (event) => lastClick = event);
function isHeld(event) {
  const hasMovedOn = lastClick && Math.hypot(event.clientX - lastClick.clientX, event.clientY - lastClick.clientY) > SLIGHT_MOVE;
  if (hasMovedOn) lastClick = null;
  return lastClick !== null && dragFrom === null && isInView(view.pinned);
}

function pointerTime(event) {
  const box = chart.getBoundingClientRect();
  return timeAt(clamp((event.clientX - box.left) * (view.width + VALUES_WIDTH) / box.width, view.left, view.width));
}

let dragFrom = null;
chart.addEventListener("pointerdown", (event) => {
  if (event.button !== 0) return;
  dragFrom = pointerTime(event);
  chart.setPointerCapture(event.pointerId);
});
chart.addEventListener("pointermove", (event) => {
  if (isHeld(event)) return;
  const t = pointerTime(event);
  readOut(t);
  if (dragFrom !== null) band("soft accent", Math.min(dragFrom, t), Math.max(dragFrom, t), TOP, view.height - TOP, overlay);
});
chart.addEventListener("pointerup", (event) => {
  const from = dragFrom, t = pointerTime(event);
  dragFrom = null;
  if (from === null) return;
  if (Math.abs(x(t) - x(from)) > 4) show(Math.min(from, t), Math.max(from, t));
  else readOut(view.pinned = t);
});
chart.addEventListener("pointercancel", () => dragFrom = null);
chart.addEventListener("pointerleave", () => readOut(view.pinned));
chart.addEventListener("dblclick", () => show(data.start, data.length));

// focus is the chosen time while it is in view, and else the middle.
const focus = () => isInView(view.pinned) ? view.pinned : (view.from + view.to) / 2;
const zoom = (by) => show(focus() - by * (view.to - view.from) / 2, focus() + by * (view.to - view.from) / 2);
const pan = (by) => setView(view.from + by * (view.to - view.from), view.to + by * (view.to - view.from));

function step(by) {
  view.pinned = clamp(focus() + by * (view.to - view.from) / 100, data.start, data.length);
  if (view.pinned < view.from || view.pinned > view.to) pan(Math.sign(by) / 2);
  else readOut(view.pinned);
}

const keys = { ArrowLeft: () => step(-1), ArrowRight: () => step(1), "+": () => zoom(0.5), "=": () => zoom(0.5), "-": () => zoom(2) };
chart.addEventListener("keydown", (event) => {
  if (!Object.hasOwn(keys, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  keys[event.key]();
});
for (const [id, move, by] of [["earlier", pan, -0.5], ["later", pan, 0.5], ["closer", zoom, 0.5], ["wider", zoom, 2]]) {
  byId(id).addEventListener("click", () => move(by));
}
byId("lanes").hidden = shownLanes().length === data.lanes.length;
byId("lanes").addEventListener("click", () => {
  byId("lanes").setAttribute("aria-pressed", view.allLanes = !view.allLanes);
  draw();
});
byId("whole").addEventListener("click", () => show(data.start, data.length));

picture.replaceWith(chart);
byId("controls").hidden = false;
addEventListener("resize", () => {
  byId("here").style.minHeight = "";
  draw();
});
draw();
