title: Multidimensional Scaling
author: the mdscore authors
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [.venv, node_modules, .*_cache, dist, tests, widgets, mdscore, benchmarks, tools]

execute:
  execute_notebooks: force # the notebooks are stored without pictures or widget state
  timeout: 300
  stderr_output: severe

parse:
  myst_enable_extensions: [dollarmath]

sphinx:
  local_extensions:
    live_figures: tools/sphinx_extensions
    publishing: tools/sphinx_extensions
  config:
    extensions: # jupyter-book's own, less sphinx_thebe, which loads from a CDN
      - sphinx_togglebutton
      - sphinx_copybutton
      - myst_nb
      - jupyter_book
      - sphinx_comments
      - sphinx_external_toc
      - sphinx_design
      - sphinx_book_theme
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon
      - sphinxcontrib.katex
      - live_figures
      - publishing
      - signatures
      - typography
    nb_execution_raise_on_error: true
    nb_execution_show_tb: true
    nb_merge_streams: true
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    nb_ipywidgets_js: { host.js: {} }
    myst_heading_anchors: 3
    myst_heading_slug_func: publishing.lab_anchor
    katex_prerender: true
    katex_css_path: katex/katex.min.css
    default_role: py:obj
    autodoc_member_order: bysource
    autodoc_typehints: none
    napoleon_use_ivar: true
    napoleon_attr_annotations: false
    napoleon_google_docstring: false
    toc_object_entries_show_parents: hide
    html_static_path: [book/_static]
    html_context: { default_mode: auto }
    html_css_files: [book.css]
    html_theme_options:
      navbar_persistent: [] # otherwise the menu button is dead on phones
      show_navbar_depth: 2
      home_page_in_toc: true
      search_bar_text: Search the book
