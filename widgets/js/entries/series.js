import { anyFrame, frameControls } from "../frames.js";
import { Stage } from "../views/stage.js";
import { defineWidget } from "../widget.js";

export default defineWidget((scope, scene) => {
  const stage = new Stage(scope, scene, anyFrame(scene));
  return [frameControls(scope, scene, (frame) => stage.show(frame)), stage.elements];
});
