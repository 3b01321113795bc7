/* Adds readings, drafts and marks to a sheet's boxes. All maths is read by the server. */
import { Connection } from "./connection.js";

const state = JSON.parse(document.querySelector("#state").textContent);
const isPractice = state.mode === "practice";
const hasDrafts = state.mode === "attempts" || state.mode === "hand in";
const DONE = state.mode === "file" ? "Saved" : "Handed in";
const NONE = "none";
const banner = document.querySelector(".saving [role=alert]");
let refusal = "";
let changes = 0;

const connection = new Connection(state.api, state.token, (trouble) => {
  const advice = "What you have just typed has not reached it. Keep this page open, and it will try again.";
  warn(trouble ? `${trouble} ${advice}` : refusal);
});

function warn(text) {
  if (banner.textContent !== text) banner.textContent = text;
  banner.hidden = !text;
}

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const marks = (amount) => String(Math.round(100 * amount) / 100);
const same = (one, other) => one.split(/\s+/).join(" ").trim() === other.split(/\s+/).join(" ").trim();

/* A frame or a private window may refuse storage. It only covers a reload while offline. */
function stored(key, text) {
  try {
    const storage = isPractice ? sessionStorage : localStorage;
    if (text === undefined) return storage.getItem(key);
    if (text === null) storage.removeItem(key);
    else storage.setItem(key, text);
  } catch {}
  return null;
}

class Part {
  #timers = {};
  #queue = Promise.resolve();
  #hintsShown = 0;

  constructor(exercise, element) {
    const id = element.dataset.part;
    const known = state.parts?.[`${exercise}/${id}`];
    Object.assign(this, { element, id, handedIn: known?.handed_in ?? "", progress: known ?? {} });
    this.path = `${encodeURIComponent(exercise)}/${encodeURIComponent(id)}`;
    this.key = `grader live ${state.sheet || state.api} ${this.path}`;
    this.box = element.querySelector("textarea, input[type=text]");
    this.options = [...element.querySelectorAll("input:is([type=radio], [type=checkbox])")];
    this.isMultiline = !!element.querySelector(".multiline");
    /* An answer that gets no verdict is handed in as it is typed. */
    this.isMarked = isPractice || "max" in this.progress;
    this.isCounted = isPractice || !!known;
    this.synced = known?.draft ?? this.handedIn;
    this.text = stored(this.key) ?? this.synced;
    this.#addControls();
    if (this.text) this.#read();
    if (this.text !== this.synced) this.#keep();
    if (this.progress.verdict) this.#showVerdict(this.progress.verdict);
    this.#refresh();
  }

  get text() {
    if (this.box) return (this.isMultiline ? this.box.value : this.box.value.replace(/\s*\n\s*/g, " ")).trim();
    return this.options.filter((input) => input.checked).map((input) => input.value).join(", ");
  }

  set text(text) {
    if (this.box) this.box.value = text;
    const words = text.toLowerCase().split(/[^a-z]+/);
    for (const input of this.options) input.checked = words.includes(input.value.toLowerCase());
  }

  get isLocked() {
    return !!state.closed || !this.isCounted || this.progress.attempts_left === 0;
  }

  get isUnsent() {
    return !this.isLocked && !isPractice && !!this.text && !same(this.text, this.handedIn);
  }

  /* Take in what another device has done, unless something here is still to be sent. */
  catchUp(known) {
    if (!known || this.text !== this.synced || (!this.isMarked && this.isUnsent)) return;
    Object.assign(this, { handedIn: known.handed_in, progress: known, synced: known.draft ?? known.handed_in });
    if (this.text !== this.synced) {
      this.text = this.synced;
      this.#read();
    }
    if (known.verdict) this.#showVerdict(known.verdict);
    this.#refresh();
  }

