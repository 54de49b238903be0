// Draws the timeline from the data of timeline_data.go, in place of the page's fixed picture.
// Text only ever goes in through textContent. Times are seconds.
"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const TOP = 20, FRAMES_HEIGHT = 170, RATE_HEIGHT = 110, LANE_HEIGHT = 34, VALUES_WIDTH = 68, CLOSEST = 0.05;
const PLOTS_HEIGHT = TOP + FRAMES_HEIGHT + RATE_HEIGHT + 66; // down to the times
const LEFT_OUT = 6; // the shade of a frame that is not play

// decodeFrames undoes addFrame. An entry is one frame, or the worst of a group.
function decodeFrames(codes) {
  const TICK = 1e-5, SHADES = 8, JUMP = -1, GROUP = -2, size = codes.length;
  const out = {
    from: new Float64Array(size), to: new Float64Array(size), ms: new Float32Array(size), shade: new Uint8Array(size),
    groups: new Map(), length: 0, worst: 60, widest: 0,
  };
  for (let i = 0, at = 0; i < size; i++) {
    const n = out.length++;
    let span = null;
    if (codes[i] === JUMP) {
      at = codes[i + 1];
      i += 2;
    } else if (codes[i] === GROUP) {
      [at, span] = [codes[i + 1], codes[i + 2]];
      out.groups.set(n, codes[i + 3]);
      i += 4;
    }
    const ticks = Math.floor(codes[i] / SHADES);
    out.from[n] = at * TICK;
    at += span ?? ticks;
    out.to[n] = at * TICK;
    out.ms[n] = ticks * TICK * 1000;
    out.shade[n] = codes[i] % SHADES;
    if (out.shade[n] !== LEFT_OUT) out.worst = Math.max(out.worst, out.ms[n]);
    out.widest = Math.max(out.widest, out.to[n] - out.from[n]);
  }
  return out;
}

const frames = decodeFrames(data.frames ?? []);
const view = { from: data.start, to: data.length, left: 0, width: 0, height: 0, pinned: null, allLanes: false };
const x = (t) => view.left + (view.width - view.left) * (t - view.from) / (view.to - view.from);
const timeAt = (px) => view.from + (view.to - view.from) * (px - view.left) / (view.width - view.left);
const clamp = (v, low, high) => Math.min(Math.max(v, low), high);
const isInView = (t) => t !== null && t >= view.from && t <= view.to;
const inView = (events) => (events ?? []).filter((n) => n.to >= view.from && n.from <= view.to);

// firstIndex is the first i under n for which a rising test holds.
function firstIndex(n, test) {
  let low = 0;
  while (low < n) {
    const middle = (low + n) >> 1;
    if (test(middle)) n = middle;
    else low = middle + 1;
  }
  return low;
}

// isWorse compares a frame with another, or with -1 for none. A frame that is not play never hides one that is.
function isWorse(i, than) {
  if (than < 0) return true;
  const isPlay = frames.shade[i] !== LEFT_OUT, otherIsPlay = frames.shade[than] !== LEFT_OUT;
  return isPlay === otherIsPlay ? frames.ms[i] > frames.ms[than] : isPlay;
}

function eachFrame(from, to, visit) {
  // Groups and single frames can overlap, so the list is in order only roughly.
  const first = firstIndex(frames.length, (i) => frames.from[i] >= from - frames.widest);
  for (let i = first; i < frames.length && frames.from[i] <= to + frames.widest; i++) {
    if (frames.to[i] > from && frames.from[i] <= to) visit(i);
  }
}

// meanOf is null where a lane has no value.
function meanOf({ steps }, from, to) {
  let sum = 0, seconds = 0;
  for (let i = 2 * Math.max(firstIndex(steps.length / 2, (j) => steps[2 * j] > from) - 1, 0); steps[i] < to; i += 2) {
    if (steps[i + 1] === null) continue;
    const length = Math.max(Math.min(steps[i + 2], to) - Math.max(steps[i], from), 0);
    sum += length * steps[i + 1];
    seconds += length;
  }
  return seconds > 0 ? sum / seconds : null;
}

function clock(t, decimals) {
  const scale = 10 ** decimals, all = Math.round(Math.max(t, 0) * scale) / scale, minutes = Math.floor(all / 60);
  const seconds = (all % 60).toFixed(decimals).padStart(decimals ? decimals + 3 : 2, "0");
  return `${minutes >= 60 ? Math.floor(minutes / 60) + ":" : ""}${String(minutes % 60).padStart(2, "0")}:${seconds}`;
}

const withUnit = (lane, v) => v === null ? "–" : v.toFixed(lane.decimals) + (/^[%/]/.test(lane.unit) ? "" : " ") + lane.unit;

// brief fits the end of a lane's scale beside it, though a game's own value may run into millions.
const compact = new Intl.NumberFormat("en", { notation: "compact" });
const brief = (v) => Math.abs(v) < 1e4 ? Math.round(v) : compact.format(v);

