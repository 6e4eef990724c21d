"use strict";
// Users' names and source lines only ever become text nodes.
const report = JSON.parse(document.getElementById("data").textContent);
const bySymbol = new Map(report.functions.map((f) => [f.symbol, f]));
const HEADINGS = ["Name", "VGPR", "AGPR", "SGPR", "Stack", "LDS", "Spills V/S", "Code", "Waves", "Limiter"];
const MOST_ROWS = 1000;
const MOST_NODES = 80;
const state = { current: null, column: null, direction: 1 };
const find = (selector) => document.querySelector(selector);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else node.setAttribute(name, value);
  }
  for (const child of children.flat()) node.append(child);
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const show = (selector, ...children) => {
  find(selector).replaceChildren();
  fill(find(selector), {}, children);
};

function sortKey(f) {
  if (state.column === 0) return f.name;
  const cell = f.cells[state.column - 1];
  return state.column === 9 ? cell : (cell.match(/\d+/g) ?? [-1]).reduce((sum, n) => sum + Number(n), 0);
}

function drawTable() {
  const sort = (column) => {
    state.direction = state.column === column ? -state.direction : column === 0 ? 1 : -1;
    state.column = column;
    drawTable();
  };
  const order = (column) => (column !== state.column ? "none" : state.direction > 0 ? "ascending" : "descending");
  const heading = (text, column) =>
    html("th", { "aria-sort": order(column) }, html("button", { onclick: () => sort(column) }, text));
  show("#functions thead", html("tr", {}, HEADINGS.map(heading)));

  const wanted = find("#filter").value.toLowerCase();
  const shown = report.functions.filter((f) => f.name.toLowerCase().includes(wanted));
  if (state.column !== null) {
    const compare = (a, b) => state.direction * ((a > b) - (a < b));
    shown.sort((a, b) => b.isKernel - a.isKernel || compare(sortKey(a), sortKey(b)));
  }
  const row = (f) => {
    const marks = [f === state.current && "current", !f.isKernel && "callable", f.isUnsafe && "unsafe"];
    const onkeydown = (event) => event.key !== "Enter" || select(f);
    const cells = [html("td", { title: f.name }, f.name), ...f.cells.map((cell) => html("td", {}, cell))];
    return html("tr", { class: marks.filter(Boolean).join(" "), tabindex: 0, onclick: () => select(f), onkeydown }, cells);
  };
  const more = shown.length - MOST_ROWS;
  const rest = more > 0 ? html("tr", {}, html("td", { colspan: 10 }, `${more} more: filter or sort to see them`)) : [];
  show("#functions tbody", shown.slice(0, MOST_ROWS).map(row), rest);
}

/** A chart with horizontal grid lines, and functions from values to its coordinates. */
function chart(width, height, mostX, mostY, stepY, label) {
  const x = (value) => 34 + ((width - 50) * value) / mostX;
  const y = (value) => height - 32 - ((height - 42) * value) / mostY;
  const root = svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label });
  for (let value = 0; value <= mostY; value += stepY) {
    root.append(svg("line", { class: "grid", x1: x(0), x2: x(mostX), y1: y(value), y2: y(value) }));
    root.append(svg("text", { x: 28, y: y(value) + 4, "text-anchor": "end" }, value));
  }
  const below = (value, text, down) => root.append(svg("text", { x: x(value), y: y(0) + down, "text-anchor": "middle" }, text));
  below(mostX / 2, label, 29);
  return { root, x, y, tick: (value) => below(value, value, 14) };
}

function drawOccupancy() {
  if (!report.steps.length) return;
  const [most, waves] = [report.steps.at(-1)[0], report.steps[0][1]];
  const { root, x, y, tick } = chart(520, 230, most, waves, 2, "waves per SIMD, by VGPRs and AGPRs together");
  for (let value = 0; value <= most; value += most / 8) tick(value);
  const steps = report.steps.map(([registers, count]) => `V${y(count)}H${x(registers)}`);
  root.append(svg("path", { d: `M${x(0)} ${y(waves)}${steps.join("")}` }));
  const kernels = report.functions.filter((f) => f.waves !== null);
  for (const f of kernels.sort((a, b) => (a === state.current) - (b === state.current))) {
    const registers = f.agprs ? Math.ceil(f.vgprs / 4) * 4 + f.agprs : f.vgprs;
    const place = { cx: x(registers), cy: y(f.waves), r: 5, class: f === state.current ? "current" : "" };
    root.append(svg("circle", { ...place, onclick: () => select(f) }, svg("title", {}, f.name)));
  }
  show("#occupancy", root);
}

