"use strict";
const main = document.querySelector("main");
const status = document.querySelector(".saving [role=status]");
const notice = document.querySelector(".notice");
const picker = document.querySelector("input[type=file]");
const FILE_LIMIT = 2 ** 20;
const NONE = "none";
/* The identity is course/set/student/draw. Without the draw, it names the owner. */
const sheet = main.dataset.sheet;
const ownerOf = (identity) => identity.replace(/\/[^/]*$/, "");
const prefix = `grader ${sheet ? ownerOf(sheet) : main.dataset.store} `;
let kept = true;
let unsaved = false;
let isOfferingFile = false;

/* What an exercise shows, so that its answers outlast a new draw of the other exercises. */
function fingerprint(section) {
  const shown = [...section.querySelectorAll(":scope > :not(.heading), svg, a[download]")];
  const text = shown.map((it) => (it.matches("svg") ? it.innerHTML : (it.href ?? it.textContent))).join();
  let hash = 0;
  for (const character of text) hash = (hash * 131 + character.codePointAt(0)) % (2 ** 45 - 55);
  return hash;
}

const parts = [...document.querySelectorAll("[data-exercise]")].flatMap((section) => {
  const exercise = section.dataset.exercise;
  const shown = fingerprint(section);
  return [...section.querySelectorAll("[data-part]")].map((element) => {
    const id = element.dataset.part;
    /* An entry for each part, so that two open tabs do not undo each other's answers. */
    const keys = [sheet.split("/").pop(), shown].map((draw) => `${prefix}${draw} ${exercise}/${id}`);
    const inherited = "inherits" in main.dataset ? [`${main.dataset.store}${exercise}/${id}`] : [];
    const label = `${section.querySelector(".count").textContent}${element.querySelector("h3").textContent}`;
    const box = element.querySelector("textarea");
    const options = [...element.querySelectorAll("input")];
    const longest = Number(box?.dataset.longest ?? 0); /* only an answer of several lines has one */
    return { element, exercise, id, label, keys, inherited, box, options, longest };
  });
});

function answerOf({ box, options, longest }) {
  if (box) return box.value.replace(/[\n-\r\x1c-\x1e\x85\u2028\u2029]/g, longest ? "\n" : " ").trim();
  return options.filter((input) => input.checked).map((input) => input.value).join(", ");
}

/* The options that a text names by their letters, or null if it is anything else. */
function named({ options }, answer) {
  const words = answer.toLowerCase().split(/[\s,;&.()[\]{}]+/).filter((word) => word && word !== "and");
  const found = words.map((word) => options.find((input) => input.value.toLowerCase() === word));
  const isAlone = options[0].type === "radio" || words.includes(NONE);
  return found.includes(undefined) || (isAlone && found.length > 1) ? null : found;
}

function show(part, answer) {
  if (!part.box) for (const input of part.options) input.checked = !!named(part, answer)?.includes(input);
  else if (answerOf(part) !== answer) part.box.value = answer;
  refresh(part);
}

function refresh(part) {
  /* An unseen copy of the text gives the box its height, on paper too. */
  if (part.box) part.box.parentNode.dataset.text = part.box.value;
  else part.element.querySelector(".unchoose").hidden = !answerOf(part);
}

function report() {
  const warning = kept ? "" : " This browser does not keep your answers: save them before you leave.";
  const long = parts.find((part) => part.longest && answerOf(part).length > part.longest);
  const excess = long ? ` Shorten ${long.label} to ${long.longest.toLocaleString("en")} characters.` : "";
  const text = `${parts.filter(answerOf).length} of ${parts.length} answered.${excess}${warning}`;
  if (status.textContent !== text) status.textContent = text;
}

/* A private window or a learning platform's frame may refuse storage. */
function withStorage(use) {
  try {
    use(localStorage);
  } catch {
    kept = false;
  }
  report();
}

function keep(part) {
  withStorage((storage) => part.keys.forEach((key) => storage.setItem(key, answerOf(part))));
}

function enter(part, answer) {
  /* The text that is offered to copy would lack this answer. */
  if (isOfferingFile) dismiss();
  show(part, answer);
  unsaved = true;
  keep(part);
}

function restore(storage) {
  for (const part of parts) {
    const stored = [...part.keys, ...part.inherited].map((key) => storage.getItem(key));
    show(part, stored.find((answer) => answer !== null) ?? "");
  }
}

function makeButton(name, action) {
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: name });
  button.addEventListener("click", () => action(button));
  return button;
}

