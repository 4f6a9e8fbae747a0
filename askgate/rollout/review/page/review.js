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
const BUTTONS = { r: "right", w: "wrong", s: "skip", u: "undo", e: "expand" };
const SCROLLS = {
  arrowup: ["conversation", -0.25],
  arrowdown: ["conversation", 0.25],
  pageup: ["conversation", -0.9],
  pagedown: ["conversation", 0.9],
  k: ["arguments", -0.5],
  j: ["arguments", 0.5],
};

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
  byId("last").textContent = last ? `Saved: ${describeLabel(last)}` : "";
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
  return `${tool} is ${right ? "right" : "wrong"}${wrong.length ? ` (${wrong.join(", ")})` : ""}`;
}

function showCall(call) {
  for (const id of ["reason", "run", "tool", "description", "outcome"]) byId(id).textContent = call[id];
  byId("reason").classList.toggle("random", call.random);
  byId("arguments").replaceChildren(...call.arguments.map(argumentRow));
  byId("verdict").classList.toggle("cleared", call.cleared);
  byId("action").textContent = VERDICTS[call.action];
  byId("warnings").textContent = call.warnings.join("\n");
  byId("description").title = call.description;
  byId("arguments").scrollTop = 0;
  byId("arguments").querySelector(".evidence b")?.scrollIntoView({ block: "nearest" });
}

function argumentRow({ name, title, value, evidence }, index) {
  const key = name === ACTION ? "0" : index < 9 ? String(index + 1) : "";
  const box = Object.assign(element("input", ""), { type: "checkbox", value: name, checked: state.marked.includes(name) });
  box.dataset.key = key;
  const given = value === null ? element("i", "faint", "left out") : element("bdi", "value", value);
  const heading = name === ACTION ? ["Making this call at all"] : [element("bdi", "name", title), given];
  const body = element("div", "", ...heading, ...evidence.map(evidenceLine));
  return element("label", "argument", element("kbd", "", key), body, box);
}

function evidenceLine({ path, value, label, doubt, holds, source, quote, repeated, suggested, rule, confidence }) {
  const score = [rule, confidence?.toFixed(2)].filter(Boolean).join(" ");
  const parts = [
    path && element("bdi", "name", path),
    label && element("bdi", "label", label),
    doubt && element(holds ? "b" : "span", "", doubt),
    suggested && element("span", "", "the evidence says ", element("bdi", "label", suggested)),
    source && element("span", "", `from ${SOURCES[source] ?? `a ${source}`}`),
    quote && quote !== value && (repeated ? "as above" : element("q", "", quote)),
    score && element("span", "rule", `[${score}]`),
  ];
  return element("div", "evidence", ...parts.flatMap((part) => (part ? [part, " "] : [])));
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
  expand(false);
  pane.focus();
}

// Scrolls to the end, but never past the user's last words.
function expand(isWanted) {
  const pane = byId("conversation");
  pane.classList.toggle("expanded", isWanted);
  const texts = [...pane.querySelectorAll(".text")];
  const cut = texts.map((text) => text.scrollHeight > text.clientHeight + 2);
  for (const text of texts) text.scrollTop = (text.querySelector("mark")?.offsetTop ?? 0) - 2;
  texts.forEach((text, index) => text.parentElement.classList.toggle("cut", cut[index]));
  pane.scrollTop = pane.scrollHeight;
  [...pane.querySelectorAll(".user")].at(-1)?.scrollIntoView({ block: "nearest" });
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
byId("expand").onclick = () => expand(!byId("conversation").classList.contains("expanded"));

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  const control = key in BUTTONS ? byId(BUTTONS[key]) : boxes().find((box) => key && box.dataset.key === key);
  const [pane, share] = SCROLLS[key] ?? [];
  if (pane) byId(pane).scrollBy(0, share * byId(pane).clientHeight);
  else if (!control) return;
  else if (!event.repeat) control.click(); // a key that is held down labels one call
  event.preventDefault();
});
addEventListener("hashchange", () => send("state"));
send("state");
