/** The card for a question of the agent, with its choices and room for free text. */

/** @import { Message } from "../../common/types.js" */

import { button, element, fill, setText } from "../../common/dom.js";
import { t } from "../../common/text.js";
import { draftIn, hasContent } from "../model/drafts.js";
import { isReadOnly } from "../model/permissions.js";
import { openQuestions, placementOf } from "../model/threads.js";
import { showLine } from "../navigation.js";
import { editDraft } from "../saved.js";
import { sendAnswers } from "../sending.js";
import { memoize, state, update } from "../store.js";
import { boundTo, createComposer } from "./composer.js";
import { bodyOf, byline, messageOf, quoteOf, whereOf } from "./parts.js";

/** @param {Message} question */
export function createQuestionCard(question) {
  const { id, options = [], multiple, recommended, anchor } = question;
  const inputs = options.map((value) => element("input", { type: multiple ? "checkbox" : "radio", name: id, value }));
  const choices = element(
    "fieldset",
    { hidden: !options.length },
    element("legend", { class: "visually-hidden" }, multiple ? t("question.chooseAny") : t("question.chooseOne")),
    ...inputs.map((input) =>
      element(
        "label",
        {},
        input,
        element("span", { dir: "auto" }, input.value),
        input.value === recommended && element("span", { class: "badge" }, t("question.recommended")),
      ),
    ),
  );
  choices.addEventListener("change", () =>
    editDraft(id, { choices: inputs.filter((input) => input.checked).map((input) => input.value) }),
  );

  const submit = button(t("question.answer"), sendAnswers, { class: "primary" });
  const clear = button(t("question.clear"), () => editDraft(id, { choices: [] }), { class: "quiet" });
  const composer = createComposer({
    label: t("question.answerBox"),
    placeholder: options.length ? t("question.promptWithChoices") : t("question.prompt"),
    binding: boundTo(id),
    submit: sendAnswers,
    buttons: [clear, submit],
  });
  const where = element("span", { class: "where" });
  const passage = anchor && button(where, showInPlan, { class: "head" });
  passage?.append(element("q", { dir: "auto" }, quoteOf(anchor)));
  const given = element("div");
  const asked = element("div", { class: "message" }, byline(question), ...bodyOf(question));
  const root = element(
    "article",
    { class: "card question", "aria-label": t("question.name"), tabindex: -1 },
    passage,
    asked,
    choices,
    composer.root,
    given,
  );
  const drawAnswer = memoize((/** @type {Message | null} */ answer) => fill(given, answer && messageOf(answer)));

  function showInPlan() {
    update({ activeThread: id });
    const span = placementOf(state, question)?.span;
    if (span) showLine(span[0]);
  }

  return {
    root,
    /** @param {Message | undefined} answer */
    draw(answer) {
      const chosen = (answer ?? draftIn(state, id)).choices ?? [];
      for (const input of inputs) input.checked = chosen.includes(input.value);
      choices.disabled = Boolean(answer) || isReadOnly(state);
      composer.root.hidden = Boolean(answer);
      clear.hidden = Boolean(multiple) || !chosen.length;
      submit.disabled = isReadOnly(state) || !hasContent(draftIn(state, id));
      const count = openQuestions(state).filter((each) => hasContent(draftIn(state, each.id))).length;
      setText(submit, count > 1 ? t("question.answerAll", { count }) : t("question.answer"));
      setText(where, whereOf(placementOf(state, question), anchor));
      root.classList.toggle("active", state.activeThread === id);
      root.classList.toggle("waiting", !answer);
      composer.refresh();
      drawAnswer(answer ?? null);
    },
  };
}
