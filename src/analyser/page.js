// Lights up what belongs with the line or the instruction under the pointer. A click brings that
// into view in the other pane.
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];

function relatives(element) {
   const { line, step } = element.dataset;
   if (line === undefined) {
      const lines = all(`#step${step} [data-line]`).map(part => `#line${part.dataset.line}`);
      return all([`[data-step="${step}"]`, ...lines].join());
   }
   const steps = all(`#code [data-line="${line}"]`).map(part => part.closest(".step").dataset.step);
   return all([`[data-line="${line}"]`, ...steps.map(step => `svg [data-step="${step}"]`)].join());
}

function light(event) {
   const element = event.target.closest("[data-line], [data-step]");
   const lit = element ? relatives(element) : [];
   for (const other of all(".lit"))
      other.classList.remove("lit");
   for (const other of lit)
      other.classList.add("lit");
   return lit;
}

function reveal(element, pane) {
   pane.scrollTop = element.offsetTop - pane.clientHeight / 3;
}

document.addEventListener("pointerover", light);
document.addEventListener("click", event => {
   const lit = light(event);
   for (const pane of all(".pane")) {
      const first = lit.find(element => pane.contains(element));
      if (first && !pane.contains(event.target))
         reveal(first, pane);
   }
});

// A source may start with pages of licence, or with another stage.
const firstCost = document.querySelector("#source .cost:not(:empty)");
if (firstCost)
   reveal(firstCost, document.querySelector("#source .pane"));