  #addControls() {
    const label = `${this.element.closest("section").querySelector(".count").textContent}${this.element.querySelector("h3").textContent}`;
    const button = (name, action) => make("button", { type: "button", onclick: action, ariaLabel: `${name} ${label}` }, name);
    this.reading = make("div", { className: "reading" });
    this.status = make("span");
    this.verdict = make("div");
    this.hints = make("div", { className: "hints" });
    for (const region of [this.verdict, this.hints]) region.setAttribute("aria-live", "polite");
    this.button = this.isMarked ? button("Mark", () => this.handIn()) : null;
    const buttons = [isPractice && button("Hint", () => this.#hint()), this.button].filter(Boolean);
    const actions = make("div", { className: "actions" }, this.status, ...buttons);
    const row = make("div", { className: "live" }, this.box ? this.reading : "", actions);
    this.element.querySelector(".response").append(row, this.verdict, this.hints);
    this.element.addEventListener("input", ({ target }) => this.#edited(target));
    this.element.addEventListener("focusout", () => this.#keep());
    this.element.addEventListener("keydown", (event) => {
      const isEnter = event.key === "Enter" && !event.isComposing && !event.target.matches("button, a");
      if (!isEnter || (this.isMultiline && !event.ctrlKey && !event.metaKey)) return;
      event.preventDefault();
      this.handIn();
    });
  }

  #edited(target) {
    for (const input of this.options) {
      if (input !== target && [input.value, target.value].includes(NONE)) input.checked = false;
    }
    stored(this.key, this.text);
    changes++;
    this.isReadable = !this.box;
    this.#soon("read", 0.12, () => this.#read());
    this.#soon("keep", this.box ? 1.5 : 0, () => this.#keep(true));
    this.#refresh();
  }

  #soon(name, seconds, action) {
    clearTimeout(this.#timers[name]);
    this.#timers[name] = setTimeout(action, 1000 * seconds);
  }

  /* In turn, so that an older answer can never arrive after a newer one. */
  #inTurn(task) {
    this.#queue = this.#queue.then(task).finally(() => this.#refresh());
  }

  async #send(action, answer, isWanted = () => true) {
    const earlier = isPractice ? Object.fromEntries(parts.map((part) => [part.id, part.text])) : {};
    const reply = await connection.send(`${this.path}/${action}`, () => isWanted() && { answer, earlier, sheet: hasDrafts ? state.sheet : "" });
    if (!reply || reply.status === 200) return reply;
    if (reply.status === 409) Object.assign(this.progress, reply) && this.#showVerdict(reply.verdict);
    else warn((refusal = `${reply.message} What you have just typed is not ${DONE.toLowerCase()}.`));
    return null;
  }

  async #read() {
    const text = this.text;
    if (!this.box || !this.isCounted) return;
    const reply = text && (await this.#send("read", text, () => text === this.text));
    if (text !== this.text) return;
    this.isReadable = !!reply?.readable;
    this.box.ariaInvalid = String(!!reply && !reply.readable);
    this.reading.replaceChildren(...(reply ? readingOf(reply, text) : []));
    /* The server escapes all text in its MathML. */
    if (reply?.mathml && !reply.lines) this.reading.querySelector("span").insertAdjacentHTML("afterend", reply.mathml);
  }

