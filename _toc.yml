format: jb-book
root: book/index
parts:
  - caption: Linear scaling
    numbered: 1
    chapters:
      - file: book/01-table-to-map
      - file: book/02-torgerson
      - file: book/03-power-method
      - file: book/04-cities
      - file: book/05-additive-constant
      - file: book/06-dogs-and-wolves
      - file: book/07-industries
  - caption: Beyond linear scaling
    numbered: 1
    chapters:
      - file: book/08-metric-scaling
      - file: book/09-nonmetric-scaling
      - file: book/10-features
      - file: book/11-other-spaces
  - caption: Practice
    numbered: 1
    chapters:
      - file: book/12-misreading
      - file: book/13-your-own-data
  - caption: Further models
    numbered: 1
    chapters:
      - file: book/14-do-groups-differ
  - caption: Appendix
    chapters:
      - file: book/reference/index
        sections:
          - file: book/reference/library
          - file: book/reference/formats
          - file: book/reference/gallery
          - file: book/reference/widgets
          - file: book/reference/limits
          - file: book/reference/benchmarks
          - file: book/reference/bibliography
