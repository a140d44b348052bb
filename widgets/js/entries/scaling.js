import { anyFrame, frameControls } from "../frames.js";
import { DistanceTable } from "../views/distance-table.js";
import { edges } from "../views/layers.js";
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
  let lit = null;
  stage.map.layers.push((_, screen) => edges(lit ? [[...lit, "lit"]] : [], screen));
  const table = new DistanceTable(scope, scene.map.labels, scene.table, (pair) => {
    lit = pair;
    stage.map.emphasize(pair ?? []);
  });
  const showTable = () => stage.frame && table.show(stage.frame.points, stage.frame.constant, scope.get("threshold"));
  scope.watch(["threshold"], showTable);
  const controls = frameControls(scope, scene, (frame) => {
    stage.show(frame);
    showTable();
  });
  return [controls, stage.elements, table.element];
}

export default defineWidget(build);
