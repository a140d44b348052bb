"""Makes a chapter's plots follow JupyterLab's dark theme."""

from IPython.display import HTML, display

STYLE = """<span class="mds-chapter"></span><style>
[data-jp-theme-light="false"]
.jp-Notebook:has(.mds-chapter) .jp-RenderedImage img {
  filter: invert(0.93) hue-rotate(180deg);
}
</style>"""

display(HTML(STYLE))