function drawPressure(code) {
  ["#pressure", "#instruction", "#lines thead", "#lines tbody"].forEach((selector) => show(selector));
  if (!code?.instructions.length) return show("#pressure", html("p", { class: "note" }, "No code is plotted for it."));
  const { instructions, lines, peak } = code;
  const highest = instructions.reduce((most, [, vector, scalar]) => Math.max(most, vector, scalar), 4);
  const step = 2 ** Math.ceil(Math.log2(highest / 6));
  const top = Math.ceil(highest / step) * step;
  const { root, x, y, tick } = chart(790, 200, instructions.length, top, step, "instructions");
  new Set([0, 1, 2, 3, 4].map((part) => Math.round((instructions.length * part) / 4))).forEach(tick);
  const outline = (height) => {
    const turns = instructions.map((it, at) => (at && height(it) === height(instructions[at - 1]) ? "" : `H${x(at)}V${y(height(it))}`));
    return `M${x(0)} ${y(0)}${turns.join("")}H${x(instructions.length)}V${y(0)}`;
  };
  const spills = instructions.map((it, at) => (it[4] ? `M${x(at + 0.5)} ${y(0)}v-9` : ""));
  const cursor = svg("path", {});
  root.prepend(svg("path", { class: "loop", opacity: 0.5, d: outline((it) => (it[3] ? top : 0)) }));
  root.append(
    svg("path", { class: "vector", d: outline((it) => it[1]) }),
    svg("path", { class: "scalar", d: outline((it) => it[2]) }),
    svg("path", { class: "spill", d: spills.join("") }),
    cursor,
  );

  const rows = drawLines(code, (at) => point(at, false));
  function point(at, scrolls) {
    const [text, vector, scalar, depth, , line] = instructions[at];
    cursor.setAttribute("d", `M${x(at + 0.5)} ${y(0)}V${y(top)}`);
    show("#instruction", `${vector} vector, ${scalar} scalar, loop depth ${depth}:  ${text}`);
    find("#lines .current")?.classList.remove("current");
    const row = rows[line];
    row?.classList.add("current");
    if (row && scrolls) row.closest(".scroll").scrollTop = row.offsetTop - 160;
  }
  root.onpointermove = (event) => {
    const box = root.getBoundingClientRect();
    const share = (((event.clientX - box.left) * 790) / box.width - x(0)) / (x(1) - x(0));
    point(Math.max(0, Math.min(instructions.length - 1, Math.floor(share))), true);
  };
  show("#pressure", root);
  if (!lines.length) show("#lines tbody", html("tr", {}, html("td", { class: "note" }, "The input has no line information.")));
  point(peak, true);
}

/** One row for each source line, with the most vector registers that are live at its instructions. */
function drawLines({ instructions, lines, peak }, point) {
  const busiest = lines.map(() => null);
  const spills = lines.map(() => 0);
  instructions.forEach(([, vector, , , isSpill, line], at) => {
    if (line === null) return;
    if (busiest[line] === null || vector > instructions[busiest[line]][1]) busiest[line] = at;
    spills[line] += isSpill;
  });
  const rows = lines.map(([file, number, text], line) => {
    const live = instructions[busiest[line]][1];
    const marks = { class: line === instructions[peak][5] ? "peak" : "", onpointerenter: () => point(busiest[line]) };
    return html("tr", marks, [
      html("td", { style: `--share: ${(100 * live) / Math.max(1, instructions[peak][1])}%` }, live),
      html("td", {}, spills[line] || ""),
      html("td", { title: file }, `${file.split("/").pop()}:${number}`),
      html("td", { title: text }, text),
    ]);
  });
  const order = [...lines.keys()].sort((a, b) => lines[a][0].localeCompare(lines[b][0]) || lines[a][1] - lines[b][1]);
  if (lines.length) show("#lines thead", html("tr", {}, ["Live", "Spills", "Line", "Source"].map((it) => html("th", {}, it))));
  show("#lines tbody", order.map((line) => rows[line]));
  return rows;
}

