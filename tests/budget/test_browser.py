from playwright.sync_api import expect

from browser.driving import caption, player, press, question, run_cell
from gotchalab.budget.lesson import step_peak


def test_the_lesson(page, open_lesson):
    in_lab = open_lesson("extras/where_memory_goes.ipynb")
    press(question(page, "what takes the most memory"), "Skip")
    step = player(page, "A training step")
    press(step, "Key moment")
    expect(caption(step)).to_contain_text("the real peak: 13.4 GiB")

    press(question(page, "by how much does the peak fall"), "Skip")
    goal = player(page, "Get it under budget")
    for button, words in {
        "Checkpointing: on": "You are 1.26 GiB over",
        "Attention: SDPA": "Goal reached",
        "Numbers: bfloat16": "the results change",
        "LoRA: rank 16": "learns something else",
    }.items():
        press(goal, button)
        expect(caption(goal)).to_contain_text(words)
    if in_lab:
        answer = f"{step_peak.solution}\nlesson.step_peak.check(peak)"
        expect(run_cell(page, "step_peak", answer)).to_contain_text("Solved")
