import { fill, html } from "../dom.js";
import { buttonGroup, status } from "../views/controls.js";
import { defineWidget } from "../widget.js";

/** @import { QuizScene, Question } from "../scenes" */
/** @import { Scope } from "../scope.js" */

/**
 * @param {Scope} scope
 * @param {Question} posed
 */
function question(scope, { text, choices }, number) {
  const verdict = status();
  const group = buttonGroup(
    text,
    choices.map(({ answer }) => answer),
    (choice) => scope.set({ answers: scope.get("answers").with(number, choice) }),
  );
  scope.watch(["answers"], () => {
    const picked = scope.get("answers")[number];
    const choice = choices[picked];
    group.press((i) => i === picked);
    const word =
      choice && html("strong", { class: choice.right ? null : "mds-miss" }, choice.right ? "Right." : "Not quite.");
    fill(verdict, word, choice && ` ${choice.why}`);
  });
  return html("div", { class: "mds-question" }, group.element, verdict);
}

/**
 * @param {Scope} scope
 * @param {QuizScene} scene
 */
function build(scope, scene) {
  return scene.questions.map((each, number) => question(scope, each, number));
}

export default defineWidget(build);