  /* While it is still being typed, an unreadable answer does not take the place of a good one. */
  #keep(isTyping = false) {
    if (isPractice || this.isLocked) return;
    const isReady = this.text ? this.isReadable || !isTyping : state.mode === "file";
    if (!this.isMarked && isReady) this.handIn();
    this.#inTurn(async () => {
      const text = this.text;
      if (hasDrafts && text !== this.synced && (await this.#send("draft", text))) this.synced = text;
      changes++;
      if (same(this.text, hasDrafts ? this.synced : this.handedIn)) stored(this.key, null);
    });
  }

  handIn() {
    const text = this.text;
    if (this.isLocked || (!text && state.mode !== "file")) return;
    this.#inTurn(async () => {
      if (!this.isMarked && same(text, this.handedIn)) return;
      this.status.textContent = "Sending…";
      const reply = await this.#send("submit", text);
      changes++;
      if (!reply) return;
      this.handedIn = text;
      if (!this.isMarked) return;
      Object.assign(this.progress, reply, isPractice && { best: reply.score });
      this.#showVerdict(reply);
    });
    if (this.isMarked) this.#keep();
  }

  async #hint() {
    const { hints } = (await this.#send("hints", "")) ?? {};
    if (!hints || this.#hintsShown > hints.length) return;
    const hint = hints[this.#hintsShown++] ?? "<p>There are no more hints. The worked solution is at the foot of the page.</p>";
    this.hints.append(make("div", { className: "result", innerHTML: hint }));
  }

  #showVerdict({ outcome, heading, message, typed, score }) {
    const isJudged = !["invalid", "received", "awaiting"].includes(outcome);
    const points = isJudged ? `${marks(score)} out of ${marks(this.progress.max)}` : "";
    const top = make("p", { className: "outcome" }, make("b", {}, heading), points);
    const remark = message.replace(`${heading}.`, "").trim();
    const said = remark ? [make("p", { className: "typed" }, remark)] : [];
    const about = this.isMultiline ? [] : [make("p", { className: "muted" }, "For ", make("code", {}, typed))];
    this.verdict.replaceChildren(make("div", { className: `result ${outcome}` }, top, ...about, ...said));
  }

  #refresh() {
    if (this.box?.parentNode.matches(".box")) this.box.parentNode.dataset.text = this.box.value;
    if (this.box) this.box.readOnly = this.isLocked;
    for (const input of this.options) input.disabled = this.isLocked;
    if (this.button) this.button.ariaDisabled = String(this.isLocked);
    this.status.textContent = this.#standing();
    this.status.className = this.isUnsent ? "unsent" : "";
    queueMicrotask(summarise);
  }

  #standing() {
    const { attempts_left: left, best, max } = this.progress;
    if (!this.isCounted) return "This part needs no answer";
    if (isPractice) return "";
    if (!this.isMarked && !this.text) return this.handedIn && hasDrafts ? `Still handed in: ${this.handedIn}` : "";
    if (!this.isMarked) return same(this.text, this.handedIn) ? DONE : `Not ${DONE.toLowerCase()}${this.isLocked ? "" : " yet"}`;
    const sentences = [
      this.isUnsent && "Not marked yet",
      this.verdict.firstChild && `Best: ${marks(best)} of ${marks(max)}`,
      left !== null && !state.closed && `${counted(left, "attempt")} left`,
    ];
    return sentences.filter(Boolean).join(" · ");
  }
}

function lineOf({ line, read_as: readAs, mathml }) {
  return mathml ? make("li", { value: line, innerHTML: mathml }) : make("li", { value: line, className: "muted" }, readAs);
}

function readingOf({ readable, read_as: readAs, mathml, message, at, lines }, text) {
  const remark = message ? [make("p", { className: "typed" }, message)] : [];
  if (lines) return [make("span", {}, "Read as"), make("ol", {}, ...lines.map(lineOf)), ...remark];
  if (readable) return readAs ? [make("span", {}, "Read as"), mathml ? "" : make("code", { className: "typed" }, readAs), ...remark] : remark;
  if (at === null) return remark;
  const characters = [...text];
  const [before, fault, after] = [[Math.max(0, at - 30), at], [at, at + 1], [at + 1, at + 30]].map((range) => characters.slice(...range).join(""));
  return [make("code", {}, before, make("mark", {}, fault || " "), after), ...remark];
}

function summarise() {
  const counting = parts.filter((part) => part.isCounted);
  const unsent = counting.filter((part) => part.isUnsent).length;
  const best = counting.reduce((sum, part) => sum + (part.progress.best ?? 0), 0);
  const sentences = [
    `${counting.filter((part) => part.handedIn).length} of ${counting.length} ${isPractice ? "marked" : DONE.toLowerCase()}.`,
    counting.some((part) => part.isMarked) && `Marks so far: ${marks(best)}.`,
    unsent && `${counted(unsent, "answer")} typed but not ${DONE.toLowerCase()}.`,
  ];
  const status = document.querySelector(".saving [role=status]");
  const text = sentences.filter(Boolean).join(" ");
  if (status.textContent !== text) status.textContent = text;
}

const parts = [];
for (const element of document.querySelectorAll("[data-exercise] [data-part]")) {
  parts.push(new Part(element.closest("[data-exercise]").dataset.exercise, element));
}
/* A reply that was asked for before the last change here is out of date. */
async function catchUp() {
  const before = changes;
  const reply = hasDrafts && !document.hidden && (await connection.once(""));
  if (reply?.status !== 200 || reply.sheet !== state.sheet || changes !== before) return;
  for (const part of parts) part.catchUp(reply.parts[decodeURIComponent(part.path)]);
}
for (const event of ["focus", "visibilitychange", "online"]) addEventListener(event, catchUp);
addEventListener("beforeunload", (event) => {
  if (parts.some((part) => part.isUnsent && !(part.isMarked && part.text === part.synced))) event.preventDefault();
});
