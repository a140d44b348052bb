// What became of a request, told beside the control that made it.
import { html } from "../dom.js";
import { status } from "../views/controls.js";

/** @import { Choose, Edit, Load, LoadMetadata, Undo } from "../scenes" */
/** @import { Kernel } from "../kernel.js" */

export class Feedback {
  pending = 0;
  report = status("mds-note mds-report");
  alert = html("p", { class: "mds-miss", role: "alert" });

  /**
   * @param {Kernel} kernel
   * @param {Feedback[]} all the places that share this widget; news in one makes the others' stale
   */
  constructor(kernel, all) {
    this.kernel = kernel;
    this.all = all;
    all.push(this);
  }

  /**
   * Resolves to the error, which is empty if all went well.
   * @param {Choose | Edit | Load | LoadMetadata | Undo} request
   */
  async ask(request, buffers = []) {
    this.pending++;
    for (const place of this.all) place.show("", "");
    const { answer, error } = await this.kernel.request(request, buffers);
    this.pending--;
    this.show(answer ?? "", error);
    return error;
  }

  show(report, error) {
    this.report.textContent = this.pending ? "Computing…" : report;
    this.alert.textContent = error;
    if (error) this.alert.scrollIntoView({ block: "nearest" });
  }
}
