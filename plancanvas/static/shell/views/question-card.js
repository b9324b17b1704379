/** The agent's question, with its choices and room for free text. */

/** @import { Message } from "../../common/types.js" */

import { button, element, fill, whenChanged } from "../../common/dom.js";
import { draftIn, editDraft, hasContent } from "../saved.js";
import { sendOne } from "../sending.js";
import { isReadOnly } from "../store.js";
import { boundTo, createComposer } from "./composer.js";
import { bodyOf, byline, messageOf } from "./parts.js";

/** @param {Message} question */
export function createQuestionCard(question) {
  const { id, options = [], multiple } = question;
  const inputs = options.map((value) => element("input", { type: multiple ? "checkbox" : "radio", name: id, value }));
  const choices = element(
    "fieldset",
    { hidden: !options.length },
    element("legend", { class: "visually-hidden" }, multiple ? "Choose any" : "Choose one"),
    ...inputs.map((input) => element("label", {}, input, element("span", { dir: "auto" }, input.value))),
  );
  choices.addEventListener("change", () =>
    editDraft(id, { choices: inputs.filter((input) => input.checked).map((input) => input.value) }),
  );

  const submit = button("Answer", () => sendOne(id), { class: "primary" });
  const clear = button("Clear choice", () => editDraft(id, { choices: [] }), { class: "quiet" });
  const composer = createComposer({
    label: "Your answer",
    placeholder: options.length ? "Add a note, or answer in your own words…" : "Your answer…",
    binding: boundTo(id),
    submit: () => sendOne(id),
    buttons: [clear, submit],
  });
  const given = element("div");
  const asked = element("div", { class: "message" }, byline(question), ...bodyOf(question));
  const root = element(
    "article",
    { class: "card question", "aria-label": "The agent asks" },
    asked,
    choices,
    composer.root,
    given,
  );
  const drawAnswer = whenChanged((/** @type {Message | null} */ answer) => fill(given, answer && messageOf(answer)));

  return {
    root,
    /** @param {Message | undefined} answer */
    draw(answer) {
      const chosen = (answer ?? draftIn(id)).choices ?? [];
      for (const input of inputs) input.checked = chosen.includes(input.value);
      choices.disabled = Boolean(answer) || isReadOnly();
      composer.root.hidden = Boolean(answer);
      clear.hidden = Boolean(multiple) || !chosen.length;
      submit.disabled = isReadOnly() || !hasContent(draftIn(id));
      root.classList.toggle("waiting", !answer);
      composer.refresh();
      drawAnswer(answer ?? null);
    },
  };
}
