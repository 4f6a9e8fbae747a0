// Users' text only ever becomes text nodes. The page's security policy forbids markup made from strings.

const ACTION = "$action";
const SPEAKERS = { user: "User", assistant: "Agent", call: "Call", tool: "Result", system: "System", summary: "Summary" };
const SOURCES = { user: "the user", system: "the system prompt", tool: "a result", fact: "the facts" };
const VERDICTS = {
  execute: "The gate would run this call",
  assume: "The gate would run this call, and say what it assumed",
  ask: "The gate would hold this call, and ask",
  refuse: "The gate would refuse this call",
  handoff: "The gate would hand this call to a person",
};
const BUTTONS = { r: "right", w: "wrong", s: "skip", u: "undo" };
const SCROLLS = { ArrowUp: -0.25, ArrowDown: 0.25, PageUp: -0.9, PageDown: 0.9 };

let state = null;
let isBusy = false;

const byId = (id) => document.getElementById(id);
const boxes = () => [...byId("arguments").querySelectorAll("input")];
const marked = () => boxes().filter((box) => box.checked).map((box) => box.value);

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

function showProblem(message) {
  byId("problem").textContent = message;
  byId("problem").hidden = !message;
}

async function send(path, body) {
  if (isBusy) return; // a key that comes before the next call is in sight was not meant for it
  isBusy = true;
  try {
    const headers = { Authorization: `Bearer ${location.hash.slice(1)}`, "Content-Type": "application/json" };
    const response = await fetch(path, body ? { method: "POST", headers, body: JSON.stringify(body) } : { headers });
    const answer = await response.json();
    showProblem(response.ok ? "" : `${body ? "Not saved. " : ""}${answer.error}`);
    if (response.ok) show(answer);
  } catch {
    showProblem("askgate review does not answer. Start it again and open the new address; earlier labels are saved.");
  } finally {
    isBusy = false;
  }
}

function show(next) {
  state = next;
  const { call, last, labelled, total, file } = state;
  Object.assign(byId("progress"), { max: total, value: labelled });
  byId("counts").textContent = `${labelled} of ${total} labelled · ${state.wrong} wrong · ${state.random} in the random sample`;
  byId("file").textContent = file;
  byId("last").textContent = last ? describeLabel(last) : "";
  byId("undo").disabled = !last;
  byId("review").hidden = byId("answers").hidden = !call;
  byId("finished").hidden = Boolean(call);
  byId("commands").textContent = `askgate eval ${file}\naskgate calibrate ${file} --out settings.json`;
  if (call) {
    showCall(call);
    showConversation(call);
  }
}

function describeLabel({ tool, right, wrong }) {
  return `Saved: ${tool} is ${right ? "right" : "wrong"}${wrong.length ? ` (${wrong.join(", ")})` : ""}`;
}

function showCall(call) {
  for (const id of ["reason", "run", "tool", "description", "outcome"]) byId(id).textContent = call[id];
  byId("reason").classList.toggle("random", call.random);
  byId("arguments").replaceChildren(...call.arguments.map(argumentRow));
  byId("verdict").classList.toggle("cleared", call.cleared);
  byId("action").textContent = VERDICTS[call.action];
  byId("warnings").textContent = call.warnings.join("\n");
  byId("call").scrollTop = 0;
}

function argumentRow({ name, title, value, evidence }, index) {
  const key = name === ACTION ? "0" : index < 9 ? String(index + 1) : "";
  const box = Object.assign(element("input", ""), { type: "checkbox", value: name, checked: state.marked.includes(name) });
  box.dataset.key = key;
  const given = value === null ? element("i", "faint", "left out") : element("bdi", "value", value);
  const heading = name === ACTION ? ["The action itself was not wanted"] : [element("bdi", "name", title), given];
  const body = element("div", "", ...heading, ...evidence.map(evidenceLine));
  return element("label", "argument", element("kbd", "", key), body, box);
}

function evidenceLine({ path, label, doubt, holds, source, quote, suggested, rule, confidence }) {
  const score = [rule, confidence?.toFixed(2)].filter(Boolean).join(" ");
  return element(
    "div",
    "evidence",
    path && element("bdi", "name", path),
    label && element("bdi", "", `(${label})`),
    doubt && element(holds ? "b" : "span", "", doubt),
    suggested && element("span", "", `the evidence says ${suggested};`),
    source && element("span", "", `from ${SOURCES[source] ?? `a ${source}`}`),
    quote && element("q", "", quote),
    score && element("span", "rule", `[${score}]`),
  );
}

function showConversation(call) {
  const evidence = call.arguments.flatMap((argument) => argument.evidence);
  const turn = (role, who, ...text) => element("div", `turn ${role}`, element("div", "who", who), element("div", "text", ...text));
  const pane = byId("conversation");
  pane.replaceChildren(
    ...(call.context.length ? [turn("system", "Context", call.context.join("\n"))] : []),
    ...call.messages.map(({ role, name, text }) =>
      turn(role, SPEAKERS[role], name && element("b", "", `${name} `), ...highlighted(text, role, evidence)),
    ),
    turn("call next", "This call", element("b", "", call.tool)),
  );
  for (const text of pane.querySelectorAll(".text")) {
    text.scrollTop = (text.querySelector("mark")?.offsetTop ?? 0) - text.clientHeight / 2;
  }
  pane.scrollTop = pane.scrollHeight;
  pane.focus();
}

// Marks each quote in messages of its source, and each of the call's values wherever it stands as a whole word.
function highlighted(text, role, evidence) {
  if (role === "call") return [text];
  const spans = evidence.flatMap(({ quote, value, source, holds }) => {
    const patterns = [source === role && quote && escaped(quote), value && `(?<![a-z0-9])${escaped(value)}(?![a-z0-9])`];
    const found = patterns.filter(Boolean).flatMap((pattern) => [...text.matchAll(new RegExp(pattern, "gi"))]);
    return found.map((match) => ({ start: match.index, end: match.index + match[0].length, holds }));
  });
  const parts = [];
  let done = 0;
  for (const { start, end, holds } of spans.sort((a, b) => a.start - b.start || a.end - b.end)) {
    if (end <= done) continue;
    parts.push(text.slice(done, start), element("mark", holds ? "doubted" : "", text.slice(Math.max(start, done), end)));
    done = end;
  }
  return [...parts, text.slice(done)];
}

function escaped(text) {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

byId("right").onclick = () => state?.call && send("label", { id: state.call.id, right: true, wrong: marked() });
byId("wrong").onclick = () => state?.call && send("label", { id: state.call.id, right: false, wrong: marked() });
byId("skip").onclick = () => state?.call && send("skip", { id: state.call.id });
byId("undo").onclick = () => state?.last && send("undo", { id: state.last.id });

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const pane = byId("conversation");
  const button = BUTTONS[event.key.toLowerCase()];
  const control = button ? byId(button) : boxes().find((box) => box.dataset.key === event.key);
  if (event.key in SCROLLS) pane.scrollBy(0, SCROLLS[event.key] * pane.clientHeight);
  else if (!control) return;
  else if (!event.repeat) control.click(); // a key that is held down labels one call
  event.preventDefault();
});
addEventListener("hashchange", () => send("state"));
send("state");