// Drawing.

function shape(parent, name, attributes, content) {
  const element = document.createElementNS(picture.namespaceURI, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  if (content !== undefined) element.textContent = content;
  parent?.append(element);
  return element;
}

const picture = document.querySelector("#timeline svg");
const chart = shape(null, "svg", { id: "chart", role: "img", tabindex: 0, "aria-label": picture.getAttribute("aria-label") });
const drawing = shape(chart, "g", {}), overlay = shape(chart, "g", {});
const path = (kind, d, parent = drawing) => shape(parent, "path", { class: kind, d });
const text = (px, y, content, anchor = "start", kind = "", parent = drawing) =>
  shape(parent, "text", { x: px, y, "text-anchor": anchor, class: kind }, content);
const rule = (y, kind = "rule") => path(kind, `M${view.left} ${y}H${view.width}`);
// On a narrow screen there is no room for titles beside the plots.
const title = (y, name) => text(view.left > 100 ? 0 : view.left + 4, y, name, "start", "over");

// band fills a stretch of time, and returns its left edge and width.
function band(kind, from, to, y, height, parent = drawing) {
  const left = clamp(x(from), view.left, view.width), width = Math.max(clamp(x(to), view.left, view.width) - left, 2);
  shape(parent, "rect", { class: kind, x: left, y, width, height });
  return [left, width];
}

// drawFrames has a log scale that fits the play. Where frames are narrower than a pixel, each pixel shows its worst, and the play's if it can.
function drawFrames(top, height) {
  const LOWEST = 3.5, bottom = top + height;
  const y = (ms) => bottom - height * Math.log(Math.max(ms, LOWEST * 1.05) / LOWEST) / Math.log(1.15 * frames.worst / LOWEST);
  let labelled = bottom;
  for (const ms of [8.3, 16.7, 33.3, 100, 300, 1000, 3000]) {
    if (y(ms) < top || labelled - y(ms) < 16) continue;
    labelled = y(ms);
    rule(labelled);
    text(view.left - 6, labelled + 4, ms, "end");
  }
  const paths = data.shades.map(() => ""), worst = new Int32Array(view.width + 1).fill(-1);
  const bar = (i, left, right) => paths[frames.shade[i]] += `M${left.toFixed(1)} ${bottom}V${Math.max(y(frames.ms[i]), top).toFixed(1)}H${right.toFixed(1)}V${bottom}`;
  eachFrame(view.from, view.to, (i) => {
    const left = Math.max(x(frames.from[i]), view.left), right = Math.min(x(frames.to[i]), view.width);
    if (right - left >= 4) return bar(i, left, frames.groups.has(i) ? right : right - 1);
    for (let px = Math.floor(left); px < right; px++) {
      if (isWorse(i, worst[px])) worst[px] = i;
    }
  });
  worst.forEach((i, px) => i >= 0 && bar(i, px, px + 1));
  paths.forEach((d, shade) => path(`frames band${shade}`, d).setAttribute("shape-rendering", "crispEdges"));
  for (const limit of data.limits) rule(y(limit.ms), `limit ${limit.class}`);
  title(top + 12, "Frame time (ms)");
}

function drawLane(lane, top, height) {
  const bottom = top + height, y = (v) => bottom - height * clamp((v - lane.low) / (lane.high - lane.low), 0, 1);
  let line = "", area = "", points = [];
  for (let px = view.left; px <= view.width; px++) {
    const v = px < view.width ? meanOf(lane, timeAt(px), timeAt(px + 1)) : null;
    if (v !== null) {
      points.push(`${px + 0.5} ${y(v).toFixed(1)}`);
    } else if (points.length) {
      line += `M${points.join("L")}`;
      area += `M${px - points.length} ${bottom}L${points.join("L")}V${bottom}`;
      points = [];
    }
  }
  rule(bottom);
  if (lane.target) {
    rule(y(lane.target), "limit quiet");
    for (const v of [lane.low, (lane.low + lane.high) / 2, lane.high]) text(view.left - 6, y(v) + 4, v, "end");
  } else {
    text(view.left - 6, top + 9, brief(lane.high), "end").setAttribute("font-size", 11);
    text(view.left - 6, bottom + 1, brief(lane.low), "end").setAttribute("font-size", 11);
  }
  path(`faint ${lane.class}`, area);
  path(`curve ${lane.class}`, line);
  lane.labelY = bottom - 5;
  title(view.left > 100 ? top + 18 : lane.labelY, lane.unit ? `${lane.title} (${lane.unit})` : lane.title);
}

function drawCauses(top) {
  text(0, top + 14, "Why");
  for (const n of inView(data.stretches)) {
    const [left, width] = band(`soft ${n.class}`, n.from, n.to, top, 20);
    const label = n.labels.find((l) => 7 * l.length + 4 < width);
    if (label) text(left + 4, top + 14, label, "start", "strong");
  }
  for (const n of inView(data.hitches)) {
    path(n.class, `M${clamp(x((n.from + n.to) / 2), view.left, view.width)} ${top + 4}l6 12h-12z`);
  }
}

function drawTimes(y) {
  const wanted = (view.to - view.from) * 90 / view.width;
  const step = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800].find((s) => s >= wanted) ?? 3600 * Math.ceil(wanted / 3600);
  for (let t = Math.ceil(view.from / step) * step; x(t) < view.width - 28; t += step) {
    path("rule", `M${x(t)} ${y - 16}v4`);
    text(x(t), y, clock(t, step < 0.1 ? 2 : step < 1 ? 1 : 0), "middle");
  }
}

