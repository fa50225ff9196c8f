// Draws each lesson's still with the player's own stage, so that it follows the theme.
import { Stage } from "../../player/static/stage.js";

for (const data of document.querySelectorAll(".gl-cards script")) {
  const stage = new Stage(JSON.parse(data.textContent), () => {});
  stage.show(0, false);
  stage.node.inert = true;
  data.replaceWith(stage.node);
}
