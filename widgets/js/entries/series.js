import { anyFrame, frameControls } from "../frames.js";
import { Stage } from "../views/stage.js";
import { defineWidget } from "../widget.js";

/** @import { SeriesScene } from "../scenes" */
/** @import { Scope } from "../scope.js" */

/**
 * @param {Scope} scope
 * @param {SeriesScene} scene
 */
function build(scope, scene) {
  const stage = new Stage(scope, scene, anyFrame(scene));
  if (scene.pointedTrait) {
    stage.map.pointListeners.push((object) => object !== null && scope.set({ [scene.pointedTrait]: object }));
  }
  return [frameControls(scope, scene, (frame) => stage.show(frame)), stage.elements];
}

export default defineWidget(build);