/* A frame may forbid alert() and confirm(), so the page has its own. */
function tell(message, actions = {}, text = "") {
  notice.hidden = isOfferingFile = false;
  notice.querySelector("p").textContent = message;
  Object.assign(notice.querySelector("textarea"), { value: text, hidden: !text });
  const buttons = Object.entries({ ...actions, Close: dismiss }).map((entry) => makeButton(...entry));
  notice.querySelector("div").replaceChildren(...buttons);
}

function dismiss() {
  notice.querySelector("textarea").value = "";
  notice.hidden = true;
}

/* Unlike navigator.clipboard, this is allowed wherever the page is opened from. */
function copySelection(button) {
  button.textContent = document.execCommand("copy") ? "Copied" : "Selected: now copy it";
}

function copyNotice(button) {
  notice.querySelector("textarea").select();
  copySelection(button);
}

const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/* An answer of several lines stands between triple quotes, by the rules of handout/quoted.py. */
const FENCE = /["“”„‟″＂«»]{3}/;
const OPENING = RegExp(`^[^=＝:#＃\\\\]{1,80}[=＝:]\\s*${FENCE.source}(.*)`);
const CLOSING = RegExp(`^\\s*${FENCE.source}["“”]*[\\s.,;]*(#.*)?$`);
const CLOSING_AFTER_TEXT = RegExp(`^(.*)${FENCE.source}\\s*$`);
const linesOf = (text) => text.replace(/[\ufeff\x1a]/g, "").split(/\r\n|[\n\r\u2028]/);
const isComment = (line) => /^\s*[#＃]/.test(line);

function quoted(answer) {
  return ['"""', ...answer.split("\n").map((line) => (FENCE.test(line) ? `\\${line}` : line)), '"""'].join("\n");
}

/* The text of the answer that opens on this line and the index after it, if it is closed. */
function readQuoted(lines, start) {
  const first = lines[start].match(OPENING)?.[1];
  if (first === undefined) return null;
  const upTo = (at, last = "") => {
    const inner = lines.slice(start + 1, at).map((line) => (FENCE.test(line) ? line.replace(/^\\/, "") : line));
    return { text: [first, ...inner, last].join("\n").trim(), end: at + 1 };
  };
  if (CLOSING_AFTER_TEXT.test(first)) return { text: first.match(CLOSING_AFTER_TEXT)[1].trim(), end: start + 1 };
  let ending = null;
  for (let at = start + 1; at < lines.length && !OPENING.test(lines[at]); at++) {
    if (CLOSING.test(lines[at])) return upTo(at);
    if (!ending && lines[at][0] !== "\\" && CLOSING_AFTER_TEXT.test(lines[at])) ending = upTo(at, lines[at].match(CLOSING_AFTER_TEXT)[1]);
  }
  return ending;
}

function withoutQuoted(text) {
  const lines = linesOf(text);
  for (let at = 0; at < lines.length; at++) lines.fill("", at, readQuoted(lines, at)?.end ?? at);
  return lines.join("\n");
}

/* With no closing quotes, it runs to the next heading or the last line of a part that is still unanswered. */
function readOpenEnded(lines, start, first, unanswered) {
  const isQuoted = OPENING.test(lines[start]);
  const starts = new Map();
  let end = start + 1;
  for (; end < lines.length; end++) {
    const line = lines[end];
    if (/^\s*\[[\w.-]+\]\s*(#.*)?$/.test(line) || OPENING.test(line) || CLOSING.test(line)) break;
    if (!isQuoted && isComment(line) && !lines[end - 1].trim()) break;
    if (unanswered(line)) starts.set(unanswered(line), end);
  }
  end = Math.min(end, ...starts.values());
  const isFollowed = end < lines.length && !CLOSING.test(lines[end]);
  while (isFollowed && end > start + 1 && (isComment(lines[end - 1]) || !lines[end - 1].trim())) end--;
  return { text: [first, ...lines.slice(start + 1, end)].join("\n").trim(), end };
}

function save() {
  const lines = [`# ${main.dataset.heading.replace(/\s/g, " ")}`];
  if (sheet) lines.push(`# Sheet ${sheet} (keep this line)`);
  parts.forEach((part, at) => {
    if (part.exercise !== parts[at - 1]?.exercise) lines.push("", `[${part.exercise}]`);
    lines.push(`${part.id} = ${part.longest || FENCE.test(answerOf(part)) ? quoted(answerOf(part)) : answerOf(part)}`);
  });
  const text = `${lines.join("\n")}\n`;
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  link.download = "answers.txt";
  link.click();
  /* A page cannot tell whether a download happened, and in a frame it often does not. */
  if (top === self) unsaved = false;
  const blank = parts.length - parts.filter(answerOf).length;
  const gaps = `It leaves ${counted(blank, "part")} blank: if you have answers in another file, load that and save again.`;
  const advice = "If no answers.txt was downloaded, copy this text into a plain text file of that name.";
  tell(`${advice} You still need to hand the file in. ${blank ? gaps : ""}`, { "Copy the text": copyNotice }, text);
  isOfferingFile = true;
}

/* Each part's text, as grader takes it from the file, and the lines that give none. Maths is never read. */
function entriesOf(text) {
  const fold = (name) => name.normalize("NFKC").trim().toLowerCase().replace(/[\s_\-‐–—−]+/g, "_");
  const find = (among, field, name) =>
    among.find((it) => it[field] === name) ?? among.find((it) => fold(it[field]) === fold(name));
  const entries = [];
  const skipped = [];
  let within = parts.filter((part) => parts.filter((other) => other.id === part.id).length === 1);
  const lines = linesOf(text);
  const answered = new Set();
  let next = 0;
  const unanswered = (line) => {
    const part = find(within, "id", line.match(/^([^=＝:]{1,80})[=＝]/)?.[1].trim() ?? "");
    return !answered.has(part) && part;
  };
  const entryOf = (part, answer, at) => {
    if (answer || part.longest) answered.add(part);
    let whole = readQuoted(lines, at);
    if (whole && !whole.text && part.longest) whole = readOpenEnded(lines, whole.end - 1, "", unanswered);
    if (!whole && (part.longest || OPENING.test(lines[at]))) whole = readOpenEnded(lines, at, lines[at].match(OPENING)?.[1] ?? answer, unanswered);
    next = whole?.end ?? 0;
    return whole ? { part, answer: whole.text } : { part, answer, at };
  };
  lines.forEach((raw, at) => {
    const line = raw.replace(/[\u200b\u200e\u200f\u2060\xad]/g, "").trim();
    if (at < next || !line || isComment(line) || CLOSING.test(line)) return;
    const [, bracket, title] = line.match(/^(\[)?([^[\],=#]{1,200})\]?\s*(?:#.*)?$/) ?? [];
    const [, name, answer] = line.match(/^([^=＝:]{1,80})[=＝:](.*)$/) ?? [];
    const exercise = title && find(parts, "exercise", title)?.exercise;
    const part = name && find(within, "id", name.trim());
    const last = entries.at(-1);
    if (exercise || (bracket && /\p{L}/u.test(title))) within = parts.filter((it) => it.exercise === exercise);
    else if (part) entries.push(entryOf(part, answer.trim(), at));
    else if (last?.at === at - 1 && continues(last.answer, line)) Object.assign(last, { answer: `${last.answer} ${line}`.trim(), at });
    else skipped.push(line);
  });
  const answers = new Map();
  for (const { part, answer } of entries.filter((entry) => entry.answer)) {
    const fits = (part.box || named(part, answer)) && (answers.get(part) ?? answer) === answer;
    if (fits) answers.set(part, answer);
    else skipped.push(`${part.id} = ${answer}`);
  }
  return { answers, skipped };
}

function continues(answer, line) {
  const isMaths = /^[-+−–*×·/^=&].*[\p{L}\p{N}]/u.test(line) && !/[a-z]{2} [a-z]{2,} [a-z]/.test(line);
  return !line.replace(/^[&=]+/, "").includes("=") && (isMaths || /(^|[-+−–*×·/^,([{])$/.test(answer));
}

/* A blank in the file empties no box, and an answer that it replaces can be had back. */
function fill(text, caution = "") {
  const { answers, skipped } = entriesOf(text);
  const before = new Map(parts.map((part) => [part, answerOf(part)]));
  answers.forEach((answer, part) => enter(part, answer));
  const replaced = parts.filter((part) => before.get(part) && before.get(part) !== answerOf(part));
  const sentences = [
    answers.size ? `Loaded ${counted(answers.size, "answer")}. ${caution}` : "This file has no answers for this sheet.",
    replaced.length ? `The file replaced what you had for ${replaced.map((part) => part.label).join(", ")}.` : "",
    skipped.length ? "The lines below were not loaded: enter any that are answers yourself." : "",
  ];
  const undo = () => {
    for (const part of replaced) enter(part, before.get(part));
    tell("Your earlier answers are back.");
  };
  tell(sentences.join(" "), replaced.length ? { "Keep what I had": undo } : {}, skipped.join("\n"));
}

function load(text) {
  if (text.startsWith("{\\rtf") || text.includes("\0")) return tell("This file is not plain text, so nothing was loaded. Save it as plain text.");
  const lines = [...withoutQuoted(text).matchAll(/^[^\w\n]*[#＃] *Sheet:? *([0-9a-f]{8}\/[^/\n]+\/[^/\n]+\/[0-9a-f]{8})/gim)];
  const other = lines.map((line) => line[1]).find((identity) => identity !== sheet);
  const check = "Check that its numbers are for the data on this sheet.";
  const anyway = { "Load it anyway": () => fill(text, check) };
  if (other && ownerOf(other) === ownerOf(sheet)) {
    return tell("This file is for another sheet of yours, with different data, so nothing was loaded.", anyway);
  }
  if (other) return tell(`This file is for another sheet (${other}), so nothing was loaded.`);
  /* A file with no identity may still name its student on its first line. */
  const student = text.match(/^\W*# .*: .*\(([^()\n]+)\) *\r?\n/)?.[1] ?? main.dataset.student;
  if (!lines.length && student !== main.dataset.student) {
    return tell(`This file is for another sheet, that of ${student}, so nothing was loaded.`, anyway);
  }
  return fill(text, lines.length ? "" : `The file does not say which sheet it answers. ${check}`);
}

function decoded(bytes) {
  const marked = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2).join()];
  try {
    return new TextDecoder(marked ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

function clear() {
  for (const part of parts) show(part, "");
  unsaved = false;
  withStorage((storage) => {
    const isOwn = (key) => key.startsWith(prefix) || ("inherits" in main.dataset && key.startsWith(main.dataset.store));
    for (const key of Object.keys(storage).filter(isOwn)) storage.removeItem(key);
  });
  tell("This browser no longer holds your answers. Delete any answers.txt that you downloaded, too.");
}

for (const part of parts) {
  part.element.addEventListener("input", ({ target }) => {
    for (const input of part.options) {
      if (input !== target && [input.value, target.value].includes(NONE)) input.checked = false;
    }
    enter(part, answerOf(part));
  });
  /* Most answers are one line, however they wrap. */
  part.box?.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !part.longest && !event.isComposing) event.preventDefault();
  });
  part.element.querySelector(".unchoose")?.addEventListener("click", () => {
    enter(part, "");
    part.options[0].focus();
  });
}
addEventListener("storage", () => kept && withStorage(restore));
addEventListener("beforeunload", (event) => {
  if (unsaved && !kept) event.preventDefault();
});
picker.addEventListener("change", async () => {
  const [file] = picker.files;
  if (!file) return;
  const bytes = file.size <= FILE_LIMIT && (await file.arrayBuffer().catch(() => null));
  picker.value = "";
  if (bytes) load(decoded(new Uint8Array(bytes)));
  else tell("This file cannot be read, or is over 1 MB, so nothing was loaded.");
});
document.querySelector("#save").addEventListener("click", save);
document.querySelector("#load").addEventListener("click", () => picker.click());
document.querySelector("#clear").addEventListener("click", () => {
  tell("Remove all your answers to this sheet from this browser? Save them first if you need them.", { "Yes, clear them": clear });
});
for (const element of document.querySelectorAll(".saving, .leaving")) element.hidden = false;
for (const data of document.querySelectorAll(":is(section, .beside) > .data")) {
  const copy = (button) => {
    getSelection().selectAllChildren(data.firstElementChild);
    copySelection(button);
  };
  if (data.querySelectorAll("td").length >= 8) data.append(makeButton("Copy for a spreadsheet", copy));
}
/* A learning platform's frame may block downloads. */
for (const link of document.querySelectorAll("a[download]")) {
  const offer = () => {
    const text = decoded(Uint8Array.from(atob(link.href.split(",")[1]), (byte) => byte.charCodeAt(0)));
    tell(`Copy this into a plain text file called ${link.download}.`, { "Copy the text": copyNotice }, text);
  };
  link.parentNode.append(" ", makeButton("Show as text", offer));
}
/* Chromium can give a file that asks too soon an empty store, which it then throws away.
   Making a blob address waits until the browser has registered the page. */
URL.revokeObjectURL(URL.createObjectURL(new Blob()));
withStorage(restore);
parts.filter(answerOf).forEach(keep);
