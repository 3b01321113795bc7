"use strict";
const main = document.querySelector("main");
const status = document.querySelector(".saving [role=status]");
const parts = [...document.querySelectorAll("[data-part]")].map((element) => {
  const exercise = element.closest("[data-exercise]").dataset.exercise;
  const id = element.dataset.part;
  /* An entry for each part, so that two open tabs do not undo each other's answers. */
  const key = `${main.dataset.store}${exercise}/${id}`;
  return { element, exercise, id, key, inputs: [...element.querySelectorAll("input")] };
});
let kept = true;
let unsaved = false;

function answerOf({ inputs }) {
  if (inputs[0].type === "text") return inputs[0].value.replace(/[\n-\r\x1c-\x1e\x85\u2028\u2029]/g, " ").trim();
  return inputs.filter((input) => input.checked).map((input) => input.value).join(", ");
}

function show({ inputs }, answer) {
  for (const input of inputs) {
    if (input.type === "text") input.value = answer;
    else input.checked = answer.split(", ").includes(input.value);
  }
}

function report(news = "") {
  const count = `${parts.filter(answerOf).length} of ${parts.length} answered.`;
  const warning = kept ? "" : "This browser does not keep your answers: save them before you leave.";
  const text = `${count} ${news || warning}`;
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

function restore(storage) {
  for (const part of parts) show(part, storage.getItem(part.key) ?? answerOf(part));
}

function save() {
  const lines = [`# ${main.dataset.heading.replace(/\s/g, " ")}`];
  if (main.dataset.sheet) lines.push(`# Sheet ${main.dataset.sheet} (keep this line)`);
  parts.forEach((part, at) => {
    if (part.exercise !== parts[at - 1]?.exercise) lines.push("", `[${part.exercise}]`);
    lines.push(`${part.id} = ${answerOf(part)}`);
  });
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([`${lines.join("\n")}\n`], { type: "text/plain" }));
  link.download = "answers.txt";
  link.click();
  unsaved = false;
  report("Saved to your downloads. You still need to hand the file in.");
}

function addCopyButton(data) {
  const button = document.createElement("button");
  button.textContent = "Copy for a spreadsheet";
  button.addEventListener("click", () => {
    /* Unlike navigator.clipboard, this is allowed wherever the page is opened from. */
    getSelection().selectAllChildren(data.firstElementChild);
    button.textContent = document.execCommand("copy") ? "Copied" : "Selected: now copy it";
  });
  data.append(button);
}

for (const part of parts) {
  part.element.addEventListener("input", () => {
    unsaved = true;
    withStorage((storage) => storage.setItem(part.key, answerOf(part)));
  });
}
addEventListener("storage", () => withStorage(restore));
addEventListener("beforeunload", (event) => {
  if (unsaved && !kept) event.preventDefault();
});
document.querySelector("#save").addEventListener("click", save);
document.querySelector(".saving").hidden = false;
for (const data of document.querySelectorAll(":is(section, .beside) > .data")) {
  if (data.querySelectorAll("td").length >= 8) addCopyButton(data);
}
/* Chromium can give a file that asks too soon an empty store, which it then throws away.
   Making a blob address waits until the browser has registered the page. */
URL.revokeObjectURL(URL.createObjectURL(new Blob()));
withStorage(restore);
