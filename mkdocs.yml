site_name: paraph
site_dir: build/site
use_directory_urls: false
strict: true
validation:
  omitted_files: warn
  anchors: warn
theme:
  name: readthedocs
  highlightjs: false
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            docstring_style: numpy
            docstring_section_style: list
            docstring_options: {warn_missing_types: false}
            heading_level: 3
            show_root_heading: true
            show_source: false
            filters: ["!^_"]
nav:
  - Introduction: index.md
  - Tutorials: [tutorial-app.md, tutorial-documents.md, tutorial-evaluation.md]
  - Guides:
      - app-guide.md
      - documents.md
      - thresholds.md
      - store.md
      - console.md
      - batches.md
      - deployment.md
      - evaluation.md
      - training.md
  - Reference: [library.md, api.md, command-line.md, http-api.md, formats.md, glossary.md]
  - Methods: [default-method.md, kernel-fusion.md, hsmm.md, dtw.md, model-card.md, architecture.md]
  - Measurements: [accuracy.md, scan-accuracy.md, speed.md]