function drawMarks(bottom) {
  for (const n of inView(data.breaks)) {
    const [left, width] = band("soft quiet", n.from, n.to, TOP, bottom - TOP);
    if (width > 70) text(left + width / 2, TOP + 40, n.labels[0], "middle", "strong");
  }
  for (const n of inView(data.rests)) {
    const [left, width] = band("faint quiet", n.from, n.to, TOP, bottom - TOP);
    if (width > 26) text(left + width / 2, bottom - 34, n.labels[0], "middle");
  }
  for (const n of inView(data.leftOut)) {
    const [left, width] = band("faint quiet", n.from, n.to, TOP, bottom - TOP);
    // The shortest name may reach a little beyond its time.
    const label = n.labels.find((l) => 7 * l.length + 4 < width) ?? (width > 12 && n.labels.at(-1));
    if (label) text(left + width / 2, bottom - 6, label, "middle", "strong");
  }
  let free = 0;
  for (const n of inView(data.marks)) {
    // A segment's name stays within it, or it would hide the next one's.
    const left = Math.max(x(n.from), view.left), room = n.to > n.from ? (x(n.to) - left - 10) / 6.5 : 30;
    const label = [...n.text].slice(0, clamp(Math.floor(room), 0, 30)).join("");
    if (n.from > view.from) path(`limit ${n.class}`, `M${left} 4V${bottom}`);
    if (left < free || room < 2) continue;
    text(left + 4, 14, label, "start", "strong");
    free = left + 10 + 6.5 * label.length;
  }
  for (const n of inView(data.crashes)) {
    path(`curve ${n.class}`, `M${x(n.from)} ${TOP}V${bottom}`);
    const early = x(n.from) < view.left + 80;
    text(x(n.from) + (early ? 4 : -4), TOP + 28, `✕ ${n.labels[0]}`, early ? "start" : "end", "strong over");
  }
}

// drawNotes marks each of the user's notes with a line, and with as much of its text as fits before the next.
function drawNotes(bottom) {
  const LETTER_WIDTH = 7, notes = inView(data.notes);
  notes.forEach((n, i) => {
    const left = x(n.from), right = i + 1 < notes.length ? x(notes[i + 1].from) : view.width + VALUES_WIDTH;
    const letters = [...n.labels[0]], fitting = Math.max(Math.floor((right - left) / LETTER_WIDTH) - 2, 0);
    path(`curve ${n.class}`, `M${left} ${TOP}V${bottom}`);
    path(n.class, `M${left} ${TOP + 36}l10 6l-10 6z`);
    if (fitting > 0) text(left + 13, TOP + 46, letters.length > fitting ? `${letters.slice(0, fitting).join("")}…` : n.labels[0], "start", "strong over");
  });
}

function drawLegend(y) {
  let left = view.left;
  data.shades.forEach((name, shade) => {
    const width = 30 + 6.5 * name.length;
    if (left + width > view.width) [left, y] = [view.left, y + 18];
    shape(drawing, "rect", { class: `band${shade}`, x: left, y: y - 10, width: 10, height: 10 });
    text(left + 15, y, name);
    left += width;
  });
  return y;
}

const shownLanes = () => data.lanes.filter((lane, i) => i === 0 || lane.key || view.allLanes);

function draw() {
  view.width = Math.max(Math.floor(chart.parentNode.clientWidth), 240) - VALUES_WIDTH;
  view.left = view.width > 900 ? 200 : 40;
  drawing.replaceChildren();
  let y = TOP;
  drawFrames(y, FRAMES_HEIGHT);
  drawLane(data.lanes[0], y += FRAMES_HEIGHT + 16, RATE_HEIGHT);
  drawCauses(y += RATE_HEIGHT + 8);
  drawMarks(y += 20);
  drawNotes(y);
  drawTimes(y += 18);
  y += 12;
  for (const lane of shownLanes().slice(1)) {
    drawLane(lane, y, LANE_HEIGHT - 7);
    y += LANE_HEIGHT;
  }
  view.height = y;
  chart.setAttribute("viewBox", `0 0 ${view.width + VALUES_WIDTH} ${drawLegend(y + 14) + 6}`);
  const decimals = view.to - view.from < 10 ? 2 : 0;
  byId("range").textContent = `${clock(view.from, decimals)} to ${clock(view.to, decimals)}`;
  readOut(view.pinned);
}