/** The functions below `root`, in columns by their distance from it. */
function drawGraph(root) {
  const [WIDTH, HEIGHT, ACROSS, DOWN] = [104, 34, 134, 50];
  const cycleOf = new Map((root.cycles ?? []).flatMap((members, cycle) => members.map((symbol) => [symbol, cycle])));
  const places = new Map([[root.symbol, { column: 0, row: 0 }]]);
  const heights = [1];
  const edges = [];
  let isCut = false;
  for (const [caller, callee] of root.calls ?? root.callees.map((callee) => [root.symbol, callee])) {
    if (places.has(caller) && !places.has(callee) && places.size < MOST_NODES) {
      const column = places.get(caller).column + 1;
      heights[column] ??= 0;
      places.set(callee, { column, row: heights[column]++ });
    }
    if (places.has(caller) && places.has(callee)) edges.push([caller, callee]);
    else isCut = true;
  }
  const corner = (symbol) => [2 + places.get(symbol).column * ACROSS, 4 + places.get(symbol).row * DOWN];
  const edge = ([from, to]) => {
    const [[x1, y1], [x2, y2]] = [corner(from), corner(to)];
    const d =
      x2 > x1
        ? `M${x1 + WIDTH} ${y1 + HEIGHT / 2}C${x2 - 12} ${y1 + HEIGHT / 2} ${x1 + WIDTH + 8} ${y2 + HEIGHT / 2} ${x2} ${y2 + HEIGHT / 2}`
        : `M${x1 + 66} ${y1 + HEIGHT}C${x1 + 66} ${y1 + HEIGHT + 22} ${x2 + 38} ${y2 + HEIGHT + 22} ${x2 + 38} ${y2 + HEIGHT}`;
    const isInCycle = cycleOf.has(from) && cycleOf.get(from) === cycleOf.get(to);
    return svg("path", { d, class: isInCycle ? "cycle" : "", "marker-end": "url(#arrow)" });
  };
  const node = (symbol) => {
    const [f, [x, y]] = [bySymbol.get(symbol), corner(symbol)];
    const name = f?.name ?? symbol;
    const marks = `node${cycleOf.has(symbol) ? " cycle" : ""}${f ? "" : " unknown"}`;
    return svg("g", { class: marks, transform: `translate(${x} ${y})`, onclick: () => f && select(f) }, [
      svg("title", {}, name),
      svg("rect", { width: WIDTH, height: HEIGHT, rx: 4 }),
      svg("text", { x: 6, y: 14 }, name.length > 15 ? `${name.slice(0, 14)}…` : name),
      svg("text", { x: 6, y: 28, opacity: 0.7 }, f ? `${f.cells[0]} V, ${f.cells[3]} B` : "no code"),
    ]);
  };
  const arrow = svg("marker", { id: "arrow", viewBox: "0 0 6 6", refX: 6, refY: 3, markerWidth: 6, markerHeight: 6, orient: "auto" });
  arrow.append(svg("path", { d: "M0 0L6 3L0 6z" }));
  const size = { width: heights.length * ACROSS - 24, height: Math.max(...heights) * DOWN + 10 };
  const note = isCut ? html("p", { class: "note" }, `Only the nearest ${MOST_NODES} functions are shown.`) : [];
  show("#graph", svg("svg", size, arrow, edges.map(edge), [...places.keys()].map(node)), note);
}

function select(f) {
  state.current = f;
  history.replaceState(null, "", `#${encodeURIComponent(f.symbol)}`);
  show("#selected", f.name);
  drawTable();
  drawOccupancy();
  drawPressure(f.code);
  drawGraph(f);
  const line = (text) => html("p", { class: text.startsWith(" ") ? "detail" : "" }, text.trim());
  const paragraphs = f.why?.flatMap(([heading, lines]) => [html("h3", {}, heading), ...lines.map(line)]);
  show("#why", paragraphs ?? html("p", { class: "note" }, "This page has no room to explain it: use rewave why."));
}

document.title = `${report.input} · rewave`;
show("#input", report.input);
show("#origin", `${report.target ?? "no target"}, ${report.origin}. Figures include callees; sizes are in bytes.`);
find("#filter").oninput = drawTable;
const first = report.functions.find((f) => `#${encodeURIComponent(f.symbol)}` === location.hash) ?? report.functions[0];
if (first) select(first);
else show("#selected", "The input defines no function.");
